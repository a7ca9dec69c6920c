package events_test

import (
	"fmt"

	"github.com/asaskevich/EventBus"

	"github.com/gamepool/gamepool/events"
)

func Example() {
	type DoorOpened struct{ Room string }
	bus := events.NewBus()
	unsubscribe := events.Subscribe(bus, func(e DoorOpened) { fmt.Println("opened:", e.Room) })

	bus.Post(DoorOpened{Room: "cellar"})
	bus.Publish(DoorOpened{Room: "hall"})
	bus.Flush()
	unsubscribe()
	bus.Publish(DoorOpened{Room: "attic"})
	// Output:
	// opened: hall
	// opened: cellar
}

func ExampleGameState() {
	bus := events.NewBus()
	events.Subscribe(bus, func(e events.Shrink) { fmt.Println("shrink:", e.Reason) })
	game := events.NewGameState(bus, events.ShrinkOn{Phases: []events.Phase{events.LevelEnd}, EveryTurns: 2})

	game.Enter(events.Playing)
	game.EndTurn()
	game.EndTurn()
	game.Enter(events.LevelEnd)
	// Output:
	// shrink: turn 2 ended
	// shrink: entered level-end
}

func Example_ownEventBus() {
	bus, own := events.NewBus(), EventBus.New()
	events.Subscribe(bus, func(e events.Shrink) { fmt.Println("shrink:", e.Reason) })

	// Post, not Publish: EventBus holds its lock while this handler runs.
	_ = own.Subscribe("level:ended", func(level string) { bus.Post(events.NewShrink(level + " ended")) })

	own.Publish("level:ended", "the crypt")
	bus.Flush() // a manager's Tick does this
	// Output: shrink: the crypt ended
}
