package shape

import (
	"reflect"
	"unsafe"
)

// Clone is pool.Clone. It changes the value that pointer points to.
func Clone(pointer any) {
	v := reflect.ValueOf(pointer)
	s := Of(v.Type().Elem())
	if s.Type.Kind() == reflect.Pointer {
		s = tagged(s.Type, owned)
	}
	if s.has(misTag) {
		panic("gamepool: Clone: wrong tags:" + s.WrongTags(s.Name()).String())
	}
	c := cloning{made: map[source]unsafe.Pointer{}}
	c.clone(s, v.UnsafePointer(), true)
}

// source is a place with its capacity, in which two slices must agree too if they are to share a clone.
type source struct {
	place
	room int
}

// cloning is one call of clone.
type cloning struct {
	// The clone of each place, so that aliases and cycles stay. It is nil if there are known to be none.
	made  map[source]unsafe.Pointer
	twice bool // a place was reached twice

	// The keys and values by turns, of maps that never change and whose entries need no cloning.
	// Reading them here is quicker than iterating.
	entries map[unsafe.Pointer][]reflect.Value
}

// clone replaces what the value at p owns by copies. With all, that is whatever is followed,
// as it is below an owned field.
func (c *cloning) clone(s *Shape, value unsafe.Pointer, all bool) {
	for _, l := range s.links {
		switch p, own := unsafe.Add(value, l.offset), all || l.own; {
		case l.Class == Array:
			c.cloneEach(l.Elem, p, l.Len, own)
		case Target(p) == nil:
		case l.Class == Interface:
			c.cloneHeld(l.Shape, p, own)
		case !own || l.Class == Slice && (*header)(p).cap == 0:
		case l.Class == Slice && c.made == nil && l.IsLast(): // the usual case of cloneTarget
			(*header)(p).first = l.newArray(p)
		default:
			c.cloneTarget(l.Shape, p)
		}
	}
}

func (c *cloning) cloneHeld(s *Shape, p unsafe.Pointer, all bool) {
	v := s.At(p)
	if inside := s.Inside(v.Elem().Type()); inside.has(clones) || all && inside.has(follows) {
		held := inside.Box(v.Elem())
		c.clone(inside, held, all)
		v.Set(inside.At(held))
	}
}

func (c *cloning) cloneEach(s *Shape, first unsafe.Pointer, n int, all bool) {
	for i := 0; i < n && s.has(follows); i++ {
		c.clone(s, s.Index(first, i), all)
	}
}

// cloneTarget is for a slice, map or pointer that is not nil.
func (c *cloning) cloneTarget(s *Shape, p unsafe.Pointer) {
	old, n := s.Items(p)
	at := source{place{old, n, s}, n}
	if s.Class == Slice {
		at.room = (*header)(p).cap
	}
	if made := c.made[at]; made != nil {
		*(*unsafe.Pointer)(p), c.twice = made, true
		return
	}
	var made unsafe.Pointer
	switch s.Class {
	case Slice:
		made = s.newArray(p)
	case Pointer:
		made = s.Elem.Box(s.Elem.At(old))
	default:
		made = reflect.MakeMapWithSize(s.Type, s.At(p).Len()).UnsafePointer()
	}
	if c.made != nil {
		c.made[at] = made
	}
	*(*unsafe.Pointer)(p) = made
	if s.Class == Map {
		c.cloneEntries(s, s.At(p), old)
	} else {
		c.cloneEach(s.Elem, made, n, true)
	}
}

// newArray returns a copy of the array of the slice at p, with the same capacity.
func (s *Shape) newArray(p unsafe.Pointer) unsafe.Pointer {
	h := (*header)(p)
	if s.Elem.has(scanned) {
		array := reflect.MakeSlice(s.Type, h.len, h.cap)
		reflect.Copy(array, s.At(p))
		return array.UnsafePointer()
	}
	// Without pointers any aligned memory will do, and this takes a third of the time.
	array := unsafe.Pointer(unsafe.SliceData(make([]uint64, (uintptr(h.cap)*s.Elem.Size+7)/8)))
	copy(s.Elem.bytes(array, h.len), s.Elem.bytes(h.first, h.len))
	return array
}

func (c *cloning) cloneEntries(s *Shape, to reflect.Value, old unsafe.Pointer) {
	if entries, listed := c.entries[old]; listed {
		for i := 0; i < len(entries); i += 2 {
			to.SetMapIndex(entries[i], entries[i+1])
		}
		return
	}
	from, key, elem := old, s.Key.New(), s.Elem.New()
	k, e := s.Key.At(key), s.Elem.At(elem)
	for entry := s.At(unsafe.Pointer(&from)).MapRange(); entry.Next(); {
		k.SetIterKey(entry)
		e.SetIterValue(entry)
		c.clone(s.Key, key, true)
		c.clone(s.Elem, elem, true)
		to.SetMapIndex(k, e)
	}
}
