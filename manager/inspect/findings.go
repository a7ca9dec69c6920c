package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// kind is what a finding is about, worst first.
type kind int

const (
	refused kind = iota
	unknownName
	stillActive
	grew
	neverUsed
)

func (k kind) String() string {
	return [...]string{"refused", "unknown name", "still active", "grew", "never used"}[k]
}

// finding is something to act on. The page's template reads its exported fields.
type finding struct {
	Kind         kind
	What, Remedy string

	pool *track // nil for an unknown name
	size int    // orders those of one kind
}

func (r *report) findings() (all []finding) {
	for _, t := range r.tracks {
		add := func(k kind, size int, what, remedy string) {
			all = append(all, finding{k, "Pool " + quote(t.Name) + " " + what + ".", remedy, t, size})
		}
		if t.refused > 0 {
			add(refused, int(t.refused), fmt.Sprintf("refused %s at its Max of %d", plural(t.refused, "call"), t.refusedAt),
				"Unless that cap is a rule of the game, raise Max or release sooner.")
		}
		if s := t.stuck; s.active > 0 && t.Recycled == 0 {
			add(stillActive, s.active, fmt.Sprintf("stayed above its Initial of %d after %s, because it had %d still active", s.initial, shrinkName(s.reason), s.active),
				"Release them before the shrink. Manager.Leaks says who took them.")
		}
		if by, phases := r.growth(t); t.needed > 0 {
			remedy := fmt.Sprintf("An Initial of %d would have done.", t.needed)
			if t.refused > 0 {
				remedy += " With a higher Max, it will need more."
			}
			if by > t.needed-t.Initial && t.Destroyed > 0 {
				phases += ", as it also shrank in between"
			}
			add(grew, by, "grew "+phases, remedy)
		} else if by > 0 {
			add(grew, by, "grew "+phases, fmt.Sprintf("That was within its Initial of %d: Warm it first, or Discard fewer objects.", t.Initial))
		}
		if held := sizeOf(t.Stats); !t.used && held > 0 && r.samples > 0 {
			add(neverUsed, held, "was never used, and holds "+plural(held, "object"), "Unless other levels need it, lower Initial or make it Lazy.")
		}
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

func (r *report) growth(t *track) (total int, byPhase string) {
	var parts []string
	for id, n := range t.grew {
		total += n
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
	return total, strings.Join(parts, ", and ")
}

// caution goes with any advice to raise Initial, which can also be the wrong fix.
func (r *report) caution() string {
	if !slices.ContainsFunc(r.tracks, func(t *track) bool { return t.needed > 0 }) {
		return ""
	}
	return "Before you raise an Initial: a pool also grows when it leaks, so ask Manager.Leaks. " +
		"And a shrink never goes below Initial, so a rare spike may be better left to grow."
}

// notes are facts that need no action.
func (r *report) notes() (notes []string) {
	for _, reason := range r.shrinks.reasons() {
		notes = append(notes, fmt.Sprintf("Shrinks for %s destroyed %s.", quote(reason), plural(r.shrinks.byReason[reason], "object")))
	}
	if n := r.shrinks.other; n > 0 {
		notes = append(notes, fmt.Sprintf("Shrinks for other reasons destroyed %s.", plural(n, "object")))
	}
	if n := r.shrinks.withoutID; n > 0 {
		notes = append(notes, fmt.Sprintf("Trims without an ID, as for ShrinkAfter and Budget, destroyed %s.", plural(n, "object")))
	}
	for _, t := range r.tracks {
		if t.above.asked && !t.closed {
			notes = append(notes, fmt.Sprintf("Pool %s has not been seen at its Initial of %d since %s. It has %d active and %d idle.",
				quote(t.Name), t.Initial, shrinkName(t.above.reason), t.Active, t.Idle))
		}
		if !t.used && sizeOf(t.Stats) == 0 && r.samples > 0 {
			notes = append(notes, fmt.Sprintf("Pool %s was never used.", quote(t.Name)))
		}
	}
	return notes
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
