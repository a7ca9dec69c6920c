// Package link is the private connection between a pool and its manager. It
// keeps zap and EventBus out of package pool, and these methods out of the
// public API.
package link

import "time"

// MaxObjects is the largest Initial or Max that a pool accepts.
const MaxObjects = 1 << 26

// Observer hears what happens to one pool. It is called with no lock held.
type Observer interface {
	// Grew reports a hand-out that had to create its object.
	Grew(size int)
	// Refused reports the pool's nth ErrExhausted.
	Refused(nth uint64)
	// Closed is called by every Close, before any hook.
	Closed()
}

// Floor is what a trim leaves, if that is more than Initial.
type Floor struct {
	Objects int   // active + idle stays at or above this
	Bytes   int64 // if above 0, the trim stops once Stats.Bytes is down to this
}

// Pool is what a manager may do to a pool beyond the public methods.
type Pool interface {
	// Observe must be called before the pool is shared.
	Observe(Observer)
	// CheckSize returns the ErrConfig that Resize would, and changes nothing.
	CheckSize(initial, max int) error
	// MaxInitial is the largest Initial that the limits allow.
	MaxInitial() int
	// Advance is Tick, except that it leaves trimming to the caller.
	Advance(dt time.Duration) Demand
	// Surplus is the most objects that Trim could destroy now.
	Surplus(spare Floor) int
	// Trim destroys at most n idle objects, and frees spare bookkeeping even if n
	// is 0. It counts in destroyed one by one, so that the count is right after a panic too.
	Trim(n int, spare Floor, destroyed *int)
	// Weigh returns Stats.Bytes, and the idle objects' share of it.
	Weigh() (total, idle int64)
}

// Demand is what a pool needed up to a tick.
type Demand struct {
	High        int  // highest active count since the previous Advance
	WindowEnded bool // a ShrinkAfter window ended with this tick
	WindowHigh  int  // highest active count in that window
}

// Open returns the private side of a *pool.Pool[T]. Package pool sets it when
// it is initialised; a variable cannot be generic, hence the any.
var Open func(pool any) Pool
