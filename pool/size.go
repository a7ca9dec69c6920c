package pool

import (
	"math"

	"github.com/gamepool/gamepool/internal/link"
)

// Warm creates at most n idle objects, stopping when the pool holds Initial, and
// returns how many it made. It calls OnCreate and no other hook. With
// Config.Lazy it spreads the cost of filling a pool over many frames.
func (p *Pool[T]) Warm(n int) (int, error) {
	if n <= 0 {
		return 0, nil
	}
	p.lock()
	made, err := p.warm(n)
	p.unlock()
	return made, err
}

func (p *Pool[T]) warm(n int) (made int, err error) {
	// Bounded, because hooks may destroy objects as fast as they are made.
	n = min(n, p.initial)
	for ; made < n && !p.closed && p.store.size < p.initial; made++ {
		at, err := p.create()
		if err != nil {
			return made, err
		}
		p.shelve(at)
	}
	if p.closed {
		return made, ErrClosed
	}
	if made > 0 && p.store.size >= p.initial {
		p.store.tidy() // growth is over, so what was allocated ahead can go
	}
	return made, nil
}

// Shrink destroys idle objects until active + idle is Initial or none is idle,
// and returns how many. It never touches an active object.
//
// What those objects pointed to is garbage at once. Their own memory follows when
// their block of up to 64 is empty. Spare storage for timers and InOrder is
// given back too.
func (p *Pool[T]) Shrink() int { return p.Trim(math.MaxInt) }

// Trim is Shrink, but destroys at most n objects.
func (p *Pool[T]) Trim(n int) (destroyed int) {
	if n <= 0 {
		return 0
	}
	p.lock()
	p.trim(n, link.Floor{}, &destroyed)
	p.unlock()
	return destroyed
}

// surplus is how many idle objects can go before Initial or spare is reached.
func (p *Pool[T]) surplus(spare link.Floor) int {
	if p.closed || spare.Bytes > 0 && p.bytes() <= spare.Bytes {
		return 0
	}
	return max(0, min(p.store.idle, p.store.active+p.store.idle-max(spare.Objects, p.initial)))
}

// trim destroys at most n of the surplus, and counts each in destroyed.
func (p *Pool[T]) trim(n int, spare link.Floor, destroyed *int) {
	// Bounded, because hooks may create objects as fast as they are destroyed.
	for n = min(n, p.store.size); n > 0 && p.surplus(spare) > 0; n-- {
		*destroyed++
		p.destroyIdle()
	}
	p.tidy()
}

// destroyIdle takes from the top, so that high blocks drain.
func (p *Pool[T]) destroyIdle() {
	at := p.store.highestIdle()
	p.store.takeIdle(at)
	if p.tracer != nil {
		p.checkUntouched(at)
	}
	p.destroy(at)
}

// Resize sets Initial and Max, under the rules of Config. A higher Initial is
// warmed unless the pool is Lazy; a lower one destroys nothing until the next
// shrink. A lower Max trims idle objects at once, and destroys the active
// surplus as it is released. With RecycleOldest, which may never see a Release,
// each hand-out also ends and destroys one use of the surplus.
//
// After ErrConfig or ErrClosed nothing has changed. After an error from OnCreate
// the new sizes hold, and Warm can make the rest.
func (p *Pool[T]) Resize(initial, max int) error {
	if err := p.checkSize(initial, max); err != nil {
		return err
	}
	if max == 0 {
		max = uncapped
	}
	p.lock()
	if p.closed {
		p.unlock()
		return ErrClosed
	}
	p.initial, p.max = initial, max
	if p.overMax() {
		for !p.closed && p.overMax() && p.store.idle > 0 {
			p.destroyIdle()
		}
		p.tidy()
	}
	var err error
	if !p.lazy {
		_, err = p.warm(initial)
	}
	p.unlock()
	return err
}

// overMax counts objects that are inside a hook too, unless that is OnDestroy.
func (p *Pool[T]) overMax() bool { return p.store.size-p.dying > p.max }

// checkSize does not need the lock.
func (p *Pool[T]) checkSize(initial, max int) error {
	whenFull := Refuse
	if p.ages != nil {
		whenFull = RecycleOldest
	}
	return p.proto.checkSize(initial, max, whenFull)
}

// addBlock doubles a small pool's slots, so that it stays small.
func (p *Pool[T]) addBlock() {
	want := max(minBlockSlots, p.store.slots, p.initial-p.store.slots)
	b := p.store.addBlock(min(want, p.fullBlock, p.max))
	if p.ages != nil {
		p.ages.links.ensure(slot[T]{b: b}.id()) // now, so that a warm Get never allocates
	}
}

// forgetBlock frees what is kept elsewhere about the slots of a dropped block.
func (p *Pool[T]) forgetBlock(index int) {
	p.timers.place.dropPage(index)
	if p.ages != nil {
		p.ages.links.dropPage(index)
	}
	if p.tracer != nil {
		p.tracer.traces.dropPage(index)
	}
}

// tidy gives back bookkeeping that was sized for a larger pool.
func (p *Pool[T]) tidy() {
	p.store.tidy()
	p.timers.tidy()
	p.rosters.tidy(p.store.active)
	if p.ages != nil {
		p.ages.links.tidy()
	}
	if p.tracer != nil {
		p.tracer.traces.tidy()
	}
}
