package manager_test

import (
	"encoding/json"
	"fmt"
	"log"
	"time"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

type Ship struct{ HP int }

type Missile struct {
	Damage int
	Target pool.Ref[Ship] `json:"-"`
}

type Game struct {
	*manager.Manager
	Ships    *pool.Pool[Ship]
	Missiles *pool.Pool[Missile]
}

func NewGame() Game {
	m := manager.New(manager.Options{})
	ships, _ := manager.CreatePool(m, pool.Prototype[Ship]{Name: "Ship", Value: Ship{HP: 10}}, pool.Config{})
	missiles, _ := manager.CreatePool(m, pool.Prototype[Missile]{Name: "Missile"}, pool.Config{})
	return Game{m, ships, missiles}
}

func ExampleManager_Restore() {
	g := NewGame()
	ship, _ := g.Ships.Get()
	var history [8]manager.Snapshot
	play := func(frame, damage int) {
		if err := g.Save(&history[frame%8]); err != nil {
			log.Fatal(err)
		}
		if s := ship.Value(); s != nil {
			if s.HP -= damage; s.HP <= 0 {
				ship.Release()
			}
		}
		g.Tick(time.Second / 60)
	}
	for frame := range 5 {
		play(frame, 3) // a guess: the other player keeps firing
	}
	fmt.Println(ship)

	// A late input says that the firing stopped in frame 2.
	if err := g.Restore(&history[2]); err != nil {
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

type SavedGame struct {
	Ships    []Ship
	Missiles []SavedMissile
}

type SavedMissile struct {
	Missile
	Ship int            // its target's position in Ships, from 1; 0 for none
	Left *time.Duration // nil without a timer
}

func (g Game) Export() (saved SavedGame) {
	position := map[pool.Ref[Ship]]int{} // a stale Ref is not in it, and so gives 0
	for ref, s := range g.Ships.InOrder() {
		saved.Ships = append(saved.Ships, *s)
		position[ref] = len(saved.Ships)
	}
	for ref, m := range g.Missiles.InOrder() {
		entry := SavedMissile{Missile: *m, Ship: position[m.Target]}
		if left, ok := ref.TimeLeft(); ok {
			entry.Left = &left
		}
		saved.Missiles = append(saved.Missiles, entry)
	}
	return saved
}

func (g Game) Import(saved SavedGame) error {
	ships := []pool.Ref[Ship]{{}}
	for _, entry := range saved.Ships {
		ref, err := g.Ships.Spawn(func(s *Ship) { *s = entry })
		if err != nil {
			return err
		}
		ships = append(ships, ref)
	}
	for _, entry := range saved.Missiles {
		if entry.Ship < 0 || entry.Ship >= len(ships) {
			return fmt.Errorf("a missile follows ship %d, but there are %d", entry.Ship, len(saved.Ships))
		}
		ref, err := g.Missiles.Spawn(func(m *Missile) { *m = entry.Missile; m.Target = ships[entry.Ship] })
		if err != nil {
			return err
		}
		if entry.Left != nil {
			ref.ReleaseAfter(*entry.Left)
		}
	}
	return nil
}

func Example_saveGame() {
	g := NewGame()
	sunk, _ := g.Ships.Get()
	afloat, _ := g.Ships.Spawn(func(s *Ship) { s.HP = 7 })
	_, _ = g.Missiles.Spawn(func(m *Missile) { *m = Missile{1, sunk} })
	timed, _ := g.Missiles.Spawn(func(m *Missile) { *m = Missile{2, afloat} })
	timed.ReleaseAfter(3 * time.Second)
	sunk.Release()
	g.Tick(time.Second)

	file, err := json.Marshal(g.Export())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(file))

	var saved SavedGame
	if err := json.Unmarshal(file, &saved); err != nil {
		log.Fatal(err)
	}
	loaded := NewGame()
	if err := loaded.Import(saved); err != nil {
		log.Fatal(err)
	}
	for ref, m := range loaded.Missiles.InOrder() {
		left, _ := ref.TimeLeft()
		fmt.Println(m.Damage, m.Target.Value(), left)
	}
	// Output:
	// {"Ships":[{"HP":7}],"Missiles":[{"Damage":1,"Ship":0,"Left":null},{"Damage":2,"Ship":1,"Left":2000000000}]}
	// 1 <nil> 0s
	// 2 &{7} 2s
}
