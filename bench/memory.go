package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

func memory(b *bench) {
	n := b.size(1_000_000)
	heapPerObject[object]("Heap for each 64-byte object", n)
	heapPerObject[[8]*int]("The same for an object with pointers", n)
	timerBytes()
	roomBytes()

	afterSpike("Heap after a spike to "+commas(n)+", release and shrink / the peak", n, func(_ *manager.Manager, p *pool.Pool[object]) {
		p.ReleaseAll()
	})
	afterSpike("The same with 10% scattered survivors, after one turnover and a second shrink", n, func(m *manager.Manager, p *pool.Pool[object]) {
		random := rand.New(rand.NewPCG(1, 2))
		p.ReleaseFunc(func(*object) bool { return random.IntN(10) > 0 })
		m.Bus().Publish(events.NewShrink("first"))

		var survivors []pool.Ref[object]
		for ref := range p.All() {
			survivors = append(survivors, ref)
		}
		for _, i := range random.Perm(len(survivors)) {
			survivors[i].Release()
			must(p.Get())
		}
	})
}

func heapPerObject[T any](name string, n int) {
	before := liveHeap()
	p := must(manager.CreatePool(manager.New(manager.Options{}), pool.Prototype[T]{Name: "object"}, pool.Config{Initial: n}))
	heap := liveHeap() - before
	row(name, heap/float64(n), " B", "")
	row("Error of its `Stats.Bytes`", 100*math.Abs(float64(p.Stats().Bytes)-heap)/heap, "%", "")
}

func afterSpike(name string, n int, calmDown func(*manager.Manager, *pool.Pool[object])) {
	before := liveHeap()
	m, p := managed(manager.Options{}, pool.Config{Initial: n / 1000})
	must(p.SpawnN(n, nil))
	peak := liveHeap() - before
	calmDown(m, p)
	m.Bus().Publish(events.NewShrink("calm"))
	after := liveHeap() - before
	row(name, 100*after/peak, "%", fmt.Sprintf("%.2f MB / %.1f MB", after/1e6, peak/1e6))
	runtime.KeepAlive(m)
}

func timerBytes() {
	_, p := managed(manager.Options{}, pool.Config{Initial: 10})
	refs := fill(p, 10)
	before := liveHeap()
	for _, ref := range refs {
		ref.ReleaseAfter(time.Second)
	}
	row("Extra heap for ten timers in a pool of ten", liveHeap()-before, " B", "")
	runtime.KeepAlive(refs)
}

// roomBytes weighs a server's room: a manager, its bus, a GameState and three small pools.
func roomBytes() {
	type room struct {
		manager *manager.Manager
		state   *events.GameState
	}
	rooms := make([]room, 1000)
	before := liveHeap()
	for i := range rooms {
		m := manager.New(manager.Options{SingleGoroutine: true})
		for _, name := range []string{"Player", "Arrow", "Pickup"} {
			must(manager.CreatePool(m, pool.Prototype[object]{Name: name}, pool.Config{Initial: 16}))
		}
		rooms[i] = room{m, events.NewGameState(m.Bus(), events.ShrinkOn{})}
	}
	row("Heap for a room: a manager, a bus and three pools of 16", (liveHeap()-before)/float64(len(rooms))/1000, " KB", "")
	runtime.KeepAlive(rooms)
}
