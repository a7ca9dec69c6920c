package store

import (
	"encoding/binary"
	"math/bits"
)

// Listing is a Run with its slots written out, for a loop that goes over them many times.
// Reading a list is quicker than searching a mask, and unlike counting it does not mind gaps.
type Listing struct {
	Run
	Len   int
	Slots [blockSlots]uint8 // the first Len, from the lowest up
}

// bitsOfByte has, for each byte, the indexes of its set bits, one to a byte.
var bitsOfByte = func() (table [256]struct{ indexes, count uint64 }) {
	for b := range table {
		for rest := uint(b); rest != 0; rest &= rest - 1 {
			table[b].indexes |= uint64(bits.TrailingZeros(rest)) << (8 * table[b].count)
			table[b].count++
		}
	}
	return table
}()

// Set lists a run.
func (l *Listing) Set(run Run) {
	const eightInEachByte = 0x0808080808080808
	if run.Mask != l.Mask {
		n, base := uint64(0), uint64(0)
		for rest := run.Mask; rest != 0; rest, base = rest>>8, base+eightInEachByte {
			entry := &bitsOfByte[uint8(rest)]
			binary.LittleEndian.PutUint64(l.Slots[n:], entry.indexes+base)
			n += entry.count
		}
		l.Len = int(n)
	}
	l.Run = run
}
