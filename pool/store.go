package pool

import (
	"math/bits"
	"weak"

	"github.com/gamepool/gamepool/internal/bitset"
	"github.com/gamepool/gamepool/internal/slots"
)

const none = bitset.None

// book is something that a pool keeps about its slots, beside the store: timers,
// ages, call sites, the order for InOrder. This is all that the cold paths know of them.
type book interface {
	// DropBlock forgets the block at an index.
	DropBlock(index int)
	// Shrink gives back spare storage, but not what keep active objects would need.
	Shrink(keep int)
	Bytes() int64
}

// store keeps the objects and the state of every slot. Except on the fast paths,
// each change of state passes through busy:
//
//	empty --takeEmpty--> busy --activate--> active
//	empty <--remove----- busy <-deactivate- active
//	 idle --takeIdle---> busy
//	 idle <--putIdle---- busy
//
// It fills from the bottom and is trimmed from the top, so high blocks drain
// and can be dropped.
type store[T any] struct {
	active, idle int    // slots in those states
	size         int    // slots that are not empty: active + idle + busy
	last         uint64 // the latest stamp, without its slot bits
	high         int    // the highest active since the owner last lowered this
	shared       bool   // other goroutines may be reading stamps
	mayComeBack  bool   // there has been a Save, so a dropped block may be restored

	blocks []*block[T] // nil where a block was dropped; the last never is

	// The indexes of the blocks with such a slot. withActive may hold others too, until
	// nextActive meets them: that spares each release the work.
	withIdle, withEmpty, withActive bitset.Set
	gaps                            bitset.Set // indexes at which blocks is nil

	slots      int   // total length of the blocks
	blockBytes int64 // total bytes of the blocks
	setBytes   int64 // of the four sets, which have room for cap(blocks)

	books []book // told of each block that is dropped
}

// held counts the objects that a hand-out cannot have.
func (s *store[T]) held() int { return s.size - s.idle }

func (s *store[T]) slot(id slots.ID) slot[T] {
	return slot[T]{s.blocks[id>>slotBits], uint64(id & slotMask)}
}

// horizon is at or above every stamp so far, and below every later one.
func (s *store[T]) horizon() uint64 { return s.last | slotMask }

// nextActive returns the first block from an index on that has an active slot, or nil.
func (s *store[T]) nextActive(from int) *block[T] {
	for i := s.withActive.Next(from); i != none; i = s.withActive.Next(i + 1) {
		if b := s.blocks[i]; b.active != 0 {
			return b
		}
		s.withActive.Remove(i)
	}
	return nil
}

// activeBlocks visits the blocks that have an active slot, in order.
func (s *store[T]) activeBlocks(yield func(*block[T]) bool) {
	for b := s.nextActive(0); b != nil && yield(b); {
		b = s.nextActive(int(b.index) + 1)
	}
}

// hasEmpty reports whether there is an empty slot without a new block.
func (s *store[T]) hasEmpty() bool { return s.size < s.slots }

func (s *store[T]) lowestEmpty() slot[T] {
	b := s.blocks[s.withEmpty.First()]
	return lowest(b, b.empty)
}

func (s *store[T]) lowestIdle() slot[T] {
	b := s.blocks[s.withIdle.First()]
	return lowest(b, b.idle)
}

func (s *store[T]) highestIdle() slot[T] {
	b := s.blocks[s.withIdle.Prev(len(s.blocks))]
	return slot[T]{b, uint64(bits.Len64(b.idle) - 1)}
}

// scattered reports whether a lower block has space for the lowest idle object.
func (s *store[T]) scattered() bool { return s.withEmpty.First() < s.withIdle.First() }

// compact reports whether no idle object has space in a lower block.
func (s *store[T]) compact() bool { return s.withEmpty.First() >= s.withIdle.Prev(len(s.blocks)) }

// hasSpaceBelow reports whether the blocks below b have space for its idle objects.
func (s *store[T]) hasSpaceBelow(b *block[T]) bool {
	missing := bits.OnesCount64(b.idle)
	for i := s.withEmpty.First(); i < int(b.index) && missing > 0; i = s.withEmpty.Next(i + 1) {
		missing -= bits.OnesCount64(s.blocks[i].empty)
	}
	return missing <= 0
}

func (s *store[T]) takeEmpty(at slot[T]) slot[T] {
	if at.b.empty &^= at.bit(); at.b.empty == 0 {
		s.withEmpty.Remove(int(at.b.index))
	}
	s.size++
	return at
}

func (s *store[T]) takeIdle(at slot[T]) slot[T] {
	if at.b.idle &^= at.bit(); at.b.idle == 0 {
		s.withIdle.Remove(int(at.b.index))
	}
	s.idle--
	return at
}

// takeIdleGroup fills group with the lowest idle slots, and reserves them. In a
// large pool each is a cache miss, so it works in passes whose loads can overlap.
func (s *store[T]) takeIdleGroup(group []slot[T]) {
	var blocks [blockSlots]*block[T]
	found := 0
	for i, n := s.withIdle.First(), 0; n < len(group); i = s.withIdle.Next(i | 63 + 1) {
		for members := s.withIdle.From(i); members != 0 && n < len(group); members &= members - 1 {
			b := s.blocks[i+bits.TrailingZeros64(members)]
			blocks[found&slotMask] = b
			n += bits.OnesCount64(b.idle)
			found++
		}
	}
	k := uint64(0)
	for n := range group {
		b := blocks[k&slotMask]
		group[n] = lowest(b, b.idle)
		group[n].stamp().load() // fetched now, for activate
		b.idle &= b.idle - 1
		k += count(b.idle == 0)
	}
	if k > 0 {
		s.withIdle.RemoveBelow(int(blocks[k-1].index) + 1)
	}
	s.idle -= len(group)
}

// count is for conditions that no processor could predict: it compiles without a branch.
func count(condition bool) (n uint64) {
	if condition {
		n = 1
	}
	return n
}

func (s *store[T]) putIdle(at slot[T]) {
	if at.b.idle == 0 {
		s.withIdle.Add(int(at.b.index))
	}
	at.b.idle |= at.bit()
	s.idle++
}

// activate starts a use in each of the reserved slots, in order.
func (s *store[T]) activate(group []slot[T]) {
	for _, at := range group {
		b, i := at.b, at.i&slotMask
		if b.active == 0 {
			s.withActive.Add(int(b.index))
		}
		b.active |= 1 << i
		b.fresh |= 1 << i
		s.last += blockSlots
		b.stamps[i].store(s.last|i, s.shared)
	}
	s.active += len(group)
	s.high = max(s.high, s.active)
}

func (s *store[T]) deactivate(at slot[T]) {
	at.stamp().store(noStamp, s.shared)
	at.b.active &^= at.bit()
	s.active--
}

// idleGroup makes the masked slots, which are active, idle.
func (s *store[T]) idleGroup(b *block[T], mask uint64) {
	if b.idle == 0 {
		s.withIdle.Add(int(b.index))
	}
	n := bits.OnesCount64(mask)
	b.active, b.idle = b.active&^mask, b.idle|mask
	s.active, s.idle = s.active-n, s.idle+n
	for ; mask != 0; mask &= mask - 1 {
		lowest(b, mask).stamp().store(noStamp, s.shared)
	}
}

// remove empties a busy slot, so that what its object pointed to is garbage.
func (s *store[T]) remove(at slot[T]) {
	at.zero()
	s.vacate(at)
}

// vacate is remove, but leaves the object's memory as it is.
func (s *store[T]) vacate(at slot[T]) {
	if at.b.empty == 0 {
		s.withEmpty.Add(int(at.b.index))
	}
	at.b.empty |= at.bit()
	s.size--
	if at.b.holdsOnly(0) {
		s.dropBlock(at.b)
	}
}

// addBlock gives a header an array of empty slots, at the lowest free index.
func (s *store[T]) addBlock(b *block[T]) {
	first := b.former.Value()
	if first == nil {
		first = &make([]T, b.slots)[0]
	}
	b.first.Store(first)
	s.slots += int(b.slots)
	s.blockBytes += b.bytes()
	s.place(b, min(s.gaps.First(), len(s.blocks)))
}

func (s *store[T]) dropBlock(b *block[T]) {
	s.lift(b)
	s.slots -= int(b.slots)
	s.blockBytes -= b.bytes()
	if s.mayComeBack && slots.SizeOf[T]() > 0 {
		b.former = weak.Make(b.first.Load())
	}
	b.first.Store(nil)
}

// place lists a block at a free index.
func (s *store[T]) place(b *block[T], index int) {
	for len(s.blocks) <= index {
		s.setBlocks(append(s.blocks, nil))
		s.gaps.Add(len(s.blocks) - 1)
	}
	s.blocks[index], b.index = b, int32(index)
	s.gaps.Remove(index)
	for i, mask := range [...]uint64{b.idle, b.empty, b.active} {
		if mask != 0 {
			s.sets()[i].Add(index)
		}
	}
}

// lift undoes place, and has the books forget the block.
func (s *store[T]) lift(b *block[T]) {
	index := int(b.index)
	for _, set := range s.sets() {
		set.Remove(index)
	}
	s.blocks[index] = nil
	s.gaps.Add(index)
	for n := len(s.blocks); n > 0 && s.blocks[n-1] == nil; n-- {
		s.blocks = s.blocks[:n-1]
		s.gaps.Remove(n - 1)
	}
	for _, book := range s.books {
		book.DropBlock(index)
	}
}

func (s *store[T]) sets() [4]*bitset.Set {
	return [...]*bitset.Set{&s.withIdle, &s.withEmpty, &s.withActive, &s.gaps}
}

func (s *store[T]) setBlocks(blocks []*block[T]) {
	if cap(blocks) != cap(s.blocks) {
		s.setBytes = 0
		for _, set := range s.sets() {
			s.setBytes += set.Resize(cap(blocks))
		}
	}
	s.blocks = blocks
}

// oversized reports whether so many blocks have gone that shrink is worth calling.
func (s *store[T]) oversized() bool { return slots.TooLarge(cap(s.blocks), len(s.blocks)) }

// shrink gives back the bookkeeping of a larger pool, down to what keep active
// objects need. It may allocate, so dropBlock leaves it for later.
func (s *store[T]) shrink(keep int) {
	s.setBlocks(slots.Fit(s.blocks, 0))
	if s.size > 0 { // scattered objects need a page for each of their blocks
		keep = max(keep, int(int64(min(keep, s.size))*int64(s.slots)/int64(s.size)))
	}
	for _, book := range s.books {
		book.Shrink(keep)
	}
}

func (s *store[T]) bytes() int64 {
	total := s.blockBytes + s.setBytes + slots.BytesOf(s.blocks)
	for _, book := range s.books {
		total += book.Bytes()
	}
	return total
}
