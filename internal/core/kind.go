package core

import (
	"math/bits"
	"reflect"
	"slices"
	"unsafe"
)

// Kind is all that the core can do to objects. Typed code allocates, clears and copies
// them, so the garbage collector knows of every pointer that they hold.
type Kind struct {
	Type  reflect.Type
	New   func(n int) (first unsafe.Pointer) // an array of n zero objects
	Clear func(obj unsafe.Pointer)
	Copy  func(dst, src unsafe.Pointer, n int) // n objects that lie side by side
	Box   func(obj unsafe.Pointer) any         // as a *T
}

// element returns object i of the array that starts at first. The array must have one,
// so that the pointer stays inside it.
func element(first unsafe.Pointer, i uint64, size uintptr) unsafe.Pointer {
	return unsafe.Add(first, uintptr(i)*size)
}

// object returns the object in a slot, whose block must not be dropped.
func (p *Pool) object(at slot) unsafe.Pointer {
	return element(at.b.array.load(), at.i, p.layout.size)
}

// rawBytes views an object's own memory, for reading only.
func (p *Pool) rawBytes(at slot) []byte {
	return unsafe.Slice((*byte)(p.object(at)), p.layout.size)
}

const (
	minBlockSlots = 4
	maxBlockBytes = 32 << 10 // so that one survivor never pins much memory
)

// layout is how the objects of one type are cut into blocks.
type layout struct {
	size      uintptr // of one object
	pointers  bool    // the garbage collector has to scan it
	fullBlock int     // slots in a block, once the pool is not small

	lastSlots int // the last question to slack, and its answer
	lastSlack uint16
}

func layoutOf(t reflect.Type) layout {
	l := layout{size: t.Size(), pointers: hasPointers(t)}
	l.fullBlock = int(min(blockSlots, max(1, maxBlockBytes/max(1, l.size))))
	// An array that exactly fills a size class would spill into the next, up to 19% larger.
	if bytes := l.bytes(l.fullBlock); l.prefix(bytes) > 0 && bits.OnesCount64(uint64(bytes)) == 1 {
		l.fullBlock--
	}
	return l
}

// bytes is the size of n objects.
func (l *layout) bytes(n int) int64 { return int64(n) * int64(l.size) }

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
	bytes := l.bytes(n)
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
