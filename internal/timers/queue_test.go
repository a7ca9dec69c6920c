package timers

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gamepool/gamepool/internal/slots"
)

// Each scale puts the timers elsewhere: in one bucket, across the wheel, beyond it.
func TestQueueFiresInOrderOfDueThenOfSetting(t *testing.T) {
	for _, scale := range []time.Duration{1, 1 << 15, time.Millisecond, 20 * time.Millisecond, 200 * time.Millisecond} {
		for _, ids := range []int{100, 3000} {
			checkAgainstAMap(t, scale, ids)
		}
	}
}

func checkAgainstAMap(t *testing.T, scale time.Duration, ids int) {
	type entry struct {
		due  time.Duration
		step int
		id   slots.ID
	}
	random := rand.New(rand.NewPCG(2, 2))
	q, want, now, wheelUsed := new(Queue), map[slots.ID]entry{}, time.Duration(0), false
	for step := range 30_000 {
		id := slots.ID(random.IntN(ids))
		switch op := random.IntN(200); {
		case op < 160:
			d := scale*time.Duration(random.IntN(90)) + time.Duration(random.IntN(2))*time.Duration(random.Int64N(int64(scale)))
			q.Set(id, slots.PerBlock, d)
			want[id] = entry{now + d, step, id}
		case op < 196:
			q.Cancel(id)
			delete(want, id)
		case op == 196:
			q.Shrink(0)
		default:
			dt := scale * time.Duration(random.IntN(4))
			if random.IntN(100) == 0 {
				q.Advance(math.MaxInt64)
				dt = 1000 * scale // as good, for the model
			} else {
				q.Advance(dt)
			}
			now += dt
			for _, w := range slices.SortedFunc(maps.Values(want), func(a, b entry) int { return cmp.Or(cmp.Compare(a.due, b.due), a.step-b.step) }) {
				got, due := q.Due()
				if due != (w.due <= now) || due && got != w.id {
					t.Fatalf("scale %v, step %d: got %d, %v, want %+v at %v", scale, step, got, due, w, now)
				}
				if !due {
					break
				}
				q.Cancel(got)
				delete(want, got)
			}
			q.audit(t)
		}
		left, has := q.Left(id)
		if w, ok := want[id]; q.Len() != len(want) || has != ok || ok && left != w.due-now {
			t.Fatalf("scale %v, step %d: %d timers, and %v left of %+v", scale, step, q.Len(), left, w)
		}
		wheelUsed = wheelUsed || q.wheel.len > 0
	}
	if wheelUsed != (ids > fewTimers) {
		t.Fatalf("with %d slots, use of the wheel is %v", ids, wheelUsed)
	}
}

func (q *Queue) audit(t *testing.T) {
	for i, e := range q.heap {
		if at := q.timers.At(e.id); at.prev != inHeap || int(at.next) != i || i > 0 && e.before(&q.heap[(i-1)/heapArity].rank) {
			t.Fatal("a timer's place in the heap")
		}
	}
	listed := 0
	for i := 0; q.wheel.buckets != nil && i < bucketCount; i++ {
		b, prev := &q.wheel.buckets[i], none
		for id := b.head; b.filled && id != none; id, prev = q.timers.At(id).next, id {
			if at := q.timers.At(id); at.prev != prev || q.wheel.bucketAt(at.due) != b || (at.next == none) != (id == b.tail) {
				t.Fatal("a timer's place in the wheel")
			}
			listed++
		}
	}
	if listed != q.wheel.len || listed+len(q.heap) != q.Len() {
		t.Fatal("the counts")
	}
}
