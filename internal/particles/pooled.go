package particles

import (
	"fmt"
	"time"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// Loop is how a Pooled steps its particles and ends them.
type Loop int

// The loops.
const (
	Update  Loop = iota
	All          // with Release
	InOrder      // with Release
	Timers       // All steps them, and ReleaseAfter ends them
)

const frameTime = time.Second / 60

// Pooled keeps the particles in a managed pool in the default, locked mode.
type Pooled struct {
	Manager *manager.Manager
	Pool    *pool.Pool[Particle]

	Emitter
	size int
	loop Loop
}

// NewPooled makes a system of n particles.
func NewPooled(n int, loop Loop) (*Pooled, error) {
	m := manager.New(manager.Options{})
	p, err := manager.CreatePool(m, pool.Prototype[Particle]{Name: "Particle"}, pool.Config{Initial: n, Max: n})
	if err != nil {
		return nil, err
	}
	s := &Pooled{Manager: m, Pool: p, size: n, loop: loop}
	s.spawn(n)
	return s, nil
}

// Frame implements System.
func (s *Pooled) Frame() {
	switch s.loop {
	case Update:
		stepUpdate(s.Pool)
	case All:
		stepAll(s.Pool)
	case InOrder:
		stepInOrder(s.Pool)
	case Timers:
		stepOnly(s.Pool)
	}
	s.Manager.Tick(frameTime)
	s.spawn(s.size - s.Pool.Len())
}

func stepUpdate(particles *pool.Pool[Particle]) {
	particles.Update(func(p *Particle) bool { return p.Step() })
}

func stepAll(particles *pool.Pool[Particle]) {
	for ref, p := range particles.All() {
		if !p.Step() {
			ref.Release()
		}
	}
}

func stepInOrder(particles *pool.Pool[Particle]) {
	for ref, p := range particles.InOrder() {
		if !p.Step() {
			ref.Release()
		}
	}
}

func stepOnly(particles *pool.Pool[Particle]) {
	for _, p := range particles.All() {
		p.Step()
	}
}

func (s *Pooled) spawn(n int) {
	if err := s.trySpawn(n); err != nil {
		panic(fmt.Sprintf("particles: no room for as many as were released: %v", err))
	}
}

func (s *Pooled) trySpawn(n int) error {
	if s.loop != Timers {
		_, err := s.Pool.SpawnN(n, func(_ int, p *Particle) { s.Emit(p) })
		return err
	}
	for range n {
		ref, err := s.Pool.Spawn(s.Emit)
		if err != nil {
			return err
		}
		ref.ReleaseAfter(time.Duration(ref.Value().Life) * frameTime)
	}
	return nil
}

// Each implements System.
func (s *Pooled) Each(visit func(*Particle)) {
	for _, p := range s.Pool.All() {
		visit(p)
	}
}
