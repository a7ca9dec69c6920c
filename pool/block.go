package pool

import (
	"math"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"
	"weak"

	"github.com/gamepool/gamepool/internal/slots"
)

const (
	slotBits   = slots.Bits
	blockSlots = slots.PerBlock
	slotMask   = slots.Mask

	// noStamp is above every real stamp, so one comparison tells a loop both that a
	// slot is active and that it was so when the loop began.
	noStamp = math.MaxUint64

	minBlockSlots = 4
	maxBlockBytes = 32 << 10              // so that one survivor never pins much memory
	headerBytes   = 512 + 2*bits.UintSize // a block header, as the allocator rounds it
)

// block is the header of up to 64 objects that lie side by side. Refs point at
// it, so it outlives its objects, and it is never reused for others.
//
// A slot is in at most one of empty, idle and active. In none, it is busy: reserved
// by a call that is moving it from one state to another. The fields from owner
// to slack share one cache line.
type block[T any] struct {
	// noStamp while not active. Otherwise the number of the hand-out, then the slot
	// in the low six bits, so it never repeats within a pool and sorts by age.
	stamps [blockSlots]stampCell

	owner *Pool[T]       // for Ref; the store never follows it
	first pointerCell[T] // the object array; nil while the block is dropped

	empty  uint64 // bit i: slot i holds no object
	idle   uint64 // bit i: slot i holds an object that is ready to hand out
	active uint64 // bit i: slot i is in use
	fresh  uint64 // bit i: slot i became active since a roster last looked

	index int32  // position in store.blocks
	slots uint16 // length of the array
	slack uint16 // bytes that the allocator's rounding added to it

	// While it is dropped, the array that it had. A loop may still hold that, so if Restore
	// brings the block back meanwhile it must get the same one.
	former weak.Pointer[T]
}

// newBlock returns a header without an array.
func newBlock[T any](owner *Pool[T], slots int, slack uint16) *block[T] {
	b := &block[T]{owner: owner, empty: 1<<slots - 1, slots: uint16(slots), slack: slack}
	for i := range slots {
		b.stamps[i].store(noStamp, false)
	}
	return b
}

// holdsOnly reports whether the slots outside mask are all empty.
func (b *block[T]) holdsOnly(mask uint64) bool {
	return bits.OnesCount64(b.empty|mask) == int(b.slots)
}

// asOld returns the masked slots that are active, with a stamp no newer than horizon.
func (b *block[T]) asOld(mask, horizon uint64) uint64 {
	for rest := mask; rest != 0; rest &= rest - 1 {
		if at := lowest(b, rest); at.stamp().load() > horizon {
			mask &^= at.bit()
		}
	}
	return mask
}

// plainStamps is for reading under the lock, where no stamp can change.
func (b *block[T]) plainStamps() *[blockSlots]uint64 {
	return (*[blockSlots]uint64)(unsafe.Pointer(&b.stamps))
}

// nextStretch takes the lowest unbroken stretch of slots out of mask, and returns their objects.
func (b *block[T]) nextStretch(mask *uint64) []T {
	from := bits.TrailingZeros64(*mask)
	above := *mask + 1<<from
	*mask &= above
	return unsafe.Slice(b.first.Load(), b.slots)[from:bits.TrailingZeros64(above)]
}

func (b *block[T]) bytes() int64 {
	return headerBytes + int64(b.slots)*slots.SizeOf[T]() + int64(b.slack)
}

// slot is the place of one object.
type slot[T any] struct {
	b *block[T]
	i uint64
}

func lowest[T any](b *block[T], mask uint64) slot[T] {
	return slot[T]{b, uint64(bits.TrailingZeros64(mask))}
}

func (s slot[T]) id() slots.ID      { return s.b.index<<slotBits | slots.ID(s.i) }
func (s slot[T]) width() int        { return int(s.b.slots) }
func (s slot[T]) bit() uint64       { return 1 << (s.i & slotMask) }
func (s slot[T]) stamp() *stampCell { return &s.b.stamps[s.i&slotMask] }
func (s slot[T]) object() *T        { return element(s.b.first.Load(), s.i) }

// zero needs no temporary T, which for a large one would be an allocation.
func (s slot[T]) zero() { clear(unsafe.Slice(s.object(), 1)) }

// rawBytes views the object's own memory.
func (s slot[T]) rawBytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(s.object())), slots.SizeOf[T]())
}

// element indexes the array that starts at first. A block keeps that pointer and
// not a slice, because only a pointer can be read atomically.
func element[T any](first *T, i uint64) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(first), uintptr(i)*unsafe.Sizeof(*first)))
}

// layout is how the objects of one type are cut into blocks.
type layout struct {
	size      int64 // of one object
	pointers  bool  // the garbage collector has to scan it
	fullBlock int   // slots in a block, once the pool is not small

	lastSlots int // the last question to slack, and its answer
	lastSlack uint16
}

func layoutOf[T any]() layout {
	l := layout{size: slots.SizeOf[T](), pointers: hasPointers(reflect.TypeFor[T]())}
	l.fullBlock = int(min(blockSlots, max(1, maxBlockBytes/max(1, l.size))))
	// An array that exactly fills a size class would spill into the next, up to 19% larger.
	if bytes := int64(l.fullBlock) * l.size; l.prefix(bytes) > 0 && bits.OnesCount64(uint64(bytes)) == 1 {
		l.fullBlock--
	}
	return l
}

// prefix is the word that the allocator puts before some arrays that hold pointers.
func (l *layout) prefix(bytes int64) int64 {
	if l.pointers && bytes > bits.UintSize*bits.UintSize/8 && bytes <= maxBlockBytes-8 {
		return 8
	}
	return 0
}

// slack is what the allocator adds to an array of n objects.
func (l *layout) slack(n int) uint16 {
	const page = 8 << 10 // large arrays take whole ones
	bytes := int64(n) * l.size
	if bytes > maxBlockBytes {
		return uint16(-bytes & (page - 1))
	}
	if n != l.lastSlots {
		// Grow, unlike make, shows in cap what the allocator really gave.
		given := cap(slices.Grow([]byte(nil), int(bytes+l.prefix(bytes))))
		l.lastSlots, l.lastSlack = n, uint16(int64(given)-bytes)
	}
	return l.lastSlack
}

func hasPointers(t reflect.Type) bool {
	switch kind := t.Kind(); kind {
	case reflect.Array:
		return t.Len() > 0 && hasPointers(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if hasPointers(t.Field(i).Type) {
				return true
			}
		}
		return false
	default:
		return kind > reflect.Complex128 // the kinds up to here are numbers and bool
	}
}
