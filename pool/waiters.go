package pool

// waiter is one blocked call of Wait.
type waiter struct {
	prev, next *waiter
	wake       chan struct{} // holds one signal, which only means "look again"
}

// waitQueue keeps waiters in order of arrival. A waiter stays in it until it
// takes itself out, so nothing has to be handed back when one gives up.
type waitQueue struct {
	len         int
	first, last *waiter
}

func (q *waitQueue) join() *waiter {
	w := &waiter{prev: q.last, wake: make(chan struct{}, 1)}
	if q.last == nil {
		q.first = w
	} else {
		q.last.next = w
	}
	q.last = w
	q.len++
	return w
}

func (q *waitQueue) leave(w *waiter) {
	if w.prev == nil {
		q.first = w.next
	} else {
		w.prev.next = w.next
	}
	if w.next == nil {
		q.last = w.prev
	} else {
		w.next.prev = w.prev
	}
	q.len--
}

// signal never blocks.
func (w *waiter) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}
