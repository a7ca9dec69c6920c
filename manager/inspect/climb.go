package inspect

import (
	"github.com/gamepool/gamepool/internal/advice"
	"github.com/gamepool/gamepool/internal/core"
)

// climb tells a pool that leaks from one that is busy. It watches the stretch since the pool was
// last empty of leakable uses. Counts only say when to ask: which uses are left decides.
type climb struct {
	first, since uint64 // Stats.Gets when recording began, and when the stretch did
	high         int    // of leakable uses, in the stretch
	steps        int    // looks at which that rose, or would have but for Max

	climbing bool
	piledUp  bool // an earlier stretch climbed until its uses were ended together
}

func (c *climb) look(p *core.Pool, before, now core.Stats) {
	count := now.Leakable()
	rose := count > c.high || now.Refused > before.Refused
	if rose {
		c.high = max(c.high, count)
		c.steps++
	}
	someEnded := now.Gets-before.Gets != uint64(count-before.Leakable())
	wasClimbing := c.climbing
	if c.steps >= advice.ClimbSteps && (rose || wasClimbing && someEnded) { // asking takes a loop over the pool
		c.climbing = p.PilesUp(c.since)
	}
	swept := wasClimbing && !c.climbing && count <= before.Leakable()/2
	if swept || count == 0 {
		*c = climb{first: c.first, since: now.Gets, high: count, piledUp: c.piledUp || swept}
	}
}

// leaks is false for a pool that did most of its work before the stretch: that may be a wave at its height.
func (t *track) leaks() bool { return t.climbing && t.Gets-t.since >= t.since-t.first }
