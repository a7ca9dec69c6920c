package pool

import (
	"time"

	"github.com/gamepool/gamepool/internal/link"
)

func init() {
	link.Open = func(pool any) link.Pool { return pool.(interface{ open() link.Pool }).open() }
}

func (p *Pool[T]) open() link.Pool { return managed[T]{p} }

// managed is the side of a pool that only its manager sees. The methods are
// described on link.Pool, and take the lock themselves.
type managed[T any] struct{ p *Pool[T] }

func (m managed[T]) Observe(o link.Observer)          { m.p.observer = o }
func (m managed[T]) CheckSize(initial, max int) error { return m.p.checkSize(initial, max) }
func (m managed[T]) MaxInitial() int                  { return m.p.proto.maxInitial() }

func (m managed[T]) Advance(dt time.Duration) link.Demand {
	m.p.lock()
	d := m.p.advance(dt)
	m.p.unlock()
	return d
}

func (m managed[T]) Trim(n int, spare link.Floor, destroyed *int) {
	m.p.lock()
	m.p.trim(n, spare, destroyed)
	m.p.unlock()
}

func (m managed[T]) Surplus(spare link.Floor) int {
	m.p.lock()
	defer m.p.unlock()
	return m.p.surplus(spare)
}

func (m managed[T]) Weigh() (total, idle int64) {
	m.p.lock()
	defer m.p.unlock()
	return m.p.bytes(), int64(m.p.store.idle) * (sizeOf[T]() + sizeOf[stampCell]() + int64(m.p.proto.Bytes))
}
