// Package demand remembers how many objects a pool has had in use: ever, for
// Stats.Peak; in the last window, for ShrinkAfter; and lately, for the budget.
package demand

import (
	"slices"
	"time"

	"github.com/gamepool/gamepool/internal/gametime"
)

// grace is how long the budget spares what was in use. Without it, a budget that
// is too small would destroy and rebuild the same objects every frame.
const grace = time.Second

// Meter is told each frame's highest active count. It goes by the pool's own clock, which
// Restore turns back, so a frame that is played again is no extra time.
type Meter struct {
	peak  int // since the start or ResetPeak
	early int // this frame's highest count before a ResetPeak

	window     time.Duration // ShrinkAfter; zero or less means none
	windowEnd  gametime.Time
	windowHigh int // in the window under way
	needed     int // in the last window that ended, and ever since

	// The frames of the last grace, oldest first and with falling counts: one that is
	// neither the highest nor the last to expire can never matter.
	recent     []mark
	keepRecent bool
	top        int // the highest count since Halved was last true
}

type mark struct {
	count   int
	expires gametime.Time
}

// New returns a meter whose first window begins now.
func New(window time.Duration) Meter {
	return Meter{window: window, windowEnd: gametime.Time{}.Add(window)}
}

// KeepRecent turns Recent and Halved on.
func (m *Meter) KeepRecent() { m.keepRecent = true }

// EndFrame records the frame that ends at the clock's present, and reports whether
// a window ends with it.
func (m *Meter) EndFrame(clock *gametime.Clock, high int) (windowEnded bool) {
	m.peak = max(m.peak, high)
	high, m.early = max(high, m.early), 0
	if m.keepRecent {
		m.remember(clock, high)
	}
	m.windowHigh, m.needed = max(m.windowHigh, high), max(m.needed, high)
	if m.window <= 0 {
		return false
	}
	if !clock.Reached(m.windowEnd) {
		m.windowEnd = within(m.windowEnd, clock, m.window)
		return false
	}
	m.needed, m.windowHigh, m.windowEnd = m.windowHigh, 0, clock.After(m.window)
	return true
}

// remember counts a frame as in use up to its end, so that even ticks longer than
// the grace spare what each frame needs.
func (m *Meter) remember(clock *gametime.Clock, high int) {
	m.top = max(m.top, high)
	m.recent = slices.DeleteFunc(m.recent, func(old mark) bool { return old.count <= high || clock.Reached(old.expires) })
	for i := range m.recent {
		m.recent[i].expires = within(m.recent[i].expires, clock, grace)
	}
	if n, expires := len(m.recent), clock.After(grace); n == 0 || m.recent[n-1].expires.Before(expires) {
		m.recent = append(m.recent, mark{high, expires})
	}
}

// within brings a moment forward to at most d from now. Otherwise a Restore to an hour
// ago would put every trim off for an hour.
func within(t gametime.Time, clock *gametime.Clock, d time.Duration) gametime.Time {
	if latest := clock.After(d); latest.Before(t) {
		return latest
	}
	return t
}

// In the methods below, high is the highest count so far in the frame under way.

// Peak is the highest count since the start or ResetPeak.
func (m *Meter) Peak(high int) int { return max(m.peak, high) }

// ResetPeak forgets the peak, and nothing else. The caller starts high afresh.
func (m *Meter) ResetPeak(high int) { m.peak, m.early = 0, max(m.early, high) }

// Needed is the highest count since the last complete window began.
func (m *Meter) Needed(high int) int { return max(m.needed, m.early, high) }

// Recent is the highest count of the last second.
func (m *Meter) Recent(high int) int {
	if len(m.recent) > 0 {
		high = max(high, m.recent[0].count)
	}
	return max(m.early, high)
}

// Halved is true once each time that Recent has fallen below half of what it was.
func (m *Meter) Halved(high int) bool {
	if m.Recent(high) >= m.top-m.top/2 {
		return false
	}
	m.top = m.Recent(high)
	return true
}
