package gametime

import (
	"math"
	"testing"
	"time"
)

func ticksFor(c *Clock, d, dt time.Duration) (n int) {
	for end := c.After(d); n == 0 || !c.Reached(end); n++ {
		c.Advance(dt)
	}
	return n
}

func TestRoundingNeitherCostsNorSavesATick(t *testing.T) {
	var c Clock // one for all, so that each case starts from what the last left
	for rate := 1; rate <= 2000; rate++ {
		dt := time.Second / time.Duration(rate)
		for d, want := range map[time.Duration]int{3 * time.Second: 3 * rate, 5 * dt: 5, 500 * dt: 500, 0: 1} {
			if got := ticksFor(&c, d, dt); got != want {
				t.Fatalf("%v at %d a second took %d ticks, want %d", d, rate, got, want)
			}
		}
	}
	for _, dt := range []time.Duration{1, 7, time.Microsecond, 100 * time.Microsecond, 3 * time.Millisecond} {
		if got := ticksFor(&c, 200_000*dt, dt); got != 200_000 {
			t.Fatalf("200,000 times %v took %d ticks", dt, got)
		}
	}
}

func TestWhatIsLeftTakesTheTicksThatAreLeft(t *testing.T) {
	var c Clock
	end := c.After(time.Second)
	for left := 60; left > 0; left-- {
		if got := ticksFor(new(Clock), c.Until(end), time.Second/60); got != left {
			t.Fatalf("%d ticks, want %d", got, left)
		}
		c.Advance(time.Second / 60)
	}
}

func TestTimeNeverWraps(t *testing.T) {
	var c Clock
	for range 10 {
		before := c.Now()
		c.Advance(math.MaxInt64)
		c.Advance(-5)
		end := c.After(math.MaxInt64)
		if c.Now().Since(Time{}) != math.MaxInt64 || before.Since(c.Now()) != 0 || c.Reached(end) || c.Until(end) != math.MaxInt64 {
			t.Fatalf("at %v", c.Now())
		}
	}
}
