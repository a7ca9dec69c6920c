package manager_test

import (
	"fmt"
	"log"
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
