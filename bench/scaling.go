package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// tenfold compares the cost for each item at n and at a tenth of n. prepare
// builds the starting state and returns the work to time.
func (b *bench) tenfold(name string, n int, prepare func(n int) (work func())) {
	at := func(n int) side {
		return func() float64 {
			work := prepare(n)
			runtime.GC()
			return float64(timed(work)) / float64(n)
		}
	}
	b.compare(fmt.Sprintf("%s, each: %s / %s", name, commas(n), commas(n/10)), at(n), at(n/10))
}

func scaling(b *bench) {
	objects, pools := b.size(1_000_000), b.size(10_000)
	grown := func(n int) *pool.Pool[object] {
		_, p := managed(manager.Options{}, pool.Config{})
		must(p.SpawnN(n, nil))
		return p
	}
	b.tenfold("Grow by objects", objects, func(n int) func() {
		return func() { grown(n) }
	})
	b.tenfold("Release objects one by one", objects/2, func(n int) func() {
		_, p := managed(manager.Options{}, pool.Config{})
		refs := fill(p, n)
		return func() {
			for _, ref := range refs {
				ref.Release()
			}
		}
	})
	b.tenfold("Shrink by objects", objects, func(n int) func() {
		p := grown(n)
		p.ReleaseAll()
		return func() { p.Shrink() }
	})
	b.tenfold("Close with objects", objects, func(n int) func() { return grown(n).Close })

	b.tenfold("Create pools", pools, func(n int) func() {
		return func() { manyPools(n) }
	})
	b.tenfold("Shrink pools by one event", pools, func(n int) func() {
		m, all := manyPools(n)
		for _, p := range all {
			must(p.SpawnN(2, nil))
		}
		m.ReleaseAll()
		return func() { m.Bus().Publish(events.NewShrink("all")) }
	})
	b.tenfold("Close pools one by one", pools, func(n int) func() {
		_, all := manyPools(n)
		return func() {
			for _, p := range all {
				p.Close()
			}
		}
	})
}

func manyPools(n int) (*manager.Manager, []*pool.Pool[object]) {
	m, all := manager.New(manager.Options{}), make([]*pool.Pool[object], n)
	for i := range all {
		all[i] = must(manager.CreatePool(m, pool.Prototype[object]{Name: fmt.Sprint("pool", i)}, pool.Config{Initial: 1}))
	}
	return m, all
}

func lifetimes(b *bench) {
	b.tenfold("Set and fire random timers", b.size(1_000_000), func(n int) func() {
		m, p := managed(manager.Options{}, pool.Config{Initial: n})
		random := rand.New(rand.NewPCG(1, 2))
		work := func() {
			for range n {
				must(p.Get()).ReleaseAfter(time.Duration(random.Int64N(int64(time.Second))))
			}
			for p.Len() > 0 {
				m.Tick(frameTime)
			}
		}
		work()
		return work
	})
	b.tenfold("Recycle uses", b.size(1_000_000), func(n int) func() {
		_, p := managed(manager.Options{}, pool.Config{Initial: n, Max: n, WhenFull: pool.RecycleOldest})
		must(p.SpawnN(n, nil))
		return func() {
			for range n {
				must(p.Get())
			}
		}
	})
}

func publish(b *bench) {
	afterLeavers := func(n int) side {
		bus, heard := events.NewBus(), 0
		listen := func(events.TurnEnded) { heard++ }
		events.Subscribe(bus, listen)
		leavers := make([]func(), n)
		for i := range leavers {
			leavers[i] = events.Subscribe(bus, listen)
		}
		for _, leave := range leavers {
			leave()
		}
		return b.repeated(1, func() { bus.Publish(events.TurnEnded{Turn: 1}) })
	}
	b.compare("`Publish` to one subscriber after 10,000 have left / before", afterLeavers(10_000), afterLeavers(0))
}

func eventScaling(b *bench) {
	b.tenfold("Shrink events that wait under `TrimPerTick`", b.size(5000), func(n int) func() {
		m, p := managed(manager.Options{TrimPerTick: 1}, pool.Config{})
		refs := fill(p, n)
		return func() {
			for _, ref := range refs { // each event finds one more idle object
				ref.Release()
				m.Bus().Publish(events.Shrink{})
			}
			for range n {
				m.Tick(frameTime)
			}
		}
	})
	b.tenfold("Pools named in one event", b.size(10_000), func(n int) func() {
		m, all := manyPools(n)
		var e events.Shrink
		for _, p := range all {
			e.Pools = append(e.Pools, p.Name())
		}
		return func() { m.Bus().Publish(e) }
	})
	b.tenfold("Pools made after `ErrNotFound`", b.size(2000), func(n int) func() {
		m := manager.New(manager.Options{})
		return func() {
			for i := range n {
				name := fmt.Sprint("pool", i)
				if _, err := manager.Lookup[object](m, name); errors.Is(err, manager.ErrNotFound) {
					must(manager.CreatePool(m, pool.Prototype[object]{Name: name}, pool.Config{}))
				}
			}
		}
	})
}

func largestPool(b *bench) {
	pairs := func(idle int) side {
		p := must(pool.New(pool.Prototype[struct{}]{Name: "empty"}, pool.Config{Initial: idle}))
		return b.repeated(1, func() { must(p.Get()).Release() })
	}
	n := b.size(1 << 26)
	b.compare("One `Get` and `Release` with "+commas(n)+" idle / with 1,000", pairs(n), pairs(1000))
}
