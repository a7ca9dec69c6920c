// Package managertest checks a game's pools from the game's own tests.
//
//	func TestLevelEnds(t *testing.T) {
//		m := managertest.New(t, manager.Options{})
//		game := NewGame(m)
//
//		managertest.NoGrowth(t, m, game.PlayLevel) // the pools were large enough
//		managertest.NoLeaks(t, m, 10*time.Second)  // now, because ReleaseAll would hide a leak
//		game.EndLevel()
//		managertest.AtInitial(t, m) // the memory came back
//	}
//
// Each check reports with t.Errorf, so the test goes on. A message names the pool, the
// numbers and the likely remedy. No check passes by not looking: each fails on a manager
// that is closed or has no pools.
package managertest

import (
	"slices"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/internal/core"
	"github.com/gamepool/gamepool/manager"
)

// New returns a manager that has Options.Debug, and is closed when the test ends. Unless
// opts has a Logger, it logs to t from the Info level up: Debug would add a line for each
// object that a pool grows by. It also logs a warning when a shrink names a pool that the
// manager does not have.
func New(t testing.TB, opts manager.Options) *manager.Manager {
	t.Helper()
	opts.Debug = true
	if opts.Logger == nil {
		opts.Logger = zaptest.NewLogger(t, zaptest.Level(zap.InfoLevel))
	}
	m := manager.New(opts)
	t.Cleanup(m.Close)
	t.Cleanup(events.Subscribe(m.Bus(), func(e events.Shrink) {
		for _, name := range e.Pools {
			if !slices.ContainsFunc(core.Open(m).Pools(), func(p *core.Pool) bool { return p.Name() == name }) {
				opts.Logger.Warn("a shrink names a pool that this manager does not have", zap.String("pool", name), zap.String("reason", e.Reason))
			}
		}
	}))
	return m
}

func isOpen(t testing.TB, check string, m *manager.Manager) bool {
	t.Helper()
	_, _, err := m.Warm(0) // makes nothing
	if err != nil {
		t.Errorf("%s: the manager is closed, so there is nothing to check. Check before Close.", check)
	}
	return err == nil
}

func hasPools(t testing.TB, check string, pools []*core.Pool) bool {
	t.Helper()
	if len(pools) == 0 {
		t.Errorf("%s: the manager has no pools, so there is nothing to check. Are the game's on another manager, or closed already? "+
			"If it uses manager.Default, pass this one to manager.SetDefault.", check)
	}
	return len(pools) > 0
}
