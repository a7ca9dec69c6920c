package inspect

import (
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/gamepool/gamepool/events"
)

// The limits that the package comment states.
const (
	maxCauses  = 1024
	maxReasons = 32
	maxUnknown = 32
	maxWaiting = 256
)

// shrinkLog pairs each Shrunk with its Shrink. Either may be heard first: a pool that is
// older than the Recorder answers before the Recorder has heard the question.
type shrinkLog struct {
	causes map[uuid.UUID]cause
	order  []uuid.UUID // of causes, oldest first
	shrinkTotals

	// Names that no pool had at the last sample. The next one decides, because a pool
	// may have been made since.
	newAnswers []events.Shrunk
	newNames   []namedShrink
	forAll     shrinkSeen // the latest Shrink for every pool
}

// shrinkTotals is what the reports need of it.
type shrinkTotals struct {
	byReason  map[string]int // objects destroyed
	withoutID int
	other     int // by reasons that were not heard, or that byReason had no room for
	unknown   []namedShrink
}

func (s shrinkTotals) clone() shrinkTotals {
	s.byReason, s.unknown = maps.Clone(s.byReason), slices.Clone(s.unknown)
	return s
}

type cause struct {
	heard  bool
	reason string
	early  int // destroyed before it was heard; counted in other meanwhile
}

type namedShrink struct{ pool, reason string }

func (r *Recorder) onShrink(e events.Shrink) {
	log, reason := &r.shrinks, clip(e.Reason)
	if e.ID != uuid.Nil {
		early := log.causes[e.ID].early
		log.remember(e.ID, cause{heard: true, reason: reason})
		log.other -= early
		log.count(reason, early)
	}
	if len(e.Pools) == 0 {
		log.forAll = shrinkSeen{asked: true, reason: reason}
	}
	for _, name := range e.Pools {
		if t := r.openTrack(name); t != nil {
			t.pending.asked, t.pending.reason = true, reason
		} else {
			log.newNames = addOnce(log.newNames, namedShrink{clip(name), reason}, maxWaiting)
		}
	}
}

func (r *Recorder) onShrunk(e events.Shrunk) {
	log := &r.shrinks
	t := r.openTrack(e.Pool)
	if t == nil {
		if len(log.newAnswers) < maxWaiting {
			log.newAnswers = append(log.newAnswers, e)
		}
		return
	}
	t.pending.destroyed += e.Destroyed
	switch c := log.causes[e.Cause]; {
	case e.Cause == uuid.Nil:
		log.withoutID += e.Destroyed
	case c.heard:
		log.count(c.reason, e.Destroyed)
	default:
		log.remember(e.Cause, cause{early: c.early + e.Destroyed})
		log.other += e.Destroyed
	}
}

// openTrack returns nil unless the latest sample had this name.
func (r *Recorder) openTrack(name string) *track {
	if t := r.byName[name]; t != nil && t.sampled == r.samples {
		return t
	}
	return nil
}

// settleShrinks deals with the events that had to wait for this sample's names.
func (r *Recorder) settleShrinks() {
	log := &r.shrinks
	for _, e := range log.newAnswers {
		if r.openTrack(e.Pool) != nil {
			r.onShrunk(e)
		}
	}
	for _, named := range log.newNames {
		if t := r.openTrack(named.pool); t != nil {
			t.pending.asked, t.pending.reason = true, named.reason
		} else {
			log.unknown = addOnce(log.unknown, named, maxUnknown)
		}
	}
	// A name that a later pool takes was not misspelt.
	log.unknown = slices.DeleteFunc(log.unknown, func(named namedShrink) bool { return r.openTrack(named.pool) != nil })
	if log.forAll.asked {
		for _, t := range r.tracks {
			if t.sampled == r.samples {
				t.pending.asked, t.pending.reason = true, log.forAll.reason
			}
		}
	}
	log.newAnswers, log.newNames, log.forAll = nil, nil, shrinkSeen{}
}

func addOnce(list []namedShrink, named namedShrink, most int) []namedShrink {
	if len(list) == most || slices.ContainsFunc(list, func(old namedShrink) bool { return old.pool == named.pool }) {
		return list
	}
	return append(list, named)
}

func (log *shrinkLog) remember(id uuid.UUID, c cause) {
	if log.causes == nil {
		log.causes = map[uuid.UUID]cause{}
	}
	if _, known := log.causes[id]; !known {
		log.order = append(log.order, id)
	}
	log.causes[id] = c
	if len(log.order) > maxCauses {
		delete(log.causes, log.order[0])
		log.order = log.order[1:]
	}
}

// count makes room by giving up the smallest reason, so that one for each turn, as
// GameState has, cannot crowd out the end of a level.
func (s *shrinkTotals) count(reason string, destroyed int) {
	if destroyed == 0 {
		return
	}
	if s.byReason == nil {
		s.byReason = map[string]int{}
	}
	if _, known := s.byReason[reason]; !known && len(s.byReason) == maxReasons {
		smallest := s.reasons()[maxReasons-1]
		s.other += s.byReason[smallest]
		delete(s.byReason, smallest)
	}
	s.byReason[reason] += destroyed
}

// reasons lists first those that destroyed most.
func (s *shrinkTotals) reasons() []string {
	reasons := slices.Sorted(maps.Keys(s.byReason))
	slices.SortStableFunc(reasons, func(a, b string) int { return s.byReason[b] - s.byReason[a] })
	return reasons
}
