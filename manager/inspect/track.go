package inspect

import (
	"cmp"
	"math"

	"github.com/gamepool/gamepool/internal/advice"
	"github.com/gamepool/gamepool/internal/core"
)

// track is the history of one name. A report copies it with =, and must not follow pool.
type track struct {
	core.Stats            // at the last look; a closed pool keeps the objects of the look before
	pool       *core.Pool // nil once it has closed
	seen       int        // the samples there had been at the last look
	points     [columns]point

	used bool
	peak int // of active objects

	// Advice is for the pool as it is. What happened under other sizes is only noted.
	growth, oldGrowth   growth
	refused, oldRefused refusals

	climb
	shrinkWatch
}

// growth is what a pool made under one Initial and Max.
type growth struct {
	total     int
	byPhase   [otherPhases + 1]int
	initial   int
	needed    int // the highest count at which it grew
	discarded uint64
}

type refusals struct {
	calls   uint64
	max     int
	mayLeak bool // it had uses that do not end by themselves
}

func (t *track) closed() bool { return t.pool == nil }

// follow leaves out what the pool did before.
func (t *track) follow(p *core.Pool) {
	now := p.Stats()
	t.resize(now)
	t.Stats, t.pool, t.above = now, p, shrinkSeen{}
	t.used, t.peak = t.used || now.Gets > 0, max(t.peak, now.Active)
	t.climb = climb{first: now.Gets, since: now.Gets, high: now.Leakable(), piledUp: t.piledUp || t.climbing}
}

// look books what the pool has done since the last look.
func (t *track) look(column int, phase phaseID) {
	before, now := t.Stats, t.pool.Stats()
	peak := advice.Peak(before, now)
	t.used, t.peak = t.used || now.Gets > 0, max(t.peak, peak)
	t.points[column] = t.points[column].merge(point{
		active: int32(peak), size: int32(max(now.Size(), peak)), initial: int32(now.Initial), max: int32(now.Max),
		refused: now.Refused > before.Refused, exists: true,
	})
	t.book(before, now, peak, phase)
	if !t.pool.IsOpen() {
		now.Active, now.Timed, now.Idle, now.Bytes = before.Active, before.Timed, before.Idle, before.Bytes
		t.Stats, t.pool, t.above = now, nil, shrinkSeen{}
		return
	}
	t.Stats = now
	t.climb.look(t.pool, before, now)
}

// book adds growth and refusals to those of the sizes that caused them. If the sizes have
// changed, it is not known what came first, so the new ones are blamed only for what they allow too.
func (t *track) book(before, now core.Stats, peak int, phase phaseID) {
	grown, refused := int(now.Grown-before.Grown), now.Refused-before.Refused
	if now.Initial != before.Initial || now.Max != before.Max {
		if limit(before) < limit(now) {
			t.refused.add(refused, before)
			refused = 0
		}
		sure := peak
		if now.Initial < before.Initial {
			sure = now.Active
		}
		unwarmed := now.Lazy && now.Initial > before.Initial && int(now.Created-before.Created) == grown
		if advice.Capped(now, sure) <= now.Initial && !unwarmed {
			t.growth.add(grown, peak, phase)
			grown = 0
		}
		t.resize(now)
	}
	t.refused.add(refused, now)
	t.growth.add(grown, peak, phase)
	t.growth.discarded += now.Discarded - before.Discarded
}

// resize starts the books afresh if now has other sizes, and keeps the worst of the old.
func (t *track) resize(now core.Stats) {
	if now.Max != t.Max {
		if t.refused.calls > t.oldRefused.calls {
			t.oldRefused = t.refused
		}
		t.refused = refusals{}
	}
	if now.Max != t.Max || now.Initial != t.Initial {
		if t.growth.total > t.oldGrowth.total {
			t.oldGrowth = t.growth
		}
		t.growth = growth{initial: now.Initial}
	}
}

func limit(s core.Stats) int { return cmp.Or(s.Max, math.MaxInt) }

func (g *growth) add(grown, peak int, phase phaseID) {
	if grown > 0 {
		g.total += grown
		g.byPhase[phase] += grown
		g.needed = max(g.needed, peak)
	}
}

func (r *refusals) add(calls uint64, s core.Stats) {
	if calls > 0 {
		*r = refusals{r.calls + calls, s.Max, r.mayLeak || s.Leakable() > 0}
	}
}
