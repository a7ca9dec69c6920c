package inspect

import "github.com/gamepool/gamepool/internal/core"

// shrinkWatch finds out why a shrink left a pool above Initial.
type shrinkWatch struct {
	above shrinkSeen // the last one since the pool was at Initial

	// The worst time that active objects kept a shrink from its goal, and stayed or did not.
	stuck, tooSoon blocked
}

// shrinkSeen is a Shrink, and the pool as it was then.
type shrinkSeen struct {
	asked  bool
	toFind bool // the next sample has to find whether the game is at fault
	reason string
	then   core.Stats
}

type blocked struct {
	reason          string
	active, initial int
}

// heardShrink needs a track that is up to date. Amid play, objects are meant to be active.
func (t *track) heardShrink(reason string, amidPlay bool) {
	t.above = shrinkSeen{asked: t.Size() > t.Initial, reason: reason, then: t.Stats}
	t.above.toFind = !amidPlay && !t.NoShrink && !t.LongLived && t.Active > t.Initial
}

// judgeShrink runs at each sample. The game may have taken objects since the shrink, as when
// the next level begins, so it goes by those that were active then.
func (t *track) judgeShrink() {
	if !t.above.asked {
		return
	}
	then, toFind := t.above.then, t.above.toFind
	t.above.toFind = false
	if min(t.Size(), then.Size()-int(t.Destroyed-then.Destroyed)) <= t.Initial {
		t.above = shrinkSeen{}
		return
	}
	if !toFind {
		return
	}
	released := then.Active - int(t.Expired-then.Expired) - int(t.Recycled-then.Recycled)
	switch left := t.pool.Survivors(then.Gets); {
	case released > then.Initial && left <= min(then.Initial, released/2):
		t.blame(&t.tooSoon, then.Active)
	case then.Leakable() > then.Initial:
		t.blame(&t.stuck, then.Leakable())
	}
}

func (t *track) blame(worst *blocked, active int) {
	if active >= worst.active {
		*worst = blocked{t.above.reason, active, t.above.then.Initial}
	}
	t.above = shrinkSeen{}
}
