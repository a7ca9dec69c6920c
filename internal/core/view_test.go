package core_test

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

// A small pool that is looped over again and again is read without its lock. No game may be able to tell.

func TestALoopSeesEachChangeHoweverManyLoopsCameBefore(t *testing.T) {
	changes := map[string]func(p *things, refs []ref, saved *pool.Snapshot[Thing]){
		"Get":        func(p *things, _ []ref, _ *pool.Snapshot[Thing]) { Get(t, p) },
		"Release":    func(_ *things, refs []ref, _ *pool.Snapshot[Thing]) { refs[3].Release() },
		"ReleaseAll": func(p *things, _ []ref, _ *pool.Snapshot[Thing]) { p.ReleaseAll() },
		"Shrink":     func(p *things, _ []ref, _ *pool.Snapshot[Thing]) { p.Shrink() },
		"Restore":    func(p *things, _ []ref, saved *pool.Snapshot[Thing]) { NoError(t, p.Restore(saved)) },
		"Close":      func(p *things, _ []ref, _ *pool.Snapshot[Thing]) { p.Close() },
	}
	for name, change := range changes {
		for before := range 5 {
			t.Run(fmt.Sprint(name, before), func(t *testing.T) {
				everyPath(t, pool.Config{}, func(t *testing.T, p *things) {
					var saved pool.Snapshot[Thing]
					refs := GetN(t, p, 200)
					NoError(t, p.Save(&saved))
					for _, r := range refs[100:] {
						r.Release()
					}
					for range before {
						Equal(t, "visits before", len(visited(p.All())), 100)
					}
					change(p, refs, &saved)
					for range 5 {
						NoError(t, audit(p, true))
						Equal(t, "the same as InOrder", slices.Equal(visited(p.All()), visited(p.InOrder())), true)
					}
					active := p.Stats().Active
					Equal(t, "released by Update", p.Update(func(*Thing) bool { return false }), active)
				})
			})
		}
	}
}

func TestALoopDoesNotStartOverWhenItsPoolBecomesSmall(t *testing.T) {
	p := plainPool(t, pool.Config{})
	refs, visits := GetN(t, p, 1100), 0
	for range p.All() {
		visits++
		for _, r := range refs[10:] {
			r.Release()
		}
		p.Shrink()
		Equal(t, "inner visits", len(visited(p.All())), 10)
	}
	Equal(t, "visits", visits, 10)
}

func TestLoopsSeeEachLastingUseOnceWhileBlocksComeAndGo(t *testing.T) {
	p := plainPool(t, pool.Config{})
	refs := GetN(t, p, 400)
	lasting := []ref{refs[190], refs[330], refs[399]} // the blocks below and between them are dropped
	passing := slices.DeleteFunc(refs, func(r ref) bool { return slices.Contains(lasting, r) })

	var done atomic.Bool
	var readers sync.WaitGroup
	defer readers.Wait()
	defer done.Store(true)
	for range 4 {
		readers.Add(1)
		go func() {
			defer readers.Done()
			for loops := 1; !done.Load(); loops++ {
				var got []ref
				for r, obj := range p.All() {
					if slices.Contains(lasting, r) && obj == r.Value() {
						got = append(got, r)
					}
				}
				if !slices.Equal(got, lasting) {
					t.Errorf("a loop saw %v, want %v", got, lasting)
					return
				}
				if loops%16 == 0 {
					runtime.Gosched() // wasm never preempts
				}
			}
		}()
	}
	for round := range 300 {
		for _, r := range passing {
			r.Release()
		}
		p.Shrink()
		runtime.Gosched()
		passing = GetN(t, p, round)
		runtime.Gosched()
	}
	NoError(t, audit(p, true))
}
