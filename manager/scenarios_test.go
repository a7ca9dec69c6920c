package manager_test

import (
	"testing"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/managertest"
	"github.com/gamepool/gamepool/pool"
)

// Each test here is a moment in a game. None calls Shrink on a pool.

func TestWaveEnds(t *testing.T) {
	m, l := newManager(t, manager.Options{}), new(Ledger)
	enemies := create(t, m, l.Prototype("Enemy"), pool.Config{Initial: 2})
	answers := Record[events.Shrunk](t, m.Bus())

	GetN(t, enemies, 10)
	m.ReleaseAll()
	waveEnded := events.NewShrink("wave ended")
	m.Bus().Publish(waveEnded)

	Holds(t, enemies, 0, 2)
	l.Check(t, 2)
	answers.Expect(t, events.Shrunk{Cause: waveEnded.ID, Reason: waveEnded.Reason, Pool: "Enemy", Destroyed: 8})

	m.Bus().Publish(events.NewShrink("nothing has happened since"))
	answers.Expect(t)
}

func TestLevelChanges(t *testing.T) {
	m := managertest.New(t, manager.Options{})
	game := events.NewGameState(m.Bus(), events.ShrinkOn{Phases: []events.Phase{events.LevelEnd}})
	events.Subscribe(m.Bus(), func(e events.PhaseChanged) {
		if e.To == events.LevelEnd {
			m.ReleaseAll()
		}
	})
	shots := create(t, m, Plain("Shot"), pool.Config{Initial: 4})

	game.Enter(events.Playing)
	GetN(t, shots, 100)[0].Release()
	game.Enter(events.Paused)
	Holds(t, shots, 99, 1)

	game.Enter(events.LevelEnd)
	managertest.NoLeaks(t, m, 0)
	Holds(t, shots, 0, 4)
}

func TestEveryThirdTurn(t *testing.T) {
	m := newManager(t, manager.Options{})
	game := events.NewGameState(m.Bus(), events.ShrinkOn{EveryTurns: 3})
	lights := create(t, m, Plain("CircleLight"), pool.Config{Initial: 1, Max: 3})

	for _, idleAfterTurn := range []int{3, 3, 1, 3, 3, 1} {
		Spike(t, lights, 3)
		game.EndTurn()
		Holds(t, lights, 0, idleAfterTurn)
	}
}

func TestEventForOnePool(t *testing.T) {
	m := newManager(t, manager.Options{})
	spiked(t, m, "Rain", pool.Config{}, 9)
	sparks := spiked(t, m, "Spark", pool.Config{}, 9)

	m.Bus().Publish(events.NewShrink("the sky cleared", "Rain", "Snow"))

	managertest.AtInitial(t, m, "Rain")
	Holds(t, sparks, 0, 9)
}

func TestPoolOptsOut(t *testing.T) {
	m := newManager(t, manager.Options{})
	bosses := spiked(t, m, "Boss", pool.Config{NoShrink: true}, 3)

	m.Bus().Publish(events.NewShrink("level ended"))
	m.Bus().Publish(events.NewShrink("even by name", "Boss"))

	Holds(t, bosses, 0, 3)
}

func TestShrinkWithObjectsStillActive(t *testing.T) {
	m := newManager(t, manager.Options{})
	missiles := create(t, m, Plain("Missile"), pool.Config{Initial: 2})
	inFlight := GetN(t, missiles, 5)
	Spike(t, missiles, 5)

	m.Bus().Publish(events.NewShrink("wave ended"))
	Holds(t, missiles, 5, 0)

	for _, missile := range inFlight {
		Equal(t, "still flying", missile.Release(), true)
	}
	m.Tick(frame)
	Holds(t, missiles, 0, 5) // until the next event
}

func TestTwoManagersOnOneBus(t *testing.T) {
	world := newManager(t, manager.Options{})
	menu := newManager(t, manager.Options{Bus: world.Bus()})
	inWorld, inMenu := spiked(t, world, "Spark", pool.Config{}, 5), spiked(t, menu, "Spark", pool.Config{Initial: 1}, 5)

	world.Bus().Publish(events.NewShrink("both"))
	Holds(t, inWorld, 0, 0)
	Holds(t, inMenu, 0, 1)

	menu.Close()
	Spike(t, inWorld, 5)
	world.Bus().Publish(events.NewShrink("only the world is left"))
	Holds(t, inWorld, 0, 0)
}

func TestOneOfThreePoolsCloses(t *testing.T) {
	m := newManager(t, manager.Options{})
	spiked(t, m, "A", pool.Config{}, 3)
	spiked(t, m, "B", pool.Config{}, 3)
	spiked(t, m, "C", pool.Config{}, 3).Close()

	m.Bus().Publish(events.NewShrink("level ended"))

	managertest.AtInitial(t, m, "A", "B")
}

func TestSceneIsEnteredTwice(t *testing.T) {
	bus := events.NewBus()
	answers := Record[events.Shrunk](t, bus)
	var lastVisit pool.Ref[Thing]
	for range 2 {
		scene, l := manager.New(manager.Options{Bus: bus}), new(Ledger)
		bats := create(t, scene, l.Prototype("Bat"), pool.Config{Initial: 4})
		Holds(t, bats, 0, 4)

		bat := Get(t, bats)
		Equal(t, "a Ref from the last visit", lastVisit.Release(), false)
		Spike(t, bats, 6)
		bus.Publish(events.NewShrink("room cleared"))
		Equal(t, "answers", len(answers.Take()), 1)

		scene.Close()
		l.Check(t, 0)
		lastVisit = bat
	}
}

func TestLoaderGoroutineAsksForAShrink(t *testing.T) {
	m := newManager(t, manager.Options{SingleGoroutine: true})
	tiles := spiked(t, m, "Tile", pool.Config{}, 8)

	Together(1, func(int) { m.Bus().Post(events.NewShrink("memory is low")) })
	Holds(t, tiles, 0, 8)

	m.Tick(0)
	Holds(t, tiles, 0, 0)
}

func TestSecondWaveNeedsNoNewObjectsUntilAShrink(t *testing.T) {
	m := managertest.New(t, manager.Options{})
	enemies := spiked(t, m, "Enemy", pool.Config{Initial: 2}, 10)

	managertest.NoGrowth(t, m, func() { Spike(t, enemies, 10) })
	m.Bus().Publish(events.NewShrink("level ended"))

	managertest.AtInitial(t, m)
}
