package core_test

import (
	"testing"
	"time"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

func TestShrinkNeverGoesBelowInitial(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{Initial: 2})
	Spike(t, p, 10)
	Equal(t, "destroyed", p.Shrink(), 8)
	Equal(t, "destroyed the second time", p.Shrink(), 0)
	Equal(t, "OnDestroy calls", l.Calls(OnDestroy), 8)
	Holds(t, p, 0, 2)
}

func TestShrinkNeverTouchesActiveObjects(t *testing.T) {
	everyPath(t, pool.Config{Initial: 2}, func(t *testing.T, p *things) {
		refs := GetN(t, p, 10)
		for i, r := range refs {
			r.Value().HP = i
			if i%2 == 0 {
				r.Release()
			}
		}
		Equal(t, "destroyed", p.Shrink(), 5)
		Holds(t, p, 5, 0)
		for i := 1; i < 10; i += 2 {
			Equal(t, "HP", refs[i].Value().HP, i)
		}
	})
}

func TestTrimDestroysAtMostN(t *testing.T) {
	everyPath(t, pool.Config{Initial: 2, NoShrink: true}, func(t *testing.T, p *things) {
		Spike(t, p, 10)
		for _, want := range []int{3, 3, 2, 0} {
			Equal(t, "destroyed", p.Trim(3), want)
		}
	})
}

func TestLowerMaxDestroysTheSurplusAsItComesBack(t *testing.T) {
	everyPath(t, pool.Config{}, func(t *testing.T, p *things) {
		refs := GetN(t, p, 4)
		Spike(t, p, 3)
		NoError(t, p.Resize(0, 2))
		for i, r := range refs[:2] {
			Holds(t, p, 4-i, 0)
			r.Release()
			_, err := p.Get()
			Equal(t, "Get", err, pool.ErrExhausted)
		}
		refs[2].Release()
		Holds(t, p, 1, 1)
	})

	p, l := ledgerPool(t, pool.Config{})
	refs := GetN(t, p, 2)
	NoError(t, p.Resize(0, 1))
	refs[0].Release()
	Equal(t, "OnRelease and OnDestroy calls", [2]int{l.Calls(OnRelease), l.Calls(OnDestroy)}, [2]int{1, 1})
	l.Check(t, 1)
}

func TestResizeWarmsUnlessLazy(t *testing.T) {
	for lazy, want := range map[bool]int{false: 5, true: 0} {
		p := plainPool(t, pool.Config{Max: 1, Lazy: lazy})
		NoError(t, p.Resize(5, 0))
		NoError(t, p.Resize(1, 0))
		Holds(t, p, 0, want)
		Equal(t, "Max", p.Stats().Max, 0)
	}
}

func TestRefusedResizeChangesNothing(t *testing.T) {
	p := plainPool(t, pool.Config{Initial: 2, Max: 3, WhenFull: pool.RecycleOldest})
	before := p.Stats()
	ErrorIs(t, p.Resize(4, 3), pool.ErrConfig, "Initial")
	ErrorIs(t, p.Resize(1, 0), pool.ErrConfig, "RecycleOldest")
	Equal(t, "Stats", p.Stats(), before)
}

func TestShrinkAfterTrimsToEachWindowsHighestCount(t *testing.T) {
	everyPath(t, pool.Config{Initial: 2, ShrinkAfter: time.Second}, func(t *testing.T, p *things) {
		for _, window := range []struct{ spike, left int }{{50, 50}, {20, 20}, {30, 30}, {1, 2}} {
			Spike(t, p, window.spike)
			before := p.Stats().Idle
			p.Tick(time.Second - 1)
			Holds(t, p, 0, before)
			p.Tick(1)
			Holds(t, p, 0, window.left)
		}
		Equal(t, "Peak", p.Stats().Peak, 50)
	})
}

func TestLowerMaxCountsAnObjectThatIsInsideAHook(t *testing.T) {
	p := plainPool(t, pool.Config{Initial: 3})
	must(p.Spawn(func(*Thing) { NoError(t, p.Resize(0, 1)) }))
	Holds(t, p, 1, 0)
}

func TestRecyclingBringsAPoolDownToALowerMax(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{Max: 5, WhenFull: pool.RecycleOldest})
	GetN(t, p, 5)
	NoError(t, p.Resize(0, 2))
	for _, left := range []int{4, 3, 2, 2} {
		Get(t, p)
		Holds(t, p, left, 0)
		l.Check(t, left)
	}
}

func TestLowerMaxTakesEffectEvenIfOnReleaseRespawns(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{Max: 100, WhenFull: pool.RecycleOldest})
	GetN(t, p, 100)
	NoError(t, p.Resize(0, 5))
	l.During = func(hook Hook, _ *Thing) error {
		if hook == OnRelease {
			_, _ = p.Get()
		}
		return nil
	}
	Get(t, p)
	l.During = nil
	Holds(t, p, 5, 0)
}
