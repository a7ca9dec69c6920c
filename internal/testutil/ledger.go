package testutil

import (
	"fmt"
	"sync"
	"testing"

	"github.com/gamepool/gamepool/pool"
)

// Thing is the object of most tests.
type Thing struct {
	Serial int // from the Ledger's OnCreate: 1, 2, 3...
	HP     int
}

// Plain returns a prototype without hooks.
func Plain(name string) pool.Prototype[Thing] { return pool.Prototype[Thing]{Name: name} }

// Hook names one of a prototype's hooks.
type Hook string

// The four hooks.
const (
	OnCreate  Hook = "OnCreate"
	Reset     Hook = "Reset"
	OnRelease Hook = "OnRelease"
	OnDestroy Hook = "OnDestroy"
)

// Hooks lists them in the order of an object's life.
var Hooks = []Hook{OnCreate, Reset, OnRelease, OnDestroy}

// Ledger counts hook calls, and notices any that come out of order for their
// object. It is safe for concurrent use.
type Ledger struct {
	// During, if set, runs inside every hook, after the call was recorded. It may
	// call back in or panic. Its error counts in OnCreate only.
	During func(hook Hook, obj *Thing) error

	mu     sync.Mutex
	calls  map[Hook]int
	last   map[int]Hook // for each living object, by serial
	faults []string
}

// Prototype returns a prototype whose four hooks report to l.
func (l *Ledger) Prototype(name string) pool.Prototype[Thing] {
	return pool.Prototype[Thing]{
		Name: name,
		OnCreate: func(obj *Thing) error {
			// An object whose OnCreate fails never exists, so it is recorded afterwards.
			if err := l.during(OnCreate, obj); err != nil {
				return err
			}
			l.record(OnCreate, obj)
			return nil
		},
		Reset:     func(obj *Thing) { obj.HP = 0; l.hook(Reset, obj) },
		OnRelease: func(obj *Thing) { l.hook(OnRelease, obj) },
		OnDestroy: func(obj *Thing) { l.hook(OnDestroy, obj) },
		Copy:      func(dst, src *Thing) { dst.HP = src.HP }, // Serial is the object's own
	}
}

// Rewound tells l that a Restore has begun and ended uses of p without their hooks.
func (l *Ledger) Rewound(p *pool.Pool[Thing]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for serial := range l.last {
		l.last[serial] = OnRelease
	}
	for _, obj := range p.All() {
		l.last[obj.Serial] = Reset
	}
}

// In makes f run inside every call of one hook, but not inside those that f
// itself causes. It is for tests with one goroutine.
func (l *Ledger) In(hook Hook, f func(obj *Thing)) {
	inside := false
	l.During = func(h Hook, obj *Thing) error {
		if h == hook && !inside {
			inside = true
			defer func() { inside = false }()
			f(obj)
		}
		return nil
	}
}

func (l *Ledger) hook(hook Hook, obj *Thing) {
	l.record(hook, obj)
	_ = l.during(hook, obj)
}

func (l *Ledger) during(hook Hook, obj *Thing) error {
	if l.During == nil {
		return nil
	}
	return l.During(hook, obj)
}

func (l *Ledger) record(hook Hook, obj *Thing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.calls == nil {
		l.calls, l.last = map[Hook]int{}, map[int]Hook{}
	}
	l.calls[hook]++
	last, alive := l.last[obj.Serial]
	inOrder := alive
	switch hook {
	case OnCreate:
		inOrder = *obj == Thing{}
		obj.Serial = l.calls[OnCreate]
	case Reset:
		inOrder = last == OnCreate || last == OnRelease
	case OnRelease:
		inOrder = last == Reset
	}
	if !inOrder {
		l.faults = append(l.faults, fmt.Sprintf("%s for object %d, after %q", hook, obj.Serial, last))
	}
	l.last[obj.Serial] = hook
	if hook == OnDestroy {
		delete(l.last, obj.Serial)
	}
}

// Calls returns how often a hook has run. An OnCreate that failed does not count.
func (l *Ledger) Calls(hook Hook) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.calls[hook]
}

// Alive returns how many objects were created and not yet destroyed.
func (l *Ledger) Alive() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.last)
}

// Check fails the test unless every hook came in order and this many objects
// are alive.
func (l *Ledger) Check(t testing.TB, alive int) {
	t.Helper()
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.faults) > 0 {
		t.Fatalf("%d hooks out of order, the first: %s", len(l.faults), l.faults[0])
	}
	Equal(t, "objects created and not destroyed", len(l.last), alive)
}
