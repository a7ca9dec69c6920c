// Package testutil holds what the tests of several packages share: fixtures, a
// ledger of hook calls and a recorder of events.
package testutil

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/gamepool/gamepool/pool"
)

// Equal fails the test unless got is want.
func Equal[V comparable](t testing.TB, what string, got, want V) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// NoError fails the test if err is not nil.
func NoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// ErrorIs fails the test unless err wraps want and mentions every one of words.
func ErrorIs(t testing.TB, err, want error, words ...string) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
	Contains(t, err.Error(), words...)
}

// Contains fails the test unless text has every one of words.
func Contains(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Fatalf("%q is missing from:\n%s", word, text)
		}
	}
}

// Panics returns what f panics with, and fails the test if it returns.
func Panics(t testing.TB, f func()) (value any) {
	t.Helper()
	defer func() { value = recover() }()
	f()
	t.Fatal("no panic")
	return nil
}

// Survive runs f to its end, its panic or the end of its goroutine, and reports
// which.
func Survive(f func()) (returned bool, panicValue any) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { panicValue = recover() }()
		f()
		returned = true
	}()
	<-done
	return returned, panicValue
}

// NewPool returns a pool that is closed when the test ends.
func NewPool[T any](t testing.TB, proto pool.Prototype[T], cfg pool.Config) *pool.Pool[T] {
	t.Helper()
	p, err := pool.New(proto, cfg)
	NoError(t, err)
	t.Cleanup(func() {
		if !t.Failed() { // a failed test may have left it locked
			p.Close()
		}
	})
	return p
}

// Get returns one new use.
func Get[T any](t testing.TB, p *pool.Pool[T]) pool.Ref[T] {
	t.Helper()
	return GetN(t, p, 1)[0]
}

// GetN returns n new uses, oldest first.
func GetN[T any](t testing.TB, p *pool.Pool[T], n int) []pool.Ref[T] {
	t.Helper()
	refs := make([]pool.Ref[T], n)
	for i := range refs {
		var err error
		refs[i], err = p.Get()
		if err != nil {
			t.Fatalf("Get %d of %d: %v", i+1, n, err)
		}
	}
	return refs
}

// MustBeStale tries everything that a Ref can do.
func MustBeStale[T any](t testing.TB, refs ...pool.Ref[T]) {
	t.Helper()
	for _, r := range refs {
		if r.Active() || r.Value() != nil || r.Release() || r.ReleaseAfter(0) || r.Discard() {
			t.Fatal("a stale Ref did something")
		}
		if a := r.Any(); a.Active() || a.Value() != nil || a.Release() || a.ReleaseAfter(0) || a.Discard() {
			t.Fatal("a stale AnyRef did something")
		}
	}
}

// Spike has n objects active at once, and releases them.
func Spike[T any](t testing.TB, p *pool.Pool[T], n int) {
	t.Helper()
	for _, ref := range GetN(t, p, n) {
		ref.Release()
	}
}

// Holds fails the test unless p has these counts, and its books balance.
func Holds[T any](t testing.TB, p *pool.Pool[T], active, idle int) {
	t.Helper()
	s := p.Stats()
	if s.Active != active || s.Idle != idle || s.Created-s.Destroyed != uint64(active+idle) {
		t.Fatalf("want %d active and %d idle, got %+v", active, idle, s)
	}
}

// LiveHeap returns the bytes in use after a full collection.
func LiveHeap() int64 {
	runtime.GC()
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

// NoAllocs fails the test if, after a few runs to warm up, 50 runs of f allocate
// even once in all. Under -cover it only runs f: the counters stop loops from inlining.
func NoAllocs(t testing.TB, what string, f func()) {
	t.Helper()
	runs := func() {
		for range 50 {
			f()
		}
	}
	if testing.CoverMode() != "" {
		runs()
		return
	}
	// The count is the whole process's, so one clean try is proof and a dirty one is not.
	allocs := 0.0
	for range 3 {
		allocs = testing.AllocsPerRun(1, runs)
		if allocs == 0 {
			return
		}
	}
	t.Fatalf("%s: %v allocations in 50 runs", what, allocs)
}

// Here returns the caller's file:line.
func Here() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file, line)
}

// Allocated returns the bytes and the objects that f allocates. The count is the whole
// process's, so it is the least of three runs of what prepare returns.
func Allocated(prepare func() (f func())) (bytes, objects uint64) {
	bytes, objects = math.MaxUint64, math.MaxUint64
	for range 3 {
		var before, after runtime.MemStats
		f := prepare()
		runtime.ReadMemStats(&before)
		f()
		runtime.ReadMemStats(&after)
		bytes, objects = min(bytes, after.TotalAlloc-before.TotalAlloc), min(objects, after.Mallocs-before.Mallocs)
	}
	return bytes, objects
}

// AtMost fails the test if got is above limit.
func AtMost[V cmp.Ordered](t testing.TB, what string, got, limit V) {
	t.Helper()
	if got > limit {
		t.Fatalf("%s: got %v, want at most %v", what, got, limit)
	}
}

// Level stands for something large that a game wants collected.
type Level [1 << 10]byte

// NewLevel returns a Level, and a function that reports whether it is garbage.
func NewLevel() (level *Level, collected func() bool) {
	level = new(Level)
	w := weak.Make(level)
	return level, func() bool {
		runtime.GC()
		return w.Value() == nil
	}
}
