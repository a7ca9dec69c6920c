package shape

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// Path is the way from a value to one of its parts.
type Path []Step

// Step is into a field, or else to the entry of a key, or else to an item.
type Step struct {
	Field *Field
	Key   string // as text
	Item  int
}

func (s Step) String() string {
	switch {
	case s.Field != nil:
		return "." + s.Field.Name
	case s.Key != "":
		return "[" + s.Key + "]"
	}
	return fmt.Sprintf("[%d]", s.Item)
}

// String is for messages, and cuts a long path short.
func (p Path) String() string {
	var text strings.Builder
	for _, step := range p {
		if text.Len() > 200 {
			return text.String() + "..."
		}
		text.WriteString(step.String())
	}
	return text.String()
}

// OtherKey stands in a Step for a key that is not plain, and for the way to a key itself.
const OtherKey = "key"

// KeyText is a key for a Step.
func KeyText(key reflect.Value) string {
	switch {
	case key.Kind() == reflect.String:
		return fmt.Sprintf("%q", key.String())
	case key.CanInt(): // not Sprint, which would call a String method
		return fmt.Sprint(key.Int())
	case key.CanUint():
		return fmt.Sprint(key.Uint())
	case key.Kind() == reflect.Bool:
		return fmt.Sprint(key.Bool())
	}
	return OtherKey
}

// Visitor is told of a part of a value that can take a tag, and returns whether to go into it.
type Visitor func(path Path, s *Shape, p unsafe.Pointer) bool

// Walk visits the value at p and all that it leads to, each once. It goes through no Shared or
// Undecided value. It allocates, so it is for setting up and for messages.
func (s *Shape) Walk(p unsafe.Pointer, visit Visitor) {
	w := walker{visit, map[place]bool{}}
	w.walk(nil, s, p)
}

type walker struct {
	visit Visitor
	seen  map[place]bool
}

func (w *walker) walk(path Path, s *Shape, p unsafe.Pointer) {
	if !s.has(refers) || !w.visit(path, s, p) || s.Class >= Shared || s.Class >= Slice && Target(p) == nil {
		return
	}
	switch s.Class {
	case Skipped:
		w.walk(path, s.Elem, p)
		return
	case Struct:
		for i := range s.Fields {
			f := &s.Fields[i]
			w.walk(append(path, Step{Field: f}), f.Shape, f.In(p))
		}
		return
	case Interface:
		v := s.At(p).Elem()
		inside := s.Inside(v.Type())
		w.walk(path, inside, inside.Box(v))
		return
	}
	first, n := s.Items(p)
	if w.seen[place{first, n, s}] {
		return
	}
	w.seen[place{first, n, s}] = true
	switch {
	case s.Class == Pointer:
		w.walk(path, s.Elem, first)
	case s.Class == Map:
		for key, elem := range s.At(p).Seq2() {
			w.walk(append(path, Step{Key: OtherKey}), s.Key, s.Key.Box(key))
			w.walk(append(path, Step{Key: KeyText(key)}), s.Elem, s.Elem.Box(elem))
		}
	case s.Elem.has(refers):
		for i := range n {
			w.walk(append(path, Step{Item: i}), s.Elem, s.Elem.Index(first, i))
		}
	}
}
