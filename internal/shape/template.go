package shape

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"unsafe"
)

// Template is a value that others are copied from, and that never changes: a prototype's Value.
type Template struct {
	of      *Shape
	clones  bool     // it owns something
	aliased bool     // it reaches some of that twice
	memory  []Extent // all that it leads to
	entries map[unsafe.Pointer][]reflect.Value
}

// NewTemplate gives the value at p copies of what it owns, so that its maker cannot change that.
// It lists the faults of its tags instead, if there are any.
func NewTemplate(s *Shape, p unsafe.Pointer) (*Template, Faults) {
	faults := s.WrongTags(s.Name())
	faults = append(faults, s.inInterfaces(p, "Value", (*Shape).WrongTags)...)
	if faults = append(faults, unowned(s, p)...); faults != nil {
		return nil, faults
	}
	c := cloning{made: map[source]unsafe.Pointer{}}
	c.clone(s, p, false)
	if faults = parted(c.made); faults != nil {
		return nil, faults
	}
	t := &Template{of: s, clones: len(c.made) > 0, aliased: c.twice, entries: map[unsafe.Pointer][]reflect.Value{}}
	s.Walk(p, func(_ Path, s *Shape, p unsafe.Pointer) bool {
		if s.Class >= Slice && s.Class != Interface {
			t.memory = append(t.memory, s.room(p))
		}
		if s.Class == Map && s.IsLast() && t.entries[Target(p)] == nil {
			entries := []reflect.Value{}
			for key, elem := range s.At(p).Seq2() {
				entries = append(entries, key, elem)
			}
			t.entries[Target(p)] = entries
		}
		return true
	})
	return t, nil
}

// room is Extent, with a slice's spare capacity.
func (s *Shape) room(p unsafe.Pointer) Extent {
	if s.Type.Kind() == reflect.Slice {
		return ExtentOf(Target(p), uintptr((*header)(p).cap)*s.Type.Elem().Size())
	}
	return s.Extent(p)
}

// unowned lists the slices and maps that every copy of the value would share, though no tag says so.
func unowned(s *Shape, p unsafe.Pointer) (faults Faults) {
	const remedy = "would be one and the same in every hand-out: tag it owned to give each a copy, or else shared or shallow"
	s.Walk(p, func(path Path, s *Shape, p unsafe.Pointer) bool {
		switch {
		case s.owned || !s.has(follows):
		case s.Class == Slice && (*header)(p).cap > 0, s.Class == Map && Target(p) != nil:
			// A game cannot tag the inside of the standard library, nor an item of an array.
			for len(path) > 0 && (path[len(path)-1].Field == nil || path[len(path)-1].Field.private) {
				path = path[:len(path)-1]
			}
			if len(path) > 0 {
				s = path[len(path)-1].Field.Shape
			}
			faults.add("Value"+path.String(), s, remedy)
		default:
			return true
		}
		return false
	})
	return slices.Compact(faults)
}

// parted finds a pointer into the middle of other owned memory, which gets a clone of its own.
func parted(made map[source]unsafe.Pointer) Faults {
	extent := func(s source) Extent { return ExtentOf(s.first, uintptr(s.n)*s.of.Elem.Size) }
	sources := slices.SortedFunc(maps.Keys(made), func(a, b source) int { return cmp.Compare(extent(a).From, extent(b).From) })
	sources = slices.DeleteFunc(sources, func(s source) bool { return s.of.Class == Map })
	for i, furthest := 1, 0; i < len(sources); i++ {
		a, b := sources[furthest], sources[i]
		if extent(a).Overlaps(extent(b)) && (a.of.Class == Pointer || b.of.Class == Pointer) {
			return Faults{fmt.Sprintf("Value owns a %v and a %v that lead to the same memory, and copies would not: use an index, or build them in Spawn's init", a.of.Type, b.of.Type)}
		}
		if extent(b).To > extent(a).To {
			furthest = i
		}
	}
	return nil
}

// Clones reports whether Own has anything to do.
func (t *Template) Clones() bool { return t.clones }

// Own gives a plain copy of the template its own memory.
func (t *Template) Own(p unsafe.Pointer) {
	c := cloning{entries: t.entries}
	if t.aliased {
		c.made = map[source]unsafe.Pointer{}
	}
	c.clone(t.of, p, false)
}

// Lends reports whether Disown can have anything to do.
func (t *Template) Lends() bool {
	return slices.ContainsFunc(t.memory, func(e Extent) bool { return e.From < e.To })
}

// Disown zeroes each field of the value at p that holds the template's memory.
func (t *Template) Disown(p unsafe.Pointer) { t.disown(t.of, p) }

func (t *Template) disown(s *Shape, p unsafe.Pointer) {
	var held Extent
	switch {
	case !s.has(refers):
	case s.Class == Skipped:
		t.disown(s.Elem, p)
	case s.Class < Slice:
		for i := range s.Fields {
			t.disown(s.Fields[i].Shape, s.Fields[i].In(p))
		}
		for i := range s.Len {
			t.disown(s.Elem, s.Elem.Index(p, i))
		}
	case Target(p) == nil:
	case s.Class == Interface:
		if v := s.At(p).Elem(); v.Kind() == reflect.Pointer || v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
			held = ExtentOf(v.UnsafePointer(), 1)
		}
	default:
		held = s.room(p)
	}
	if held != (Extent{}) && slices.ContainsFunc(t.memory, held.Overlaps) {
		s.At(p).SetZero()
	}
}
