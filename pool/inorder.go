package pool

import (
	"cmp"
	"iter"
	"slices"

	"github.com/gamepool/gamepool/internal/slots"
)

// InOrder is All from the oldest use to the newest, like a slice that is only
// appended to. Use it for sprites that overlap, and for updates that share a random
// source. It jumps about in memory, so in a large pool it is several times slower.
//
// It starts by updating a list of 16 bytes for each active object, even if the
// loop breaks early, and allocates only when that list grows.
func (p *Pool[T]) InOrder() iter.Seq2[Ref[T], *T] {
	return func(yield func(Ref[T], *T) bool) {
		r := p.borrowRoster()
		for i, ref := range r.refs {
			if !ref.current() {
				r.strike(i)
			} else if first := ref.b.first.Load(); first != nil { // as in Ref.Value
				if !yield(ref, element(first, ref.stamp&slotMask)) {
					break
				}
			}
		}
		p.returnRoster(r)
	}
}

// borrowRoster takes the lock.
func (p *Pool[T]) borrowRoster() roster[T] {
	p.lock()
	defer p.unlock()
	return p.rosters.take(&p.store)
}

// returnRoster takes the lock.
func (p *Pool[T]) returnRoster(r roster[T]) {
	r.closeUp()
	p.lock()
	defer p.unlock()
	r.fit(p.store.slots) // the body may have shrunk or closed the pool
	p.rosters.put(r)
}

// roster lists uses from oldest to newest. It is brought up to date when a loop
// begins, which visits them all anyway, so hand-outs and releases do nothing for it.
type roster[T any] struct {
	refs  []Ref[T] // by stamp; includes every use that was active when it was brought up to date
	seen  uint64   // the horizon at that time
	visit uint64   // the shelf's count of visits when it was last brought up to date
	drops uint64   // the shelf's count of dropped blocks when refs last had none of theirs

	// During a loop, refs[kept:from] is the gap left by the stale uses struck so far.
	kept, from int
}

// refresh adds the uses that began since the last time. If those are exactly
// the fresh slots, it need not look at any others.
func (r *roster[T]) refresh(s *store[T], onlyFresh bool) {
	if len(r.refs) > 2*s.active { // loops that break early never reach the stale ones
		r.dropStale()
	}
	known := len(r.refs)
	for b := range s.activeBlocks {
		mask := b.active
		if onlyFresh {
			mask &= b.fresh
		}
		for b.fresh = 0; mask != 0; mask &= mask - 1 {
			if stamp := lowest(b, mask).stamp().load(); onlyFresh || stamp > r.seen {
				r.refs = append(r.refs, Ref[T]{b, stamp})
			}
		}
	}
	slices.SortFunc(r.refs[known:], func(a, b Ref[T]) int { return cmp.Compare(a.stamp, b.stamp) })
	r.seen = s.horizon()
	if known > 0 && known < len(r.refs) && r.refs[known].stamp <= r.refs[known-1].stamp {
		r.merge(known)
	}
}

// merge sorts in the uses from refs[known] on, some of which a Restore has brought
// back. That is quicker than sorting all. Their old entries may still be there.
func (r *roster[T]) merge(known int) {
	total := len(r.refs)
	r.refs = append(r.refs, r.refs[known:]...)
	added := r.refs[total:]
	for to, n := total-1, len(added); n > 0; to-- {
		if known > 0 && r.refs[known-1].stamp > added[n-1].stamp {
			known--
			r.refs[to] = r.refs[known]
		} else {
			n--
			r.refs[to] = added[n]
		}
	}
	clear(added)
	r.refs = slices.Compact(r.refs[:total])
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
	if slots.TooLarge(cap(r.refs), n) {
		r.dropStale()
		r.refs = append(make([]Ref[T], 0, max(n, len(r.refs))), r.refs...)
	}
}

// unpin lets go of the headers of dropped blocks, as soon as enough have gone to pay
// for the search. Until then they weigh under a tenth of the list.
func (r *roster[T]) unpin(drops uint64) {
	if (drops-r.drops)*512 > uint64(len(r.refs)) {
		r.dropStale()
		r.drops = drops
	}
}

// rosterShelf keeps rosters between loops. A running loop has its roster to
// itself, so nested and concurrent loops never disturb it, and one that panics
// only loses a cache.
type rosterShelf[T any] struct {
	spare  []roster[T]
	active *int   // the store's count
	visits uint64 // calls of take; each clears the fresh bits
	drops  uint64 // blocks ever dropped

	restoredAt uint64 // visits at the last Restore
}

// maxSpareRosters is how many InOrder loops can overlap without allocating.
const maxSpareRosters = 4

// take returns a roster that is up to date with s.
func (h *rosterShelf[T]) take(s *store[T]) (r roster[T]) {
	if last := len(h.spare) - 1; last >= 0 {
		r, h.spare[last] = h.spare[last], r
		h.spare = h.spare[:last]
	}
	latest := r.visit == h.visits
	if !latest && r.visit <= h.restoredAt { // it has no way to tell which old uses came back
		clear(r.refs)
		r.refs, r.seen = r.refs[:0], 0
	}
	r.refresh(s, latest)
	h.visits++
	r.visit = h.visits
	return r
}

func (h *rosterShelf[T]) put(r roster[T]) {
	if len(h.spare) < maxSpareRosters && cap(r.refs) > 0 {
		r.unpin(h.drops)
		h.spare = append(h.spare, r)
	}
}

func (h *rosterShelf[T]) restored() { h.restoredAt = h.visits }

func (h *rosterShelf[T]) DropBlock(int) {
	h.drops++
	for i := range h.spare {
		h.spare[i].unpin(h.drops)
	}
}

func (h *rosterShelf[T]) Shrink(keep int) {
	if keep = max(keep, *h.active); keep == 0 {
		h.spare = nil
	}
	for i := range h.spare {
		h.spare[i].fit(keep)
	}
}

func (h *rosterShelf[T]) Bytes() int64 {
	total := slots.BytesOf(h.spare)
	for i := range h.spare {
		total += slots.BytesOf(h.spare[i].refs)
	}
	return total
}
