package manager_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

type Ship struct{ HP int }

func ExampleManager_Restore() {
	m := manager.New(manager.Options{})
	ships, _ := manager.CreatePool(m, pool.Prototype[Ship]{Name: "Ship", Value: Ship{HP: 10}}, pool.Config{})
	ship, _ := ships.Get()
	var history [8]manager.Snapshot
	play := func(frame, damage int) {
		if err := m.Save(&history[frame%8]); err != nil {
			log.Fatal(err)
		}
		if s := ship.Value(); s != nil {
			s.HP -= damage
			if s.HP <= 0 {
				ship.Release()
			}
		}
		m.Tick(time.Second / 60)
	}
	for frame := range 5 {
		play(frame, 3) // a guess: the other player keeps firing
	}
	fmt.Println(ship)

	// A late input says that the firing stopped in frame 2.
	if err := m.Restore(&history[2]); err != nil {
		log.Fatal(err)
	}
	for frame := 2; frame < 5; frame++ {
		play(frame, 0)
	}
	fmt.Println(ship, ship.Value().HP)
	// Output:
	// "Ship" #1 (stale)
	// "Ship" #1 4
}

type Brain struct{ Fear int }

type Dungeon struct{ Name string }

type Guard struct {
	Path   []int          `pool:"owned"` // each guard gets a copy of Value's
	Loot   map[string]int // nil in Value, so it needs no tag
	Brain  *Brain         `pool:"owned"`  // rewound and saved with the guard
	Level  *Dungeon       `pool:"shared"` // never copied or rewound
	Target pool.Ref[Ship] // a link to another object
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleTrack() {
	m := manager.New(manager.Options{})
	guards, err := manager.CreatePool(m, pool.Prototype[Guard]{Name: "Guard", Value: Guard{Path: []int{1, 2}, Brain: &Brain{}}}, pool.Config{})
	check(err)
	ref, _ := guards.Spawn(func(g *Guard) { g.Loot = map[string]int{"gold": 5} })
	g := ref.Value()

	score, rng := 0, rand.New(rand.NewPCG(1, 2))
	check(manager.Track(m, "score", &score))
	check(manager.Track(m, "rng", rng))

	var before manager.Snapshot
	check(m.Save(&before))
	roll := rng.Int()
	g.Path[0], g.Loot["gold"], g.Brain.Fear, score = 7, 0, 9, 5 // a move that the player regrets
	check(m.Restore(&before))
	fmt.Println(g.Path, g.Loot, *g.Brain, score, rng.Int() == roll)
	// Output: [1 2] map[gold:5] {0} 0 true
}

func Example_engineSprites() {
	type Sprite struct{ Visible bool }
	type Missile struct {
		X      int
		sprite *Sprite `pool:"-"` // OnCreate builds it, so each object keeps its own
	}
	scene := map[*Sprite]bool{} // the engine's, which does not rewind
	m := manager.New(manager.Options{})
	missiles, err := manager.CreatePool(m, pool.Prototype[Missile]{
		Name:      "Missile",
		OnCreate:  func(m *Missile) error { m.sprite = new(Sprite); scene[m.sprite] = true; return nil },
		Reset:     func(m *Missile) { *m = Missile{sprite: m.sprite}; m.sprite.Visible = true },
		OnRelease: func(m *Missile) { m.sprite.Visible = false },
		OnDestroy: func(m *Missile) { delete(scene, m.sprite) },
	}, pool.Config{})
	check(err)
	first, _ := missiles.Get()
	var before manager.Snapshot
	check(m.Save(&before))
	_, _ = missiles.SpawnN(2, nil)
	first.Release()

	show := func(visible bool) {
		for _, missile := range missiles.All() {
			missile.sprite.Visible = visible
		}
	}
	show(false) // now, while the loop still finds the ones that are about to end
	check(m.Restore(&before))
	show(true)

	visible := 0
	for sprite := range scene {
		if sprite.Visible {
			visible++
		}
	}
	fmt.Println(visible, "of", len(scene), first.Value().sprite.Visible)
	// Output: 1 of 3 true
}
