package core_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

type fault func() error

var faults = map[string]fault{
	"error":  func() error { return errBroken }, // only OnCreate can return it
	"panic":  func() error { panic(errBroken) },
	"Goexit": func() error { runtime.Goexit(); return nil },
}

// scene chooses a script and its pool.
type scene struct {
	whenFull  pool.WhenFull
	rewinding bool
}

var scenes = []scene{{pool.Refuse, false}, {pool.RecycleOldest, false}, {pool.Refuse, true}, {pool.RecycleOldest, true}}

// script reaches every hook, and init, by every route.
func (s scene) script(p *things, l *Ledger, init func(*Thing)) []func() error {
	var r ref
	var saved pool.Snapshot[Thing]
	save := func() error { return p.Save(&saved) }
	restore := func() error {
		defer l.Rewound(p)
		return p.Restore(&saved)
	}
	take := func(get func() (ref, error)) func() error {
		return func() (err error) { r, err = get(); return err }
	}
	do := func(f func()) func() error { return func() error { f(); return nil } }
	batch := func() error {
		_, err := p.SpawnN(3, func(_ int, obj *Thing) { init(obj) })
		return err
	}
	if s.rewinding {
		return []func() error{
			batch,
			save,
			do(func() { p.ReleaseAll() }),
			func() error { return p.Resize(0, 1) },
			restore, // makes objects, and brings back more uses than Max
			do(func() { p.ReleaseAll() }),
			take(p.Get),
			save,
			func() error { return p.Resize(2, 4) },
			batch,
			func() error { return p.Resize(0, 2) },
			restore, // destroys the idle objects above Max
		}
	}
	return []func() error{
		batch, // idle objects in a group, then a new one
		do(func() { p.ReleaseFunc(func(obj *Thing) bool { return obj.Serial%2 == 1 }) }),
		take(func() (ref, error) { return p.Spawn(init) }),
		do(func() { r.Discard() }),
		take(func() (ref, error) { return p.Wait(context.Background()) }),
		do(func() { r.ReleaseAfter(1); p.Tick(1) }),
		batch,
		take(p.Get), // at Max
		func() error { return p.Resize(1, 3) },
		do(func() { p.ReleaseAll() }),
		do(func() { p.Shrink() }),
		func() error { return p.Resize(3, 4) },
		take(p.Get),
		do(func() { r.Release() }),
		take(func() (ref, error) { return p.Spawn(init) }), // the fast paths, with a timer to cancel
		do(func() { r.ReleaseAfter(1); r.Release() }),
		take(p.Get),
		do(func() { p.Update(func(*Thing) bool { return false }) }),
		func() error { return p.Resize(0, 2) },
		do(func() { p.Tick(10); p.Tick(10) }),
	}
}

// runWithFaults runs the script with faults at the given hook calls, checks the
// pool after every step, and returns how many hook calls there were.
func runWithFaults(t *testing.T, in scene, planned map[int]fault) (calls int) {
	l, suspended, struck := new(Ledger), false, false
	l.During = func(hook Hook, _ *Thing) error {
		if suspended {
			return nil
		}
		calls++
		strike := planned[calls]
		if strike == nil {
			return nil
		}
		before := struck
		struck = true
		err := strike()
		struck = before || hook == OnCreate
		return err
	}
	step := func(f func() error) {
		var err error
		struck = false
		returned, value := Survive(func() { err = f() })
		noticed := !returned || errors.Is(err, errBroken)
		cause, _ := value.(error)
		if noticed != struck || value != nil && !errors.Is(cause, errBroken) {
			t.Fatalf("a fault struck: %v, but the caller got %v, %v, %v", struck, returned, err, value)
		}
	}

	var p *things
	step(func() (err error) {
		proto := l.Prototype("Thing")
		clone := proto.Copy
		proto.Copy = func(dst, src *Thing) { _ = l.During("Copy", dst); clone(dst, src) }
		p, err = pool.New(proto, pool.Config{Initial: 2, Max: 4, WhenFull: in.whenFull, ShrinkAfter: 10})
		return err
	})
	if p != nil {
		for _, f := range in.script(p, l, func(obj *Thing) { _ = l.During(Reset, obj) }) {
			step(f)
			NoError(t, audit(p, true))
			s := p.Stats()
			l.Check(t, s.Active+s.Idle)
		}

		suspended = true
		NoError(t, p.Resize(0, 4))
		p.ReleaseAll()
		GetN(t, p, 4)[0].Release()
		Holds(t, p, 3, 1)
		suspended = false

		step(func() error { p.Close(); return nil })
		NoError(t, audit(p, true))
	}
	l.Check(t, 0)
	return calls
}

func TestPoolSurvivesAnyOneFault(t *testing.T) {
	for _, in := range scenes {
		calls := runWithFaults(t, in, nil)
		Equal(t, "the script reaches many hooks", calls > 45, true)
		for name, f := range faults {
			for at := 1; at <= calls; at++ {
				t.Run(fmt.Sprint(in, name, at), func(t *testing.T) { runWithFaults(t, in, map[int]fault{at: f}) })
			}
		}
	}
}

// With -short, the first fault strikes at every 16th call only.
func TestPoolSurvivesAnyTwoFaults(t *testing.T) {
	stride := 1
	if testing.Short() {
		stride = 16
	}
	for _, in := range scenes {
		for firstName, first := range faults {
			for secondName, second := range faults {
				t.Run(fmt.Sprint(in, firstName, secondName), func(t *testing.T) {
					for i := runWithFaults(t, in, nil); i > 0; i -= stride {
						calls := runWithFaults(t, in, map[int]fault{i: first})
						for j := i + 1; j <= calls; j++ {
							runWithFaults(t, in, map[int]fault{i: first, j: second})
						}
					}
				})
			}
		}
	}
}
