package store

import (
	"math/bits"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"
)

// The writer moves one use from block to block, so a view that is torn shows none, or two.
func TestAGlanceIsNeverTorn(t *testing.T) {
	kind := Kind{Type: reflect.TypeFor[byte](), New: func(n int) unsafe.Pointer { return unsafe.Pointer(&make([]byte, n)[0]) }}
	s := New(Config{Kind: kind, Shared: true})
	var places []Slot
	for range FewRuns * blockSlots {
		at := s.LowestEmpty()
		s.TakeEmpty(at)
		if places = append(places, at); at.i == 0 {
			s.Begin(at) // so that each block has a run
		}
	}

	var done atomic.Bool
	var reader sync.WaitGroup
	reader.Add(1)
	go func() {
		defer reader.Done()
		for glances := 1; !done.Load(); glances++ {
			var w Walk
			n, ok := s.Glance(&w)
			uses := 0
			for _, run := range w.Runs[:n] {
				uses += bits.OnesCount64(run.Mask)
			}
			if ok && uses != FewRuns+1 {
				t.Errorf("a glance saw %d uses, want %d", uses, FewRuns+1)
				return
			}
			if glances%1024 == 0 {
				runtime.Gosched() // wasm never preempts
			}
		}
	}()
	for round := range 200_000 {
		at := places[round%2*(FewRuns-1)*blockSlots+1]
		s.Begin(at)
		for range quietLoops {
			s.Looped()
		}
		s.End(at)
	}
	done.Store(true)
	reader.Wait()
}
