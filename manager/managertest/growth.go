package managertest

import (
	"fmt"
	"sync"
	"testing"

	"github.com/gamepool/gamepool/internal/advice"
	"github.com/gamepool/gamepool/internal/core"
	"github.com/gamepool/gamepool/manager"
)

// NoGrowth calls play, and fails the test for each pool in which a hand-out had to make an
// object meanwhile, as Stats.Grown counts. So play may Warm, Resize and Restore. The pools
// that it makes or closes are checked too. A refusal at Max is no failure, because a cap
// can be a rule of the game.
//
// It calls ResetPeaks first, so that the Initial which it advises is for this play alone.
func NoGrowth(t testing.TB, m *manager.Manager, play func()) {
	t.Helper()
	if !isOpen(t, "NoGrowth", m) {
		return
	}
	m.ResetPeaks()
	pools, before := watch(m, play)
	if !hasPools(t, "NoGrowth", pools) {
		return
	}
	for i, p := range pools {
		if now := p.Stats(); now.Grown > before[i].Grown {
			t.Errorf("NoGrowth: pool %q grew by %d during play, from an Initial of %d. %s",
				now.Name, now.Grown-before[i].Grown, before[i].Initial, whyGrown(p, before[i], now))
		}
	}
}

// watch returns every pool that m had during play, and its counts at the start.
func watch(m *manager.Manager, play func()) (pools []*core.Pool, before []core.Stats) {
	var mu sync.Mutex // play may make pools on several goroutines
	add := func(p *core.Pool) {
		mu.Lock()
		defer mu.Unlock()
		pools, before = append(pools, p), append(before, p.Stats())
	}
	for _, p := range core.Open(m).Pools() {
		add(p)
	}
	defer core.Open(m).Watch(add)()
	play()
	return pools, before
}

func whyGrown(p *core.Pool, before, now core.Stats) string {
	peak := advice.Peak(before, now)
	remedy := advice.Growth(now, peak, now.Discarded-before.Discarded)
	if now.Initial != before.Initial || now.Max != before.Max {
		remedy = fmt.Sprintf("Up to %d were active, but play changed its sizes. Set them before play, and check each level alone.", peak)
	} else if n := now.Refused - before.Refused; n > 0 {
		remedy += fmt.Sprintf(" It also refused %d at its Max of %d, so the game wanted more.", n, now.Max)
	}
	switch left := now.Leakable(); {
	case left <= max(before.Leakable(), now.Initial):
		return remedy
	case p.PilesUp(before.Gets) && p.Moments() >= advice.ClimbSteps:
		return fmt.Sprintf("It kept climbing, to %d active. %s", left, advice.Leak("NoLeaks"))
	default:
		return fmt.Sprintf("It has %d still active. %s", left, advice.LeakOr("NoLeaks", remedy))
	}
}
