// Package slots numbers a pool's slots, and stores data for some of them. It also
// holds the one rule for when bookkeeping is too large.
package slots

import (
	"math/bits"
	"unsafe"
)

// A block has at most PerBlock slots, so that a set of them is one word.
const (
	Bits     = 6
	PerBlock = 1 << Bits
	Mask     = PerBlock - 1
)

// ID names a slot: its block's index, and in the low Bits its place there.
type ID = int32

// Table holds an E for some slots, in a page for each block. Only pools that use
// a feature pay for its table, and pages go with their blocks. The zero Table is
// empty.
type Table[E any] struct {
	pages []page[E] // by block; the last one always has entries
	room  int       // entries in all pages
	len   int       // those that are in use
}

type page[E any] struct {
	entries []E    // as many as the block has slots, or nil
	used    uint64 // bit i: entry i is in use
}

// Len returns the number of slots that have an entry.
func (t *Table[E]) Len() int { return t.len }

// Used returns the slots of a block that have an entry.
func (t *Table[E]) Used(block int) uint64 {
	if uint(block) >= uint(len(t.pages)) {
		return 0
	}
	return t.pages[block].used
}

// Has reports whether a slot has an entry.
func (t *Table[E]) Has(id ID) bool { return t.Used(int(id>>Bits))>>(id&Mask)&1 != 0 }

// At returns a slot's entry, which must exist.
func (t *Table[E]) At(id ID) *E { return &t.pages[id>>Bits].entries[id&Mask] }

// Put returns a slot's entry for the caller to fill in, adding it if need be.
// width is the number of slots in its block.
func (t *Table[E]) Put(id ID, width int) *E {
	block := int(id >> Bits)
	if block >= len(t.pages) || t.pages[block].entries == nil {
		t.Reserve(block, width)
	}
	p := &t.pages[block]
	t.len += int(^p.used >> (id & Mask) & 1)
	p.used |= 1 << (id & Mask)
	return &p.entries[id&Mask]
}

// Delete removes a slot's entry, which must exist.
func (t *Table[E]) Delete(id ID) {
	t.pages[id>>Bits].used &^= 1 << (id & Mask)
	t.len--
}

// Reserve allocates a block's page, so that Put does not have to.
func (t *Table[E]) Reserve(block, width int) {
	if more := block + 1 - len(t.pages); more > 0 {
		t.pages = append(t.pages, make([]page[E], more)...)
	}
	if p := &t.pages[block]; len(p.entries) != width {
		t.room += width - len(p.entries)
		p.entries = make([]E, width)
	}
}

// DropBlock forgets a block and frees its page.
func (t *Table[E]) DropBlock(block int) {
	if block >= len(t.pages) {
		return
	}
	t.room -= len(t.pages[block].entries)
	t.len -= bits.OnesCount64(t.pages[block].used)
	t.pages[block] = page[E]{}
	for n := len(t.pages); n > 0 && t.pages[n-1].entries == nil; n-- {
		t.pages = t.pages[:n-1]
	}
}

// Shrink frees unused pages, from the top, but leaves room for keep entries.
func (t *Table[E]) Shrink(keep int) {
	if TooLarge(t.room, max(t.len, keep)) {
		for block := len(t.pages) - 1; block >= 0; block = min(block, len(t.pages)) - 1 {
			if p := t.pages[block]; p.used == 0 && t.room-len(p.entries) >= keep {
				t.DropBlock(block)
			}
		}
	}
	t.pages = Fit(t.pages, 0)
}

// CopyFrom makes t hold what from holds, in the pages that t has where they fit.
func (t *Table[E]) CopyFrom(from *Table[E]) {
	if t.len == 0 && from.len == 0 {
		return
	}
	for block := range t.pages {
		t.pages[block].used = 0
	}
	for block, p := range from.pages {
		if p.used != 0 {
			t.Reserve(block, len(p.entries))
			copy(t.pages[block].entries, p.entries)
			t.pages[block].used = p.used
		}
	}
	t.len = from.len
}

// Bytes returns the memory that the table holds.
func (t *Table[E]) Bytes() int64 { return BytesOf(t.pages) + int64(t.room)*SizeOf[E]() }

// TooLarge reports whether storage for room things should be made smaller when
// need are wanted. The margin keeps a pool from freeing and allocating in turn.
func TooLarge(room, need int) bool { return room > 0 && need == 0 || (room-PerBlock)/4 > need }

// Fit moves s to a smaller array, with room for keep elements, if its own is TooLarge.
func Fit[E any](s []E, keep int) []E {
	need := max(len(s), keep)
	if !TooLarge(cap(s), need) {
		return s
	}
	return append(make([]E, 0, need), s...)
}

// SizeOf is the size of an E.
func SizeOf[E any]() int64 { return int64(unsafe.Sizeof(*(*E)(nil))) }

// BytesOf is the size of the array behind s.
func BytesOf[E any](s []E) int64 { return int64(cap(s)) * SizeOf[E]() }
