package main

import (
	"context"
	"sync"

	"github.com/jackc/puddle/v2"
	commons "github.com/jolestar/go-commons-pool/v2"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// A burst gets this many objects, resets and touches each, and releases them.
const burstSize = 1000

func bursts(b *bench) {
	each := func(burst func()) side { return b.repeated(burstSize, burst) }
	warm := pool.Config{Initial: burstSize}
	m, shared := managed(manager.Options{}, warm)
	_, single := managed(manager.Options{SingleGoroutine: true}, warm)
	hooked := must(manager.CreatePool(m, pool.Prototype[object]{Name: "hooked", Reset: func(o *object) { *o = object{} }}, warm))
	ours, std := each(poolBurst(shared)), each(syncBurst(newSyncPool()))

	b.compare("Burst / `sync.Pool`", 1.0, ours, std)
	b.compare("Burst / `sync.Pool`, `SingleGoroutine`", 0.5, each(poolBurst(single)), std)
	b.compare("Burst / `sync.Pool`, with a `Reset` hook", noTarget, each(poolBurst(hooked)), std)
	b.compare("Burst / `sync.Pool`, by name", noTarget, each(namedBurst(m)), std)
	b.compare("Burst / `sync.Pool`, with `SpawnN` and `ReleaseAll`", noTarget, each(batchBurst(shared)), std)
	b.compare("Burst / plain `new`", noTarget, ours, each(newBurst()))
	b.compare("Burst / hand-written free list", noTarget, ours, each(freeListBurst()))
	b.compare("Burst / jackc/puddle", noTarget, ours, each(puddleBurst()))
	b.compare("Burst / go-commons-pool", noTarget, ours, each(commonsBurst()))
}

func contention(b *bench) {
	together := func(one, other func()) side {
		const bursts = 20 // enough to dwarf starting the goroutines
		return b.repeated(2*bursts*burstSize, func() {
			var wg sync.WaitGroup
			for _, burst := range []func(){one, other} {
				wg.Add(1)
				go func() {
					defer wg.Done()
					for range bursts {
						burst()
					}
				}()
			}
			wg.Wait()
		})
	}
	_, p := managed(manager.Options{}, pool.Config{Initial: 2 * burstSize})
	std := newSyncPool()
	b.compare("Bursts from two goroutines / `sync.Pool`", noTarget,
		together(poolBurst(p), poolBurst(p)), together(syncBurst(std), syncBurst(std)))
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
