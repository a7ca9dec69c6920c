package manager

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// node is a JSON value with its place in the source. Decoding into a struct would
// lose the places, and let a repeated key win silently.
type node struct {
	key   string // "" for the whole file
	keyAt int
	at    int
	json  string
}

func parseSizes(src source) (Sizes, error) {
	if err := src.checkSyntax(); err != nil {
		return nil, err
	}
	body := strings.TrimLeft(string(src), " \t\n")
	start := len(src) - len(body)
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
	sizes := Sizes{}
	for _, p := range pools {
		if _, repeated := sizes[p.key]; repeated {
			return nil, src.errorAt(p.keyAt, "pool %q is listed twice; keep one", p.key)
		}
		if sizes[p.key], err = src.size(p); err != nil {
			return nil, err
		}
	}
	return sizes, nil
}

func (s source) checkSyntax() error {
	if strings.TrimSpace(string(s)) == "" {
		return s.errorAt(0, `the file is empty; the least it needs is {"version": 1, "pools": {}}`)
	}
	var syntax *json.SyntaxError
	// The added space tells a file that ends early from a wrong last character.
	if err := json.Unmarshal([]byte(s+" "), new(json.RawMessage)); !errors.As(err, &syntax) {
		return err
	}
	at := int(syntax.Offset) - 1
	if at >= len(s) {
		return s.errorAt(len(s), "the file ends too soon; is a } or a quotation mark missing?")
	}
	r, _ := utf8.DecodeRuneInString(string(s[at:]))
	switch {
	case r == '/' || r == '#':
		return s.errorAt(at, "unexpected %q; JSON has no comments", r)
	case r == '}' && strings.HasSuffix(strings.TrimSpace(string(s[:at])), ","):
		return s.errorAt(at, "there is a comma before this }; remove it")
	case strings.ContainsRune("'‘’“”„", r):
		return s.errorAt(at, `unexpected %q; use plain double quotes (")`, r)
	case r >= utf8.RuneSelf:
		return s.errorAt(at, "unexpected character %#U; retype or remove it", r)
	}
	return s.errorAt(at, "%v", syntax)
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
		switch version, err := s.wholeNumber(c, "the file"); {
		case err != nil:
			return err
		case version > sizesVersion:
			return s.errorAt(c.at, `"version" is %d, newer than the %d that this program reads; update the program`, version, sizesVersion)
		case version < sizesVersion:
			return s.errorAt(c.at, `"version" is %d; use %d`, version, sizesVersion)
		}
	}
	return nil
}

func (s source) size(n node) (size Size, err error) {
	owner := fmt.Sprintf("pool %q", n.key)
	fields, err := s.fields(n, owner, "initial", "max")
	if err != nil {
		return Size{}, err
	}
	if size.Initial, err = s.wholeNumber(fields[0], owner); err != nil {
		return Size{}, err
	}
	if size.Max, err = s.wholeNumber(fields[1], owner); err != nil {
		return Size{}, err
	}
	if problem := size.problem(n.key); problem != "" {
		return Size{}, s.errorAt(n.keyAt, "%s: %s", owner, problem)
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
			return nil, s.errorAt(c.keyAt, "%s: unknown field %q; the fields are %q", owner, c.key, names)
		case found[i].json != "":
			return nil, s.errorAt(c.keyAt, "%s: %q is given twice; keep one", owner, names[i])
		}
		c.key = names[i]
		found[i] = c
	}
	if i := slices.Index(found, node{}); i >= 0 {
		return nil, s.errorAt(n.keyAt, "%s: %q is missing; add it", owner, names[i])
	}
	return found, nil
}

// children returns the members of an object, in order.
func (s source) children(n node, owner string) (children []node, err error) {
	if n.json[0] != '{' {
		return nil, s.errorAt(n.at, "%s must be an object in { }, not %s", owner, n.excerpt())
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
		var value json.RawMessage
		if err := dec.Decode(&value); err != nil {
			return nil, err
		}
		at := int(dec.InputOffset()) - len(value)
		children = append(children, node{key.(string), n.at + keyAt, n.at + at, string(value)})
	}
	return children, nil
}

// wholeNumber reads 24, 24.0 and 2.4e1 alike.
func (s source) wholeNumber(n node, owner string) (int, error) {
	value, err := strconv.ParseFloat(n.json, 64)
	remedy := ""
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		remedy = "use a number, without quotes"
	case value < 0:
		remedy = "it cannot be negative"
	case value >= 1<<31:
		remedy = "that is too large"
	case hasFraction(n.json):
		remedy = "use a whole number"
	default:
		return int(value), nil
	}
	return 0, s.errorAt(n.at, "%s: %q is %s; %s", owner, n.key, n.excerpt(), remedy)
}

// hasFraction looks at the digits, because a float64 rounds a small one away.
func hasFraction(number string) bool {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(number), "e")
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(mantissa, "-"), ".")
	shift, _ := strconv.Atoi(exponent) // 0 if absent, and clamped if huge
	significant := len(strings.TrimRight(whole+fraction, "0"))
	return significant > 0 && significant-len(whole) > shift
}

func (n node) excerpt() string {
	first, _, _ := strings.Cut(n.json, "\n")
	return fmt.Sprintf("%.40s", first)
}
