package main

import (
	"context"
	"fmt"
	"sync"

	"github.com/jackc/puddle/v2"
	commons "github.com/jolestar/go-commons-pool/v2"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/inspect"
	"github.com/gamepool/gamepool/pool"
)

// A burst gets this many objects, resets and touches each, and releases them.
const burstSize = 1000

func (b *bench) each(burst func()) side { return b.repeated(burstSize, burst) }

func warmPool(single bool, proto pool.Prototype[object]) *pool.Pool[object] {
	proto.Name = "object"
	return must(manager.CreatePool(manager.New(manager.Options{SingleGoroutine: single}), proto, pool.Config{Initial: burstSize + 1}))
}

func bursts(b *bench) {
	m, shared := managed(manager.Options{}, pool.Config{Initial: burstSize})
	std := b.each(syncBurst(newSyncPool()))
	b.compare("Burst / `sync.Pool`", b.each(poolBurst(shared)), std)
	b.compare("Burst / `sync.Pool`, `SingleGoroutine`", b.each(poolBurst(warmPool(true, pool.Prototype[object]{}))), std)
	b.compare("Burst / `sync.Pool`, by name", b.each(namedBurst(m)), std)
	b.compare("Burst / `sync.Pool`, with `SpawnN` and `ReleaseAll`", b.each(batchBurst(shared)), std)
	b.compare("One `Get`, then its `Release` / `sync.Pool`", b.each(poolPairs(shared)), b.each(syncPairs(newSyncPool())))

	reset := pool.Prototype[object]{Reset: func(o *object) { *o = object{} }}
	b.compare("Burst with `Reset` / `sync.Pool`", b.each(poolBurst(warmPool(false, reset))), std)
	b.compare("The same, `SingleGoroutine`", b.each(poolBurst(warmPool(true, reset))), std)
	b.compare("Burst of `Spawn(init)` / `sync.Pool`", b.each(spawnBurst(shared)), std)
}

func debugCost(b *bench) {
	_, plain := managed(manager.Options{}, pool.Config{Initial: burstSize})
	_, traced := managed(manager.Options{}, pool.Config{Initial: burstSize, Debug: true})
	b.compare("Burst with `Debug` / without", b.each(poolBurst(traced)), b.each(poolBurst(plain)))

	m := manager.New(manager.Options{})
	for i := range 20 {
		must(must(manager.CreatePool(m, pool.Prototype[object]{Name: fmt.Sprint("pool", i)}, pool.Config{Initial: 10})).Get())
	}
	b.compare("`inspect`'s `Sample` of 20 pools / `Manager.Stats`", b.repeated(1, inspect.Record(m).Sample), b.repeated(1, func() { m.Stats() }))
}

func peerBursts(b *bench) {
	ours := b.each(poolBurst(warmPool(false, pool.Prototype[object]{})))
	b.compare("Burst / plain `new`", ours, b.each(newBurst()))
	b.compare("Burst / hand-written free list", ours, b.each(freeListBurst()))
	b.compare("Burst / jackc/puddle", ours, b.each(puddleBurst()))
	b.compare("Burst / go-commons-pool", ours, b.each(commonsBurst()))
}

func contention(b *bench) {
	const bursts = 20 // enough to dwarf starting the goroutines
	many := func(burst func()) func() {
		return func() {
			for range bursts {
				burst()
			}
		}
	}
	two := func(one, other func()) side {
		return b.repeated(2*bursts*burstSize, func() { together(many(one), many(other)) })
	}
	_, p := managed(manager.Options{}, pool.Config{Initial: 2 * burstSize})
	std := newSyncPool()
	b.compare("Bursts from two goroutines / `sync.Pool`", two(poolBurst(p), poolBurst(p)), two(syncBurst(std), syncBurst(std)))
}

// The constructors below are not inlined, because the compiler does not inline
// calls inside a copied closure. Every side gets the same treatment.

//go:noinline
func poolBurst(p *pool.Pool[object]) func() {
	held := make([]pool.Ref[object], burstSize)
	return func() {
		for i := range held {
			ref, err := p.Get()
			if err != nil {
				panic(err)
			}
			ref.Value().Life++
			held[i] = ref
		}
		for _, ref := range held {
			ref.Release()
		}
	}
}

//go:noinline
func spawnBurst(p *pool.Pool[object]) func() {
	held := make([]pool.Ref[object], burstSize)
	return func() {
		for i := range held {
			held[i] = must(p.Spawn(func(o *object) { o.Life++ }))
		}
		for _, ref := range held {
			ref.Release()
		}
	}
}

//go:noinline
func poolPairs(p *pool.Pool[object]) func() {
	return func() {
		for range burstSize {
			ref := must(p.Get())
			ref.Value().Life++
			ref.Release()
		}
	}
}

//go:noinline
func syncPairs(p *sync.Pool) func() {
	return func() {
		for range burstSize {
			o := p.Get().(*object)
			*o = object{}
			o.Life++
			p.Put(o)
		}
	}
}

//go:noinline
func namedBurst(m *manager.Manager) func() {
	held := make([]pool.Ref[object], burstSize)
	return func() {
		for i := range held {
			held[i] = must(manager.Get[object](m, "object"))
			held[i].Value().Life++
		}
		for _, ref := range held {
			ref.Release()
		}
	}
}

//go:noinline
func batchBurst(p *pool.Pool[object]) func() {
	return func() {
		must(p.SpawnN(burstSize, func(_ int, o *object) { o.Life++ }))
		p.ReleaseAll()
	}
}

func newSyncPool() *sync.Pool { return &sync.Pool{New: func() any { return new(object) }} }

//go:noinline
func syncBurst(p *sync.Pool) func() {
	held := make([]*object, burstSize)
	return func() {
		for i := range held {
			o := p.Get().(*object)
			*o = object{}
			o.Life++
			held[i] = o
		}
		for _, o := range held {
			p.Put(o)
		}
	}
}

//go:noinline
func newBurst() func() {
	held := make([]*object, burstSize)
	return func() {
		for i := range held {
			held[i] = new(object)
			held[i].Life++
		}
		clear(held)
	}
}

// freeListBurst has no lock and no guard against a second release.
//
//go:noinline
func freeListBurst() func() {
	held, free := make([]*object, burstSize), make([]*object, 0, burstSize)
	return func() {
		for i := range held {
			if last := len(free) - 1; last >= 0 {
				held[i], free = free[last], free[:last]
				*held[i] = object{}
			} else {
				held[i] = new(object)
			}
			held[i].Life++
		}
		for _, o := range held { //nolint:staticcheck // one release at a time, as on every other side
			free = append(free, o)
		}
	}
}

//go:noinline
func puddleBurst() func() {
	p := must(puddle.NewPool(&puddle.Config[*object]{
		Constructor: func(context.Context) (*object, error) { return new(object), nil },
		Destructor:  func(*object) {},
		MaxSize:     burstSize,
	}))
	held := make([]*puddle.Resource[*object], burstSize)
	return func() {
		for i := range held {
			held[i] = must(p.Acquire(context.Background()))
			o := held[i].Value()
			*o = object{}
			o.Life++
		}
		for _, r := range held {
			r.ReleaseUnused() // unlike Release, it does not read the clock
		}
	}
}

//go:noinline
func commonsBurst() func() {
	ctx := context.Background()
	cfg := commons.NewDefaultPoolConfig()
	cfg.MaxTotal, cfg.MaxIdle, cfg.BlockWhenExhausted = burstSize, burstSize, false
	p := commons.NewObjectPool(ctx, commons.NewPooledObjectFactorySimple(
		func(context.Context) (any, error) { return new(object), nil }), cfg)
	held := make([]*object, burstSize)
	return func() {
		for i := range held {
			held[i] = must(p.BorrowObject(ctx)).(*object)
			*held[i] = object{}
			held[i].Life++
		}
		for _, o := range held {
			check(p.ReturnObject(ctx, o))
		}
	}
}
