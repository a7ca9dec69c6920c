package savefile

import (
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

// tape is a file whose syntax is right, with an index of its values. That lets Read take the
// members of an object in any order, and go over them twice.
type tape struct {
	data  []byte
	spans []span // in the order of the file; a member's name is one too
}

// node is an index in spans.
type node int32

type span struct {
	start int32 // in data
	end   int32 // in data, or for a list or an object the node after its last part
}

func newTape(data []byte) (*tape, *fault) {
	t := &tape{data: data, spans: make([]span, 0, min(len(data)/6, 1<<20))}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(data))
	var open []node
	for len(t.spans) == 0 || len(open) > 0 {
		var value jsontext.Value
		var err error
		kind := tokens.PeekKind()
		if kind == '[' || kind == ']' || kind == '{' || kind == '}' {
			_, err = tokens.ReadToken()
		} else {
			value, err = tokens.ReadValue()
		}
		end := int(tokens.InputOffset())
		switch {
		case err != nil:
			return nil, syntaxFault(err, len(data))
		case value != nil:
			t.spans = append(t.spans, span{int32(end - len(value)), int32(end)})
		case kind == ']' || kind == '}':
			t.spans[open[len(open)-1]].end, open = int32(len(t.spans)), open[:len(open)-1]
		case len(open) == maxDepth:
			return nil, faultf(end, "it is over 4,000 levels deep")
		default:
			open, t.spans = append(open, node(len(t.spans))), append(t.spans, span{start: int32(end - 1)})
		}
	}
	if rest := bytes.TrimLeft(data[tokens.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return nil, faultf(len(data)-len(rest), "%s comes after the end of the game", quote(rest))
	}
	return t, nil
}

func syntaxFault(err error, size int) *fault {
	var syntax *jsontext.SyntacticError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return faultf(size, "the file is cut short")
	case !errors.As(err, &syntax):
		return faultf(0, "the file is empty")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return faultf(int(syntax.ByteOffset), "%s is there twice", quote(syntax.JSONPointer.LastToken()))
	}
	return faultf(int(syntax.ByteOffset), "it is not JSON: %v", syntax.Err)
}

// kind is the first byte of a value.
func (t *tape) kind(n node) byte { return t.data[t.spans[n].start] }

// next returns the node after a value and its parts.
func (t *tape) next(n node) node {
	if kind := t.kind(n); kind == '[' || kind == '{' {
		return node(t.spans[n].end)
	}
	return n + 1
}

// raw returns the text of a value that has no parts.
func (t *tape) raw(n node) []byte { return t.data[t.spans[n].start:t.spans[n].end] }

// text returns the contents of a string, for reading only.
func (t *tape) text(n node) []byte {
	raw := t.raw(n)
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // the decoder has checked it
	return text
}

// items visits those of a list.
func (t *tape) items(list node) iter.Seq2[int, node] {
	return func(yield func(int, node) bool) {
		for i, n := 0, list+1; n < node(t.spans[list].end) && yield(i, n); i, n = i+1, t.next(n) {
		}
	}
}

func (t *tape) count(list node) (n int) {
	for range t.items(list) {
		n++
	}
	return n
}

// members visits the names and values of an object. A name is the node before its value.
func (t *tape) members(object node) iter.Seq2[[]byte, node] {
	return func(yield func([]byte, node) bool) {
		for n := object + 1; n < node(t.spans[object].end) && yield(t.text(n), n+1); n = t.next(n + 1) {
		}
	}
}

// pick finds the members of an object of the format's own, and leaves 0 for those that it lacks.
// The first so many must be there.
func (t *tape) pick(object node, required int, names ...string) (found [4]node, f *fault) {
	if t.kind(object) != '{' {
		return found, t.want(object, "an object with "+quote(names[0]))
	}
	for name, value := range t.members(object) {
		i := 0
		for i < len(names) && names[i] != string(name) {
			i++
		}
		if i == len(names) {
			return found, t.faultf(value-1, "%s does not belong here", quote(name))
		}
		found[i] = value
	}
	for i := range required {
		if found[i] == 0 {
			return found, t.faultf(object, "%s is missing", quote(names[i]))
		}
	}
	return found, nil
}

func (t *tape) faultf(n node, format string, args ...any) *fault {
	return faultf(int(t.spans[n].start), format, args...)
}

// want is the fault of a value that is of the wrong kind.
func (t *tape) want(n node, what string) *fault {
	return t.faultf(n, "it should be %s, and is %s", what, t.describe(n))
}

func (t *tape) describe(n node) string {
	switch t.kind(n) {
	case '[':
		return "a list"
	case '{':
		return "an object"
	case '"':
		return quote(t.text(n))
	}
	return shorten(t.raw(n))
}

// shorten is for JSON that Write wrote, or that has no strings.
func shorten(text []byte) string {
	const most = 100
	if len(text) > most {
		return string(bytes.ToValidUTF8(text[:most], nil)) + "..."
	}
	return string(text)
}
