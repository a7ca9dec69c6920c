package main

import (
	"errors"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// sprite is 64 bytes like a particle, but holds a pointer, as most objects of a game do.
type sprite struct {
	x, y, vx, vy float64
	life         int64
	image        *string
	_            [2]float64
}

func (s *sprite) step() (alive bool) {
	s.x += s.vx
	s.y += s.vy
	s.life--
	return s.life > 0
}

// emitter gives sprites a seeded life of 30 to 120 frames.
type emitter struct {
	state uint64
	image string
}

func (e *emitter) emit(s *sprite) {
	e.state = e.state*6364136223846793005 + 1442695040888963407
	s.vx, s.vy, s.life, s.image = 1, 1, 30+int64(e.state>>32*91>>32), &e.image
}

func spriteFrames(b *bench) {
	const n = 10_000
	var forPool, forSlice emitter
	m := manager.New(manager.Options{})
	p := must(manager.CreatePool(m, pool.Prototype[sprite]{Name: "sprite"}, pool.Config{Initial: n}))
	list := make([]sprite, 0, n)
	ours := func() { pooledSprites(m, p, n, &forPool) }
	theirs := func() { list = listedSprites(list, n, &forSlice) }
	for range 200 {
		ours()
		theirs()
	}
	if forPool != forSlice {
		check(errors.New("the two lists of sprites are in different states"))
	}
	b.compare("`Update` frame of 10,000 that hold a pointer"+onWasm()+" / plain slice", b.repeated(1, ours), b.repeated(1, theirs))
}

//go:noinline
func pooledSprites(m *manager.Manager, p *pool.Pool[sprite], n int, e *emitter) {
	p.Update(func(s *sprite) bool { return s.step() })
	m.Tick(frameTime)
	must(p.SpawnN(n-p.Len(), func(_ int, s *sprite) { e.emit(s) }))
}

//go:noinline
func listedSprites(list []sprite, n int, e *emitter) []sprite {
	for i := 0; i < len(list); {
		if list[i].step() {
			i++
		} else {
			list[i], list = list[len(list)-1], list[:len(list)-1]
		}
	}
	for len(list) < n {
		list = append(list, sprite{})
		e.emit(&list[len(list)-1])
	}
	return list
}
