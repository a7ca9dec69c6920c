package pool

import (
	"time"

	"github.com/gamepool/gamepool/internal/link"
)

// door is an alias so that Pool can embed it without an exported field.
type door = link.Door

// managed is the side of a pool that only its manager sees. The methods are
// described on link.Pool, and take the lock themselves.
type managed[T any] struct{ p *Pool[T] }

func (m managed[T]) Attach(o link.Observer, scale *link.Scale) {
	if m.p.observer, m.p.scale = o, scale; scale != nil {
		m.p.demand.KeepRecent()
	}
}

func (m managed[T]) CheckSize(initial, max int) error { return m.p.checkSize(initial, max) }
func (m managed[T]) MaxInitial() int                  { return m.p.maxInitial() }
func (m managed[T]) NewSnapshot() link.Snapshot       { return &snapshot[T]{pool: m.p} }
func (m managed[T]) BeginSave() error                 { return m.p.beginSave() }
func (m managed[T]) EndSave()                         { m.p.endSave() }

func (m managed[T]) Advance(dt time.Duration) {
	m.p.lock()
	defer m.p.unlock()
	m.p.advance(dt)
}

func (m managed[T]) Expire() (windowEnded bool) {
	m.p.lock()
	defer m.p.unlock()
	return m.p.expire()
}

func (m managed[T]) Surplus(goal link.Goal) int {
	m.p.lock()
	defer m.p.unlock()
	return m.p.surplus(goal)
}

func (m managed[T]) Trim(n int, goal link.Goal, last bool, destroyed *int) {
	m.p.lock()
	defer m.p.unlock()
	m.p.trim(n, goal, last, destroyed)
}

func (m managed[T]) Tidy(goal link.Goal) {
	m.p.lock()
	defer m.p.unlock()
	if goal != link.ToBudget || m.p.demand.Halved(m.p.store.high) {
		m.p.tidy(m.p.floor(goal))
	}
}

func (m managed[T]) IdleBytes() int64 {
	m.p.lock()
	defer m.p.unlock()
	const stampBytes = 8
	return m.p.withOwned(int64(m.p.store.idle)*(m.p.layout.size+stampBytes), m.p.store.idle)
}

// reweigh keeps the manager's scale up to date. What Debug keeps is left out, or
// turning it on would change what the budget trims.
func (p *Pool[T]) reweigh() {
	if weight := p.withOwned(p.store.bytes()-p.tracer.Bytes(), p.store.size); weight != p.weight {
		p.scale.Change(p.weight, weight)
		p.weight = weight
	}
}
