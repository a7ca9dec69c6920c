package timers

import (
	"math/bits"

	"github.com/gamepool/gamepool/internal/gametime"
	"github.com/gamepool/gamepool/internal/slots"
)

const (
	bucketBits  = 22
	bucketTime  = 1 << bucketBits // 4.2 ms
	bucketCount = 2048            // so the wheel reaches 8.6 s ahead

	// fewTimers do not earn a wheel its 24 KiB.
	fewTimers = 256
)

// wheel sorts timers roughly, by bucket. A bucket is sorted exactly when its time comes.
type wheel struct {
	buckets *[bucketCount]bucket // nil until there are many timers
	len     int
	start   gametime.Time // of the current bucket, which is never mixed
}

// bucket is a list through the timers' own links, so filling it allocates nothing.
type bucket struct {
	head, tail slots.ID // meaningless unless filled
	filled     bool     // it has a timer
	mixed      bool     // the list is in the order of setting, which is not that of firing
}

func (w *wheel) bucketAt(t gametime.Time) *bucket {
	return &w.buckets[t.Low()>>bucketBits%bucketCount]
}

func (w *wheel) copyFrom(from *wheel) {
	switch {
	case from.len > 0:
		if w.buckets == nil {
			w.buckets = new([bucketCount]bucket)
		}
		*w.buckets = *from.buckets
	case w.len > 0:
		clear(w.buckets[:])
	}
	w.len, w.start = from.len, from.start
}

// addToWheel reports whether the wheel could take the timer.
func (q *Queue) addToWheel(id slots.ID, t *timer) bool {
	w := &q.wheel
	if w.len == 0 {
		if w.buckets == nil {
			if q.Len() <= fewTimers {
				return false
			}
			w.buckets = new([bucketCount]bucket)
		}
		w.start = q.Clock.Now().Floor(bucketTime)
	}
	ahead := t.due.Since(w.start)
	if ahead >= bucketCount*bucketTime {
		return false
	}
	b := w.bucketAt(t.due)
	if b.filled {
		last := q.timers.At(b.tail)
		if t.due.Before(last.due) {
			if ahead < bucketTime {
				return false
			}
			b.mixed = true
		}
		last.next, t.prev, b.tail = id, b.tail, id
	} else {
		t.prev, *b = none, bucket{head: id, tail: id, filled: true}
	}
	t.next = none
	w.len++
	return true
}

func (q *Queue) removeFromWheel(t *timer) {
	b := q.wheel.bucketAt(t.due)
	if t.prev == none {
		b.head, b.filled = t.next, t.next != none
	} else {
		q.timers.At(t.prev).next = t.next
	}
	if t.next == none {
		b.tail = t.prev
	} else {
		q.timers.At(t.next).prev = t.prev
	}
	q.wheel.len--
}

// firstInWheel turns the wheel up to the present, and returns the earliest timer
// that it meets on the way, or none.
func (q *Queue) firstInWheel() slots.ID {
	for w := &q.wheel; w.len > 0; {
		if b := w.bucketAt(w.start); b.filled {
			if b.mixed {
				q.sort(b)
			}
			return b.head
		}
		next := w.start.Add(bucketTime)
		if !q.Clock.Reached(next) {
			break
		}
		w.start = next
	}
	return none
}

// sort is a radix sort, six bits at a time. It needs no memory, and keeps ties
// in the order of setting.
func (q *Queue) sort(b *bucket) {
	var heads [64]slots.ID
	var ends [64]*slots.ID // where the next timer of each pile is to be linked
	for shift := 0; shift < bucketBits; shift += 6 {
		var piles uint64
		for id := b.head; id != none; {
			t := q.timers.At(id)
			digit := t.due.Low() >> shift & 63
			end := ends[digit]
			if piles>>digit&1 == 0 {
				end = &heads[digit]
			}
			*end, ends[digit], id = id, &t.next, t.next
			piles |= 1 << digit
		}
		end := &b.head
		for ; piles != 0; piles &= piles - 1 {
			digit := bits.TrailingZeros64(piles)
			*end, end = heads[digit], ends[digit]
		}
		*end = none
	}
	b.tail, b.mixed = none, false
	for id := b.head; id != none; {
		t := q.timers.At(id)
		t.prev, b.tail, id = b.tail, id, t.next
	}
}
