package events

import (
	"reflect"
	"slices"
	"testing"

	"github.com/asaskevich/EventBus"
)

func TestEventBusCarriesTheFanOut(t *testing.T) {
	bus, calls := NewBus(), 0
	Subscribe(bus, func(int) { calls++ })
	bus.Publish(1)
	bus.topics[reflect.TypeFor[int]()].carrier = EventBus.New()
	bus.Publish(1)
	if calls != 1 {
		t.Fatalf("%d calls, want one, from before the carrier was replaced", calls)
	}
}

// If this fails after an upgrade, topic can use Unsubscribe and be simpler.
func TestEventBusUnsubscribeStillRemovesTheWrongClosure(t *testing.T) {
	var heard []int
	carrier, callbacks := EventBus.New(), make([]func(), 3)
	for i := range callbacks {
		callbacks[i] = func() { heard = append(heard, i) }
		if err := carrier.Subscribe("topic", callbacks[i]); err != nil {
			t.Fatal(err)
		}
	}
	if err := carrier.Unsubscribe("topic", callbacks[2]); err != nil {
		t.Fatal(err)
	}
	carrier.Publish("topic")
	if !slices.Equal(heard, []int{1, 2}) {
		t.Fatalf("callbacks %v ran", heard)
	}
}
