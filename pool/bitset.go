package pool

import (
	"math"
	"math/bits"
)

// none is what a search returns when it finds nothing. It compares above every
// real index.
const none = math.MaxInt

// bitset is a set of block indexes. A second level of bits lets a search skip
// 4,096 absent members at a time. Call resize before anything else.
type bitset struct {
	words  []uint64 // bit i%64 of words[i/64]: i is a member
	groups []uint64 // bit w%64 of groups[w/64]: words[w] is not zero
	first  int      // the lowest member, or none
}

// resize makes room for members below n. There must be none at or above it.
func (s *bitset) resize(n int) {
	if len(s.words) == 0 {
		s.first = none
	}
	s.words = resized(s.words, (n+63)/64)
	s.groups = resized(s.groups, (len(s.words)+63)/64)
}

func (s *bitset) add(i int) {
	s.words[i>>6] |= 1 << (i & 63)
	s.groups[i>>12] |= 1 << (i >> 6 & 63)
	s.first = min(s.first, i)
}

func (s *bitset) remove(i int) {
	s.words[i>>6] &^= 1 << (i & 63)
	if s.words[i>>6] == 0 {
		s.groups[i>>12] &^= 1 << (i >> 6 & 63)
	}
	if i == s.first {
		s.first = s.next(i)
	}
}

// next returns the lowest member at or above i, or none.
func (s *bitset) next(i int) int {
	w := i >> 6
	if w >= len(s.words) {
		return none
	}
	if rest := s.words[w] >> (i & 63); rest != 0 {
		return i + bits.TrailingZeros64(rest)
	}
	above := ^uint64(1) << (w & 63)
	for g := w >> 6; g < len(s.groups); g++ {
		if group := s.groups[g] & above; group != 0 {
			w = g<<6 + bits.TrailingZeros64(group)
			return w<<6 + bits.TrailingZeros64(s.words[w])
		}
		above = math.MaxUint64
	}
	return none
}

// prev returns the highest member below i, or none.
func (s *bitset) prev(i int) int {
	if i <= s.first {
		return none
	}
	i = min(i, len(s.words)<<6) - 1
	w := i >> 6
	if rest := s.words[w] << (63 - i&63); rest != 0 {
		return i - bits.LeadingZeros64(rest)
	}
	g := w >> 6
	group := s.groups[g] & (1<<(w&63) - 1)
	for group == 0 { // ends, because first is below i
		g--
		group = s.groups[g]
	}
	w = g<<6 + bits.Len64(group) - 1
	return w<<6 + bits.Len64(s.words[w]) - 1
}

func (s *bitset) bytes() int64 { return bytesOf(s.words) + bytesOf(s.groups) }
