package store

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// Listing is a Run with its objects written out, for a loop that goes over them many times.
// Reading a list is quicker than searching a mask, and unlike counting it does not mind gaps.
type Listing struct {
	Run
	// How far each object is from First, which maxBlockBytes keeps within 16 bits. The lowest
	// slot comes last, so that a loop counts down to zero, and can drop that slot by lowering
	// Len. List writes four at a time, so there are some to spare.
	Offsets [blockSlots + 4]uint16
	Len     int
}

// nibbles has, for any four bits, the indexes of those that are set. They lie in one word as
// they would in Offsets.
var nibbles = func() (table [16]struct{ indexes, count uint64 }) {
	for b := range table {
		var word [8]byte
		for i := 3; i >= 0; i-- {
			if b>>i&1 != 0 {
				binary.NativeEndian.PutUint16(word[2*table[b].count:], uint16(i))
				table[b].count++
			}
		}
		table[b].indexes = binary.NativeEndian.Uint64(word[:])
	}
	return table
}()

// List makes l a listing of a run. It needs no lock.
func (s *Store) List(l *Listing, run Run) {
	const eachOfFour = 0x0001_0001_0001_0001
	n, size := uint64(0), uint64(s.layout.size)
	for i := (bits.Len64(run.Mask) - 1) &^ 3; i >= 0; i -= 4 {
		nibble := &nibbles[run.Mask>>(i&slotMask)&15]
		four := (*[8]byte)(unsafe.Pointer(&l.Offsets[n&slotMask]))
		binary.NativeEndian.PutUint64(four[:], (nibble.indexes+uint64(i)*eachOfFour)*size)
		n += nibble.count
	}
	l.Run, l.Len = run, int(n)
}

// Slot returns the slot of Offsets[n].
func (l *Listing) Slot(n int) Slot {
	mask := l.Mask
	for range bits.OnesCount64(mask) - 1 - n {
		mask &= mask - 1
	}
	return lowest(l.Block, mask)
}
