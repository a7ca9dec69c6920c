package pool

import "math/bits"

// Get and Release each have a shortcut for the commonest case, in which no hook
// runs and a slot goes straight from idle to active or back. It does by hand what
// the general path does through half a dozen calls, and takes half the time: see
// the burst rows in docs/performance.md.

// shortcuts says which of them are open.
type shortcuts struct {
	get, release bool // as of the last unlock, so always right after lock

	canGet, canRelease bool // fixed: the pool's hooks and options allow them
}

// updateShortcuts closes them while there is a waiter to wake, an object to
// destroy or a timer to cancel.
func (p *Pool[T]) updateShortcuts() {
	calm := !p.closed && p.waiters.len == 0 && p.store.size <= p.max
	p.shortcut.get = calm && p.shortcut.canGet
	p.shortcut.release = calm && p.shortcut.canRelease && p.timers.len == 0
}

// Get hands out an object: an idle one if there is any, else a new one. At Max
// it returns ErrExhausted or recycles, as Config.WhenFull says. It never blocks
// for room, and does not allocate unless the pool grows.
//
// The other errors are ErrClosed and, wrapped, one from OnCreate.
func (p *Pool[T]) Get() (Ref[T], error) {
	s := &p.store
	if s.shared {
		p.mu.Lock()
	}
	index := s.withIdle.first
	if !p.shortcut.get || uint(index) >= uint(len(s.blocks)) || s.scattered() {
		return p.spawnAndUnlock(nil)
	}
	b := s.blocks[index]
	idle := b.idle
	i := uint64(bits.TrailingZeros64(idle | 1<<slotMask)) // the extra bit spares a test for zero
	*element(b.first.Load(), i) = p.proto.Value
	if b.active == 0 {
		s.withActive.add(index)
	}
	rest := idle & (idle - 1)
	b.idle, b.active, b.fresh = rest, b.active|(idle^rest), b.fresh|(idle^rest)
	s.idle--
	if s.active++; s.active > s.high {
		s.high = s.active
	}
	s.last += blockSlots
	ref := Ref[T]{b, s.last | i}
	if !s.shared && rest != 0 { // leaving before any call saves a tenth
		b.stamps[i].store(ref.stamp, false)
		return ref, nil
	}
	b.stamps[i].store(ref.stamp, s.shared)
	if rest == 0 {
		s.withIdle.remove(index)
	}
	if s.shared {
		p.mu.Unlock()
	}
	return ref, nil
}

// Release ends this use and reports whether it was still active, so a second
// Release is simply false. It may be called from a loop or a hook and does not
// allocate. It takes constant time, or logarithmic if the use has a timer.
func (r Ref[T]) Release() bool {
	b := r.b
	if b == nil {
		return false
	}
	p, s, i := b.owner, &b.owner.store, r.stamp&slotMask
	if s.shared {
		p.mu.Lock()
	}
	if b.stamps[i].load() != r.stamp || !p.shortcut.release {
		return p.releaseAndUnlock(r)
	}
	if b.idle == 0 {
		s.withIdle.add(b.index)
	}
	b.idle |= 1 << i
	s.idle++
	s.active--
	b.active &^= 1 << i
	if !s.shared && b.active != 0 { // as in Get
		b.stamps[i].store(noStamp, false)
		return true
	}
	b.stamps[i].store(noStamp, s.shared)
	if b.active == 0 {
		s.withActive.remove(b.index)
	}
	if s.shared {
		p.mu.Unlock()
	}
	return true
}
