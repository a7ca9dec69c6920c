package pool

// This file is an object's way out: end the use, then shelve or destroy. Release
// tries shortcut.go first. The way in is in handout.go.

func (p *Pool[T]) releaseAndUnlock(r Ref[T]) bool {
	active := r.current()
	if active {
		p.release(r.slot())
	}
	p.unlock()
	return active
}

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
	if p.closed || p.overMax() {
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
