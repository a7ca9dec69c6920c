package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gamepool/gamepool/internal/advice"
)

// kind is what a finding is about, worst first.
type kind int

const (
	leak kind = iota
	refused
	unknownName
	tooSoon
	stillActive
	grew
	neverUsed
)

func (k kind) String() string {
	return [...]string{"leak", "refused", "unknown name", "wrong order", "still active", "grew", "never used"}[k]
}

// Serious is false for what costs only a little time or memory.
func (k kind) Serious() bool { return k < grew }

// finding is something to act on. The page's template reads its exported fields.
type finding struct {
	Kind         kind
	What, Remedy string

	pool *track // nil for an unknown name
	size int    // orders those of one kind
}

func (r *report) findings() (all []finding) {
	for _, t := range r.tracks {
		all = append(all, r.findingsOf(t)...)
	}
	for _, named := range r.shrinks.unknown {
		all = append(all, finding{
			Kind: unknownName, Remedy: r.suggest(named.pool),
			What: fmt.Sprintf("No pool of this manager is named %s, as in %s.", quote(named.pool), shrinkName(named.reason)),
		})
	}
	slices.SortStableFunc(all, func(a, b finding) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(b.size, a.size)) })
	return all
}

func (r *report) findingsOf(t *track) (all []finding) {
	add := func(k kind, size int, what, remedy string) {
		all = append(all, finding{k, "Pool " + quote(t.Name) + " " + what + ".", remedy, t, size})
	}
	if b := t.tooSoon; b.active > 0 {
		add(tooSoon, b.active, fmt.Sprintf("stayed above its Initial of %d after %s, because its %d active were released only afterwards",
			b.initial, shrinkName(b.reason), b.active), advice.Order)
	}
	if t.leaks() { // the rest would be its symptoms, and their remedies would feed it
		what := fmt.Sprintf("keeps climbing: it has %d active, both old and new", t.Leakable())
		if t.refused.calls > 0 {
			what += ". It " + t.refused.String()
		}
		add(leak, t.Leakable(), what, advice.Leak("Manager.Leaks, with Debug,"))
		return all
	}
	if t.refused.calls > 0 {
		add(refused, int(t.refused.calls), t.refused.String(), t.refusalRemedy())
	}
	if b := t.stuck; b.active > 0 {
		add(stillActive, b.active, fmt.Sprintf("stayed above its Initial of %d after %s, because it had %d still active", b.initial, shrinkName(b.reason), b.active),
			"Release them before the shrink: Manager.Leaks says who took them. If they are meant to stay, set Config.LongLived.")
	}
	if g := &t.growth; g.total > 0 {
		what, remedy := "grew "+r.byPhase(g), advice.Growth(t.Stats, g.needed, g.discarded)
		if g.needed > t.Initial && g.total > g.needed-t.Initial+int(g.discarded) {
			what += ", as it had to grow more than once"
		}
		if t.refused.calls > 0 {
			remedy += " With a higher Max, it will need more."
		}
		add(grew, g.total, what, t.unlessItLeaks(remedy))
	}
	if r.wasted(t) {
		add(neverUsed, t.Size(), "was never used, and holds "+plural(t.Size(), "object"), "Unless other levels need it, give it an Initial of 0.")
	}
	return all
}

func (t *track) refusalRemedy() string {
	remedy := "raise Max and Initial"
	if t.Lazy {
		remedy += ", with Warm before play"
	}
	if t.refused.mayLeak { // a low cap stops a leak before it can be seen to climb
		remedy = "look for a leak with Manager.Leaks. If there is none, " + remedy
	}
	return "Unless that cap is a rule of the game, " + remedy + "."
}

// unlessItLeaks is for advice to make a pool larger, when the end of a level may have hidden a leak.
func (t *track) unlessItLeaks(remedy string) string {
	if !t.piledUp && !t.climbing {
		return remedy
	}
	return "Its uses piled up. " + advice.LeakOr("Manager.Leaks, asked before the level ends,", remedy)
}

// canTellUnused waits for the game to be under way, and on the live page for it to be over.
func (r *report) canTellUnused() bool { return r.blind() == "" && !r.running }

func (r *report) wasted(t *track) bool {
	return !t.used && t.Initial > 0 && t.Size() > 0 && r.canTellUnused()
}

func (r refusals) String() string {
	return fmt.Sprintf("refused %s at its Max of %d", plural(r.calls, "call"), r.max)
}

func (r *report) byPhase(g *growth) string {
	var parts []string
	for id, n := range g.byPhase {
		switch phase := phaseID(id); {
		case n == 0:
		case phase == 0 && len(r.phases) == 1: // the game has no phases
			parts = append(parts, fmt.Sprint("by ", n))
		case phase == 0:
			parts = append(parts, fmt.Sprintf("by %d before the first change of phase", n))
		case phase == otherPhases:
			parts = append(parts, fmt.Sprintf("by %d in other phases", n))
		default:
			parts = append(parts, fmt.Sprintf("by %d in phase %s", n, quote(r.phases[id])))
		}
	}
	return strings.Join(parts, ", and ")
}

// blind says why the report has nothing to go by, so that it cannot pass by not looking.
func (r *report) blind() string {
	switch {
	case len(r.tracks) == 0:
		return "This manager has no pools. Are the game's on another one?"
	case r.samples == 0:
		return "There are no samples yet. Call Sample once a frame."
	case !slices.ContainsFunc(r.tracks, func(t *track) bool { return t.used }):
		return "No pool has been used yet."
	}
	return ""
}

// verdict stands in for the findings when there are none.
func (r *report) verdict() string { return cmp.Or(r.blind(), "Nothing to act on.") }

// caution is the price of a higher Initial.
func caution(findings []finding) string {
	if !slices.ContainsFunc(findings, func(f finding) bool { return f.Kind == grew && f.pool.growth.needed > f.pool.Initial }) {
		return ""
	}
	return "A shrink never goes below Initial, so a rare spike may be better left to grow."
}

// notes are facts that need no action.
func (r *report) notes() (notes []string) {
	for _, reason := range r.shrinks.reasons() {
		notes = append(notes, fmt.Sprintf("Shrinks for %s destroyed %s.", quote(reason), plural(r.shrinks.byReason[reason], "object")))
	}
	if n := r.shrinks.other; n > 0 {
		notes = append(notes, fmt.Sprintf("Shrinks for other reasons destroyed %s.", plural(n, "object")))
	}
	for _, t := range r.tracks {
		add := func(format string, args ...any) {
			notes = append(notes, "Pool "+quote(t.Name)+" "+fmt.Sprintf(format, args...)+".")
		}
		if t.above.asked && !t.leaks() {
			add("has not been seen at its Initial of %d since %s. %s", t.Initial, shrinkName(t.above.reason), t.holdings())
		}
		if g := t.oldGrowth; g.total > 0 {
			add("grew by %d before its sizes changed, with up to %d active and an Initial of %d", g.total, g.needed, g.initial)
		}
		if t.oldRefused.calls > 0 {
			add("%v, before that changed", t.oldRefused)
		}
		if !t.used && r.canTellUnused() && !r.wasted(t) {
			add("has not been used")
		}
	}
	return notes
}

func (t *track) holdings() string {
	switch {
	case t.NoShrink:
		return "It is NoShrink"
	case t.Timed > 0:
		return fmt.Sprintf("It has %d active, %d of them on timers, and %d idle", t.Active, t.Timed, t.Idle)
	}
	return fmt.Sprintf("It has %d active and %d idle", t.Active, t.Idle)
}

func shrinkName(reason string) string {
	if reason == "" {
		return "a shrink"
	}
	return "the shrink " + quote(reason)
}

// suggest looks for the pool that a name was meant for.
func (r *report) suggest(name string) string {
	remedy, nearest := "Check its spelling, unless another manager on the bus has it.", len(name)/2+1
	for _, t := range r.tracks {
		if t.Name == name {
			return "That pool had closed by then."
		}
		if d := distance(strings.ToLower(name), strings.ToLower(clip(t.Name))); d < nearest {
			remedy, nearest = fmt.Sprintf("Did you mean %s?", quote(t.Name)), d
		}
	}
	return remedy
}

// distance counts the bytes to add, drop or change that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			diagonal, row[j+1] = row[j+1], min(row[j+1]+1, row[j]+1, diagonal+rank(a[i] != b[j]))
		}
	}
	return row[len(b)]
}
