package manager_test

import (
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
	answers.Expect(t, events.Shrunk{Cause: e.ID, Reason: e.Reason, Pool: "b", Destroyed: 3})
	m.Tick(0)
	answers.Expect(t)
	ticks(m, 5)
	Holds(t, a, 0, 2)
	answers.Expect(t, events.Shrunk{Cause: e.ID, Reason: e.Reason, Pool: "a", Destroyed: 23})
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
	answers.Expect(t, events.Shrunk{Cause: e.ID, Reason: e.Reason, Pool: "a", Destroyed: 5})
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
	answers.Expect(t, events.Shrunk{Cause: first.ID, Reason: first.Reason, Pool: "a", Destroyed: 10}, events.Shrunk{Cause: third.ID, Reason: third.Reason, Pool: "a", Destroyed: 4})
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
	answers.Expect(t, events.Shrunk{Cause: e.ID, Reason: e.Reason, Pool: "a", Destroyed: 4})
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
	answers.Expect(t, events.Shrunk{Reason: "ShrinkAfter", Pool: "a", Destroyed: 7})
}

func TestEventFreesTimerStorageEvenWithNothingToDestroy(t *testing.T) {
	for _, quota := range []int{0, 1} {
		m := newManager(t, manager.Options{TrimPerTick: quota})
		p := spiked(t, m, "a", pool.Config{}, 200)
		before := p.Stats().Bytes
		for _, r := range GetN(t, p, 200) {
			r.ReleaseAfter(0)
		}
		m.Tick(0)
		GetN(t, p, 200)
		Equal(t, "timers are counted", p.Stats().Bytes > before, true)
		shrink(m)
		Equal(t, "bytes", p.Stats().Bytes, before)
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

func TestShrinkAfterStopsWhenTheObjectsAreNeededAgain(t *testing.T) {
	m := newManager(t, manager.Options{TrimPerTick: 10})
	p := spiked(t, m, "a", pool.Config{ShrinkAfter: time.Hour}, 1000)
	answers := Record[events.Shrunk](t, m.Bus())
	m.Tick(time.Hour)
	m.Tick(time.Hour)
	for range 200 {
		Spike(t, p, 1000)
		m.Tick(frame)
	}
	Equal(t, "objects rebuilt", p.Stats().Created, 1010)
	answers.Expect(t, events.Shrunk{Reason: "ShrinkAfter", Pool: "a", Destroyed: 10})
}

func TestEventWithManyNamesReachesExactlyThose(t *testing.T) {
	m := newManager(t, manager.Options{})
	var pools []*things
	e := events.Shrink{Pools: make([]string, 50)}
	for i := range 100 {
		pools = append(pools, create(t, m, Plain(fmt.Sprint(i)), pool.Config{}))
	}
	other := events.Shrink{Pools: make([]string, 20)}
	events.Subscribe(m.Bus(), func(events.Shrunk) { m.Bus().Publish(other) })
	for parity := range 2 { // the same slice, with other names in it
		for i := range e.Pools {
			e.Pools[i] = fmt.Sprint(2*i + parity)
		}
		for _, p := range pools {
			Spike(t, p, 1)
		}
		m.Bus().Publish(e)
		for i, p := range pools {
			Holds(t, p, 0, (i+parity)%2)
		}
	}
}

func TestHandlerBetweenTwoPoolsRunsBetweenTheirTrims(t *testing.T) {
	m := newManager(t, manager.Options{})
	a, calls := spiked(t, m, "a", pool.Config{}, 3), 0
	var b *things
	events.Subscribe(m.Bus(), func(events.Shrink) { Holds(t, a, 0, 0); Holds(t, b, 0, 3); calls++ })
	b = spiked(t, m, "b", pool.Config{}, 3)
	shrink(m)
	Equal(t, "calls", calls, 1)
}

func TestLevelAtInitialAllocatesNothingAfterAShrinkEvent(t *testing.T) {
	m := newManager(t, manager.Options{})
	p := create(t, m, Plain("a"), pool.Config{Initial: 5000, Max: 5000})
	_, objects := Allocated(func() func() {
		m.ReleaseAll()
		shrink(m)
		return func() {
			for range 5000 {
				r, _ := p.Get()
				r.ReleaseAfter(time.Second)
			}
			m.Tick(frame)
		}
	})
	Equal(t, "allocations", objects, 0)
}

func TestEventGivesMemoryBackEvenIfMoreIsReleasedMeanwhile(t *testing.T) {
	type actor struct{ level *Level }
	m := newManager(t, manager.Options{TrimPerTick: 10_000})
	p := create(t, m, pool.Prototype[actor]{Name: "a"}, pool.Config{Initial: 1000})
	level, collected := NewLevel()
	NoError(t, errorOf(p.SpawnN(100_000, func(_ int, a *actor) { a.level = level })))
	for r := range p.InOrder() {
		r.ReleaseAfter(0)
	}
	m.Tick(0)
	late := Get(t, p)
	shrink(m)
	m.Tick(0)
	NoError(t, p.Resize(999, 0))
	late.Release()
	ticks(m, 20)
	Holds(t, p, 0, 1000)
	AtMost(t, "bytes", p.Stats().Bytes, 150_000)
	Equal(t, "the level is garbage", collected(), true)
}
