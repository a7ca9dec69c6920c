package pool

// SpawnN hands out n objects and calls init, which may be nil, on each with its
// position in the batch. It is cheaper than n calls of Spawn, because it takes
// idle objects in groups of up to 64: all of a group count as inside a hook
// until the last init of the group has returned. So a loop inside init may or may
// not see earlier objects of the batch.
//
// It makes at most Max objects, even with RecycleOldest. A short batch returns
// its count with the error, and counts as one refusal. If init panics, the
// objects before that one stay active.
func (p *Pool[T]) SpawnN(n int, init func(i int, obj *T)) (int, error) {
	if init == nil {
		init = func(int, *T) {}
	}
	done := 0
	for done < n {
		p.lock()
		if done >= p.max && !p.closed || !p.admit() {
			return done, p.refuseAndUnlock()
		}
		spare := min(p.store.idle, p.max-p.store.held()-p.waiters.len, p.max-done, n-done)
		// A group skips begin, so it is not for pools that track age or call sites.
		if spare > 1 && !p.closed && p.tracer == nil && p.ages == nil {
			done += p.spawnGroup(done, min(spare, blockSlots), init)
			p.unlock()
			continue
		}
		if _, err := p.handOutAndUnlock(func(obj *T) { init(done, obj) }); err != nil {
			return done, err
		}
		done++
	}
	return done, nil
}

// spawnGroup hands out n idle objects with one trip outside the lock. It returns
// n, or 0 if the pool was closed meanwhile.
func (p *Pool[T]) spawnGroup(first, n int, init func(int, *T)) int {
	var buffer [blockSlots]slot[T]
	group := buffer[:n]
	if p.sinks && !p.store.compact() {
		for i := range group {
			group[i] = p.reuse()
		}
	} else {
		p.store.takeIdleGroup(group)
	}
	ready := 0
	p.unlocked(func() {
		reset := p.proto.Reset
		if reset == nil { // a pass of its own, so that the cache misses overlap
			for _, at := range group {
				*at.object() = p.proto.Value
			}
		}
		for ; ready < len(group); ready++ {
			obj := group[ready].object()
			if reset != nil {
				reset(obj)
			}
			init(first+ready, obj)
		}
	}, func() { p.settleGroup(group, ready) })
	return p.settleGroup(group, ready)
}

// settleGroup begins the uses that are ready. If that is not all of them, the
// next one's hook failed and the rest were never touched.
func (p *Pool[T]) settleGroup(group []slot[T], ready int) (begun int) {
	if !p.closed {
		p.store.activateGroup(group[:ready])
		begun = ready
	}
	if begun < len(group) {
		p.undoGroup(group, begun, ready)
	}
	return begun
}

// undoGroup gives up the objects from position next on, whatever OnDestroy does.
func (p *Pool[T]) undoGroup(group []slot[T], next, failed int) {
	p.finish(func() bool {
		if next == len(group) {
			return false
		}
		i := next
		next++
		if i == failed {
			p.destroy(group[i])
		} else {
			p.shelve(group[i])
		}
		return true
	})
}
