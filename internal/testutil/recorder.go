package testutil

import (
	"reflect"
	"sync"
	"testing"

	"github.com/gamepool/gamepool/events"
)

// Recorder keeps the events of one type. It is safe for concurrent use.
type Recorder[E any] struct {
	mu   sync.Mutex
	seen []E
}

// Record listens on bus until the test ends.
func Record[E any](t testing.TB, bus *events.Bus) *Recorder[E] {
	r := new(Recorder[E])
	t.Cleanup(events.Subscribe(bus, func(e E) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.seen = append(r.seen, e)
	}))
	return r
}

// Take returns the events since the last Take or Expect.
func (r *Recorder[E]) Take() []E {
	r.mu.Lock()
	defer r.mu.Unlock()
	seen := r.seen
	r.seen = nil
	return seen
}

// Expect fails the test unless Take returns exactly want.
func (r *Recorder[E]) Expect(t testing.TB, want ...E) {
	t.Helper()
	if got := r.Take(); !reflect.DeepEqual(got, want) {
		t.Fatalf("got events %+v, want %+v", got, want)
	}
}
