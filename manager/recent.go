package manager

import (
	"slices"
	"time"
)

// budgetGrace is how long the budget spares what was in use. Without it, a budget
// that is too small would destroy and rebuild the same objects every frame.
const budgetGrace = time.Second

// recentHigh is the highest active count of the last budgetGrace of game time.
type recentHigh struct {
	// Oldest first, with falling counts and rising expiries: an entry that is
	// neither the highest nor the last to expire can never matter.
	marks []highMark
	now   time.Duration
	top   int // the highest count since halved was last true
}

type highMark struct {
	count   int
	expires time.Duration
}

// record adds a frame that lasted dt. The frame counts as in use up to its end,
// so even ticks longer than the grace spare what each frame needs.
func (r *recentHigh) record(dt time.Duration, count int) {
	r.now += min(dt, budgetGrace)
	r.top = max(r.top, count)
	r.marks = slices.DeleteFunc(r.marks, func(m highMark) bool { return m.expires <= r.now || m.count <= count })
	if n := len(r.marks); n == 0 || r.marks[n-1].expires < r.now+budgetGrace {
		r.marks = append(r.marks, highMark{count, r.now + budgetGrace})
	}
}

func (r *recentHigh) high() int {
	if len(r.marks) == 0 {
		return 0
	}
	return r.marks[0].count
}

// halved is true once each time that high has fallen below half of what it was.
func (r *recentHigh) halved() bool {
	if 2*r.high() >= r.top {
		return false
	}
	r.top = r.high()
	return true
}
