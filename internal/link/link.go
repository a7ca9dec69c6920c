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

// Pool is what a manager may do to a pool beyond the public methods. Wherever
// keep appears, active + idle stays at or above both keep and Initial.
type Pool interface {
	// Observe must be called before the pool is shared.
	Observe(Observer)
	// CheckSize returns the ErrConfig that Resize would, and changes nothing.
	CheckSize(initial, max int) error
	// MaxInitial is the largest Initial that the limits allow.
	MaxInitial() int
	// Advance is Tick, except that it leaves trimming to the caller.
	Advance(dt time.Duration) Demand
	// Surplus is how many objects Trim could destroy now.
	Surplus(keep int) int
	// Trim destroys at most n idle objects. It counts them in destroyed one by
	// one, so that the count is right after a panic too.
	Trim(n, keep int, destroyed *int)
	// Weigh returns Stats.Bytes, and the idle objects' share of it.
	Weigh() (total, idle int64)
	// Plan returns the shortest trim that frees want bytes, or else the longest
	// allowed, and what it would free.
	Plan(want int64, keep int) (n int, freed int64)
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
