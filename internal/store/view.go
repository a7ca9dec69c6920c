package store

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/gamepool/gamepool/internal/inline"
)

// view is what a loop's first Fill would find in a small store, to be read without the lock.
// An inner loop begins once for each outer object, and on some processors the lock is a third of it.
//
// It is a sequence lock. Whatever changes the uses first takes the view down, and it is only
// written while it is down. So a reader that finds the same edition before and after has seen
// the store as it is.
type view struct {
	edition atomic.Uint64 // 0 while the view is down

	horizon, restores, n atomic.Uint64

	runs [FewRuns]struct { // the first n; the rest name no dropped block
		block, first pointerCell
		mask         atomic.Uint64
	}

	editions uint64 // so that none repeats; under the lock
}

// quietLoops is how many loops in a row must find no change before the view goes up. Putting it
// up and taking it down cost more than a lock, which a pool with one loop a frame would waste.
const quietLoops = 2

// viewed is false where the lock costs next to nothing.
func (s *Store) viewed() bool { return s.shared && runtime.GOARCH != "wasm" }

// Changing takes the view down. It must come before any change to which uses are active.
func (s *Store) Changing() {
	if s.quiet != 0 {
		if s.quiet == quietLoops {
			s.view.edition.Store(0)
		}
		s.quiet = 0
	}
}

// Glance is Fill without the lock, for a whole loop at once. If it is not ok, it has left the
// cursor as it was. It has to inline.
func (s *Store) Glance(w *Walk) (n int, ok bool) {
	inline.Do(func() {
		if !s.viewed() || w.Horizon != 0 || w.Shares >= 2 {
			return
		}
		v := &s.view
		edition := v.edition.Load()
		if edition == 0 {
			return
		}
		horizon, restores := v.horizon.Load(), v.restores.Load()
		n = int(v.n.Load())
		for i := range n {
			run := &v.runs[i&(FewRuns-1)]
			w.Runs[i&(FewRuns-1)] = Run{(*block)(run.block.load()), run.first.load(), run.mask.Load()}
		}
		if ok = v.edition.Load() == edition; ok {
			w.Horizon, w.restores, w.Next = horizon, restores, Done
		}
	})
	return n, ok
}

// Looped counts a loop that had to take the lock.
func (s *Store) Looped() {
	if s.viewed() && s.quiet < quietLoops {
		if s.quiet++; s.quiet == quietLoops {
			s.show()
		}
	}
}

// show puts the view up, unless there are too many blocks.
func (s *Store) show() {
	if len(s.blocks) > FewRuns {
		s.quiet = 0
		return
	}
	v, n := &s.view, uint64(0)
	for _, b := range s.blocks {
		if b == nil || b.active == 0 {
			continue
		}
		run := &v.runs[n]
		if run.block.load() != unsafe.Pointer(b) {
			run.block.set(unsafe.Pointer(b))
			run.first.set(b.array.load())
		}
		update(&run.mask, b.active)
		n++
	}
	update(&v.n, n)
	update(&v.horizon, s.Horizon())
	update(&v.restores, s.restores)
	v.editions++
	v.edition.Store(v.editions)
}

// update spares a store, which is much dearer than a load.
func update(cell *atomic.Uint64, value uint64) {
	if cell.Load() != value {
		cell.Store(value)
	}
}

// forget lets go of a block that is being dropped. That has no uses, so a view that is up does not show it.
func (v *view) forget(b *block) {
	for i := range v.runs {
		if run := &v.runs[i]; run.block.load() == unsafe.Pointer(b) {
			run.block.set(nil)
			run.first.set(nil)
		}
	}
}
