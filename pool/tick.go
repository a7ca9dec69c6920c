package pool

import (
	"math"
	"time"

	"github.com/gamepool/gamepool/internal/link"
)

// Tick advances the pool's game time by dt; a negative dt counts as zero. It
// releases the uses whose timers are due, earliest first and ties in the order
// they were set, and then applies Config.ShrinkAfter. A timer that is set
// during Tick waits for the next one.
//
// A manager ticks its pools: do not tick them as well.
func (p *Pool[T]) Tick(dt time.Duration) {
	p.lock()
	d := p.advance(dt)
	if needed := (link.Floor{Objects: d.WindowHigh}); d.WindowEnded && p.surplus(needed) > 0 {
		p.trim(math.MaxInt, needed, new(int))
	}
	p.unlock()
}

func (p *Pool[T]) advance(dt time.Duration) link.Demand {
	dt = max(dt, 0)
	if p.tracer != nil {
		p.tracer.now = p.tracer.now.add(dt)
	}
	mark := p.timers.advance(dt)
	for id, due := p.timers.due(mark); due; id, due = p.timers.due(mark) {
		p.release(p.store.slot(id))
	}
	high := p.store.high
	p.store.high = p.store.active
	return p.demand.advance(dt, high)
}

// demand keeps the highest active count over two spans. A hand-out only updates
// store.high, which each tick folds in here.
type demand struct {
	peak       int // from New to the last tick
	windowHigh int // from the start of the ShrinkAfter window to the last tick

	window, elapsed time.Duration // ShrinkAfter, and how much of it has passed
}

// advance adds a frame that lasted dt and had at most high objects active.
func (d *demand) advance(dt time.Duration, high int) link.Demand {
	d.peak, d.windowHigh = max(d.peak, high), max(d.windowHigh, high)
	report := link.Demand{High: high, WindowHigh: d.windowHigh}
	switch {
	case d.window <= 0:
	case dt >= d.window-d.elapsed:
		report.WindowEnded = true
		d.elapsed, d.windowHigh = 0, 0
	default:
		d.elapsed += dt
	}
	return report
}
