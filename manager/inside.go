package manager

import (
	"slices"

	"github.com/gamepool/gamepool/internal/core"
)

// door is an alias so that Manager can embed it without an exported field.
type door = core.Door[core.Game]

// inside is the manager's core.Game.
type inside struct{ m *Manager }

func (i inside) Pools() []*core.Pool { return i.m.appendPools(nil) }

func (i inside) Hold() ([]*core.Pool, []core.Tracked, error) { return i.m.beginRewind() }
func (i inside) LetGo()                                      { i.m.endRewind() }

type watcher struct{ created func(*core.Pool) }

func (i inside) Watch(created func(*core.Pool)) (stop func()) {
	m, w := i.m, &watcher{created}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.watchers = append(slices.Clip(m.watchers), w)
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.watchers = slices.DeleteFunc(slices.Clone(m.watchers), func(other *watcher) bool { return other == w })
	}
}

// tellWatchers takes the lock.
func (m *Manager) tellWatchers(p *core.Pool) {
	m.mu.RLock()
	watchers := m.watchers
	m.mu.RUnlock()
	for _, w := range watchers {
		w.created(p)
	}
}
