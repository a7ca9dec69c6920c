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
}

// refresh makes refs exactly the active uses of s.
func (r *roster[T]) refresh(s *store[T]) {
	r.dropStale()
	known := len(r.refs)
	for i := s.withActive.next(0); len(r.refs) < s.active; i = s.withActive.next(i + 1) {
		b := s.blocks[i]
		if b.newest <= r.seen {
			continue
		}
		for j := range b.stamps {
			if stamp := b.stamps[j].load(); stamp > r.seen {
				r.refs = append(r.refs, Ref[T]{b, stamp})
			}
		}
	}
	slices.SortFunc(r.refs[known:], func(a, b Ref[T]) int { return cmp.Compare(a.stamp, b.stamp) })
	r.seen = s.horizon()
}

func (r *roster[T]) dropStale() {
	refs, n := r.refs, 0
	for _, ref := range refs {
		if ref.current() {
			refs[n] = ref
			n++
		}
	}
	clear(refs[n:])
	r.refs = refs[:n]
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
}

// maxSpareRosters is how many InOrder loops can overlap without allocating.
const maxSpareRosters = 4

func (h *rosterShelf[T]) take() (r roster[T]) {
	if last := len(h.spare) - 1; last >= 0 {
		r, h.spare[last] = h.spare[last], r
		h.spare = h.spare[:last]
	}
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
