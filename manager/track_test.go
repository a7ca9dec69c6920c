package manager_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

func TestTrackedValuesRewindWithThePools(t *testing.T) {
	type World struct {
		Score  int
		Keys   map[string]bool
		Boss   pool.Ref[Thing]
		Volume int `pool:"-"`
	}
	m := newManager(t, manager.Options{})
	world := World{1, map[string]bool{"red": true}, Get(t, create(t, m, Plain("a"), pool.Config{})), 5}
	source, dice, state := rand.NewPCG(1, 2), rand.New(rand.NewChaCha8([32]byte{3})), events.NewGameState(m.Bus(), events.ShrinkOn{})
	for _, err := range []error{manager.Track(m, "world", &world), manager.Track(m, "source", source), manager.Track(m, "dice", dice), manager.Track(m, "state", state)} {
		NoError(t, err)
	}
	var s manager.Snapshot
	NoError(t, m.Save(&s))
	later := 0
	NoError(t, manager.Track(m, "later", &later))

	play := func() string {
		state.Enter(events.Playing)
		state.EndTurn()
		world.Score, world.Volume, later = world.Score+1, world.Volume+1, later+1
		defer delete(world.Keys, "red")
		return fmt.Sprint(world.Score, world.Keys, world.Boss.Release(), source.Uint64(), dice.IntN(1e6), state.Turn())
	}
	want, heard := play(), 0
	events.Subscribe(m.Bus(), func(events.PhaseChanged) { heard++ })
	NoError(t, m.Restore(&s))
	Equal(t, "phase, events, volume and a later value", fmt.Sprint(state.Phase(), " ", heard, world.Volume, later), "loading 0 6 1")
	Equal(t, "the replay", play(), want)

	NoAllocs(t, "a rollback", func() {
		NoError(t, m.Save(&s))
		dice.Uint64()
		NoError(t, m.Restore(&s))
	})
}

func TestTrackRefusesWithTheRemedy(t *testing.T) {
	type World struct {
		Boss  *Thing
		Tick  func()
		State any
	}
	m, score := newManager(t, manager.Options{}), 0
	create(t, m, Plain("a"), pool.Config{})
	NoError(t, manager.Track(m, "score", &score))
	source := rand.NewPCG(1, 2)
	ErrorIs(t, manager.Track(m, "score", new(int)), pool.ErrConfig, `"score"`, "taken")
	ErrorIs(t, manager.Track(m, "", new(int)), pool.ErrConfig, "empty")
	ErrorIs(t, manager.Track[int](m, "nil", nil), pool.ErrConfig, "nil")
	ErrorIs(t, manager.Track(m, "source", &source), pool.ErrConfig, "not its address")
	ErrorIs(t, manager.Track(m, "world", &World{State: &score}), pool.ErrConfig, "World.Boss", "pool.Ref[testutil.Thing]", "World.Tick", "World.State (*int)")
	m.Close()
	ErrorIs(t, manager.Track(m, "late", &score), pool.ErrClosed)
}

func TestSaveListsTheFieldsOfAllPoolsAndTrackedValuesAtOnce(t *testing.T) {
	type Missile struct{ Target *Thing }
	type Door struct{ OnOpen func() }
	m := newManager(t, manager.Options{})
	var state any
	NoError(t, manager.Track(m, "state", &state))
	create(t, m, pool.Prototype[Missile]{Name: "Missile"}, pool.Config{})
	create(t, m, pool.Prototype[Door]{Name: "Door"}, pool.Config{})
	create(t, m, Plain("Thing"), pool.Config{})
	state = new(int)
	ErrorIs(t, m.Save(new(manager.Snapshot)), pool.ErrSnapshot, "Missile.Target", "pool.Ref[testutil.Thing]", "Door.OnOpen", `tracked value "state"`)
}

func TestManagerLetsGoOfALevelInEveryKindOfPool(t *testing.T) {
	type dweller struct{ level *Level }
	for _, quota := range []int{0, 10} {
		m := newManager(t, manager.Options{TrimPerTick: quota})
		roomy := create(t, m, pool.Prototype[dweller]{Name: "roomy"}, pool.Config{Initial: 100})
		kept := create(t, m, pool.Prototype[dweller]{Name: "kept"}, pool.Config{NoShrink: true})
		for p, end := range map[*pool.Pool[dweller]]func(){
			roomy: func() { roomy.ReleaseFunc(func(*dweller) bool { return true }); shrink(m) },
			kept:  func() { kept.ReleaseAll(); m.Tick(0) },
		} {
			level, collected := NewLevel()
			_, _ = p.SpawnN(60, func(_ int, d *dweller) { d.level = level })
			end()
			Equal(t, p.Name()+": the level is garbage", collected(), true)
		}
	}
}

// A game that saves under RLock and restores under Lock would get the reader's lock back.
func TestTrackRefusesALockThatRestoreWouldRewind(t *testing.T) {
	type Room struct{ sync.Mutex }
	type World struct {
		mu    sync.RWMutex
		Rooms []Room
	}
	type Tagged struct {
		mu    sync.RWMutex `pool:"-"`
		Score int
	}
	m, tagged := newManager(t, manager.Options{}), Tagged{}
	ErrorIs(t, manager.Track(m, "world", &World{mu: sync.RWMutex{}}), pool.ErrConfig, "World.mu (sync.RWMutex) is a lock", "World.Rooms[].Mutex", "tag it -")

	NoError(t, manager.Track(m, "tagged", &tagged))
	var s manager.Snapshot
	tagged.mu.RLock()
	NoError(t, m.Save(&s))
	tagged.mu.RUnlock()
	NoError(t, m.Restore(&s))
	Equal(t, "the lock is free", tagged.mu.TryLock(), true)
}
