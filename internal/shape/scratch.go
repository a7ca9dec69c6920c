package shape

import "unsafe"

// Scratch gives an address to what has none: a map's entries, and what an interface holds. Its
// copies are for reading, until Clear. The zero Scratch is ready, and in steady use allocates nothing.
type Scratch struct{ shelves }

// Entries returns the keys and values of the map at p, in no order.
func (c *Scratch) Entries(s *Shape, p unsafe.Pointer) (keys, elems unsafe.Pointer, n int) {
	sh := c.shelf(s)
	m := sh.view(Target(p))
	if n = m.Len(); n > 0 {
		k, e := c.entries(s, m, n)
		keys, elems = k.first(), e.first()
	}
	sh.view(nil)
	return keys, elems, n
}

// Held returns what the interface at p holds, which must not be nil.
func (c *Scratch) Held(s *Shape, p unsafe.Pointer) (*Shape, unsafe.Pointer) {
	v := s.At(p).Elem()
	inside := s.Inside(v.Type())
	held := c.shelf(inside).reserve(1)
	held.value(0).Set(v)
	return inside, held.first()
}

// Clear lets go of all that the copies lead to.
func (c *Scratch) Clear() {
	c.eachShelf(func(sh *shelf) {
		sh.fit()
		sh.used = 0
		sh.letGo()
	})
}
