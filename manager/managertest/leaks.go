package managertest

import (
	"testing"
	"time"

	"github.com/gamepool/gamepool/internal/core"
	"github.com/gamepool/gamepool/manager"
)

// NoLeaks fails the test for each group of objects that the game took at least minAge of
// game time ago and has not released, and says which calls took them. It also fails if
// no pool has Debug, or if one without Debug has an object that could have leaked.
//
// Nothing can be that old before minAge has passed, so then it fails too. Game time is what
// Tick has added and Restore has not turned back. A pool that was made later fails
// while it is younger than minAge, if it has an object that could turn out to have leaked.
func NoLeaks(t testing.TB, m *manager.Manager, minAge time.Duration) {
	t.Helper()
	pools := core.Open(m).Pools()
	if !isOpen(t, "NoLeaks", m) || !hasPools(t, "NoLeaks", pools) {
		return
	}
	leaks, err := m.Leaks(minAge)
	if err != nil {
		t.Errorf("NoLeaks: %v", err)
		return
	}
	for _, leak := range leaks {
		t.Errorf("NoLeaks: %v\nRelease them when they are done, or give them a timer with ReleaseAfter. "+
			"If they are meant to stay, as a player is, set Config.LongLived.", leak)
	}
	var checked []*core.Pool
	for _, p := range pools {
		if p.Debug() {
			checked = append(checked, p)
		} else if s := p.Stats(); s.Leakable() > 0 {
			t.Errorf("NoLeaks: pool %q has %d active, and without Debug their age is not known. Set Options.Debug.", s.Name, s.Leakable())
		}
	}
	oldEnough(t, checked, minAge)
}

func oldEnough(t testing.TB, pools []*core.Pool, minAge time.Duration) {
	t.Helper()
	const remedy = "Play for longer, with a Tick in each frame, or lower minAge. A Restore turns game time back."
	var longest time.Duration
	for _, p := range pools {
		longest = max(longest, p.GameTime())
	}
	if longest < minAge {
		t.Errorf("NoLeaks: only %v of game time has passed, so nothing can be %v old. %s", longest.Round(time.Millisecond), minAge, remedy)
		return
	}
	for _, p := range pools {
		if s, age := p.Stats(), p.GameTime(); age < minAge && s.Leakable() > 0 {
			t.Errorf("NoLeaks: pool %q has %d active, but has seen only %v of game time, so none can be %v old. %s",
				s.Name, s.Leakable(), age.Round(time.Millisecond), minAge, remedy)
		}
	}
}
