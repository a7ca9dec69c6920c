package testutil

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anishathalye/porcupine"
)

// History records overlapping calls, to check that they could have happened one
// at a time. I describes a call and O its result.
type History[I, O any] struct {
	clock atomic.Int64
	mu    sync.Mutex
	ops   []porcupine.Operation
}

// Do runs one call and records when it began and ended.
func (h *History[I, O]) Do(in I, call func() O) O {
	began := h.clock.Add(1)
	runtime.Gosched() // let other calls in, even on one processor
	out := call()
	op := porcupine.Operation{Input: in, Call: began, Output: out, Return: h.clock.Add(1)}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.ops = append(h.ops, op)
	return out
}

// Linearizable fails the test unless some order of the calls, true to their
// overlaps, is accepted by step from the zero state.
func Linearizable[S comparable, I, O any](t testing.TB, h *History[I, O], step func(state S, in I, out O) (ok bool, next S)) {
	t.Helper()
	model := porcupine.Model{
		Init: func() any { return *new(S) },
		Step: func(state, in, out any) (bool, any) { return step(state.(S), in.(I), out.(O)) },
	}
	if !porcupine.CheckOperations(model, h.ops) {
		t.Fatalf("no order of these calls explains their results: %+v", h.ops)
	}
}

// Together runs work on n goroutines and waits for them.
func Together(n int, work func(worker int)) {
	var wg sync.WaitGroup
	for i := range n {
		wg.Add(1)
		go func() {
			defer wg.Done()
			work(i)
		}()
	}
	wg.Wait()
}
