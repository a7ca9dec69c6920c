package pool

import (
	"cmp"
	"slices"
)

// roster lists uses from oldest to newest, for InOrder. It is brought up to date
// when a loop begins, which visits them all anyway, so hand-outs and releases
// do nothing for it.
type roster[T any] struct {
	refs []Ref[T] // by stamp; includes every active use at or below seen
	seen uint64

	// During a loop, refs[kept:from] is the gap left by the stale uses struck so far.
	kept, from int
}

// refresh appends the uses that began since the last time. If those are exactly
// the fresh slots, it need not look at any others.
func (r *roster[T]) refresh(s *store[T], onlyFresh bool) {
	if len(r.refs) > 2*s.active { // loops that break early never reach the stale ones
		r.dropStale()
	}
	known := len(r.refs)
	for i := s.withActive.next(0); i != none; i = s.withActive.next(i + 1) {
		b := s.blocks[i]
		mask := b.active
		if onlyFresh {
			mask &= b.fresh
		}
		for b.fresh = 0; mask != 0; mask &= mask - 1 {
			if stamp := lowest(b, mask).stamp().load(); stamp > r.seen {
				r.refs = append(r.refs, Ref[T]{b, stamp})
			}
		}
	}
	slices.SortFunc(r.refs[known:], func(a, b Ref[T]) int { return cmp.Compare(a.stamp, b.stamp) })
	r.seen = s.horizon()
}

// strike removes refs[i] without moving those after it. Call it with rising i, and
// closeUp at the end.
func (r *roster[T]) strike(i int) {
	if r.kept != r.from {
		copy(r.refs[r.kept:], r.refs[r.from:i])
	}
	r.kept, r.from = r.kept+i-r.from, i+1
}

func (r *roster[T]) closeUp() {
	r.refs = slices.Delete(r.refs, r.kept, r.from)
	r.kept, r.from = 0, 0
}

func (r *roster[T]) dropStale() {
	r.refs = slices.DeleteFunc(r.refs, func(ref Ref[T]) bool { return !ref.current() })
}

// fit gives back the array if it is far larger than n uses need.
func (r *roster[T]) fit(n int) {
	if n < cap(r.refs)/4 || n == 0 {
		r.dropStale()
		r.refs = resized(r.refs, len(r.refs))
	}
}

// rosterShelf keeps rosters between loops. A running loop has its roster to
// itself, so nested and concurrent loops never disturb it, and one that panics
// only loses a cache.
type rosterShelf[T any] struct {
	spare []roster[T]
	seen  uint64 // of the roster that last cleared the fresh bits
}

// maxSpareRosters is how many InOrder loops can overlap without allocating.
const maxSpareRosters = 4

// take returns a roster that is up to date with s.
func (h *rosterShelf[T]) take(s *store[T]) (r roster[T]) {
	if last := len(h.spare) - 1; last >= 0 {
		r, h.spare[last] = h.spare[last], r
		h.spare = h.spare[:last]
	}
	r.refresh(s, r.seen == h.seen)
	h.seen = r.seen
	return r
}

func (h *rosterShelf[T]) put(r roster[T]) {
	if len(h.spare) < maxSpareRosters && cap(r.refs) > 0 {
		h.spare = append(h.spare, r)
	}
}

func (h *rosterShelf[T]) tidy(active int) {
	if active == 0 {
		h.spare = nil
	}
	for i := range h.spare {
		h.spare[i].fit(active)
	}
}

func (h *rosterShelf[T]) bytes() int64 {
	total := bytesOf(h.spare)
	for _, r := range h.spare {
		total += bytesOf(r.refs)
	}
	return total
}
