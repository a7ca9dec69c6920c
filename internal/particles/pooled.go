package particles

import (
	"fmt"
	"time"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// Pooled keeps the particles in a managed pool in the default, locked mode.
type Pooled struct {
	emitter
	manager *manager.Manager
	pool    *pool.Pool[Particle]
	inOrder bool
}

// NewPooled makes a system that loops with All, or with InOrder.
func NewPooled(n int, inOrder bool) (*Pooled, error) {
	m := manager.New(manager.Options{})
	p, err := manager.CreatePool(m, pool.Prototype[Particle]{Name: "Particle"}, pool.Config{Initial: n, Max: n})
	if err != nil {
		return nil, err
	}
	s := &Pooled{manager: m, pool: p, inOrder: inOrder}
	s.spawn(n)
	return s, nil
}

// Frame implements System.
func (s *Pooled) Frame() {
	if s.inOrder {
		s.spawn(stepInOrder(s.pool))
	} else {
		s.spawn(stepAll(s.pool))
	}
	s.manager.Tick(time.Second / 60)
}

func stepAll(particles *pool.Pool[Particle]) (ended int) {
	for ref, p := range particles.All() {
		if !p.step() {
			ref.Release()
			ended++
		}
	}
	return ended
}

func stepInOrder(particles *pool.Pool[Particle]) (ended int) {
	for ref, p := range particles.InOrder() {
		if !p.step() {
			ref.Release()
			ended++
		}
	}
	return ended
}

func (s *Pooled) spawn(n int) {
	if _, err := s.pool.SpawnN(n, func(_ int, p *Particle) { s.emit(p) }); err != nil {
		panic(fmt.Sprintf("particles: no room for as many as were released: %v", err))
	}
}

// Each implements System.
func (s *Pooled) Each(visit func(*Particle)) {
	for _, p := range s.pool.All() {
		visit(p)
	}
}
