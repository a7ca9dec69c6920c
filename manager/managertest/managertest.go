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
// numbers and the likely remedy. A closed manager fails every check, because it has no
// pools left to look at.
package managertest

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/internal/core"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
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

// NoLeaks fails the test for each group of objects that the game took at least minAge of
// game time ago and has not released, and says which calls took them. It also fails if
// [manager.Manager.Leaks] does, as it does when no pool has Debug.
func NoLeaks(t testing.TB, m *manager.Manager, minAge time.Duration) {
	t.Helper()
	if !isOpen(t, "NoLeaks", m) {
		return
	}
	leaks, err := m.Leaks(minAge)
	if err != nil {
		t.Errorf("NoLeaks: %v", err)
	}
	for _, leak := range leaks {
		t.Errorf("NoLeaks: %v\nRelease them when they are done, or give them a timer with ReleaseAfter.", leak)
	}
}

// NoGrowth calls play, and fails the test for each pool that creates an object meanwhile.
// Pools that play makes are not checked. A pool that closes during play is a failure. A
// refusal at Max is not, because a cap can be a rule of the game.
//
// It calls ResetPeaks first, so that the Initial which it advises is for this play alone.
func NoGrowth(t testing.TB, m *manager.Manager, play func()) {
	t.Helper()
	if !isOpen(t, "NoGrowth", m) {
		return
	}
	m.ResetPeaks()
	pools, before := core.Open(m).Pools(), map[*core.Pool]core.Stats{}
	for _, p := range pools {
		before[p] = p.Stats()
	}
	play()
	if !isOpen(t, "NoGrowth", m) {
		return
	}
	open := core.Open(m).Pools()
	for _, p := range pools {
		s := p.Stats()
		if held := s.Active + s.Idle; held > s.Initial {
			s.Peak = max(s.Peak, held) // play may have reset it, but a pool grows only when all are active
		}
		switch made := s.Created - before[p].Created; {
		case !slices.Contains(open, p):
			t.Errorf("NoGrowth: pool %q was closed during play. Close it afterwards.", s.Name)
		case made > 0 && s.Peak > s.Initial:
			t.Errorf("NoGrowth: pool %q grew by %d during play, from an Initial of %d. An Initial of %d would have done.%s",
				s.Name, made, s.Initial, s.Peak, doubts(before[p], s))
		case made > 0:
			t.Errorf("NoGrowth: pool %q grew by %d during play, though its peak of %d is within its Initial of %d. Warm it before play, or Discard fewer objects.",
				s.Name, made, s.Peak, s.Initial)
		}
	}
}

// doubts says why a higher Initial may not be the whole fix.
func doubts(before, after core.Stats) (text string) {
	if n := after.Refused - before.Refused; n > 0 {
		text += fmt.Sprintf(" It also refused %d at its Max of %d, so the game wanted more.", n, after.Max)
	}
	if after.Active > max(before.Active, after.Initial) {
		text += fmt.Sprintf(" But it has %d still active: if they have leaked, NoLeaks says who took them.", after.Active)
	}
	return text
}

// AtInitial fails the test for each of the named pools that holds more objects than its
// Initial, active and idle together. Without names it checks every pool. A name that no
// pool has is a failure.
func AtInitial(t testing.TB, m *manager.Manager, pools ...string) {
	t.Helper()
	if !isOpen(t, "AtInitial", m) {
		return
	}
	var known []string
	for _, s := range m.Stats() {
		known = append(known, s.Name)
		wanted := len(pools) == 0 || slices.Contains(pools, s.Name)
		if held := s.Active + s.Idle; wanted && held > s.Initial {
			t.Errorf("AtInitial: pool %q holds %d, above its Initial of %d. %s", s.Name, held, s.Initial, remedy(s))
		}
	}
	for _, name := range pools {
		if !slices.Contains(known, name) {
			t.Errorf("AtInitial: there is no pool %q. The pools are %q.", name, known)
		}
	}
}

func remedy(s pool.Stats) string {
	if s.Active > s.Initial {
		return fmt.Sprintf("A shrink takes only idle objects, and it has %d still active. Release them first; NoLeaks says who took them.", s.Active)
	}
	return fmt.Sprintf("It has %d idle. Publish a shrink after they are released, for all pools or for this exact name. "+
		"NoShrink makes a pool ignore it, and with TrimPerTick it takes some calls of Tick.", s.Idle)
}

func isOpen(t testing.TB, check string, m *manager.Manager) bool {
	t.Helper()
	_, _, err := m.Warm(0) // makes nothing
	if err != nil {
		t.Errorf("%s: the manager is closed, so there is nothing to check. Check before Close.", check)
	}
	return err == nil
}
