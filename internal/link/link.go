// Package link is the private connection between a pool and its manager. It
// keeps zap and EventBus out of package pool, and these methods out of the
// public API.
package link

import "time"

// MaxObjects is the largest Initial or Max that a pool accepts.
const MaxObjects = 1 << 26

// SizeError is a pool's refusal of an Initial or a Max, and of nothing else.
type SizeError struct{ Err error }

func (e SizeError) Error() string { return e.Err.Error() }
func (e SizeError) Unwrap() error { return e.Err }

// Observer hears what happens to one pool. It is called with no lock held.
type Observer interface {
	// Grew reports a hand-out that had to create its object.
	Grew(size int)
	// Refused reports the pool's nth ErrExhausted.
	Refused(nth uint64)
	// Closed is called by every Close, before any hook.
	Closed()
	// Ticking reports whether the manager's Tick is running. It alone is called with the
	// pool's lock held, and takes none.
	Ticking() bool
}

// Goal says where a trim stops. None goes below Initial.
type Goal int

// The goals of a shrink, of ShrinkAfter and of the budget.
const (
	ToInitial Goal = iota
	ToNeeded       // the highest active count since the last ShrinkAfter window began
	ToBudget       // the highest of the last second, or sooner if the Scale is within its limit
)

// Pool is what a manager may do to a pool beyond the public methods.
type Pool interface {
	// Attach must be called before the pool is shared. Without a budget, scale is nil.
	Attach(o Observer, scale *Scale)
	// CheckSize returns the ErrConfig that Resize would, and changes nothing.
	CheckSize(initial, max int) error
	// MaxInitial is the largest Initial that the limits allow.
	MaxInitial() int

	// Advance is the first step of Tick: it moves the clocks, and runs no user code.
	Advance(dt time.Duration)
	// Expire is the second: it ends the uses that are due, and reports whether a
	// ShrinkAfter window is over.
	Expire() (windowEnded bool)

	// Surplus is the most objects that Trim could destroy now.
	Surplus(Goal) int
	// Trim destroys at most n idle objects, and is Tidy too if that reaches the goal or is
	// the last step. It counts in destroyed one by one, so that the count is right after a panic.
	Trim(n int, goal Goal, last bool, destroyed *int)
	// Tidy gives back the memory that takes no destroying. For the budget, which asks
	// on every tick, it does so only once the pool's use has halved.
	Tidy(Goal)
	// IdleBytes is the idle objects' share of Stats.Bytes.
	IdleBytes() int64

	// NewSnapshot returns one without uses.
	NewSnapshot() Snapshot
	// BeginSave refuses, or claims the pool until EndSave.
	BeginSave() error
	EndSave()
}

// Door is embedded in pool.Pool. Its method has a private name, so it adds nothing
// to that type's API, and only Open can call it.
type Door struct{ inside Pool }

// NewDoor returns a door to p.
func NewDoor(p Pool) Door { return Door{p} }

func (d *Door) open() Pool { return d.inside }

// Open returns the private side of a *pool.Pool[T].
func Open(p interface{ open() Pool }) Pool { return p.open() }
