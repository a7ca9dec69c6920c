package manager

import "sync"

var singleton struct {
	sync.Mutex
	m *Manager
}

// Default returns the process-wide manager. It is made with zero Options on first
// use, and anew after it has been closed.
func Default() *Manager {
	singleton.Lock()
	defer singleton.Unlock()
	if singleton.m == nil || singleton.m.isClosed() {
		singleton.m = New(Options{})
	}
	return singleton.m
}

// SetDefault makes m the manager that Default returns, which is how the singleton gets
// its Options. Call it before the first pool is made:
//
//	manager.SetDefault(manager.New(manager.Options{SingleGoroutine: true}))
//
// It moves no pool and closes nothing. With nil, Default makes a new one.
func SetDefault(m *Manager) {
	singleton.Lock()
	defer singleton.Unlock()
	singleton.m = m
}
