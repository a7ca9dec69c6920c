package pool

import "context"

// Wait is Get that waits for room instead of returning ErrExhausted. Waiters are
// served in order of arrival, and no other hand-out takes room that they are
// owed. It returns ctx.Err() once ctx is done, even if there is room, and
// ErrClosed when the pool closes.
//
// On a SingleGoroutine pool nobody else could make room, so Wait is Get.
func (p *Pool[T]) Wait(ctx context.Context) (Ref[T], error) {
	if err := ctx.Err(); err != nil {
		return Ref[T]{}, err
	}
	if !p.store.shared {
		return p.Get()
	}
	p.lock()
	if !p.admit() && !p.awaitTurn(ctx) {
		p.unlock()
		return Ref[T]{}, ctx.Err()
	}
	return p.handOutAndUnlock(nil)
}

// awaitTurn blocks until the caller is first in the queue and there is room, or
// the pool is closed. It returns false if ctx ends first.
func (p *Pool[T]) awaitTurn(ctx context.Context) (served bool) {
	w := p.waiters.join()
	leave := func() { p.waiters.leave(w) }
	for cancelled := false; !served && !cancelled; {
		p.unlocked(func() {
			select {
			case <-w.wake:
			case <-ctx.Done():
				cancelled = true
			}
		}, leave)
		served = !cancelled && (p.closed || p.waiters.first == w && p.room() > 0)
	}
	leave()
	return served
}
