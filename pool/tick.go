package pool

import (
	"math"
	"time"

	"github.com/gamepool/gamepool/internal/link"
)

// ReleaseAfter makes Tick release this use once d of game time has passed, and
// reports whether the use is active. With d at or below zero that is the next
// Tick. The timer replaces an earlier one and dies with the use.
//
// A timer is a lifetime. It fires at the end of a tick and what was left of that
// tick is not carried over, so a chain of timers drifts.
func (r Ref[T]) ReleaseAfter(d time.Duration) bool {
	if r.b == nil {
		return false
	}
	p := r.b.owner
	p.lock()
	defer p.unlock()
	if !r.current() {
		return false
	}
	p.timers.Set(r.slot().id(), r.slot().width(), d)
	return true
}

// TimeLeft returns the game time until this use's timer is due, or false if it has
// none or has ended. Passed to ReleaseAfter, it takes the same number of ticks. It
// includes what Tick adds for rounding, so it may be a few nanoseconds short.
func (r Ref[T]) TimeLeft() (time.Duration, bool) {
	if r.b == nil {
		return 0, false
	}
	p := r.b.owner
	p.lock()
	defer p.unlock()
	if !r.current() {
		return 0, false
	}
	return p.timers.Left(r.slot().id())
}

// Tick advances the pool's game time by dt; a negative dt counts as zero. It
// releases the uses whose timers are due, earliest first and ties in the order
// they were set, and then applies Config.ShrinkAfter. A timer that is set
// during Tick counts from its end, and waits for the next one. If a hook panics
// no time is lost, and the next Tick releases the rest.
//
// Rounding costs no frame: a second is 60 ticks of time.Second/60. For that, a dt of
// 100µs or more counts as a nanosecond longer unless it is a round number: whole
// milliseconds, or an exact fraction of a second.
//
// A manager ticks its pools: do not tick them as well.
func (p *Pool[T]) Tick(dt time.Duration) {
	p.lock()
	defer p.unlock()
	if p.advance(dt); p.expire() {
		p.trim(math.MaxInt, link.ToNeeded, true, new(int))
	}
}

func (p *Pool[T]) advance(dt time.Duration) {
	p.timers.Advance(dt)
	p.demand.Clock.Advance(dt)
}

// expire releases what is due and ends the frame. It reports whether a ShrinkAfter
// window ends with it.
func (p *Pool[T]) expire() (windowEnded bool) {
	for id, due := p.timers.Due(); due; id, due = p.timers.Due() {
		p.expired++
		p.release(p.store.slot(id))
	}
	windowEnded = p.demand.EndFrame(p.store.high)
	p.store.high = p.store.active
	return windowEnded
}
