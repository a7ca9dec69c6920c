package inspect

import "github.com/gamepool/gamepool/pool"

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

	grew   [otherPhases + 1]int // by phaseID
	needed int                  // the peak that made it grow beyond Initial, or 0

	pending shrinkSeen // since the last sample
	stuck   stuck      // the worst time that active objects kept a shrink from its goal
	above   shrinkSeen // the last one since the pool was at Initial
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
func (t *track) startAt(s pool.Stats) { t.Stats, t.used, t.peak = s, s.Gets > 0, s.Active }

func (t *track) sample(now pool.Stats, column int, phase phaseID) {
	before := t.Stats
	if t.closed || now.Gets < before.Gets || now.Created < before.Created || now.Destroyed < before.Destroyed || now.Refused < before.Refused {
		before = pool.Stats{} // a new pool has taken the name
	}
	t.Stats, t.closed = now, false
	step := between(before, now)

	t.used, t.peak = t.used || step.gets > 0, max(t.peak, step.peak)
	t.grew[phase] += step.grew
	if step.grew > 0 && step.peak > now.Initial {
		t.needed = max(t.needed, step.peak)
	}
	if now.Refused > before.Refused {
		t.refused, t.refusedAt = t.refused+now.Refused-before.Refused, now.Max
	}
	t.points[column] = t.points[column].merge(point{
		active: int32(step.peak), size: int32(max(sizeOf(now), step.peak)),
		refused: now.Refused > before.Refused, shrank: t.pending.destroyed > 0 || t.pending.asked && sizeOf(now) > now.Initial, exists: true,
	})
	t.judgeShrink(before, step)
}

// judgeShrink asks why a pool is above Initial after a shrink. The game may also have taken
// new objects since, as when the next level begins, so only older ones are blamed.
func (t *track) judgeShrink(before pool.Stats, step step) {
	shrink, size := t.pending, sizeOf(t.Stats)
	t.pending = shrinkSeen{}
	reachedInitial := shrink.destroyed > 0 && sizeOf(before)-shrink.destroyed == t.Initial
	switch older := size - step.made; {
	case size <= t.Initial || reachedInitial:
		t.above = shrinkSeen{}
	case !shrink.asked:
	case older > t.Initial && t.Idle == 0 && t.Recycled == 0:
		if older >= t.stuck.active {
			t.stuck = stuck{shrink.reason, older, t.Initial}
		}
		t.above = shrinkSeen{}
	default:
		t.above = shrink
	}
}

// step is what can be told of the time between two samples.
type step struct {
	gets, made int
	grew       int // of made, those that a hand-out had to wait for
	peak       int // of active objects
}

func between(before, now pool.Stats) step {
	s := step{gets: int(now.Gets - before.Gets), made: int(now.Created - before.Created), peak: now.Active}
	destroyed, size := int(now.Destroyed-before.Destroyed), sizeOf(now)
	if now.Peak > before.Peak {
		s.peak = now.Peak
	}

	// A hand-out makes an object only when none is idle, and then all are active. So a pool
	// that is larger than its active count can have been was warmed.
	if size <= now.Initial && destroyed == 0 && size > min(now.Peak, before.Active+s.gets) {
		return s
	}
	warmed := 0
	switch {
	case now.Created < uint64(now.Initial): // a Lazy pool that is not full yet
	case now.Initial > before.Initial: // a new pool, or Resize
		warmed = max(0, now.Initial-sizeOf(before))
	case before.Created < uint64(now.Initial):
		warmed = now.Initial - int(before.Created)
	}
	spare := max(0, before.Idle-destroyed)
	s.grew = max(0, min(s.made-warmed, s.gets-spare))
	if s.grew > 0 { // Stats.Peak may be from long ago, or have been reset
		s.peak = max(s.peak, min(sizeOf(before)+s.made, max(now.Peak, size)))
	}
	return s
}
