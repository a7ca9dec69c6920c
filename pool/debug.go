package pool

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"
)

// Leak is a group of active uses that began at one line of the program.
type Leak struct {
	Pool   string
	Site   string // file:line of the call that took them
	Count  int
	Oldest time.Duration // game time since the first of them began
}

// Leaks groups the active uses that are at least minAge of game time old by the
// line that took them, largest group first. That is the caller's line also when
// the call came through a manager. It returns nil unless the pool is Debug.
func (p *Pool[T]) Leaks(minAge time.Duration) []Leak {
	if p.tracer == nil {
		return nil
	}
	groups := map[site]Leak{}
	p.lock()
	s := &p.store
	for i := s.withActive.next(0); i != none; i = s.withActive.next(i + 1) {
		for mask := s.blocks[i].active; mask != 0; mask &= mask - 1 {
			tr := p.tracer.traces.at(lowest(s.blocks[i], mask).id())
			if age := time.Duration(min(p.tracer.now-tr.since, math.MaxInt64)); age >= minAge {
				g := groups[tr.began]
				groups[tr.began] = Leak{Pool: p.proto.Name, Count: g.Count + 1, Oldest: max(g.Oldest, age)}
			}
		}
	}
	p.unlock()

	for at, g := range groups {
		g.Site = at.String()
		groups[at] = g
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b Leak) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Site, b.Site))
	})
}

// checkUntouched destroys an object that was just taken off the shelf, and
// panics, if it was written to after its release.
func (p *Pool[T]) checkUntouched(at slot[T]) {
	use, changed := p.tracer.changed(at.id(), rawBytes(at.object()))
	if !changed {
		return
	}
	p.destroy(at)
	p.unlock()
	panic(fmt.Sprintf("gamepool: pool %q: an object was written to after its release; that use began at %v and ended at %v; keep the Ref, not the pointer",
		p.proto.Name, use.began, use.ended))
}
