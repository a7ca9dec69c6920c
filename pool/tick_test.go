package pool_test

import (
	"math"
	"slices"
	"testing"
	"time"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

func TestTickReleasesWhatIsDueEarliestFirst(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{})
	var order []int
	l.In(OnRelease, func(obj *Thing) { order = append(order, obj.Serial) })
	for _, d := range []time.Duration{30, 10, 31, 20, 10} {
		Get(t, p).ReleaseAfter(d)
	}
	p.Tick(9)
	Equal(t, "released early", len(order), 0)
	p.Tick(21)
	Equal(t, "order", slices.Equal(order, []int{2, 5, 4, 1}), true)
}

func TestReleaseAfterReplacesTheEarlierTimer(t *testing.T) {
	everyPath(t, pool.Config{}, func(t *testing.T, p *things) {
		longer, shorter := Get(t, p), Get(t, p)
		longer.ReleaseAfter(1)
		longer.ReleaseAfter(10)
		shorter.ReleaseAfter(10)
		shorter.ReleaseAfter(1)
		p.Tick(5)
		Equal(t, "only the shorter fired", longer.Active() && !shorter.Active(), true)
	})
}

func TestTimerDiesWithItsUse(t *testing.T) {
	for name, c := range map[string]struct {
		whenFull pool.WhenFull
		end      func(*things, ref)
	}{
		"Release":    {pool.Refuse, func(_ *things, r ref) { r.Release() }},
		"ReleaseAll": {pool.Refuse, func(p *things, _ ref) { p.ReleaseAll() }},
		"Discard":    {pool.Refuse, func(_ *things, r ref) { r.Discard() }},
		"recycling":  {pool.RecycleOldest, func(*things, ref) {}},
	} {
		t.Run(name, func(t *testing.T) {
			everyPath(t, pool.Config{Max: 1, WhenFull: c.whenFull}, func(t *testing.T, p *things) {
				old := Get(t, p)
				old.ReleaseAfter(time.Second)
				c.end(p, old)
				next := Get(t, p)
				p.Tick(time.Hour)
				Equal(t, "the new use survives", next.Active(), true)
			})
		})
	}
}

func TestTimerSetDuringTickWaitsForTheNext(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{})
	l.In(OnRelease, func(*Thing) { Get(t, p).ReleaseAfter(0) })
	Get(t, p).ReleaseAfter(0)
	for tick := 1; tick <= 3; tick++ {
		p.Tick(time.Hour)
		Equal(t, "OnRelease calls", l.Calls(OnRelease), tick)
	}
	l.During = nil
}

func TestHugeDurationsDoNotWrap(t *testing.T) {
	p := plainPool(t, pool.Config{ShrinkAfter: math.MaxInt64})
	for range 4 {
		r := Get(t, p)
		r.ReleaseAfter(math.MaxInt64)
		p.Tick(time.Hour)
		Equal(t, "active after an hour", r.Active(), true)
		p.Tick(math.MaxInt64)
		Equal(t, "active in the end", r.Active(), false)
		p.Tick(math.MaxInt64)
	}
}
