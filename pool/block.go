package pool

import (
	"math"
	"math/bits"
	"reflect"
	"slices"
)

const (
	slotBits   = 6
	blockSlots = 1 << slotBits
	slotMask   = blockSlots - 1

	// noStamp is above every real stamp, so one comparison tells a loop both that a
	// slot is active and that it was so when the loop began.
	noStamp = math.MaxUint64

	minBlockSlots = 4
	maxBlockBytes = 32 << 10 // so that one survivor never pins much memory
	headerBytes   = 640      // a block header, as the allocator rounds it
)

// block is the header of up to 64 objects that lie side by side. Refs point at
// it, so it outlives its objects, and it is never reused for others.
//
// A slot is in at most one of the three bitmaps. In none, it is busy: reserved
// by a call that is moving it from one state to another.
type block[T any] struct {
	// noStamp while not active. Otherwise the number of the hand-out, then the slot
	// in the low six bits, so it never repeats within a pool and sorts by age.
	stamps [blockSlots]stampCell

	owner *Pool[T]       // for Ref; the store never follows it
	first pointerCell[T] // the object array; nil once the block is dropped
	index int            // position in store.blocks
	slots int32          // length of the array
	spare int32          // what the allocator's rounding added to that

	empty  uint64 // bit i: slot i holds no object, and its memory is zero
	idle   uint64 // bit i: slot i holds an object that is ready to hand out
	active uint64 // bit i: slot i is in use
	fresh  uint64 // bit i: slot i was handed out since a roster last looked
}

// open gives a new header its objects' memory.
func (b *block[T]) open(owner *Pool[T], index, slots int) {
	// Grow, unlike make, shows in cap what the allocator really gave.
	objs := slices.Grow([]T(nil), slots)[:slots]
	*b = block[T]{owner: owner, index: index, empty: 1<<slots - 1, slots: int32(slots), spare: int32(cap(objs) - slots)}
	b.first.Store(&objs[0])
	for i := range slots {
		b.stamps[i].store(noStamp, false)
	}
}

// holdsOnly reports whether the slots outside mask are all empty.
func (b *block[T]) holdsOnly(mask uint64) bool {
	return bits.OnesCount64(b.empty|mask) == int(b.slots)
}

func (b *block[T]) bytes() int64 {
	return headerBytes + int64(b.slots+b.spare)*sizeOf[T]()
}

// fullBlockSlots is the number of slots in a block of a pool that is not small.
func fullBlockSlots[T any]() int {
	n := int(min(blockSlots, max(1, maxBlockBytes/max(1, sizeOf[T]()))))
	// The allocator puts a word before a large array that holds pointers. An
	// array that exactly fills a size class would spill into the next, up to 19%
	// larger.
	size := uint64(n) * uint64(sizeOf[T]())
	if size > 512 && size < maxBlockBytes && bits.OnesCount64(size) == 1 && hasPointers(reflect.TypeFor[T]()) {
		n--
	}
	return n
}

// slot is the place of one object.
type slot[T any] struct {
	b *block[T]
	i uint64
}

// slotID names a slot by number, for the parts that know nothing of blocks.
type slotID = int32

func lowest[T any](b *block[T], mask uint64) slot[T] {
	return slot[T]{b, uint64(bits.TrailingZeros64(mask))}
}

func (s slot[T]) id() slotID        { return slotID(s.b.index<<slotBits) | slotID(s.i) }
func (s slot[T]) bit() uint64       { return 1 << (s.i & slotMask) }
func (s slot[T]) stamp() *stampCell { return &s.b.stamps[s.i&slotMask] }
func (s slot[T]) object() *T        { return element(s.b.first.Load(), s.i) }
