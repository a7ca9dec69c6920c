// Package advice turns a pool's counts into remedies, so that inspect and managertest give the same.
package advice

import (
	"fmt"

	"github.com/gamepool/gamepool/internal/core"
)

// ClimbSteps is how often a count has to rise before it is said to climb. Fewer
// would take a level that sets its scene for one that leaks.
const ClimbSteps = 10

// Peak is the most objects that were active between two looks at a pool. If that cannot
// be told, it errs on the high side for a pool that grew, so that it does as an Initial.
func Peak(before, now core.Stats) int {
	grown, held := int(now.Grown-before.Grown), before.Size()+int(now.Created-before.Created)
	wasReset := now.Peak < before.Peak || now.Peak < min(grown, now.Size()-before.Size())
	switch {
	case grown > 0 && wasReset:
		return held
	case now.Peak > before.Peak:
		return now.Peak
	case grown > 0: // Peak may be from long ago
		return min(held, max(now.Peak, now.Size()))
	default:
		return now.Active
	}
}

// Capped returns n, or the pool's Max if that is less.
func Capped(s core.Stats, n int) int {
	if s.Max > 0 {
		return min(n, s.Max)
	}
	return n
}

// Growth names every cause of a pool's growth that may apply, because mending one alone
// would leave it growing. needed is the Initial that its uses called for.
func Growth(s core.Stats, needed int, discarded uint64) (remedy string) {
	switch needed = Capped(s, needed); {
	case needed > s.Initial && s.Lazy:
		remedy = fmt.Sprintf("An Initial of %d would have done, with Warm before play.", needed)
	case needed > s.Initial:
		remedy = fmt.Sprintf("An Initial of %d would have done.", needed)
	case s.Lazy:
		remedy = fmt.Sprintf("Its Initial of %d is enough, but it is Lazy: call Warm before play.", s.Initial)
	case discarded > 0:
		remedy = fmt.Sprintf("Its Initial of %d is enough.", s.Initial)
	default:
		remedy = fmt.Sprintf("Its Initial of %d is enough, but a shrink or a failed hook left gaps: call Warm before play.", s.Initial)
	}
	if discarded > 0 {
		remedy += fmt.Sprintf(" Discard destroyed %d: use Release, or call Warm after Discard.", discarded)
	}
	return remedy
}

// Leak is for a pool whose count only climbs. finder is the call that lists leaks.
func Leak(finder string) string {
	return "Look for a leak before you change its sizes: " + finder + " says who took them. If they are meant to stay, set Config.LongLived."
}

// LeakOr is for uses that may have leaked, or may be what the game needs.
func LeakOr(finder, remedy string) string {
	return "If they should have ended sooner, that is a leak: " + finder + " says who took them. If not: " + remedy
}

// Order is for a pool whose objects were released after its shrink.
const Order = "Release first and shrink second: a shrink before ReleaseAll finds nothing idle."
