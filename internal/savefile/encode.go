package savefile

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"
	"unsafe"

	"github.com/gamepool/gamepool/internal/core"
	"github.com/gamepool/gamepool/internal/shape"
	"github.com/gamepool/gamepool/internal/store"
)

// This file writes values. decode.go reads them, in the same order.

func (w *writer) value(s *shape.Shape, p unsafe.Pointer) (f *fault) {
	start := len(w.out)
	switch class := s.Class; {
	case w.depth >= maxDepth:
		return faultf(start, "it lies over 4,000 levels deep, which Read refuses; keep a long chain in a slice")
	case start > maxBytes:
		return &fault{why: tooLarge}
	case class == shape.Float:
		w.out = appendFloat(w.out, floatAt(p, s.Size))
	case class == shape.Int:
		w.out = appendInt(w.out, intAt(p, s.Size))
	case class == shape.Uint:
		w.out = appendUint(w.out, uintAt(p, s.Size))
	case class == shape.Bool:
		w.out = strconv.AppendBool(w.out, *(*bool)(p))
	case class == shape.String:
		w.string(*(*string)(p))
	case class == shape.Time || s.Private:
		f = w.standard(s, p)
	case class == shape.Ref:
		f = w.ref(*(*store.Ref)(p))
	case class == shape.Struct:
		f = w.fields(s, p)
	case class == shape.Array:
		f = w.items(s.Elem, p, s.Len)
	case shape.Target(p) == nil:
		w.text("null")
	case class == shape.Interface:
		f = w.held(s, p)
	case class == shape.Shared:
		f = w.shared(s, p, w.names.find(s, p, w.own))
	default:
		f = w.owned(s, p)
	}
	if f == nil && len(w.out) > w.stop && start <= w.stop && !w.draft {
		return &fault{offset: start}
	}
	return f
}

func (w *writer) string(text string) {
	if start := len(w.out); !w.quoted(text) {
		w.out = w.out[:start]
		w.hex([]byte(text))
	}
}

func (w *writer) hex(data []byte) {
	w.out = append(hex.AppendEncode(append(w.out, `{"Hex":"`...), data), `"}`...)
}

func (w *writer) standard(s *shape.Shape, p unsafe.Pointer) *fault {
	if only := wrapped(s); only != nil {
		return w.value(only.Shape, only.In(p))
	}
	v := marshaler(s, p)
	if v == nil {
		return faultf(0, "%v %s", s.Type, withoutForm(s))
	}
	data, isText, err := marshal(nil, v)
	switch {
	case err != nil:
		return faultf(0, "this %v cannot be written: %v", s.Type, err)
	case len(data) > maxMarshaled && !w.loose || isText && !utf8.Valid(data):
		return faultf(0, "the text of this %v is over 64 KiB or not UTF-8, which Read refuses", s.Type)
	case isText:
		w.quoted(string(data))
	case !w.loose && !unmarshal(marshaler(s, s.New()), data, false): // a CRC needs its table first
		return faultf(0, "a new %v cannot read what this one writes; tag it -, or keep its state in a number", s.Type)
	default:
		w.hex(data)
	}
	return nil
}

func (w *writer) ref(ref store.Ref) *fault {
	switch {
	case ref.IsZero():
		w.text("null")
	case ref.Current():
		p, position := core.Ref(ref).Place()
		if w.bookOf[p] == nil {
			return faultf(0, "it is a Ref into pool %q, which is not this manager's; tag it -, or make both pools on one manager", p.Name())
		}
		w.quoted(p.Name())
		w.out = append(strconv.AppendInt(append(w.out[:len(w.out)-1], '#'), int64(position), 10), '"')
	case w.draft && w.ended[ref] == 0:
		if w.marks == nil {
			w.marks = w.endedMarks()
		}
		w.out = strconv.AppendUint(append(w.out, '~'), w.marks[ref], 10)
	default:
		if w.ended[ref] == 0 {
			w.ended[ref] = len(w.ended) + 1
		}
		w.out = append(strconv.AppendInt(append(w.out, `"ended `...), int64(w.ended[ref]), 10), '"')
	}
	return nil
}

func (w *writer) open(bracket byte) {
	w.out = append(w.out, bracket)
	w.depth++
}

// close takes the place of the last member's comma.
func (w *writer) close(bracket byte) {
	if w.out[len(w.out)-1] == ',' {
		w.out = w.out[:len(w.out)-1]
	}
	w.out = append(w.out, bracket)
	w.depth--
}

func (w *writer) fields(s *shape.Shape, p unsafe.Pointer) *fault {
	w.open('{')
	for i := range s.Fields {
		field := &s.Fields[i]
		if field.Class == shape.Skipped {
			continue
		}
		w.out = append(append(append(w.out, '"'), field.Name...), '"', ':') // a Go name needs no escapes
		if f := w.value(field.Shape, field.In(p)); f != nil {
			return f.in(shape.Step{Field: field})
		}
		w.text(",")
	}
	w.close('}')
	return nil
}

func (w *writer) items(s *shape.Shape, first unsafe.Pointer, n int) *fault {
	w.open('[')
	for i := range n {
		if f := w.value(s, s.Index(first, i)); f != nil {
			return f.in(shape.Step{Item: i})
		}
		w.text(",")
	}
	w.close(']')
	return nil
}

// held writes what an interface holds: an asset by its name, and all else with that of its type.
func (w *writer) held(s *shape.Shape, p unsafe.Pointer) *fault {
	inside, held := w.scratch.Held(s, p)
	name := w.names.typeName[inside.Type]
	if inside.Unsure() {
		return faultf(0, "it holds a %v, which needs a tag", inside.Type)
	}
	if inside.Class == shape.Shared && shape.Target(held) != nil {
		found := w.names.find(inside, held, w.own)
		nameless := found.asset == nil && !w.loose && !isEmptyList(inside, held)
		if nameless || found.asset != nil && found.natural() == inside.Type {
			return w.shared(inside, held, found)
		}
	}
	if name == "" && !w.loose {
		return faultf(0, "it holds a %v, and that type has no name; give it one with Saver.Type", inside.Type)
	}
	w.open('{')
	w.text(`"Type":`)
	w.quoted(cmp.Or(name, inside.Type.String()))
	w.text(`,"Value":`)
	f := w.value(inside, held)
	w.close('}')
	return f
}

func isEmptyList(s *shape.Shape, p unsafe.Pointer) bool {
	_, n := s.Items(p)
	return n == 0 && s.Type.Kind() == reflect.Slice
}

func (w *writer) shared(s *shape.Shape, p unsafe.Pointer, found naming) *fault {
	if !w.draft {
		w.memory.claim(s.Extent(p), named, len(w.out))
	}
	switch {
	case found.asset == nil && w.loose:
		w.text(`"an asset"`)
	case found.asset == nil && isEmptyList(s, p):
		w.text("[]")
	case found.asset == nil:
		return faultf(0, "it is a shared %v that has no name; give it one with Saver.Name, or tag the field -", s.Type)
	case found.count == 0:
		w.quoted(found.name)
	default:
		w.text("[")
		w.quoted(found.name)
		for _, bound := range found.bounds[:found.count] {
			w.out = strconv.AppendInt(append(w.out, ','), int64(bound), 10)
		}
		w.text("]")
	}
	return nil
}

// owned writes what a slice, map or pointer leads to.
func (w *writer) owned(s *shape.Shape, p unsafe.Pointer) (f *fault) {
	w.followed++
	m, wasFixed := &w.memory, w.memory.fixed
	role, strict := replaced, !w.loose && !w.draft
	if m.fixed = wasFixed && s.Class == shape.Pointer; m.fixed {
		role = kept
	}
	if strict {
		m.claim(s.Extent(p), role, len(w.out))
	}
	first, n := s.Items(p)
	at := place{first, n, s}
	if n == 0 || s.IsLast() {
		f = w.contents(at, p)
	} else if inside, seen := m.open[at]; inside {
		return faultf(0, "it leads back to one of its owners, and a file cannot hold a cycle; use an index or a Ref, or tag it - and set it after Read")
	} else if seen && strict {
		w.text("null") // twoOwners will refuse it
	} else {
		if m.open == nil {
			m.open = map[place]bool{}
		}
		m.open[at] = true
		f = w.contents(at, p)
		if m.open[at] = false; !strict && !seen {
			delete(m.open, at)
		}
	}
	m.fixed = wasFixed
	return f
}

func (w *writer) contents(at place, p unsafe.Pointer) *fault {
	if items := at.n; !w.draft {
		if at.of.Class == shape.Map {
			items = at.of.At(p).Len()
		}
		w.weight += weigh(at.of, items)
	}
	switch s := at.of; {
	case s.Class == shape.Map:
		return w.entries(s, p)
	case s.Class == shape.Slice || mayBeNull(s.Elem):
		return w.items(s.Elem, at.first, at.n)
	default:
		return w.value(s.Elem, at.first)
	}
}

// mayBeNull tells what a pointer has to put in brackets, so that it does not pass for nil itself.
func mayBeNull(s *shape.Shape) bool {
	if only := wrapped(s); only != nil {
		return mayBeNull(only.Shape)
	}
	return s.Class == shape.Ref || s.Class >= shape.Slice
}

// entries writes a map as a list of pairs, since its keys may be of any type.
func (w *writer) entries(s *shape.Shape, p unsafe.Pointer) *fault {
	keys, elems, n := w.scratch.Entries(s, p)
	w.open('[')
	var previous []byte
	for _, i := range w.order(s, keys, elems, n) {
		key := s.Key.Index(keys, i)
		w.open('[')
		start, followed := len(w.out), w.followed
		f := w.value(s.Key, key)
		byValue := w.followed == followed // Read gives an owned pointer an address of its own
		if f == nil && byValue && bytes.Equal(previous, w.out[start:]) && !w.loose && !w.draft {
			f = faultf(0, "two keys are the same in a file, where Read would refuse them; use keys that differ in what is saved")
		}
		if f != nil {
			return f.in(shape.Step{Key: shape.OtherKey})
		}
		previous = w.out[start:]
		w.text(",")
		if f := w.value(s.Elem, s.Elem.Index(elems, i)); f != nil {
			return f.in(keyStep(s.Key, key))
		}
		w.close(']')
		w.text(",")
	}
	w.close(']')
	return nil
}

// order sorts a map's entries: integers and strings by value, and other keys by their text.
func (w *writer) order(s *shape.Shape, keys, elems unsafe.Pointer, n int) []int {
	order, key := make([]int, n), s.Key
	for i := range order {
		order[i] = i
	}
	var compare func(a, b int) int
	switch key.Class {
	case shape.Int:
		compare = func(a, b int) int {
			return cmp.Compare(intAt(key.Index(keys, a), key.Size), intAt(key.Index(keys, b), key.Size))
		}
	case shape.Uint:
		compare = func(a, b int) int {
			return cmp.Compare(uintAt(key.Index(keys, a), key.Size), uintAt(key.Index(keys, b), key.Size))
		}
	case shape.String:
		compare = func(a, b int) int { return cmp.Compare(*(*string)(key.Index(keys, a)), *(*string)(key.Index(keys, b))) }
	default:
		byKey, byElem := w.byDraft(key, keys, n), w.byDraft(s.Elem, elems, n)
		compare = func(a, b int) int {
			if c := byKey(a, b); c != 0 {
				return c
			}
			return byElem(a, b)
		}
	}
	slices.SortFunc(order, compare)
	return order
}

// byDraft compares values by their text, which it writes only when it needs it. A value that cannot
// be written has as much as there was, and is refused when its turn comes.
func (w *writer) byDraft(s *shape.Shape, first unsafe.Pointer, n int) func(a, b int) int {
	texts := make([]string, n)
	text := func(i int) string {
		if texts[i] == "" {
			start, depth, draft, fixed := len(w.out), w.depth, w.draft, w.memory.fixed
			w.draft = true
			w.value(s, s.Index(first, i))
			texts[i] = string(w.out[start:])
			w.out, w.depth, w.draft, w.memory.fixed = w.out[:start], depth, draft, fixed
		}
		return texts[i]
	}
	return func(a, b int) int { return cmp.Compare(text(a), text(b)) }
}
