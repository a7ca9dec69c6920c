package manager_test

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

func shrink(m *manager.Manager) events.Shrink {
	e := events.NewShrink("test")
	m.Bus().Publish(e)
	return e
}

func ticks(m *manager.Manager, n int) {
	for range n {
		m.Tick(frame)
	}
}

func TestQuotaIsForAllPoolsTogether(t *testing.T) {
	m := newManager(t, manager.Options{TrimPerTick: 10})
	a, b := spiked(t, m, "a", pool.Config{Initial: 2}, 25), spiked(t, m, "b", pool.Config{}, 3)
	answers := Record[events.Shrunk](t, m.Bus())
	e := shrink(m)
	Holds(t, a, 0, 25)

	m.Tick(0)
	Holds(t, a, 0, 18)
	Holds(t, b, 0, 0)
	answers.Expect(t, events.Shrunk{Cause: e.ID, Pool: "b", Destroyed: 3})
	m.Tick(0)
	answers.Expect(t)
	ticks(m, 5)
	Holds(t, a, 0, 2)
	answers.Expect(t, events.Shrunk{Cause: e.ID, Pool: "a", Destroyed: 23})
}

func TestDebtIsFixedWhenTheEventArrivesAndOnlyFalls(t *testing.T) {
	m := newManager(t, manager.Options{TrimPerTick: 2})
	p := spiked(t, m, "a", pool.Config{}, 10)
	shrink(m)
	Spike(t, p, 30)
	ticks(m, 50)
	Holds(t, p, 0, 20)

	answers := Record[events.Shrunk](t, m.Bus())
	e := shrink(m)
	GetN(t, p, 15)
	m.Tick(frame)
	m.ReleaseAll()
	ticks(m, 50)
	Holds(t, p, 0, 15)
	answers.Expect(t, events.Shrunk{Cause: e.ID, Pool: "a", Destroyed: 5})
}

func TestSecondEventOwesOnlyWhatTheFirstDoesNot(t *testing.T) {
	m := newManager(t, manager.Options{TrimPerTick: 3})
	p := spiked(t, m, "a", pool.Config{}, 10)
	answers := Record[events.Shrunk](t, m.Bus())
	first := shrink(m)
	shrink(m)
	Spike(t, p, 14)
	third := shrink(m)
	ticks(m, 5)
	answers.Expect(t, events.Shrunk{Cause: first.ID, Pool: "a", Destroyed: 10}, events.Shrunk{Cause: third.ID, Pool: "a", Destroyed: 4})
}

func TestBusyPoolCannotStarveTheOthers(t *testing.T) {
	m := newManager(t, manager.Options{TrimPerTick: 1})
	busy := create(t, m, Plain("busy"), pool.Config{})
	Spike(t, busy, 100)
	quiet := spiked(t, m, "quiet", pool.Config{}, 5)
	for range 10 {
		Spike(t, busy, 100)
		shrink(m)
		m.Tick(frame)
	}
	Holds(t, quiet, 0, 0)
}

func TestDebtSurvivesAPanicAndEndsWithThePool(t *testing.T) {
	m, l := newManager(t, manager.Options{TrimPerTick: 3}), new(Ledger)
	p := create(t, m, l.Prototype("a"), pool.Config{})
	Spike(t, p, 10)
	answers := Record[events.Shrunk](t, m.Bus())
	e := shrink(m)
	l.In(OnDestroy, func(*Thing) { panic("hook") })
	Panics(t, func() { m.Tick(0) })
	l.During = nil
	m.Tick(0)
	Holds(t, p, 0, 6)
	p.Close()
	m.Tick(0)
	answers.Expect(t, events.Shrunk{Cause: e.ID, Pool: "a", Destroyed: 4})
}

func TestShrinkAfterIsPaidFromTheQuotaToo(t *testing.T) {
	m := newManager(t, manager.Options{TrimPerTick: 4})
	p := spiked(t, m, "a", pool.Config{ShrinkAfter: time.Second, NoShrink: true}, 10)
	answers := Record[events.Shrunk](t, m.Bus())
	m.Tick(time.Second)
	Spike(t, p, 3)
	m.Tick(time.Second)
	Holds(t, p, 0, 6)
	ticks(m, 3)
	Holds(t, p, 0, 3)
	answers.Expect(t, events.Shrunk{Pool: "a", Destroyed: 7})
}

func TestEventFreesTimerStorageEvenWithNothingToDestroy(t *testing.T) {
	for _, quota := range []int{0, 1} {
		m := newManager(t, manager.Options{TrimPerTick: quota})
		p := create(t, m, Plain("a"), pool.Config{Initial: 200})
		before := p.Stats().Bytes
		for _, r := range GetN(t, p, 200) {
			r.ReleaseAfter(0)
		}
		m.Tick(0)
		Equal(t, "timers are counted", p.Stats().Bytes > before, true)
		shrink(m)
		Equal(t, "bytes", p.Stats().Bytes, before)
	}
}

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
			answers.Expect(t, events.Shrunk{Pool: "large", Destroyed: 5})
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

func TestEventDuringAPaymentCancelsNothing(t *testing.T) {
	m, l := newManager(t, manager.Options{TrimPerTick: 5}), new(Ledger)
	p := create(t, m, l.Prototype("a"), pool.Config{})
	Spike(t, p, 10)
	shrink(m)
	l.In(OnDestroy, func(*Thing) {
		if l.Alive() == 5 {
			shrink(m)
		}
	})
	ticks(m, 3)
	Holds(t, p, 0, 0)
}

func TestEventIsNotLostBehindAShrinkAfterDebt(t *testing.T) {
	m := newManager(t, manager.Options{TrimPerTick: 1})
	p := spiked(t, m, "a", pool.Config{ShrinkAfter: time.Hour}, 20)
	inUse := GetN(t, p, 10)
	m.Tick(time.Hour)
	m.Tick(time.Hour)
	shrink(m)
	for _, r := range inUse {
		r.Discard()
	}
	ticks(m, 20)
	Holds(t, p, 0, 0)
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
