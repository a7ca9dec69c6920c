package pool

import "math/bits"

// This file is an object's way out: end the use, then shelve or destroy. The way in
// is in get.go and handout.go.

// Release ends this use and reports whether it was still active, so a second
// Release is simply false. It may be called from a loop or a hook and does not
// allocate. It takes constant time, or at worst logarithmic if the use has a timer.
func (r Ref[T]) Release() bool {
	b := r.b
	if b == nil {
		return false
	}
	p, s, i := b.owner, &b.owner.store, r.stamp&slotMask
	if !p.fast.plainRelease {
		return p.releaseHook(r)
	}
	if s.shared {
		p.mu.Lock()
	}
	if b.stamps[i].load() != r.stamp || !p.fast.calm {
		if s.shared {
			p.mu.Unlock()
		}
		return r.current() && p.releaseRef(r)
	}
	if p.timers.InBlock(int(b.index))>>i&1 != 0 {
		p.timers.Cancel(r.slot().id())
	}
	if b.idle == 0 {
		s.withIdle.Add(int(b.index))
	}
	b.idle |= 1 << i
	b.active &^= 1 << i
	s.idle++
	s.active--
	if !s.shared {
		b.stamps[i].store(noStamp, false)
		return true
	}
	b.stamps[i].store(noStamp, true)
	p.mu.Unlock()
	return true
}

// releaseHook takes the lock, and is the fast path for a pool with OnRelease.
func (p *Pool[T]) releaseHook(r Ref[T]) bool {
	if !p.fast.untracked {
		return p.releaseRef(r)
	}
	b, s, i := r.b, &p.store, r.stamp&slotMask
	if s.shared {
		p.mu.Lock()
	}
	if b.stamps[i].load() != r.stamp {
		if s.shared {
			p.mu.Unlock()
		}
		return false
	}
	if p.timers.InBlock(int(b.index))>>i&1 != 0 {
		p.timers.Cancel(r.slot().id())
	}
	b.active &^= 1 << i
	s.active--
	b.stamps[i].store(noStamp, s.shared)
	if s.shared {
		p.mu.Unlock()
	}

	returned := false
	defer func() {
		if !returned {
			p.abandon(slot[T]{b, i})
		}
	}()
	p.proto.OnRelease(element(b.first.Load(), i))
	returned = true

	if s.shared {
		p.mu.Lock()
	}
	calm := p.fast.calm
	if calm {
		if b.idle == 0 {
			s.withIdle.Add(int(b.index))
		}
		b.idle |= 1 << i
		s.idle++
	}
	if s.shared {
		p.mu.Unlock()
	}
	if !calm {
		p.shelveLater(slot[T]{b, i})
	}
	return true
}

// releaseRef takes the lock.
func (p *Pool[T]) releaseRef(r Ref[T]) bool {
	p.lock()
	defer p.unlock()
	if !r.current() {
		return false
	}
	p.release(r.slot())
	return true
}

// shelveLater takes the lock, and ends a fast release whose pool is not calm.
func (p *Pool[T]) shelveLater(at slot[T]) {
	p.lock()
	defer p.unlock()
	p.shelve(at)
}

// abandon takes the lock, and destroys an object whose hook failed on a fast path.
func (p *Pool[T]) abandon(at slot[T]) {
	p.lock()
	defer p.unlock()
	p.destroy(at)
}

// Discard is Release, and then destroys the object instead of keeping it: for
// one that is broken or has grown too large. The pool makes another on demand
// or in Warm.
func (r Ref[T]) Discard() bool {
	if r.b == nil {
		return false
	}
	p := r.b.owner
	p.lock()
	defer p.unlock()
	if !r.current() {
		return false
	}
	p.end(r.slot())
	p.destroy(r.slot())
	return true
}

// ReleaseFunc releases the objects for which dead returns true, and returns how
// many. It is a loop under the rules of All, with dead as its body.
func (p *Pool[T]) ReleaseFunc(dead func(*T) bool) (released int) {
	for ref, obj := range p.All() {
		if dead(obj) && ref.Release() {
			released++
		}
	}
	return released
}

// ReleaseAll releases every active object and returns how many. It is a loop
// under the rules of All, so what an OnRelease spawns survives it.
func (p *Pool[T]) ReleaseAll() (released int) {
	var runs [runsPerFill]run[T]
	for c := (cursor{}); c.next != none; {
		released += p.releaseRuns(runs[:p.fill(&c, runs[:])], &c)
	}
	return released
}

// releaseRuns takes the lock, and releases the uses in the runs that are older than the loop.
func (p *Pool[T]) releaseRuns(runs []run[T], c *cursor) (released int) {
	p.lock()
	defer p.unlock()
	if c.restores != p.rewind.restores { // other uses, just as old, may be in those slots now
		return 0
	}
	for i := range runs {
		b, mask := runs[i].b, runs[i].mask
		if !p.fast.plainRelease || !p.fast.calm {
			for ; mask != 0; mask &= mask - 1 {
				if at := lowest(b, mask); at.stamp().load() <= c.horizon {
					p.release(at)
					released++
				}
			}
			continue
		}
		if mask &= b.active; p.store.last > c.horizon {
			mask = b.asOld(mask, c.horizon)
		}
		if mask == 0 { // and the block may be gone
			continue
		}
		for timed := mask & p.timers.InBlock(int(b.index)); timed != 0; timed &= timed - 1 {
			p.timers.Cancel(lowest(b, timed).id())
		}
		p.store.idleGroup(b, mask)
		released += bits.OnesCount64(mask)
	}
	return released
}

// release ends the use in an active slot and takes the object back.
func (p *Pool[T]) release(at slot[T]) {
	p.end(at)
	p.shelve(at)
}

// end makes a use stale, runs OnRelease and leaves the object reserved.
func (p *Pool[T]) end(at slot[T]) {
	p.store.deactivate(at)
	p.timers.Cancel(at.id())
	if p.recycles {
		p.ages.Remove(at.id())
	}
	if p.debug {
		p.tracer.End(at.id(), at.width())
	}
	if p.proto.OnRelease != nil {
		p.runOnRelease(at)
	}
}

func (p *Pool[T]) runOnRelease(at slot[T]) {
	returned := false
	defer func() {
		if !returned {
			p.destroy(at)
		}
	}()
	p.unlocked(func() { p.proto.OnRelease(at.object()) })
	returned = true
}

// shelve makes a reserved object idle, unless the pool has no place for it.
func (p *Pool[T]) shelve(at slot[T]) {
	if p.closed || p.overMax() {
		p.destroy(at)
		return
	}
	p.store.putIdle(at)
	p.seal(at)
}

// destroy runs OnDestroy on a reserved object and empties its slot.
func (p *Pool[T]) destroy(at slot[T]) {
	if p.proto.OnDestroy == nil {
		p.giveUp(at)
		p.destroyed++
		return
	}
	p.dying++
	defer func() {
		p.giveUp(at)
		p.dying--
		p.destroyed++
	}()
	p.unlocked(func() { p.proto.OnDestroy(at.object()) })
}

// giveUp empties a reserved slot. The last one of a closed pool takes the bookkeeping along.
func (p *Pool[T]) giveUp(at slot[T]) {
	if p.store.remove(at); p.closed && p.store.size == 0 {
		p.store.shrink(0)
	}
}
