package pool

import "github.com/gamepool/gamepool/internal/finish"

// This file is an object's way out: end the use, then shelve or destroy. The way
// in is in handout.go.

// release ends the use in an active slot and takes the object back.
func (p *Pool[T]) release(at slot[T]) {
	p.end(at)
	if p.tracer != nil {
		p.tracer.ended(at.id(), rawBytes(at.object()))
	}
	p.shelve(at)
}

// end makes a use stale, runs OnRelease and leaves the object reserved.
func (p *Pool[T]) end(at slot[T]) {
	p.store.deactivate(at)
	if p.timers.len > 0 {
		p.timers.cancel(at.id())
	}
	if p.ages != nil {
		p.ages.remove(at.id())
	}
	if p.proto.OnRelease != nil {
		p.unlocked(func() { p.proto.OnRelease(at.object()) }, func() { p.destroy(at) })
	}
}

// shelve makes a reserved object idle, unless the pool has no place for it.
func (p *Pool[T]) shelve(at slot[T]) {
	if p.closed || p.store.size-p.dying > p.max {
		p.destroy(at)
	} else {
		p.store.putIdle(at)
	}
}

// destroy runs OnDestroy on a reserved object and empties its slot.
func (p *Pool[T]) destroy(at slot[T]) {
	gone := func() {
		if p.tracer != nil {
			p.tracer.forget(at.id())
		}
		p.store.remove(at)
		p.dying--
		p.destroyed++
		if p.closed && p.store.size == 0 {
			p.tidy()
		}
	}
	p.dying++
	if p.proto.OnDestroy != nil {
		p.unlocked(func() { p.proto.OnDestroy(at.object()) }, gone)
	}
	gone()
}

// Close releases the active objects, destroys all, and wakes waiters with
// ErrClosed. It never waits: an object that is inside a hook is destroyed by the
// call that runs the hook, and a repeated Close returns at once. If a hook
// panics, Close finishes before the panic goes on.
func (p *Pool[T]) Close() {
	p.lock()
	first := !p.closed
	p.closed = true
	p.unlock()
	if first {
		defer p.destroyAll()
	}
	if p.observer != nil {
		p.observer.Closed()
	}
}

// destroyAll is entered and left without the lock.
func (p *Pool[T]) destroyAll() {
	p.lock()
	p.finish(func() bool {
		switch s := &p.store; {
		case s.active > 0:
			b := s.blocks[s.withActive.first]
			p.release(lowest(b, b.active))
		case s.idle > 0:
			at := s.lowestIdle()
			s.takeIdle(at)
			p.destroy(at)
		default:
			return false
		}
		return true
	})
	p.tidy()
	p.unlock()
}

// finish repeats step, with the lock held, until it returns false. A hook that
// fails in one step does not stop the later ones.
func (p *Pool[T]) finish(step func() bool) {
	p.unlock()
	finish.Run(func() bool {
		p.lock()
		more := step()
		p.unlock()
		return more
	})
	p.lock()
}
