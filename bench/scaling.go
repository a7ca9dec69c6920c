package main

import (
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
	objects, pools := b.size(100_000), b.size(1000)
	grown := func(n int) *pool.Pool[object] {
		_, p := managed(manager.Options{}, pool.Config{})
		must(p.SpawnN(n, nil))
		return p
	}
	b.tenfold("Grow by objects", objects, func(n int) func() {
		return func() { grown(n) }
	})
	b.tenfold("Shrink by objects", objects, func(n int) func() {
		p := grown(n)
		p.ReleaseAll()
		return func() { p.Shrink() }
	})
	b.tenfold("Set and fire random timers", objects, func(n int) func() {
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
	b.tenfold("Shrink pools by one event", pools, func(n int) func() {
		m := manager.New(manager.Options{})
		for i := range n {
			p := must(manager.CreatePool(m, pool.Prototype[object]{Name: fmt.Sprint("pool", i)}, pool.Config{Initial: 1}))
			must(p.SpawnN(2, nil))
		}
		m.ReleaseAll()
		return func() { m.Bus().Publish(events.NewShrink("all")) }
	})
}
