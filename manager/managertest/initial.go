package managertest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gamepool/gamepool/internal/advice"
	"github.com/gamepool/gamepool/internal/core"
	"github.com/gamepool/gamepool/manager"
)

// AtInitial fails the test for each of the named pools that holds more objects than its
// Initial, active and idle together. Without names it checks every pool. A name that no
// pool has is a failure.
func AtInitial(t testing.TB, m *manager.Manager, pools ...string) {
	t.Helper()
	all := core.Open(m).Pools()
	if !isOpen(t, "AtInitial", m) || !hasPools(t, "AtInitial", all) {
		return
	}
	var known []string
	for _, p := range all {
		s := p.Stats()
		known = append(known, s.Name)
		if wanted := len(pools) == 0 || slices.Contains(pools, s.Name); wanted && s.Size() > s.Initial {
			t.Errorf("AtInitial: pool %q holds %d, above its Initial of %d. %s", s.Name, s.Size(), s.Initial, whyAbove(s))
		}
	}
	slices.Sort(known)
	for _, name := range pools {
		if !slices.Contains(known, name) {
			t.Errorf("AtInitial: there is no pool %q. The pools are %q.", name, known)
		}
	}
}

func whyAbove(s core.Stats) string {
	switch {
	case s.NoShrink:
		return "It is NoShrink, so shrink events skip it. Name only the other pools, or drop NoShrink."
	case s.Active <= s.Initial && s.LongLived:
		return fmt.Sprintf("It has %d idle. Publish a shrink that covers it. With TrimPerTick, that takes some calls of Tick.", s.Idle)
	case s.Active <= s.Initial:
		return fmt.Sprintf("It has %d idle, which no shrink has trimmed since their release. %s "+
			"With TrimPerTick, a shrink takes some calls of Tick.", s.Idle, advice.Order)
	case s.Leakable() > s.Initial:
		return fmt.Sprintf("A shrink takes only idle objects, and it has %d still active. Release them first; NoLeaks says who took them. "+
			"If they are meant to stay, set Config.LongLived.", s.Leakable())
	case s.LongLived || s.Recycles && s.Active-s.Timed > s.Initial:
		return fmt.Sprintf("It has %d active, which are meant to stay. Give it an Initial of %[1]d, or name only the other pools.", s.Active)
	default:
		return fmt.Sprintf("It has %d on timers. Tick until they have run out, and then publish a shrink.", s.Timed)
	}
}
