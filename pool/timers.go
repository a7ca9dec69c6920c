package pool

import (
	"math"
	"time"
)

// gameTime is a sum of ticks. It stops at its maximum instead of wrapping.
type gameTime uint64

func (t gameTime) add(d time.Duration) gameTime {
	return t + min(gameTime(max(d, 0)), math.MaxUint64-t)
}

type timer struct {
	due gameTime
	seq uint64 // order of setting, which breaks ties
	id  slotID
}

func (a *timer) before(b *timer) bool {
	return a.due < b.due || a.due == b.due && a.seq < b.seq
}

// timerQueue holds at most one timer for each slot. A cancelled timer leaves at
// once, so no later call has a backlog to clear.
type timerQueue struct {
	len   int32
	now   gameTime     // starts again whenever the queue is empty
	seq   uint64       // timers ever set
	heap  table[timer] // entries below len; none is before its parent
	place table[int32] // by slot: heap index + 1, or 0 without a timer
}

// Four children to a node halve the depth, and with it the cache misses.
const heapArity = 4

// set gives a slot a timer, replacing the one it had.
func (q *timerQueue) set(id slotID, d time.Duration) {
	i := *q.place.ensure(id) - 1
	if i < 0 {
		i = q.len
		q.len++
		q.heap.ensure(i)
	}
	q.seq++
	q.settle(i, timer{q.now.add(d), q.seq, id})
}

func (q *timerQueue) cancel(id slotID) {
	place := q.place.find(id)
	if place == nil || *place == 0 {
		return
	}
	i := *place - 1
	*place = 0
	if q.len--; i < q.len {
		q.settle(i, *q.heap.at(q.len))
	}
}

// advance moves the clock and returns the mark to pass to due.
func (q *timerQueue) advance(dt time.Duration) (mark uint64) {
	if q.now = q.now.add(dt); q.len == 0 {
		q.now = 0
	}
	return q.seq
}

// due returns the earliest timer, if it is due and was set before mark.
func (q *timerQueue) due(mark uint64) (slotID, bool) {
	if q.len == 0 {
		return 0, false
	}
	first := q.heap.at(0)
	return first.id, first.due <= q.now && first.seq <= mark
}

// settle puts t where it belongs, starting from the vacant heap index i.
func (q *timerQueue) settle(i int32, t timer) {
	for i > 0 {
		parent := (i - 1) / heapArity
		if !t.before(q.heap.at(parent)) {
			break
		}
		q.put(i, q.heap.at(parent))
		i = parent
	}
	for i < (q.len+heapArity-2)/heapArity { // i has a child
		first := i*heapArity + 1
		least := first
		for child := first + 1; child < min(first+heapArity, q.len); child++ {
			if q.heap.at(child).before(q.heap.at(least)) {
				least = child
			}
		}
		if !q.heap.at(least).before(&t) {
			break
		}
		q.put(i, q.heap.at(least))
		i = least
	}
	q.put(i, &t)
}

func (q *timerQueue) put(i int32, t *timer) {
	*q.heap.at(i) = *t
	*q.place.at(t.id) = i + 1
}

// tidy frees the storage that the pending timers do not need.
func (q *timerQueue) tidy() {
	if q.len == 0 {
		q.heap, q.place = table[timer]{}, table[int32]{}
		return
	}
	for page := len(q.heap.pages) - 1; page > int(q.len-1)>>slotBits; page-- {
		q.heap.dropPage(page)
	}
	q.heap.tidy()
	q.place.tidy()
}

func (q *timerQueue) bytes() int64 { return q.heap.bytes() + q.place.bytes() }
