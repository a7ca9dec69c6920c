package shape

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

const (
	owned   = "owned"
	shared  = "shared"
	shallow = "shallow"
	skipped = "-"
)

// parseTag reads a field's tag, and adds its former names to those that are taken.
func parseTag(all reflect.StructTag, taken map[string]bool) (tag string, was []string, wrong string) {
	text, found := all.Lookup("pool")
	if !found && mentionsPool(string(all)) {
		return "", nil, fmt.Sprintf("has the tag %#q; write it in the form `pool:\"owned\"`, with a space between two keys", all)
	}
	for word := range strings.SplitSeq(text, ",") {
		old, renamed := strings.CutPrefix(word, "was=")
		isTag := slices.Contains([]string{owned, shared, shallow, skipped}, word)
		switch {
		case renamed && taken[old]:
			return "", nil, fmt.Sprintf("has was=%s, but another field has or had that name; give that one a new name", old)
		case renamed && old != "":
			was, taken[old] = append(was, old), true
		case isTag && tag == "":
			tag = word
		case isTag:
			return "", nil, fmt.Sprintf("is tagged both %s and %s; choose one", tag, word)
		case text != "":
			return "", nil, fmt.Sprintf("has the tag %q; use owned, shared, shallow, - or was=OldName, with a comma between two", text)
		}
	}
	return tag, was, ""
}

// mentionsPool finds a tag that Lookup passes over, such as `pool:owned` or `Pool: "owned"`.
func mentionsPool(tag string) bool {
	for i, outside := range strings.Split(strings.ToLower(tag), `"`) {
		words := strings.FieldsFunc(outside, func(r rune) bool { return strings.ContainsRune(" :=,;", r) })
		if i%2 == 0 && slices.Contains(words, "pool") {
			return true
		}
	}
	return false
}

// misfit says why a tag does not fit a field whose shape is bare without it, or is "".
func misfit(tag string, bare *Shape) string {
	switch {
	case !bare.has(refers):
		return "is tagged " + tag + ", but has no slice, map, pointer or func; remove the tag"
	case tag == shallow && bare.Class != Slice && bare.Class != Map:
		return "is tagged shallow, but is no slice or map; tag it `pool:\"owned\"` or `pool:\"shared\"`"
	case tag == owned && bare.Class == Shared:
		return "is tagged owned, but an image is always shared; remove the tag"
	}
	return ""
}
