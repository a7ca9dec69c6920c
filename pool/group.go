package pool

import "math/bits"

// These are the store's changes of state for many slots at once. They halve the
// cost of SpawnN and ReleaseAll.

// takeIdleGroup fills group with the lowest idle slots, and reserves them. In a
// large pool each is a cache miss, so it works in passes whose loads can overlap.
func (s *store[T]) takeIdleGroup(group []slot[T]) {
	var blocks [blockSlots]*block[T]
	found := 0
	for i, n := s.withIdle.first, 0; n < len(group); i = s.withIdle.next(i + 1) {
		blocks[found] = s.blocks[i]
		n += bits.OnesCount64(s.blocks[i].idle)
		found++
	}
	k := 0
	for n := range group {
		b := blocks[k]
		group[n] = lowest(b, b.idle)
		group[n].stamp().load() // fetched now, for activateGroup
		if b.idle &= b.idle - 1; b.idle == 0 {
			k++
		}
	}
	for k--; k >= 0; k-- { // downward, so that only the last has to search for a new first
		s.withIdle.remove(blocks[k].index)
	}
	s.idle -= len(group)
}

// activateGroup starts a use in each of the reserved slots, in order.
func (s *store[T]) activateGroup(group []slot[T]) {
	for _, at := range group {
		b, i := at.b, at.i&slotMask
		if b.active == 0 {
			s.withActive.add(b.index)
		}
		b.active |= 1 << i
		b.fresh |= 1 << i
		s.last += blockSlots
		b.stamps[i].store(s.last|i, s.shared)
	}
	s.active += len(group)
	s.high = max(s.high, s.active)
}

// idleGroup makes idle the masked slots whose uses are no newer than horizon, and
// returns how many.
func (s *store[T]) idleGroup(b *block[T], mask, horizon uint64) int {
	var ended uint64
	for ; mask != 0; mask &= mask - 1 {
		if cell := &b.stamps[bits.TrailingZeros64(mask)&slotMask]; cell.load() <= horizon {
			cell.store(noStamp, s.shared)
			ended |= mask & -mask
		}
	}
	if ended == 0 {
		return 0
	}
	b.idle |= ended
	s.withIdle.add(b.index)
	if b.active &^= ended; b.active == 0 {
		s.withActive.remove(b.index)
	}
	n := bits.OnesCount64(ended)
	s.active, s.idle = s.active-n, s.idle+n
	return n
}
