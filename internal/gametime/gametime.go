// Package gametime is the arithmetic of game time. Every clock in the library is
// a Clock, so rounding and overflow are dealt with here and nowhere else.
package gametime

import (
	"math"
	"math/bits"
	"time"
)

// Time is a moment on one Clock, in nanoseconds. It has 128 bits, so no sum of
// ticks overflows it.
type Time struct{ hi, lo uint64 }

// Add returns the moment d later. A negative d counts as zero.
func (t Time) Add(d time.Duration) Time {
	lo, carry := bits.Add64(t.lo, uint64(max(d, 0)), 0)
	return Time{t.hi + carry, lo}
}

// Before reports whether t is earlier than u.
func (t Time) Before(u Time) bool { return t.hi < u.hi || t.hi == u.hi && t.lo < u.lo }

// Since returns t - u, held between zero and the longest Duration.
func (t Time) Since(u Time) time.Duration {
	lo, borrow := bits.Sub64(t.lo, u.lo, 0)
	hi, negative := bits.Sub64(t.hi, u.hi, borrow)
	switch {
	case negative != 0:
		return 0
	case hi != 0:
		return math.MaxInt64
	}
	return time.Duration(min(lo, math.MaxInt64))
}

// Low returns the low 64 bits, for sorting moments that lie close together.
func (t Time) Low() uint64 { return t.lo }

// Floor rounds t down to a multiple of unit, which must be a power of two.
func (t Time) Floor(unit time.Duration) Time { return Time{t.hi, t.lo &^ uint64(unit-1)} }

// Clock adds up ticks. The zero Clock is ready.
//
// A dt such as time.Second/60 has lost a fraction of a nanosecond, so sixty of
// them fall short of a second. The clock makes up for that with one nanosecond
// for each such tick. It adds that only with the next tick, because the fraction
// was less than a whole one.
type Clock struct {
	now  Time
	owed time.Duration // 1 if the last tick that moved the clock was rounded, else 0
}

// Advance adds one tick. A dt at or below zero does nothing.
func (c *Clock) Advance(dt time.Duration) {
	if dt <= 0 {
		return
	}
	c.now, c.owed = c.now.Add(c.owed).Add(dt), 0
	if mayBeRounded(dt) {
		c.owed = 1
	}
}

// mayBeRounded is false for round numbers, and for ticks so short that they are
// counts and not times, where a nanosecond each would add up to whole ticks.
func mayBeRounded(dt time.Duration) bool {
	const millisecond = time.Second / 1000
	return dt >= millisecond/10 && dt%millisecond != 0 && time.Second%dt != 0
}

// Now returns the present moment.
func (c *Clock) Now() Time { return c.now }

// After returns the moment at which d will have passed.
func (c *Clock) After(d time.Duration) Time {
	if d <= 0 {
		return c.now
	}
	return c.now.Add(c.owed).Add(d)
}

// Until is the inverse of After. It is zero for a moment that has been reached.
func (c *Clock) Until(t Time) time.Duration { return t.Since(c.now.Add(c.owed)) }

// Reached reports whether t is now or in the past.
func (c *Clock) Reached(t Time) bool { return !c.now.Before(t) }
