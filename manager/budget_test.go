package manager_test

import (
	"cmp"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

const megabyte = 1 << 20

// heavy returns a new pool of n idle objects that own a megabyte each.
func heavy(t *testing.T, m *manager.Manager, name string, cfg pool.Config, n int) *things {
	t.Helper()
	p := create(t, m, pool.Prototype[Thing]{Name: name, Bytes: megabyte}, cfg)
	Spike(t, p, n)
	return p
}

func TestBudgetAsksThePoolWithMostIdleBytesForJustEnough(t *testing.T) {
	for _, quota := range []int{0, 1} {
		t.Run(fmt.Sprint(quota), func(t *testing.T) {
			m := newManager(t, manager.Options{Budget: 14*megabyte + megabyte/2, TrimPerTick: quota})
			small, large := heavy(t, m, "small", pool.Config{}, 9), heavy(t, m, "large", pool.Config{}, 10)
			many := spiked(t, m, "many light ones", pool.Config{}, 500)
			answers := Record[events.Shrunk](t, m.Bus())

			ticks(m, 50) // the first holds the spike, which is then spared for a second
			Holds(t, large, 0, 10)
			ticks(m, 20)
			Holds(t, large, 0, 5)
			Holds(t, small, 0, 9)
			Holds(t, many, 0, 500)
			answers.Expect(t, events.Shrunk{Reason: "Budget", Pool: "large", Destroyed: 5})
		})
	}
}

func TestBudgetIsMetInOneTickEvenThoughMemoryGoesByBlocks(t *testing.T) {
	const budget = 100_000
	m := newManager(t, manager.Options{Budget: budget})
	p := spiked(t, m, "a", pool.Config{}, 20_000)
	m.Tick(time.Second)
	m.Tick(time.Second)
	if bytes := p.Stats().Bytes; bytes > budget || bytes < budget/2 {
		t.Fatalf("%d bytes are left, want a little under %d", bytes, budget)
	}
}

func TestBudgetIsSoftAndWarnsOnce(t *testing.T) {
	logger, logs := newLog()
	m := newManager(t, manager.Options{Budget: megabyte, Logger: logger})
	floor, exempt := heavy(t, m, "floor", pool.Config{Initial: 2}, 5), heavy(t, m, "exempt", pool.Config{NoShrink: true}, 5)
	inUse := heavy(t, m, "in use", pool.Config{}, 5)
	GetN(t, inUse, 3)
	ticks(m, 200)
	Holds(t, floor, 0, 2)
	Holds(t, exempt, 0, 5)
	Holds(t, inUse, 3, 0)
	Equal(t, "warnings", logs.FilterMessageSnippet("budget").Len(), 1)
}

func TestBudgetThatCannotBeMetRebuildsNothing(t *testing.T) {
	for _, dt := range []time.Duration{0, frame, time.Minute} {
		m := newManager(t, manager.Options{Budget: 1})
		scratch := create(t, m, Plain("a"), pool.Config{})
		for range 200 {
			Spike(t, scratch, 70) // none is active when the tick comes
			m.Tick(dt)
		}
		Equal(t, "objects created", scratch.Stats().Created, 70)
	}
}

func TestBudgetDebtIsWaivedOnceMetButAnEventsIsNot(t *testing.T) {
	for event, left := range map[bool]int{false: 9, true: 0} {
		m := newManager(t, manager.Options{Budget: 12 * megabyte, TrimPerTick: 1})
		p, other := heavy(t, m, "a", pool.Config{}, 10), heavy(t, m, "b", pool.Config{Initial: 8}, 8)
		m.Tick(time.Second)
		m.Tick(time.Second)
		if event {
			shrink(m)
		}
		other.Close()
		ticks(m, 20)
		Holds(t, p, 0, left)
	}
}

func TestBudgetCountsTheBookkeepingThatATrimFrees(t *testing.T) {
	const budget = 60_000
	for _, quota := range []int{0, 500} {
		for _, initial := range []int{0, 2000} { // the second leaves nothing but bookkeeping to free
			logger, logs := newLog()
			m := newManager(t, manager.Options{Budget: budget + 20*int64(initial), TrimPerTick: quota, Logger: logger})
			large, small := create(t, m, Plain("large"), pool.Config{Initial: initial}), spiked(t, m, "small", pool.Config{}, 500)
			for _, r := range GetN(t, large, cmp.Or(initial, 10_000)) {
				r.ReleaseAfter(0)
			}
			for range large.InOrder() {
				break
			}
			m.Tick(time.Second)
			warnings := logs.FilterMessageSnippet("budget").Len()
			m.Tick(time.Second)
			ticks(m, 30)

			Holds(t, small, 0, 500)
			Equal(t, "much of the large pool is left", large.Stats().Idle > 1000, true)
			Equal(t, "met", large.Stats().Bytes+small.Stats().Bytes <= budget+20*int64(initial), true)
			Equal(t, "warnings after the spike", logs.FilterMessageSnippet("budget").Len(), warnings)
		}
	}
}

func TestBudgetSpendsTheWholeQuota(t *testing.T) {
	m := newManager(t, manager.Options{Budget: 1, TrimPerTick: 10_000})
	var last *things
	for i := range 1000 {
		last = spiked(t, m, fmt.Sprint(i), pool.Config{}, 20)
	}
	ticks(m, 51)
	Holds(t, last, 0, 20)
	ticks(m, 1)
	for _, s := range m.Stats() {
		Equal(t, "idle", s.Idle, 0)
	}
}

func TestBudgetWaitsForAnEventThatWillMeetIt(t *testing.T) {
	for _, quota := range []int{0, 1, 3} {
		m := newManager(t, manager.Options{Budget: 25 * megabyte, TrimPerTick: quota})
		named, other := heavy(t, m, "named", pool.Config{}, 10), heavy(t, m, "other", pool.Config{}, 20)
		m.Tick(time.Second)
		m.Bus().Publish(events.NewShrink("", "named"))
		m.Tick(time.Second)
		ticks(m, 20)
		Holds(t, named, 0, 0)
		Holds(t, other, 0, 20)
	}
}

func TestBudgetNeverActsOnAWeightFromBeforeUserCodeRan(t *testing.T) {
	for _, inHook := range []bool{false, true} {
		m, l := newManager(t, manager.Options{Budget: 25 * megabyte}), new(Ledger)
		proto := l.Prototype("first")
		proto.Bytes = megabyte
		first := create(t, m, proto, pool.Config{})
		Spike(t, first, 20)
		second, third := heavy(t, m, "second", pool.Config{NoShrink: true}, 20), heavy(t, m, "third", pool.Config{}, 18)
		left := 0
		if inHook {
			l.In(OnDestroy, func(*Thing) { second.Shrink() })
			left = 6
		} else {
			events.Subscribe(m.Bus(), func(events.Shrunk) { second.Shrink() })
		}
		m.Tick(time.Second)
		m.Tick(time.Second)
		Holds(t, first, 0, left)
		Holds(t, third, 0, 18)
	}
}

func TestBudgetsSumDoesNotWrap(t *testing.T) {
	m := newManager(t, manager.Options{Budget: megabyte})
	for i := range 4 {
		Spike(t, create(t, m, pool.Prototype[Thing]{Name: fmt.Sprint(i), Bytes: math.MaxInt}, pool.Config{}), 2)
	}
	light := spiked(t, m, "light", pool.Config{}, 5)
	m.Tick(math.MaxInt64)
	m.Tick(math.MaxInt64)
	for _, s := range m.Stats()[:4] {
		Equal(t, "idle", s.Idle, 0)
	}
	Holds(t, light, 0, 5)
}

func TestDebugDoesNotChangeWhatTheBudgetTrims(t *testing.T) {
	left := func(debug bool) int {
		m := newManager(t, manager.Options{Budget: 50_000})
		p := spiked(t, m, "a", pool.Config{Debug: debug}, 5000)
		m.Tick(time.Second)
		m.Tick(time.Second)
		return p.Stats().Idle
	}
	Equal(t, "idle", left(true), left(false))
}

func TestBudgetLeavesAWarmGetNothingToAllocate(t *testing.T) {
	m := newManager(t, manager.Options{Budget: 1})
	p := create(t, m, Plain("a"), pool.Config{Initial: 640, Max: 640, WhenFull: pool.RecycleOldest})
	_, objects := Allocated(func() func() {
		NoError(t, errorOf(p.SpawnN(640, nil)))
		m.ReleaseAll()
		ticks(m, 100)
		return func() { _, _ = p.SpawnN(640, nil) }
	})
	Equal(t, "allocations", objects, 0)
}

func TestBudgetWaitsForAnEventThatAHandlerPublishes(t *testing.T) {
	m := newManager(t, manager.Options{Budget: 20 * megabyte, TrimPerTick: 100})
	first, other := heavy(t, m, "first", pool.Config{}, 20), heavy(t, m, "other", pool.Config{}, 15)
	named := heavy(t, m, "named", pool.Config{}, 10)
	events.Subscribe(m.Bus(), func(events.Shrunk) { m.Bus().Publish(events.NewShrink("", "named")) })
	for range 4 {
		m.Tick(time.Second)
	}
	Holds(t, first, 0, 0)
	Holds(t, named, 0, 0)
	Holds(t, other, 0, 15)
}
