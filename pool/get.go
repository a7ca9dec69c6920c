package pool

import "math/bits"

// This file is the calls that hand objects out, with their fast paths. All of them
// fall back on handout.go.

// Get hands out an object: an idle one if there is any, else a new one. At Max
// it returns ErrExhausted or recycles, as Config.WhenFull says. It never blocks
// for room, and does not allocate unless the pool grows.
//
// The other errors are ErrClosed and, wrapped, one from OnCreate.
func (p *Pool[T]) Get() (Ref[T], error) {
	if !p.fast.plainGet {
		return p.Spawn(nil)
	}
	s := &p.store
	if s.shared {
		p.mu.Lock()
	}
	index := s.withIdle.First()
	if !p.fast.calm || uint(index) >= uint(len(s.blocks)) || s.scattered() {
		if s.shared {
			p.mu.Unlock()
		}
		return p.spawnOne(nil, nil)
	}
	b := s.blocks[index]
	idle := b.idle
	i := uint64(bits.TrailingZeros64(idle | 1<<slotMask)) // the extra bit spares a test for zero
	*element(b.first.Load(), i) = p.proto.Value
	if b.active == 0 {
		s.withActive.Add(index)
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
		s.withIdle.Remove(index)
	}
	if s.shared {
		p.mu.Unlock()
	}
	return ref, nil
}

// Spawn is Get, and calls init on the object before any loop can see it. The
// rules for hooks apply to init, which may be nil.
func (p *Pool[T]) Spawn(init func(*T)) (Ref[T], error) {
	if p.debug {
		return p.spawnOne(init, nil)
	}
	s := &p.store
	if s.shared {
		p.mu.Lock()
	}
	var b *block[T]
	var i uint64
	recycled := false
	if index := s.withIdle.First(); p.fast.calm && uint(index) < uint(len(s.blocks)) && (!p.interchangeable || !s.scattered()) {
		b = s.blocks[index]
		i = uint64(bits.TrailingZeros64(b.idle | 1<<slotMask))
		s.idle--
		if b.idle &= b.idle - 1; b.idle == 0 {
			s.withIdle.Remove(index)
		}
	} else if p.fast.calm && p.fast.plainRecycle && s.active == p.max && p.mayRecycle() {
		at := p.recycle()
		b, i, recycled = at.b, at.i&slotMask, true
	}
	if s.shared {
		p.mu.Unlock()
	}
	if b == nil {
		return p.spawnOne(init, nil)
	}

	prepared := false
	defer func() {
		if !prepared {
			p.abandon(slot[T]{b, i})
		}
	}()
	obj := element(b.first.Load(), i)
	if reset := p.proto.Reset; reset != nil {
		reset(obj)
	} else {
		*obj = p.proto.Value
	}
	switch {
	case init == nil:
	case recycled:
		p.cascade.Run(func() { init(obj) })
	default:
		init(obj)
	}
	prepared = true

	if s.shared {
		p.mu.Lock()
	}
	if !p.fast.calm {
		if s.shared {
			p.mu.Unlock()
		}
		return p.beginPrepared(slot[T]{b, i})
	}
	if b.active == 0 {
		s.withActive.Add(int(b.index))
	}
	b.active |= 1 << i
	b.fresh |= 1 << i
	if s.active++; s.active > s.high {
		s.high = s.active
	}
	s.last += blockSlots
	stamp := s.last | i
	b.stamps[i].store(stamp, s.shared)
	if p.recycles {
		p.ages.Push(slot[T]{b, i}.id(), int(b.slots))
	}
	if s.shared {
		p.mu.Unlock()
	}
	return Ref[T]{b, stamp}, nil
}

// SpawnN hands out n objects and calls init, which may be nil, on each with its
// position in the batch. It is cheaper than n calls of Spawn, because it takes
// objects in groups of up to 64: all of a group count as inside a hook until the
// last init of the group has returned. So a loop inside init may or may not see
// earlier objects of the batch.
//
// It makes at most Max objects, even with RecycleOldest. A short batch returns
// its count with the error, and counts as one refusal. Without a Max, a batch that
// would take the pool past its limit of 2^30 objects is refused whole. If init
// panics, the objects before that one stay active.
func (p *Pool[T]) SpawnN(n int, init func(i int, obj *T)) (done int, err error) {
	var buffer [blockSlots]slot[T]
	for done < n && err == nil {
		r := request[T]{slots: buffer[:min(n-done, blockSlots)], done: done, batch: n}
		err = p.handOut(&r, init, nil)
		done += r.begun
	}
	return done, err
}
