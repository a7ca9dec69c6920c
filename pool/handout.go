package pool

import "fmt"

// This file is an object's way in: create or reuse, prepare, begin. Get tries
// shortcut.go first. The way out is in release.go.

// Spawn is Get, and calls init on the object before any loop can see it. The
// rules for hooks apply to init, which may be nil.
func (p *Pool[T]) Spawn(init func(*T)) (Ref[T], error) {
	p.lock()
	return p.spawnAndUnlock(init)
}

func (p *Pool[T]) spawnAndUnlock(init func(*T)) (Ref[T], error) {
	if !p.admit() {
		return Ref[T]{}, p.refuseAndUnlock()
	}
	return p.handOutAndUnlock(init)
}

// admit reports whether a hand-out may go on, ahead of the waiters, to succeed or
// to find the pool closed.
func (p *Pool[T]) admit() bool {
	if p.ages != nil && p.store.active > p.max {
		// Recycling alone would keep a pool above a lowered Max for ever.
		p.recycled++
		p.release(p.store.slot(p.ages.oldest))
	}
	return p.closed || p.room() > p.waiters.len
}

// room is how many hand-outs could succeed now.
func (p *Pool[T]) room() int {
	room := max(0, p.max-p.store.held())
	if p.ages != nil {
		room += p.store.active
	}
	return room
}

func (p *Pool[T]) refuseAndUnlock() error {
	p.refused++
	nth := p.refused
	p.unlock()
	if p.observer != nil {
		p.observer.Refused(nth)
	}
	return ErrExhausted
}

// handOutAndUnlock needs the pool to have room or be closed.
func (p *Pool[T]) handOutAndUnlock(init func(*T)) (ref Ref[T], err error) {
	var at slot[T]
	grew := false
	switch {
	case p.closed:
		err = ErrClosed
	case p.store.held() >= p.max:
		at = p.store.slot(p.ages.oldest)
		p.recycled++
		p.end(at)
	case p.store.idle > 0:
		at = p.reuse()
	default:
		at, err = p.create()
		grew = err == nil
	}
	if err == nil {
		ref, err = p.prepareAndBegin(at, init)
	}
	size := p.store.size
	p.unlock()
	if grew && p.observer != nil {
		p.observer.Grew(size)
	}
	return ref, err
}

// reuse reserves an idle object.
func (p *Pool[T]) reuse() slot[T] {
	// With neither Reset nor OnDestroy, nobody can tell idle objects apart. Trading
	// a high one for a low empty slot lets scattered survivors gather as they are
	// replaced, so that their old blocks can go.
	if p.sinks && p.store.scattered() {
		return p.store.sink()
	}
	at := p.store.lowestIdle()
	p.store.takeIdle(at)
	if p.tracer != nil {
		p.checkUntouched(at)
	}
	return at
}

// create makes an object and leaves it reserved.
func (p *Pool[T]) create() (slot[T], error) {
	if !p.store.hasEmpty() {
		p.addBlock()
	}
	at := p.store.takeEmpty()
	if p.proto.OnCreate == nil {
		*at.object() = p.proto.Value
	} else {
		var err error
		p.unlocked(func() { err = p.proto.OnCreate(at.object()) }, func() { p.store.remove(at) })
		if err != nil {
			p.store.remove(at)
			return slot[T]{}, &createError{p.proto.Name, err}
		}
	}
	p.created++
	return at, nil
}

// createError formats late, because the cause's Error method is user code and
// must not run under the lock.
type createError struct {
	pool  string
	cause error
}

func (e *createError) Error() string {
	return fmt.Sprintf("gamepool: pool %q: OnCreate: %v", e.pool, e.cause)
}

func (e *createError) Unwrap() error { return e.cause }

// prepareAndBegin starts a use of a reserved object.
func (p *Pool[T]) prepareAndBegin(at slot[T], init func(*T)) (Ref[T], error) {
	switch {
	case p.closed:
	case p.proto.Reset == nil && init == nil:
		p.reset(at.object())
	default:
		p.unlocked(func() {
			if p.reset(at.object()); init != nil {
				init(at.object())
			}
		}, func() { p.destroy(at) })
	}
	if p.closed {
		p.destroy(at)
		return Ref[T]{}, ErrClosed
	}
	return p.begin(at), nil
}

// reset does not need the lock, and must not have it if there is a Reset.
func (p *Pool[T]) reset(obj *T) {
	if p.proto.Reset == nil {
		*obj = p.proto.Value
	} else {
		p.proto.Reset(obj)
	}
}

// begin makes a prepared object active.
func (p *Pool[T]) begin(at slot[T]) Ref[T] {
	stamp := p.store.activate(at)
	if p.ages != nil {
		p.ages.push(at.id())
	}
	if p.tracer != nil {
		p.tracer.began(at.id())
	}
	return Ref[T]{at.b, stamp}
}
