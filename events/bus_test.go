package events_test

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
)

// trail notes which handlers ran, in order.
type trail struct{ text string }

func (tr *trail) note(name string) func(int) {
	return func(e int) { tr.text += fmt.Sprint(name, e, " ") }
}

func TestHandlersRunInSubscriptionOrder(t *testing.T) {
	bus, tr := events.NewBus(), new(trail)
	for _, name := range []string{"a", "b", "c"} {
		events.Subscribe(bus, tr.note(name))
	}
	bus.Publish(1)
	Equal(t, "calls", tr.text, "a1 b1 c1 ")
}

func TestOnlyTheExactTypeIsDelivered(t *testing.T) {
	type hit struct{ HP int }
	bus := events.NewBus()
	values, pointers := Record[hit](t, bus), Record[*hit](t, bus)
	bus.Publish(hit{1})
	bus.Publish((*hit)(nil))
	bus.Publish(nil)
	{
		type hit struct{ HP int } // prints as the outer one does
		bus.Publish(hit{2})
	}
	values.Expect(t, hit{1})
	pointers.Expect(t, nil)
}

func TestUnsubscribeRemovesThatHandlerAlone(t *testing.T) {
	bus, tr := events.NewBus(), new(trail)
	var leave []func()
	for _, name := range []string{"a", "b", "c", "d"} {
		leave = append(leave, events.Subscribe(bus, tr.note(name)))
	}
	for i, who := range []int{2, 2, 0, 3, 1} {
		leave[who]()
		bus.Publish(i)
	}
	events.Subscribe(bus, tr.note("e"))
	leave[1]()
	bus.Publish(5)
	Equal(t, "calls", tr.text, "a0 b0 d0 a1 b1 d1 b2 d2 b3 e5 ")
}

func TestHandlersMayUseTheBus(t *testing.T) {
	bus, tr := events.NewBus(), new(trail)
	var leaveSelf, leaveLater func()
	leaveSelf = events.Subscribe(bus, func(int) {
		leaveSelf()
		leaveLater()
		events.Subscribe(bus, tr.note("new"))
		bus.Publish(2)
	})
	leaveLater = events.Subscribe(bus, tr.note("gone"))
	events.Subscribe(bus, tr.note("old"))
	bus.Publish(1)
	Equal(t, "calls", tr.text, "old2 new2 old1 ")
}

func TestFaultInAHandlerStopsNoOther(t *testing.T) {
	for name, c := range map[string]struct {
		fault func(int)
		want  any
	}{
		"panic":  {func(e int) { panic(e) }, 1},
		"Goexit": {func(int) { runtime.Goexit() }, nil},
	} {
		bus, tr := events.NewBus(), new(trail)
		events.Subscribe(bus, c.fault)
		events.Subscribe(bus, tr.note("a"))
		bus.Post(1)
		bus.Post(2)
		returned, value := Survive(bus.Flush)
		Equal(t, name+": returned", returned, false)
		Equal(t, name+": what reached the caller", value, c.want)
		Equal(t, name+": calls", tr.text, "a1 a2 ")
	}
}

func TestFlushPublishesWhatWasQueuedBeforeIt(t *testing.T) {
	bus, tr := events.NewBus(), new(trail)
	events.Subscribe(bus, tr.note(""))
	events.Subscribe(bus, func(e int) { bus.Post(e + 10) })
	bus.Post(1)
	bus.Post(2)
	Equal(t, "before Flush", tr.text, "")
	bus.Flush()
	Equal(t, "after one", tr.text, "1 2 ")
	bus.Flush()
	Equal(t, "after two", tr.text, "1 2 11 12 ")
}

func TestFlushInsideAHandlerKeepsTheOrder(t *testing.T) {
	bus, tr := events.NewBus(), new(trail)
	events.Subscribe(bus, tr.note(""))
	events.Subscribe(bus, func(e int) {
		if e == 1 {
			bus.Post(3)
			bus.Flush()
		}
	})
	bus.Post(1)
	bus.Post(2)
	bus.Flush()
	Equal(t, "calls", tr.text, "1 2 3 ")
}

func TestSubscriptionThatCouldNeverWorkPanics(t *testing.T) {
	bus := events.NewBus()
	Contains(t, fmt.Sprint(Panics(t, func() { events.Subscribe(bus, func(error) {}) })), "error", "concrete type")
	Contains(t, fmt.Sprint(Panics(t, func() { events.Subscribe[int](bus, nil) })), "nil handler")
}

func TestSubscribersThatLeftCostNothing(t *testing.T) {
	bus := events.NewBus()
	events.Subscribe(bus, func(int) {})
	events.Subscribe(bus, func(int) {})
	publish := func() { bus.Publish(1) }
	before := testing.AllocsPerRun(10, publish) // EventBus allocates for each callback it runs

	var leave []func()
	for range 10_000 {
		leave = append(leave, events.Subscribe(bus, func(int) {}))
	}
	for _, f := range leave {
		f()
	}
	Equal(t, "at most twice the work", testing.AllocsPerRun(10, publish) <= 2*before, true)

	scene := new([1 << 10]byte)
	watch := weak.Make(scene)
	unsubscribe := events.Subscribe(bus, func(e int) { scene[e]++ })
	unsubscribe()
	runtime.GC()
	Equal(t, "what the handler captured is freed", watch.Value() == nil, true)
	unsubscribe()
}

func TestNoEventIsLostAmongGoroutines(t *testing.T) {
	bus := events.NewBus()
	var heard atomic.Int64
	events.Subscribe(bus, func(int) { heard.Add(1) })
	Together(16, func(int) {
		for range 200 {
			leave := events.Subscribe(bus, func(int) {})
			bus.Post(1)
			bus.Publish(1)
			leave()
			bus.Flush()
		}
	})
	Equal(t, "events heard", heard.Load(), 16*200*2)
}

func TestZeroBusWorks(t *testing.T) {
	var bus events.Bus
	bus.Publish(1)
	heard := Record[int](t, &bus)
	bus.Post(2)
	bus.Flush()
	heard.Expect(t, 2)
}

func TestQueueGivesItsMemoryBackEvenIfItIsNeverEmpty(t *testing.T) {
	bus := events.NewBus()
	events.Subscribe(bus, func(e string) { bus.Post(e) })
	bus.Post("ping")
	bus.Post("pong")
	base := LiveHeap()
	for range 200_000 {
		bus.Post(nil)
	}
	bus.Flush()
	AtMost(t, "bytes kept", LiveHeap()-base, 50_000)
	runtime.KeepAlive(bus)
}
