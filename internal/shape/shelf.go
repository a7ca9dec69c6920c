package shape

import (
	"reflect"
	"unsafe"
)

// shelves is storage for copies of any shape, which can be used again without allocating.
type shelves struct {
	byID  []*shelf
	entry reflect.MapIter
}

func (c *shelves) shelf(s *Shape) *shelf {
	if s.id >= len(c.byID) || c.byID[s.id] == nil {
		c.addShelf(s)
	}
	return c.byID[s.id]
}

func (c *shelves) addShelf(s *Shape) {
	for len(c.byID) <= s.id {
		c.byID = append(c.byID, nil)
	}
	c.byID[s.id] = newShelf(s)
}

func (c *shelves) eachShelf(do func(*shelf)) {
	for _, sh := range c.byID {
		if sh != nil {
			do(sh)
		}
	}
}

// entries copies those of a map that has n, at least one.
func (c *shelves) entries(s *Shape, m reflect.Value, n int) (keys, elems copies) {
	keys, elems = c.shelf(s.Key).reserve(n), c.shelf(s.Elem).reserve(n)
	c.entry.Reset(m)
	for i := 0; c.entry.Next(); i++ {
		keys.value(i).SetIterKey(&c.entry)
		elems.value(i).SetIterValue(&c.entry)
	}
	c.entry.Reset(reflect.Value{})
	return keys, elems
}

// shelf holds the copies of one shape, in one slice of that type.
type shelf struct {
	*Shape
	values reflect.Value
	array  unsafe.Pointer // of values
	room   int            // its length
	used   int
	dirty  int // the values from here on are zero

	// Variables that reflect sees as two slices of the type, and as the type if that is a map.
	// Setting these is quicker than making a reflect.Value, and does not allocate.
	to, from header
	target   unsafe.Pointer
	views    struct{ to, from, target reflect.Value }
}

func newShelf(s *Shape) *shelf {
	list := reflect.SliceOf(s.Type)
	sh := &shelf{Shape: s, values: reflect.Zero(list)}
	sh.views.to = reflect.NewAt(list, unsafe.Pointer(&sh.to)).Elem()
	sh.views.from = reflect.NewAt(list, unsafe.Pointer(&sh.from)).Elem()
	if s.Class == Map {
		sh.views.target = s.At(unsafe.Pointer(&sh.target))
	}
	return sh
}

// copies is some values on a shelf, at least one. They move when it grows.
type copies struct {
	shelf    *shelf
	start, n int
}

func (c copies) first() unsafe.Pointer     { return c.shelf.Index(c.shelf.array, c.start) }
func (c copies) value(i int) reflect.Value { return c.shelf.values.Index(c.start + i) }

func (sh *shelf) reserve(n int) copies {
	if sh.used += n; sh.used > sh.room {
		sh.resize()
	}
	return copies{sh, sh.used - n, n}
}

// resize leaves room to spare, so that a steady game stops allocating.
func (sh *shelf) resize() {
	sh.room, sh.dirty = sh.used+sh.used/2, sh.used
	moved := reflect.MakeSlice(sh.values.Type(), sh.room, sh.room)
	reflect.Copy(moved.Slice(0, sh.used), sh.values)
	sh.values, sh.array = moved, moved.UnsafePointer()
}

// fit gives back storage that is far too large.
func (sh *shelf) fit() {
	if tooLarge(sh.room, sh.used, sh.Size) {
		sh.resize()
	}
	sh.dirty = max(sh.dirty, sh.used)
}

// tooLarge has a wide margin, so that a snapshot does not free and allocate in turn.
func tooLarge(room, need int, size uintptr) bool { return uintptr(room)*size > 64<<10 && room/8 > need }

// letGo zeroes the values beyond those in use.
func (sh *shelf) letGo() {
	if n := sh.dirty - sh.used; n > 0 && sh.has(scanned) {
		sh.to = header{sh.Index(sh.array, sh.used), n, n}
		sh.views.to.Clear()
		sh.to, sh.dirty = header{}, sh.used
	}
}

// view returns a map of the shelf's type, which stays alive until the next call.
func (sh *shelf) view(target unsafe.Pointer) reflect.Value {
	sh.target = target
	return sh.views.target
}

// copy copies n values of the shelf's type.
func (sh *shelf) copy(dst, src unsafe.Pointer, n int) {
	if !sh.has(scanned) {
		copy(sh.bytes(dst, n), sh.bytes(src, n))
		return
	}
	sh.to, sh.from = header{dst, n, n}, header{src, n, n}
	reflect.Copy(sh.views.to, sh.views.from)
	sh.to, sh.from = header{}, header{}
}
