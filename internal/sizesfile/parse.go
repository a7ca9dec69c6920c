package sizesfile

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An error shows these, so that it can be mended without the manual.
const (
	rightEntry = `"Missile": {"initial": 24, "max": 256}`
	rightFile  = `{"version": 1, "pools": {` + rightEntry + `}}`
	noNumber   = `a "max" of 0 means no cap; to keep the code's sizes, delete the pool's entry`
)

// node is a JSON value with its place in the source. Decoding into a struct would
// lose the places, and let a repeated key win silently.
type node struct {
	key   string // "" for the whole file
	keyAt int
	at    int
	json  string
	depth int // 0 for the whole file, 1 for "pools", 2 for a pool's entry
}

func (n node) isEntry() bool { return n.depth == 2 }

func (n node) example() string {
	return [...]string{rightFile, `"pools": {` + rightEntry + `}`, rightEntry}[n.depth]
}

// Decode reads a file. An error gives the line and column, and the pool and field if there is one.
func Decode(data []byte) (map[string]Size, error) {
	if len(data) > MaxBytes {
		return nil, errors.New("sizes file: larger than 4 MiB; is it the right file?")
	}
	src, err := newSource(data)
	if err != nil {
		return nil, err
	}
	body := strings.TrimLeft(src.json, " \t\n")
	start := len(src.json) - len(body)
	root := node{keyAt: start, at: start, json: body}
	if err := src.checkVersion(root); err != nil {
		return nil, err
	}
	top, err := src.fields(root, "the file", "version", "pools")
	if err != nil {
		return nil, err
	}
	pools, err := src.children(top[1], `"pools"`)
	if err != nil {
		return nil, err
	}
	sizes := map[string]Size{}
	for _, p := range pools {
		if _, repeated := sizes[p.key]; repeated {
			return nil, src.errorAt(p.keyAt, "pool %s is listed twice; keep one", quoted(p.key))
		}
		sizes[p.key], err = src.size(p)
		if err != nil {
			return nil, err
		}
	}
	return sizes, nil
}

// checkVersion goes first: a newer file may well have fields unknown to this one.
func (s source) checkVersion(root node) error {
	children, err := s.children(root, "the file")
	if err != nil {
		return err
	}
	for _, c := range children {
		if !strings.EqualFold(c.key, "version") {
			continue
		}
		c.key = "version"
		switch v, err := s.wholeNumber(c, "the file"); {
		case err != nil:
			return err
		case v > version:
			return s.errorAt(c.at, `"version" is %d, newer than the %d that this program reads; update the program`, v, version)
		case v < version:
			return s.errorAt(c.at, `"version" is %d; use %d`, v, version)
		}
	}
	return nil
}

func (s source) size(n node) (Size, error) {
	owner := "pool " + quoted(n.key)
	fields, err := s.fields(n, owner, "initial", "max")
	if err != nil {
		return Size{}, err
	}
	initial, err := s.wholeNumber(fields[0], owner)
	if err != nil {
		return Size{}, err
	}
	most, err := s.wholeNumber(fields[1], owner)
	if err != nil {
		return Size{}, err
	}
	size := Size{initial, most}
	if err := size.Check(n.key); err != nil {
		return Size{}, s.errorAt(n.keyAt, "%v", err)
	}
	return size, nil
}

// fields returns the named members of an object, which must have each of them
// once, in any letter case, and no others.
func (s source) fields(n node, owner string, names ...string) ([]node, error) {
	children, err := s.children(n, owner)
	if err != nil {
		return nil, err
	}
	found := make([]node, len(names))
	for _, c := range children {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, c.key) })
		switch {
		case i < 0:
			return nil, s.errorAt(c.keyAt, "%s: unknown field %s; the fields are %q", owner, quoted(c.key), names)
		case found[i].json != "":
			return nil, s.errorAt(c.keyAt, "%s: %q is given twice; keep one", owner, names[i])
		}
		c.key = names[i]
		found[i] = c
	}
	if i := slices.Index(found, node{}); i >= 0 {
		remedy := "add it, as in " + n.example()
		if n.isEntry() {
			remedy += "; " + noNumber
		}
		return nil, s.errorAt(n.keyAt, "%s: %q is missing; %s", owner, names[i], remedy)
	}
	return found, nil
}

// children returns the members of an object, in order.
func (s source) children(n node, owner string) (children []node, err error) {
	if n.json[0] != '{' {
		return nil, s.errorAt(n.at, "%s must be an object in { }, not %s; write it like %s", owner, excerpt(n.json), n.example())
	}
	dec := json.NewDecoder(strings.NewReader(n.json))
	if _, err := dec.Token(); err != nil {
		return nil, err
	}
	for dec.More() {
		keyAt := int(dec.InputOffset())
		keyAt += strings.IndexByte(n.json[keyAt:], '"')
		key, err := dec.Token()
		if err != nil {
			return nil, err
		}
		if !readsAsTyped(n.json[keyAt:dec.InputOffset()], key.(string)) {
			return nil, s.errorAt(n.at+keyAt, `this name has a \u escape that is half of a pair; type the character itself`)
		}
		var value json.RawMessage
		if err := dec.Decode(&value); err != nil {
			return nil, err
		}
		at := int(dec.InputOffset()) - len(value)
		children = append(children, node{key.(string), n.at + keyAt, n.at + at, string(value), n.depth + 1})
	}
	return children, nil
}

// readsAsTyped is false if package json has put a U+FFFD in place of a broken escape.
func readsAsTyped(typed, read string) bool {
	escapes := strings.ToLower(strings.ReplaceAll(typed, `\\`, " "))
	return strings.Count(read, "\ufffd") == strings.Count(typed, "\ufffd")+strings.Count(escapes, `\ufffd`)
}

var number = regexp.MustCompile(`^(-?)([0-9]+)(?:\.([0-9]+))?(?:[eE]([-+]?[0-9]+))?$`)

// wholeNumber reads 24, "24", 24.0 and 2.4e1 alike. It works on the digits, because a
// float64 would round some of them away.
func (s source) wholeNumber(n node, owner string) (int, error) {
	refuse := func(remedy string) (int, error) {
		return 0, s.errorAt(n.at, "%s: %q is %s; %s", owner, n.key, excerpt(n.json), remedy)
	}
	text := n.json
	_ = json.Unmarshal([]byte(n.json), &text) // takes off the quotes, if there are any
	parts := number.FindStringSubmatch(strings.TrimSpace(text))
	wanted := "use a whole number that is not negative"
	if n.key != "version" {
		wanted += "; " + noNumber
	}
	if parts == nil {
		return refuse(wanted)
	}
	negative, whole, fraction := parts[1] != "", parts[2], parts[3]
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	exponent, _ := strconv.ParseInt(parts[4], 10, 32) // 0 if absent, and clamped if huge
	zeros := exponent + int64(len(digits)-len(significant)-len(fraction))
	mayBeThousands := len(whole) <= 3 && whole[0] != '0' && len(fraction) == 3 && parts[4] == ""
	switch {
	case digits == "":
		return 0, nil
	case negative:
		return refuse(wanted)
	case mayBeThousands:
		return refuse("that point may mark a fraction or thousands; write " + whole + " or " + digits)
	case zeros < 0:
		return refuse("use a whole number")
	case int64(len(significant))+zeros > 9:
		return refuse("that is too large")
	}
	return strconv.Atoi(significant + strings.Repeat("0", int(zeros)))
}
