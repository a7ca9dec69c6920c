package inspect

import (
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/gamepool/gamepool/events"
)

// The limits that the package comment states.
const (
	maxShrinks = 50
	maxReasons = 32
	maxUnknown = 32
)

// shrinkLog is what the bus has said of shrinks.
type shrinkLog struct {
	latest []shrink // oldest first
	count  int      // of all, also those that latest has dropped

	byReason map[string]int // objects destroyed
	other    int            // by reasons that byReason had no room for
	unknown  []namedShrink
}

// shrink is a Shrink and its answers, or a trim that the manager began.
type shrink struct {
	id     uuid.UUID
	reason string
	sample int // how many came before it
	turn   int
	heard  bool // a pool that is older than the Recorder answers before the Shrink is heard
	pools  []answer
}

type answer struct {
	pool      string
	destroyed int // 0 while it is awaited
}

type namedShrink struct{ pool, reason string }

func (log shrinkLog) clone() shrinkLog {
	log.latest, log.byReason, log.unknown = slices.Clone(log.latest), maps.Clone(log.byReason), slices.Clone(log.unknown)
	for i := range log.latest {
		log.latest[i].pools = slices.Clone(log.latest[i].pools)
	}
	return log
}

func (r *Recorder) onShrink(e events.Shrink) {
	reason := clip(e.Reason)
	s := r.shrinkNow(e.ID, reason)
	s.heard = true
	// That reason is GameState's, for EveryTurns.
	amidPlay := r.paused || e.Reason == fmt.Sprintf("turn %d ended", r.turn)
	for _, t := range r.tracks {
		if len(e.Pools) > 0 && !slices.Contains(e.Pools, t.Name) || !r.look(t) {
			continue
		}
		t.heardShrink(reason, amidPlay)
		if t.Size() > t.Initial && !t.NoShrink {
			t.points[r.nextColumn()].shrank = true
			if t.Idle > 0 {
				s.pools = append(s.pools, answer{pool: t.Name})
			}
		}
	}
	for _, name := range e.Pools {
		if t := r.byName[name]; t == nil || t.closed() {
			r.shrinks.addUnknown(namedShrink{clip(name), reason})
		}
	}
}

func (r *Recorder) onShrunk(e events.Shrunk) {
	t, reason := r.byName[e.Pool], clip(e.Reason)
	if t == nil { // of another manager
		return
	}
	r.look(t) // so that growth after the trim is told from the size before it
	t.points[r.nextColumn()].shrank = true
	r.shrinks.addUp(reason, e.Destroyed)
	for _, s := range slices.Backward(r.shrinks.latest) {
		if i := slices.Index(s.pools, answer{pool: e.Pool}); i >= 0 && s.id == e.Cause && s.reason == reason {
			s.pools[i].destroyed = e.Destroyed
			return
		}
	}
	s := r.shrinkNow(e.Cause, reason)
	if i := slices.IndexFunc(s.pools, func(a answer) bool { return a.pool == e.Pool }); i >= 0 {
		s.pools[i].destroyed += e.Destroyed
	} else {
		s.pools = append(s.pools, answer{t.Name, e.Destroyed})
	}
}

// shrinkNow returns the entry that answers have begun since the last sample, or else a new one.
// An ID alone would not do: it may be missing, or be published again.
func (r *Recorder) shrinkNow(id uuid.UUID, reason string) *shrink {
	log := &r.shrinks
	for i, s := range slices.Backward(log.latest) {
		if s.id == id && s.reason == reason && s.sample == r.samples && !s.heard {
			return &log.latest[i]
		}
	}
	if len(log.latest) == maxShrinks {
		log.latest = slices.Delete(log.latest, 0, 1)
	}
	log.latest = append(log.latest, shrink{id: id, reason: reason, sample: r.samples, turn: r.turn})
	log.count++
	return &log.latest[len(log.latest)-1]
}

func (log *shrinkLog) addUnknown(named namedShrink) {
	if len(log.unknown) < maxUnknown && !slices.ContainsFunc(log.unknown, func(old namedShrink) bool { return old.pool == named.pool }) {
		log.unknown = append(log.unknown, named)
	}
}

// claim is for a new pool: a name that it takes was not misspelt.
func (log *shrinkLog) claim(name string) {
	name = clip(name)
	log.unknown = slices.DeleteFunc(log.unknown, func(named namedShrink) bool { return named.pool == name })
}

// addUp makes room by giving up the smallest reason, so that one for each turn, as
// GameState has, cannot crowd out the end of a level.
func (log *shrinkLog) addUp(reason string, destroyed int) {
	if log.byReason == nil {
		log.byReason = map[string]int{}
	}
	if _, known := log.byReason[reason]; !known && len(log.byReason) == maxReasons {
		smallest := log.reasons()[maxReasons-1]
		log.other += log.byReason[smallest]
		delete(log.byReason, smallest)
	}
	log.byReason[reason] += destroyed
}

// reasons lists first those that destroyed most.
func (log *shrinkLog) reasons() []string {
	reasons := slices.Sorted(maps.Keys(log.byReason))
	slices.SortStableFunc(reasons, func(a, b string) int { return log.byReason[b] - log.byReason[a] })
	return reasons
}
