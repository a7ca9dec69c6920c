package ages

import (
	"runtime"
	"slices"
	"sync/atomic"
)

// maxDepth keeps a cascade through a very large pool from overflowing the stack.
const maxDepth = 1000

// Cascade bounds a recycling whose hooks ask for more objects, and so recycle in
// turn. If those could take each other's new uses, the work would double with
// each object in the pool. So they may take only uses that are older than the
// cascade. The zero Cascade is ready.
type Cascade struct {
	depth atomic.Int32 // recyclings under way, on any goroutine
	began uint64       // the newest stamp when the cascade began
}

// Allows reports whether the use with the stamp victim may be recycled now. It needs
// the pool's lock.
func (c *Cascade) Allows(victim, newest uint64) bool {
	depth := c.depth.Load()
	if depth > 0 && depth < maxDepth && victim <= c.began {
		return true
	}
	// Another goroutine's hook must not get this one refused. Only the stack tells the
	// two apart, which is slow, but is asked at most once in a turnover of the pool.
	// It does not tell pools apart, so a recycling of another pool counts as inside too.
	if depth > 0 && insideRun() {
		return false
	}
	c.began = newest
	return true
}

// Run runs one recycling, with its hooks.
func (c *Cascade) Run(recycling func()) {
	c.depth.Add(1)
	defer c.depth.Add(-1)
	landmark(recycling)
}

// landmark leaves landmarkPC on the stack while f runs.
//
//go:noinline
func landmark(f func()) { f() }

var landmarkPC = func() uintptr {
	var pc [1]uintptr
	landmark(func() { runtime.Callers(2, pc[:]) })
	return pc[0]
}()

func insideRun() bool {
	var buffer [64]uintptr
	for pcs := buffer[:]; ; pcs = make([]uintptr, 2*len(pcs)) {
		n := runtime.Callers(2, pcs)
		if found := slices.Contains(pcs[:n], landmarkPC); found || n < len(pcs) {
			return found
		}
	}
}
