package pool

import "github.com/gamepool/gamepool/internal/finish"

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
