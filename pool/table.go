package pool

import "unsafe"

// table is a sparse array in pages of one block's length. Indexed by slotID, it
// holds what only some pools need to know about a slot. Pages never move, so
// growing never stalls on a copy of the entries.
type table[E any] struct {
	pages []*[blockSlots]E // nil: not allocated; the last one never is nil
	used  int              // pages that are not nil
}

// at returns entry i, whose page must exist.
func (t *table[E]) at(i int32) *E { return &t.pages[i>>slotBits][i&slotMask] }

// find returns entry i, or nil if its page does not exist.
func (t *table[E]) find(i int32) *E {
	if page := int(i >> slotBits); page >= len(t.pages) || t.pages[page] == nil {
		return nil
	}
	return t.at(i)
}

// ensure returns entry i, allocating its page if need be.
func (t *table[E]) ensure(i int32) *E {
	if t.find(i) == nil {
		page := int(i >> slotBits)
		if page >= len(t.pages) {
			t.pages = resized(t.pages, page+1)
		}
		t.pages[page] = new([blockSlots]E)
		t.used++
	}
	return t.at(i)
}

// dropPage frees one page, if it exists.
func (t *table[E]) dropPage(page int) {
	if page < len(t.pages) && t.pages[page] != nil {
		t.pages[page] = nil
		t.used--
		t.pages = t.pages[:lenWithoutNils(t.pages)]
	}
}

// tidy gives back the directory space of dropped pages.
func (t *table[E]) tidy() { t.pages = resized(t.pages, len(t.pages)) }

func (t *table[E]) bytes() int64 {
	return bytesOf(t.pages) + int64(t.used)*int64(unsafe.Sizeof(*t.pages[0]))
}
