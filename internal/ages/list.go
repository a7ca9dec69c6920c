// Package ages chooses the victims of RecycleOldest.
package ages

import (
	"math"

	"github.com/gamepool/gamepool/internal/slots"
)

// List chains the active slots from oldest to newest, so that the oldest is found
// in constant time. The zero List is empty.
type List struct {
	links          slots.Table[link]
	oldest, newest slots.ID // meaningless while the list is empty
}

// link is meaningless toward the outside at either end.
type link struct{ older, newer slots.ID }

// Oldest returns the first slot of a list that is not empty.
func (l *List) Oldest() slots.ID { return l.oldest }

// Push adds a slot as the newest. width is the number of slots in its block.
func (l *List) Push(id slots.ID, width int) {
	if l.links.Len() == 0 {
		l.oldest = id
	} else {
		l.links.At(l.newest).newer = id
	}
	l.links.Put(id, width).older = l.newest
	l.newest = id
}

// Remove takes out a slot that is in the list.
func (l *List) Remove(id slots.ID) {
	link := *l.links.At(id)
	switch id {
	case l.oldest:
		l.oldest = link.newer
	case l.newest:
		l.newest = link.older
	default:
		l.links.At(link.older).newer = link.newer
		l.links.At(link.newer).older = link.older
	}
	l.links.Delete(id)
}

// All visits the slots from oldest to newest.
func (l *List) All(yield func(slots.ID) bool) {
	for id, left := l.oldest, l.links.Len(); left > 0 && yield(id); left-- {
		id = l.links.At(id).newer
	}
}

// CopyFrom makes l the same list as from, in l's own storage.
func (l *List) CopyFrom(from *List) {
	l.links.CopyFrom(&from.links)
	l.oldest, l.newest = from.oldest, from.newest
}

// Reserve makes room for a block's slots, so that Push does not allocate.
func (l *List) Reserve(block, width int) { l.links.Reserve(block, width) }

// DropBlock frees what was kept for a block, none of whose slots may be listed
// unless CopyFrom comes next.
func (l *List) DropBlock(block int) { l.links.DropBlock(block) }

// Shrink keeps every page, or a warm hand-out would have to allocate one. They go
// with their blocks.
func (l *List) Shrink(int) { l.links.Shrink(math.MaxInt) }

// ShrinkCopy is for a copy, which never hears of dropped blocks. It frees the storage
// that neither the listed slots nor keep of them need.
func (l *List) ShrinkCopy(keep int) { l.links.Shrink(keep) }

// Bytes returns the memory that the list holds.
func (l *List) Bytes() int64 { return l.links.Bytes() }
