package manager_test

import (
	"encoding/json"
	"expvar"
	"fmt"
	"log"
	"os"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

type Light struct{ Radius int }

func Example() {
	m := manager.Default()
	lights, err := manager.CreatePool(m, pool.Prototype[Light]{Name: "CircleLight"}, pool.Config{Initial: 1, Max: 3})
	if err != nil {
		log.Fatal(err)
	}
	for range 4 {
		ref, err := manager.Get[Light](m, "CircleLight")
		if err != nil {
			fmt.Println(err)
			break
		}
		ref.Value().Radius = 4
	}

	m.ReleaseAll() // first: shrinking takes only idle objects
	m.Bus().Publish(events.NewShrink("level ended"))
	fmt.Println(lights.Stats().Idle, "light is left")
	m.Close()
	// Output:
	// gamepool: pool exhausted
	// 1 light is left
}

func ExampleManager_Warm() {
	m := manager.New(manager.Options{})
	_, _ = manager.CreatePool(m, pool.Prototype[Light]{Name: "Torch"}, pool.Config{Initial: 250, Lazy: true})
	for loading := true; loading; { // one step a frame
		done, total, err := m.Warm(100)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(done, "of", total)
		loading = done < total
	}
	// Output:
	// 100 of 250
	// 200 of 250
	// 250 of 250
}

func ExampleManager_Advise() {
	m := manager.New(manager.Options{})
	torches, _ := manager.CreatePool(m, pool.Prototype[Light]{Name: "Torch"}, pool.Config{Max: 256})
	_, _ = torches.SpawnN(16, nil)
	if _, err := m.Advise().WriteTo(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {
	//   "version": 1,
	//   "pools": {
	//     "Torch": {
	//       "initial": 24,
	//       "max": 256
	//     }
	//   }
	// }
}

func ExampleManager_ResetPeaks() {
	m := manager.New(manager.Options{})
	torches, _ := manager.CreatePool(m, pool.Prototype[Light]{Name: "Torch"}, pool.Config{})
	for level, needed := range []int{100, 10} {
		m.ResetPeaks()
		_, _ = torches.SpawnN(needed, nil)
		fmt.Println("level", level+1, m.Advise()["Torch"].Initial)
		m.ReleaseAll()
	}
	// Output:
	// level 1 150
	// level 2 15
}

func Example_mixedKinds() {
	type Crate struct{ Gold int }
	m := manager.New(manager.Options{})
	_, _ = manager.CreatePool(m, pool.Prototype[Light]{Name: "Torch", Value: Light{Radius: 2}}, pool.Config{})
	_, _ = manager.CreatePool(m, pool.Prototype[Crate]{Name: "Crate", Value: Crate{Gold: 9}}, pool.Config{})

	var room []pool.AnyRef
	for _, name := range []string{"Crate", "Torch", "Crate"} {
		ref, _ := m.GetObject(name)
		room = append(room, ref)
	}
	room[2].Release()
	for _, ref := range room {
		switch obj := ref.Value().(type) {
		case *Light:
			fmt.Println("radius", obj.Radius)
		case *Crate:
			fmt.Println("gold", obj.Gold)
		case nil:
			fmt.Println("gone")
		}
	}
	// Output:
	// gold 9
	// radius 2
	// gone
}

func Example_sceneManager() {
	world := manager.New(manager.Options{})
	for range 2 {
		scene := manager.New(manager.Options{Bus: world.Bus()})
		torches, _ := manager.CreatePool(scene, pool.Prototype[Light]{Name: "Torch"}, pool.Config{Initial: 8})
		fmt.Println(torches.Stats().Idle, "warm")
		scene.Close()
	}
	// Output:
	// 8 warm
	// 8 warm
}

func Example_expvar() {
	m := manager.New(manager.Options{})
	_, _ = manager.CreatePool(m, pool.Prototype[Light]{Name: "Torch"}, pool.Config{Initial: 8})
	pools := expvar.Func(func() any { return m.Stats() }) // pass this to expvar.Publish

	var served []pool.Stats
	if err := json.Unmarshal([]byte(pools.String()), &served); err != nil {
		log.Fatal(err)
	}
	fmt.Println(served[0].Name, served[0].Idle)
	// Output: Torch 8
}
