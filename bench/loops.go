package main

import (
	"math"
	"sync"

	"github.com/gamepool/gamepool/internal/particles"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// sparseLoop shows that a loop does not pay for idle objects.
func sparseLoop(b *bench) {
	idle := b.size(100_000)
	loop := func(idle int, keep func(i int) bool) side {
		_, p := managed(manager.Options{}, pool.Config{})
		for i, ref := range fill(p, idle+100) {
			if !keep(i) {
				ref.Release()
			}
		}
		return b.repeated(1, func() { touchAll(p) })
	}
	alone := loop(0, func(int) bool { return true })
	name := "`All` over 100 active, with " + commas(idle) + " idle / with none"
	b.compare(name, loop(idle, func(i int) bool { return i >= idle }), alone)
	b.compare("The same with each of the 100 in another block", loop(idle, func(i int) bool { return i%(idle/100+1) == 0 }), alone)
}

func touchAll(p *pool.Pool[object]) {
	for _, obj := range p.All() {
		obj.Life++
	}
}

func touchInOrder(p *pool.Pool[object]) {
	for _, obj := range p.InOrder() {
		obj.Life++
	}
}

func inOrder(b *bench) {
	pooled, naive := must(particles.NewPooled(1000, particles.InOrder)), particles.NewNaive(1000)
	settle(pooled, naive)
	b.compareFrames("`InOrder` frame of 1,000 / unpooled `[]*T`", pooled, naive)

	n := b.size(50_000)
	s := must(particles.NewPooled(n, particles.Update))
	settle(s)
	b.compare("`InOrder` pass over "+commas(n)+" / `All`", b.repeated(1, func() { touchInOrder(s.Pool) }), b.repeated(1, func() { touchAll(s.Pool) }))
}

func heavyStep(p *object) {
	p.X += math.Sin(p.VX) + math.Sin(p.VY)
	p.Y += math.Sin(p.VZ) + math.Sin(p.VX+p.VY)
}

// workers starts its goroutines anew on each frame, as most games would.
func workers(b *bench) {
	n := b.size(100_000)
	s := must(particles.NewPooled(n, particles.All))
	list := copyOf(s.Pool)
	b.compare("Heavy step of "+commas(n)+" on two workers with `Part` / one plain slice",
		b.repeated(1, func() { together(func() { heavyShare(s.Pool, 0) }, func() { heavyShare(s.Pool, 1) }) }),
		b.repeated(1, func() {
			for i := range list {
				heavyStep(&list[i])
			}
		}))
}

func heavyShare(p *pool.Pool[object], i int) {
	for _, obj := range p.Part(i, 2) {
		heavyStep(obj)
	}
}

func together(work ...func()) {
	var wg sync.WaitGroup
	for _, f := range work {
		wg.Add(1)
		go func() {
			defer wg.Done()
			f()
		}()
	}
	wg.Wait()
}

func copyOf(p *pool.Pool[object]) (list []object) {
	for _, obj := range p.All() {
		list = append(list, *obj)
	}
	return list
}
