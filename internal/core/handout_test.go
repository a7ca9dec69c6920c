package core_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

var errBroken = errors.New("broken")

func TestWarmingCallsOnCreateOnly(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{Initial: 10})
	Equal(t, "OnCreate calls", l.Calls(OnCreate), 10)
	Equal(t, "other calls", l.Calls(Reset)+l.Calls(OnRelease)+l.Calls(OnDestroy), 0)
	Holds(t, p, 0, 10)
}

func TestWarmObjectsSurviveTheCollector(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{Initial: 10})
	runtime.GC()
	runtime.GC()
	GetN(t, p, 10)
	Equal(t, "OnCreate calls", l.Calls(OnCreate), 10)
}

func TestLazyPoolIsFilledByWarmOrDemand(t *testing.T) {
	p, _ := ledgerPool(t, pool.Config{Initial: 10, Lazy: true})
	Holds(t, p, 0, 0)
	Get(t, p)
	for _, want := range []int{4, 4, 1, 0} {
		made, err := p.Warm(4)
		NoError(t, err)
		Equal(t, "made", made, want)
	}
	Holds(t, p, 1, 9)
}

func TestEveryHandOutEqualsValue(t *testing.T) {
	type shot struct {
		HP    int
		Name  string
		Owner *int
		Path  [3]float64
	}
	value := shot{HP: 3, Name: "bolt", Owner: new(int)}
	p := NewPool(t, pool.Prototype[shot]{Name: "shot", Value: value}, pool.Config{Max: 2})
	dirty := func(s *shot) {
		Equal(t, "a hand-out", *s, value)
		*s = shot{9, "used", nil, [3]float64{1, 2, 3}}
	}
	for range 2 {
		dirty(Get(t, p).Value())
		_, err := p.Spawn(dirty)
		NoError(t, err)
		p.ReleaseAll()
		_, err = p.SpawnN(2, func(_ int, s *shot) { dirty(s) })
		NoError(t, err)
		p.ReleaseAll()
	}
}

func TestResetReplacesTheCopyFromTheFirstUse(t *testing.T) {
	p := NewPool(t, pool.Prototype[Thing]{Name: "a", Reset: func(o *Thing) { o.Serial++ }}, pool.Config{Max: 1})
	first := Get(t, p)
	Equal(t, "first use", *first.Value(), Thing{Serial: 1})
	first.Value().HP = 5
	first.Release()
	Equal(t, "second use", *Get(t, p).Value(), Thing{Serial: 2, HP: 5})
}

func TestReleaseLeavesTheFieldsAlone(t *testing.T) {
	everyPath(t, pool.Config{}, func(t *testing.T, p *things) {
		r := Get(t, p)
		obj := r.Value()
		obj.HP = 7
		r.Release()
		Equal(t, "HP", obj.HP, 7)
	})
}

func TestObjectsMayBeZeroBytesOrAMegabyte(t *testing.T) {
	tiny := NewPool(t, pool.Prototype[struct{}]{Name: "tiny"}, pool.Config{Debug: true})
	refs := GetN(t, tiny, 130)
	Equal(t, "distinct uses", refs[0] != refs[1] && refs[129].Value() != nil, true)
	Equal(t, "released and destroyed", tiny.ReleaseAll()+tiny.Shrink(), 260)

	huge := NewPool(t, pool.Prototype[[1 << 20]byte]{Name: "huge"}, pool.Config{Initial: 1})
	Spike(t, huge, 3)
	huge.Shrink()
	Equal(t, "whole megabytes", huge.Stats().Bytes>>20, 1)
}

func TestGrowthIsOneObjectPerHandOutUpToMax(t *testing.T) {
	for _, most := range []int{1, 3, 63, 64, 65, 200} {
		t.Run(fmt.Sprint(most), func(t *testing.T) {
			everyPath(t, pool.Config{Initial: 1, Max: most}, func(t *testing.T, p *things) {
				for i := range most {
					Spike(t, p, 1)
					Get(t, p)
					Holds(t, p, i+1, 0)
				}
				_, err := p.Get()
				Equal(t, "the bare error", err, pool.ErrExhausted)
				s, n := p.Stats(), uint64(most)
				Equal(t, "Stats", s, pool.Stats{Name: p.Name(), Initial: 1, Max: most, Active: p.Len(), Peak: most, Gets: 2 * n, Refused: 1, Created: n, Grown: n - 1, Bytes: s.Bytes})
			})
		})
	}
}

func TestLoopsSeeAnObjectOnlyAfterInit(t *testing.T) {
	everyPath(t, pool.Config{Initial: 4}, func(t *testing.T, p *things) {
		look := func(obj *Thing) {
			for _, other := range p.All() {
				Equal(t, "a visible object's HP", other.HP, 1)
			}
			obj.HP = 1
		}
		_, err := p.Spawn(look)
		NoError(t, err)
		_, err = p.SpawnN(5, func(_ int, obj *Thing) { look(obj) })
		NoError(t, err)
		Holds(t, p, 6, 0)
	})
}

func TestSpawnNNumbersItsObjectsInOrder(t *testing.T) {
	everyPath(t, pool.Config{Initial: 130}, func(t *testing.T, p *things) {
		n, err := p.SpawnN(200, func(i int, obj *Thing) { obj.HP = i })
		NoError(t, err)
		Equal(t, "count", n, 200)
		for i, r := range visited(p.InOrder()) {
			Equal(t, "position", r.Value().HP, i)
		}
		Equal(t, "Peak", p.Stats().Peak, 200)
	})
}

func TestShortBatchIsOneRefusal(t *testing.T) {
	for whenFull, want := range map[pool.WhenFull]int{pool.Refuse: 3, pool.RecycleOldest: 5} {
		everyPath(t, pool.Config{Initial: 4, Max: 5, WhenFull: whenFull}, func(t *testing.T, p *things) {
			GetN(t, p, 2)
			n, err := p.SpawnN(100, nil)
			Equal(t, "error", err, pool.ErrExhausted)
			Equal(t, "count", n, want)
			Equal(t, "refusals", p.Stats().Refused, 1)
		})
	}
}

func TestRecycleOldestEndsTheOldestUse(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{Max: 3, WhenFull: pool.RecycleOldest})
	r := GetN(t, p, 3)
	r[0].Release()
	r = append(r, Get(t, p)) // the youngest use now has the lowest slot
	victim := r[1].Value()
	r = append(r, Get(t, p))
	Equal(t, "the object handed out", r[4].Value(), victim)
	Equal(t, "survivors", slices.Equal(visited(p.InOrder()), r[2:]), true)
	MustBeStale(t, r[1])
	Equal(t, "Recycled", p.Stats().Recycled, 1)
	Equal(t, "OnRelease calls", l.Calls(OnRelease), 2)
}

func TestRecycleOldestWithNoVictimIsExhausted(t *testing.T) {
	p := plainPool(t, pool.Config{Max: 1, WhenFull: pool.RecycleOldest})
	var inner error
	_, err := p.Spawn(func(*Thing) { _, inner = p.Get() })
	NoError(t, err)
	Equal(t, "Get inside init", inner, pool.ErrExhausted)
}

func TestFailedOnCreateCostsNoCapacity(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{Max: 3})
	l.During = func(Hook, *Thing) error { return errBroken }
	for range 3 {
		_, err := p.Get()
		ErrorIs(t, err, errBroken, "Thing", "OnCreate")
	}
	l.During = nil
	GetN(t, p, 3)
	l.Check(t, 3)
	Holds(t, p, 3, 0)
}

func TestFailedNewDestroysWhatItMade(t *testing.T) {
	for _, fail := range []func() error{func() error { return errBroken }, func() error { panic(errBroken) }} {
		l := new(Ledger)
		l.During = func(hook Hook, _ *Thing) error {
			if hook == OnCreate && l.Alive() == 3 {
				return fail()
			}
			return nil
		}
		var err error
		if _, value := Survive(func() { err = refusal(l.Prototype("a"), pool.Config{Initial: 5}) }); value != nil {
			err = value.(error)
		}
		ErrorIs(t, err, errBroken)
		Equal(t, "OnDestroy calls", l.Calls(OnDestroy), 3)
		l.Check(t, 0)
	}
}

func TestOneHandOutRecyclesAtMostMaxUses(t *testing.T) {
	for _, hook := range []Hook{OnRelease, Reset} {
		for _, most := range []int{1, 20, 3000} {
			p, l := ledgerPool(t, pool.Config{Max: most, WhenFull: pool.RecycleOldest})
			GetN(t, p, most)
			l.During = func(h Hook, _ *Thing) error {
				if h == hook {
					_, _ = p.Get()
					_, _ = p.SpawnN(2, nil)
				}
				return nil
			}
			for turn := 1; turn <= 2; turn++ {
				Get(t, p)
				Equal(t, "OnRelease calls", l.Calls(OnRelease), turn*most)
			}
			l.During = nil
			NoError(t, audit(p, true))
		}
	}
}

func TestRecyclingHookOnAnotherGoroutineGetsNobodyRefused(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{Max: 3, WhenFull: pool.RecycleOldest})
	GetN(t, p, 3)
	inside, resume, result := make(chan struct{}), make(chan struct{}), make(chan error)
	l.During = func(hook Hook, _ *Thing) error {
		if hook == OnRelease && l.Calls(OnRelease) == 1 {
			close(inside)
			<-resume
		}
		return nil
	}
	go func() {
		_, err := p.Get()
		result <- err
	}()
	<-inside
	GetN(t, p, 20)
	close(resume)
	NoError(t, <-result)
}

func TestBatchAboveTheLimitIsRefusedBeforeAnythingIsMade(t *testing.T) {
	for most, want := range map[int]int{0: 0, 100: 100} {
		p := plainPool(t, pool.Config{Max: most})
		n, err := p.SpawnN(math.MaxInt, nil)
		Equal(t, "error", err, pool.ErrExhausted)
		Equal(t, "count and refusals", n == want && p.Stats().Refused == 1, true)
		Holds(t, p, want, 0)
	}
}

func TestBatchIsTheSameGameWhateverIsIdle(t *testing.T) {
	play := func(cfg pool.Config) (story []int) {
		cfg.Max = 100
		p := plainPool(t, cfg)
		_, _ = p.SpawnN(90, func(i int, obj *Thing) {
			obj.HP = i
			_, _ = p.Spawn(func(obj *Thing) { obj.HP = -i })
		})
		for _, obj := range p.InOrder() {
			story = append(story, obj.HP)
		}
		return story
	}
	for _, cfg := range []pool.Config{{Initial: 1}, {Initial: 30}, {Initial: 100}, {Initial: 100, Debug: true}} {
		Equal(t, fmt.Sprint("the same uses with ", cfg), slices.Equal(play(cfg), play(pool.Config{})), true)
	}
}

func TestInitThatSpawnsRecyclesAtMostMaxUsesToo(t *testing.T) {
	p := plainPool(t, pool.Config{Max: 20, WhenFull: pool.RecycleOldest})
	GetN(t, p, 20)
	var split func(*Thing)
	split = func(*Thing) {
		_, _ = p.Spawn(split)
		_, _ = p.Spawn(split)
	}
	must(p.Spawn(split))
	Equal(t, "recycled", p.Stats().Recycled, 20)

	Panics(t, func() { _, _ = p.Spawn(func(*Thing) { panic("init") }) })
	Holds(t, p, 19, 0)
	GetN(t, p, 50)
	NoError(t, audit(p, true))
}
