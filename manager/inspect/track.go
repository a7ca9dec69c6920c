package inspect

import (
	"cmp"

	"github.com/gamepool/gamepool/pool"
)

// track is the history of one name. It holds no pointer to anything that changes, so = copies it.
type track struct {
	pool.Stats      // at the last sample
	sampled    int  // the number of that sample
	closed     bool // a later sample did not have this name
	points     [columns]point

	used      bool
	peak      int // of active objects
	refused   uint64
	refusedAt int // the Max at the time

	filling bool                 // it has yet to reach a new or raised Initial
	grew    [otherPhases + 1]int // by phaseID
	needed  int                  // the peak that made it grow beyond Initial, or 0

	pending    shrinkSeen // since the last sample
	stuck      stuck      // the worst time that active objects kept a shrink from its goal
	above      shrinkSeen // the last one since the pool was at Initial
	getsBefore uint64     // at the sample before that one
}

// point is one column of a pool's chart: the highest counts of its samples.
type point struct {
	active, size    int32
	refused, shrank bool
	exists          bool
}

func (p point) merge(q point) point {
	return point{max(p.active, q.active), max(p.size, q.size), p.refused || q.refused, p.shrank || q.shrank, p.exists || q.exists}
}

// shrinkSeen is what the bus said of one pool.
type shrinkSeen struct {
	asked     bool // a Shrink was for this pool
	reason    string
	destroyed int
}

type stuck struct {
	reason          string
	active, initial int
}

func sizeOf(s pool.Stats) int { return s.Active + s.Idle }

// startAt leaves out what happened before recording began.
func (t *track) startAt(s pool.Stats) {
	t.Stats, t.used, t.peak, t.filling = s, s.Gets > 0, s.Active, sizeOf(s) < s.Initial
}

func (t *track) sample(now pool.Stats, column int, phase phaseID) {
	before := t.Stats
	if t.closed || now.Gets < before.Gets || now.Created < before.Created || now.Destroyed < before.Destroyed || now.Refused < before.Refused {
		before, t.above = pool.Stats{}, shrinkSeen{} // a new pool has taken the name
	}
	t.Stats, t.closed = now, false
	filling := t.filling || now.Initial > before.Initial
	step := between(before, now, filling)
	t.filling = filling && sizeOf(before)+step.made < now.Initial

	t.used, t.peak = t.used || step.gets > 0, max(t.peak, step.peak)
	t.grew[phase] += step.grew
	if step.grew > 0 && step.peak > now.Initial {
		t.needed = max(t.needed, step.peak)
	}
	if now.Refused > before.Refused {
		t.refused += now.Refused - before.Refused
		t.refusedAt = min(cmp.Or(before.Max, now.Max), cmp.Or(now.Max, before.Max)) // the game may have lifted it since
	}
	t.points[column] = t.points[column].merge(point{
		active: int32(step.peak), size: int32(max(sizeOf(now), step.peak)), exists: true,
		refused: now.Refused > before.Refused, shrank: t.pending.destroyed > 0 || t.pending.asked && sizeOf(now) > now.Initial,
	})
	t.judgeShrink(before)
}

// judgeShrink asks why a pool is above Initial after a shrink, and asks again at each sample
// while a slow one is under way. The game may have taken objects since, as when the next
// level begins, so only those that must be older than the shrink are blamed.
func (t *track) judgeShrink(before pool.Stats) {
	if t.pending.asked {
		t.above, t.getsBefore = t.pending, before.Gets
	}
	reachedInitial := t.pending.destroyed > 0 && sizeOf(before)-t.pending.destroyed == t.Initial
	t.pending = shrinkSeen{}
	switch older := t.Active - int(min(t.Gets-t.getsBefore, uint64(t.Active))); {
	case sizeOf(t.Stats) <= t.Initial || reachedInitial:
		t.above = shrinkSeen{}
	case t.above.asked && older > t.Initial && t.Idle == 0 && t.Recycled == 0:
		if older >= t.stuck.active {
			t.stuck = stuck{t.above.reason, older, t.Initial}
		}
		t.above = shrinkSeen{}
	}
}

// step is what can be told of the time between two samples.
type step struct {
	gets, made int
	grew       int // of made, those that a hand-out had to wait for
	peak       int // of active objects
}

func between(before, now pool.Stats, filling bool) step {
	s := step{gets: int(now.Gets - before.Gets), made: int(now.Created - before.Created), peak: now.Active}
	destroyed, size := int(now.Destroyed-before.Destroyed), sizeOf(now)
	if now.Peak > before.Peak {
		s.peak = now.Peak
	}

	// A hand-out makes an object only when none is idle, and then all are active. So a pool
	// that was larger than its active count can have been was warmed.
	mostActive := min(now.Peak, before.Active+s.gets)
	if size <= now.Initial && (destroyed == 0 && size > mostActive || sizeOf(before)-destroyed >= mostActive) {
		return s
	}
	warmed := 0
	if missing := now.Initial - sizeOf(before); filling && s.made >= missing {
		warmed = max(0, missing)
	}
	spare := max(0, before.Idle-destroyed)
	s.grew = max(0, min(s.made-warmed, s.gets-spare))
	if s.grew > 0 { // Stats.Peak may be from long ago, or have been reset
		s.peak = max(s.peak, min(sizeOf(before)+s.made, max(now.Peak, size)))
	}
	return s
}
