package savegame_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/savegame"
	"github.com/gamepool/gamepool/pool"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type Orc struct {
	HP     int
	Loot   map[string]int
	Target pool.Ref[Orc]
}

func Example() {
	m := manager.New(manager.Options{})
	orcs, err := manager.CreatePool(m, pool.Prototype[Orc]{Name: "Orc", Value: Orc{HP: 3}}, pool.Config{})
	check(err)
	first, _ := orcs.Get()
	_, _ = orcs.Spawn(func(o *Orc) { o.Target, o.Loot = first, map[string]int{"gold": 5} })

	score := 12
	check(manager.Track(m, "score", &score)) // whatever is not in a pool

	saver := savegame.New(m)
	var file bytes.Buffer
	check(saver.Write(&file))
	fmt.Print(&file)

	m.ReleaseAll()
	score = 0
	check(saver.Read(&file)) // the orcs, their links and the score are back
	fmt.Println(orcs.Len(), score)
	// Output:
	// {"Version":1,
	// "Tracked":{
	// "score":12
	// },
	// "Pools":{
	// "Orc":[
	// {"At":0,"Fields":{"HP":3,"Loot":null,"Target":null}},
	// {"At":1,"Fields":{"HP":3,"Loot":[["gold",5]],"Target":"Orc#0"}}
	// ]
	// }}
	// 2 12
}

type Image struct{ File string }

type Point struct{ X, Y int }

type State interface{ Think() }

type Chase struct{ Patience int }

func (*Chase) Think() {}

type Guard struct {
	Look  *Image  `pool:"shared"`
	Route []Point `pool:"shared"`
	State State   `pool:"owned"`
}

func Example_assets() {
	m := manager.New(manager.Options{})
	guards, err := manager.CreatePool(m, pool.Prototype[Guard]{Name: "Guard"}, pool.Config{})
	check(err)
	hurt, road := &Image{"hurt.png"}, []Point{{1, 1}, {2, 1}, {2, 2}}
	_, _ = guards.Spawn(func(g *Guard) { *g = Guard{hurt, road[1:], &Chase{4}} })

	saver := savegame.New(m)
	saver.Name("hurt", hurt)
	saver.Name("road", road) // and with it any part of the road
	saver.Type("chase", &Chase{})
	check(saver.Write(os.Stdout))
	// Output:
	// {"Version":1,
	// "Tracked":{
	// },
	// "Pools":{
	// "Guard":[
	// {"At":0,"Fields":{"Look":"hurt","Route":["road",1,3],"State":{"Type":"chase","Value":{"Patience":4}}}}
	// ]
	// }}
}

func Example_nextVersion() {
	const old = `{"Version":1,"Tracked":{},"Pools":{"Goblin":[{"At":0,"Fields":{"Life":7,"Mood":"sour"}}]}}`

	type Goblin struct {
		HP     int      `pool:"was=Life"` // renamed
		Armour int      // new: an old goblin gets what Value has
		Mood   struct{} `pool:"-"` // retired
	}
	m := manager.New(manager.Options{})
	goblins, err := manager.CreatePool(m, pool.Prototype[Goblin]{Name: "Goblin", Value: Goblin{Armour: 2}}, pool.Config{})
	check(err)
	check(savegame.New(m).Read(strings.NewReader(old)))
	for _, g := range goblins.All() {
		fmt.Println(g.HP, g.Armour)
	}
	// Output: 7 2
}

func Example_renamedPool() {
	const old = `{"Version":1,"Tracked":{},"Pools":{"Goblin":[
		{"At":0,"Fields":{"HP":7,"Target":"Goblin#1"}},
		{"At":1,"Left":5000000000,"Fields":{"HP":2}}]}}`
	m := manager.New(manager.Options{})
	orcs, err := manager.CreatePool(m, pool.Prototype[Orc]{Name: "Orc"}, pool.Config{})
	check(err)
	saver := savegame.New(m)

	goblins, err := manager.CreatePool(m, pool.Prototype[Orc]{Name: "Goblin"}, pool.Config{}) // the old name
	check(err)
	check(saver.Read(strings.NewReader(old)))
	moved := map[pool.Ref[Orc]]pool.Ref[Orc]{}
	for ref, goblin := range goblins.InOrder() {
		moved[ref], err = orcs.Spawn(func(o *Orc) { *o = *goblin })
		check(err)
		if left, timed := ref.TimeLeft(); timed {
			moved[ref].ReleaseAfter(left)
		}
	}
	for _, o := range orcs.All() {
		if ref, found := moved[o.Target]; found {
			o.Target = ref
		}
	}
	goblins.Close()

	check(saver.Write(os.Stdout))
	// Output:
	// {"Version":1,
	// "Tracked":{
	// },
	// "Pools":{
	// "Orc":[
	// {"At":0,"Fields":{"HP":7,"Loot":null,"Target":"Orc#1"}},
	// {"At":1,"Left":5000000000,"Fields":{"HP":2,"Loot":null,"Target":null}}
	// ]
	// }}
}

// saveTo leaves the old file at path until the new one is whole and on the disk.
func saveTo(path string, saver *savegame.Saver) error {
	f, err := os.CreateTemp(filepath.Dir(path), "saving-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(f.Name()) }() // after the rename there is nothing to remove
	if err := errors.Join(saver.Write(f), f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

func Example_crashSafe() {
	folder, err := os.MkdirTemp("", "saves")
	check(err)
	defer func() { check(os.RemoveAll(folder)) }()
	path := filepath.Join(folder, "slot1.json")

	m := manager.New(manager.Options{})
	guards, err := manager.CreatePool(m, pool.Prototype[Guard]{Name: "Guard"}, pool.Config{})
	check(err)
	saver := savegame.New(m)
	guard, _ := guards.Get()
	check(saveTo(path, saver))

	guard.Value().Look = &Image{} // which has no name, so this save fails
	fmt.Println(errors.Is(saveTo(path, saver), pool.ErrSnapshot))
	file, err := os.ReadFile(path)
	check(errors.Join(err, saver.Read(bytes.NewReader(file))))
	files, err := os.ReadDir(folder)
	fmt.Println(guards.Len(), len(files), err)
	// Output:
	// true
	// 1 1 <nil>
}

func Example_gzip() {
	m := manager.New(manager.Options{})
	orcs, err := manager.CreatePool(m, pool.Prototype[Orc]{Name: "Orc"}, pool.Config{})
	check(err)
	_, _ = orcs.SpawnN(1000, nil)
	saver := savegame.New(m)
	var file bytes.Buffer

	packer := gzip.NewWriter(&file)
	check(errors.Join(saver.Write(packer), packer.Close()))

	m.ReleaseAll()
	unpacker, err := gzip.NewReader(&file)
	check(err)
	check(saver.Read(unpacker))
	fmt.Println(orcs.Len())
	// Output: 1000
}
