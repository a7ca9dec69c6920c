package pool

import "math/bits"

// store keeps the objects and the state of every slot. Except in the shortcuts,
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

	blocks []*block[T] // nil where a block was dropped

	// Each set holds exactly the indexes of the blocks with such a slot.
	withIdle, withActive, withEmpty bitset
	gaps                            bitset // indexes at which blocks is nil

	slots      int         // total length of the blocks
	blockBytes int64       // total bytes of the blocks
	headers    []*block[T] // allocated ahead; see newHeader

	owner  *Pool[T]        // copied into each block
	onDrop func(index int) // told of each block that is dropped
}

// held counts the objects that a hand-out cannot have.
func (s *store[T]) held() int { return s.size - s.idle }

func (s *store[T]) slot(id slotID) slot[T] {
	return slot[T]{s.blocks[id>>slotBits], uint64(id & slotMask)}
}

// hasEmpty reports whether takeEmpty can be called without addBlock.
func (s *store[T]) hasEmpty() bool { return s.size < s.slots }

// takeEmpty reserves the lowest empty slot.
func (s *store[T]) takeEmpty() slot[T] {
	b := s.blocks[s.withEmpty.first]
	at := lowest(b, b.empty)
	if b.empty &^= at.bit(); b.empty == 0 {
		s.withEmpty.remove(b.index)
	}
	s.size++
	return at
}

func (s *store[T]) lowestIdle() slot[T] {
	b := s.blocks[s.withIdle.first]
	return lowest(b, b.idle)
}

func (s *store[T]) highestIdle() slot[T] {
	b := s.blocks[s.withIdle.prev(none)]
	return slot[T]{b, uint64(bits.Len64(b.idle) - 1)}
}

func (s *store[T]) takeIdle(at slot[T]) {
	if at.b.idle &^= at.bit(); at.b.idle == 0 {
		s.withIdle.remove(at.b.index)
	}
	s.idle--
}

func (s *store[T]) putIdle(at slot[T]) {
	if at.b.idle == 0 {
		s.withIdle.add(at.b.index)
	}
	at.b.idle |= at.bit()
	s.idle++
}

// scattered reports whether a lower block has space for the lowest idle object.
func (s *store[T]) scattered() bool { return s.withEmpty.first < s.withIdle.first }

// compact reports whether no idle object has space in a lower block.
func (s *store[T]) compact() bool { return s.withEmpty.first >= s.withIdle.prev(none) }

// sink gives up the highest idle slot and reserves the lowest empty one instead.
func (s *store[T]) sink() slot[T] {
	high := s.highestIdle()
	s.takeIdle(high)
	s.remove(high)
	return s.takeEmpty()
}

// activate starts a use and returns its stamp.
func (s *store[T]) activate(at slot[T]) uint64 {
	if at.b.active == 0 {
		s.withActive.add(at.b.index)
	}
	at.b.active |= at.bit()
	s.active++
	s.high = max(s.high, s.active)
	s.last += blockSlots
	at.b.fresh |= at.bit()
	at.stamp().store(s.last|at.i, s.shared)
	return s.last | at.i
}

func (s *store[T]) deactivate(at slot[T]) {
	at.stamp().store(noStamp, s.shared)
	if at.b.active &^= at.bit(); at.b.active == 0 {
		s.withActive.remove(at.b.index)
	}
	s.active--
}

// horizon is at or above every stamp so far, and below every later one.
func (s *store[T]) horizon() uint64 { return s.last | slotMask }

// remove empties a busy slot, so that what its object pointed to is garbage.
func (s *store[T]) remove(at slot[T]) {
	var zero T
	*at.object() = zero
	at.b.empty |= at.bit()
	s.withEmpty.add(at.b.index)
	s.size--
	if at.b.holdsOnly(0) {
		s.dropBlock(at.b)
	}
}

// addBlock allocates a block of empty slots at the lowest free index.
func (s *store[T]) addBlock(slots int) *block[T] {
	index := len(s.blocks)
	if index > 0 && s.gaps.first != none {
		index = s.gaps.first
		s.gaps.remove(index)
	} else {
		s.resize(index + 1)
	}
	b := s.newHeader()
	b.open(s.owner, index, slots)
	s.blocks[index] = b
	s.withEmpty.add(index)
	s.slots += slots
	s.blockBytes += b.bytes()
	return b
}

// newHeader allocates the headers of a large pool ahead, in batches. Otherwise
// they would land between the object arrays, and break the processor's prefetching
// every few blocks.
func (s *store[T]) newHeader() *block[T] {
	if len(s.headers) == 0 {
		s.headers = make([]*block[T], min(1+len(s.blocks)/4, 256))
		for i := range s.headers {
			s.headers[i] = new(block[T])
		}
	}
	b := s.headers[0]
	s.headers[0], s.headers = nil, s.headers[1:]
	return b
}

func (s *store[T]) dropBlock(b *block[T]) {
	s.slots -= int(b.slots)
	s.blockBytes -= b.bytes()
	b.first.Store(nil)
	s.blocks[b.index] = nil
	s.withEmpty.remove(b.index)
	s.gaps.add(b.index)
	s.onDrop(b.index)
}

// tidy gives back the index space above the highest block. It may allocate, so
// dropBlock leaves it for later.
func (s *store[T]) tidy() {
	n := lenWithoutNils(s.blocks)
	for i := len(s.blocks) - 1; i >= n; i-- {
		s.gaps.remove(i)
	}
	s.resize(n)
	s.headers = nil
}

func (s *store[T]) resize(blocks int) {
	s.blocks = resized(s.blocks, blocks)
	for _, set := range s.sets() {
		set.resize(blocks)
	}
}

func (s *store[T]) sets() [4]*bitset {
	return [...]*bitset{&s.withIdle, &s.withActive, &s.withEmpty, &s.gaps}
}

func (s *store[T]) bytes() int64 {
	total := s.blockBytes + bytesOf(s.blocks) + int64(len(s.headers))*headerBytes
	for _, set := range s.sets() {
		total += set.bytes()
	}
	return total
}
