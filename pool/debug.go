package pool

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gamepool/gamepool/internal/trace"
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
	if !p.debug {
		return nil
	}
	p.lock()
	defer p.unlock()
	groups := map[trace.Site]Leak{}
	for b := range p.store.activeBlocks {
		for mask := b.active; mask != 0; mask &= mask - 1 {
			use := p.tracer.Uses.At(lowest(b, mask).id())
			if age := p.timers.Clock.Now().Since(use.Since); age >= minAge {
				g := groups[use.Site]
				groups[use.Site] = Leak{Pool: p.proto.Name, Count: g.Count + 1, Oldest: max(g.Oldest, age)}
			}
		}
	}
	for at, g := range groups {
		g.Site = at.String()
		groups[at] = g
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b Leak) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Site, b.Site))
	})
}

// seal notes, in a Debug pool, how an idle object looks.
func (p *Pool[T]) seal(at slot[T]) {
	if p.debug {
		p.tracer.Seal(at.id(), at.rawBytes())
	}
}

// checkSeal destroys an idle object, and panics, if it has been written to.
func (p *Pool[T]) checkSeal(at slot[T]) {
	if !p.debug {
		return
	}
	if use, broken := p.tracer.Broken(at.id(), at.rawBytes()); broken {
		p.destroy(p.store.takeIdle(at))
		panic(fmt.Sprintf("gamepool: pool %q: an object was written to after its release; that use began at %v and ended at %v; keep the Ref, not the pointer",
			p.proto.Name, use.Began, use.Ended))
	}
}

// takeIdle reserves an idle object, after checkSeal.
func (p *Pool[T]) takeIdle(at slot[T]) slot[T] {
	p.checkSeal(at)
	return p.store.takeIdle(at)
}
