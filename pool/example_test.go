package pool_test

import (
	"fmt"
	"log"
	"sync"
	"time"

	"github.com/gamepool/gamepool/pool"
)

func Example() {
	type Bullet struct{ X, Speed int }
	bullets, err := pool.New(pool.Prototype[Bullet]{Name: "Bullet", Value: Bullet{Speed: 40}}, pool.Config{Initial: 2, Max: 3})
	if err != nil {
		log.Fatal(err)
	}

	fired, err := bullets.SpawnN(4, func(i int, b *Bullet) { b.X = 40 * i })
	fmt.Println(fired, err)
	for ref, b := range bullets.All() {
		b.X += b.Speed
		if b.X > 50 {
			ref.Release()
		}
	}
	fmt.Println(bullets.Len(), "in flight,", bullets.Shrink(), "trimmed")
	// Output:
	// 3 gamepool: pool exhausted
	// 1 in flight, 1 trimmed
}

func ExampleRef() {
	type Enemy struct{ HP int }
	enemies, _ := pool.New(pool.Prototype[Enemy]{Name: "Enemy", Value: Enemy{HP: 3}}, pool.Config{Max: 1})

	target, _ := enemies.Get()
	target.Release()
	newcomer, _ := enemies.Get() // the same object, in its next use

	fmt.Println(target.Value(), target.Release(), newcomer.Value().HP)
	// Output: <nil> false 3
}

func ExampleRef_ReleaseAfter() {
	type Spark struct{}
	sparks, _ := pool.New(pool.Prototype[Spark]{Name: "Spark"}, pool.Config{})
	spark, _ := sparks.Get()
	spark.ReleaseAfter(time.Second)

	for range 2 {
		sparks.Tick(600 * time.Millisecond)
		fmt.Println(spark.Active())
	}
	// Output:
	// true
	// false
}

func ExamplePool_InOrder() {
	decals, _ := pool.New(pool.Prototype[string]{Name: "Decal"}, pool.Config{Max: 2, WhenFull: pool.RecycleOldest})
	for _, name := range []string{"first", "second", "third"} {
		_, _ = decals.Spawn(func(d *string) { *d = name })
	}
	for _, d := range decals.InOrder() {
		fmt.Println(*d)
	}
	// Output:
	// second
	// third
}

func Example_selfRelease() {
	type Mine struct{ self pool.Ref[Mine] }
	explode := func(m *Mine) { m.self.Release() }
	mines, _ := pool.New(pool.Prototype[Mine]{Name: "Mine"}, pool.Config{})

	ref, _ := mines.Get()
	ref.Value().self = ref
	explode(ref.Value())
	fmt.Println(mines.Len())
	// Output: 0
}

func Example_ownedBuffers() {
	type Shot struct {
		HP    int
		Trail []float32 `pool:"owned"`
	}
	shots, _ := pool.New(pool.Prototype[Shot]{
		Name:     "Shot",
		OnCreate: func(s *Shot) error { s.Trail = make([]float32, 0, 64); return nil },
		Reset:    func(s *Shot) { *s = Shot{HP: 3, Trail: s.Trail[:0]} },
		Bytes:    64 * 4,
	}, pool.Config{Initial: 1})

	for _, length := range []int{10, 5000, 10} {
		ref, _ := shots.Get()
		s := ref.Value()
		fmt.Println(len(s.Trail), cap(s.Trail), shots.Stats().Created)
		s.Trail = append(s.Trail, make([]float32, length)...)
		if cap(s.Trail) > 1024 {
			ref.Discard()
		} else {
			ref.Release()
		}
	}
	// Output:
	// 0 64 1
	// 0 64 1
	// 0 64 2
}

func ExamplePool_Update() {
	type Spark struct{ Life int }
	sparks, _ := pool.New(pool.Prototype[Spark]{Name: "Spark"}, pool.Config{})
	_, _ = sparks.SpawnN(5, func(i int, s *Spark) { s.Life = 1 + i/2 })

	for sparks.Len() > 0 {
		fmt.Println(sparks.Update(func(s *Spark) bool { s.Life--; return s.Life > 0 }), "went out")
	}
	// Output:
	// 2 went out
	// 2 went out
	// 1 went out
}

// An update on several goroutines.
func ExamplePool_Part() {
	type Boid struct{ Energy int }
	boids, _ := pool.New(pool.Prototype[Boid]{Name: "Boid"}, pool.Config{})
	_, _ = boids.SpawnN(1000, func(i int, b *Boid) { b.Energy = 1 + i%4 })

	const workers = 4
	var wg sync.WaitGroup
	for i := range workers {
		wg.Add(1)
		go func() {
			defer wg.Done()
			for ref, b := range boids.Part(i, workers) {
				b.Energy--
				if b.Energy == 0 { // its own objects only
					ref.Release()
				}
			}
		}()
	}
	wg.Wait() // and only then spawn, tick or draw
	fmt.Println(boids.Len())
	// Output: 750
}

type (
	Bullet struct{ X int }
	Enemy  struct{ X, HP int }
)

func (b *Bullet) Hits(e *Enemy) bool { return b.X == e.X }

func ExamplePairs() {
	bullets, _ := pool.New(pool.Prototype[Bullet]{Name: "Bullet"}, pool.Config{})
	enemies, _ := pool.New(pool.Prototype[Enemy]{Name: "Enemy", Value: Enemy{HP: 2}}, pool.Config{})
	_, _ = bullets.SpawnN(4, func(i int, b *Bullet) { b.X = i / 3 })
	_, _ = enemies.SpawnN(2, func(i int, e *Enemy) { e.X = i })

	for bullet, enemy := range pool.Pairs(bullets, enemies, (*Bullet).Hits) {
		bullet.Release()
		e := enemy.Value()
		if e.HP--; e.HP == 0 {
			enemy.Release() // so the third bullet flies on
		}
	}
	fmt.Println(bullets, "/", enemies)
	// Output: "Bullet": 1 active, 3 idle / "Enemy": 1 active, 1 idle
}

func Example_manyPrefabs() {
	type Monster struct {
		Kind string
		Loot map[string]int
	}
	prefabs := map[string]Monster{"bat": {Kind: "bat"}, "ogre": {Kind: "ogre", Loot: map[string]int{"gold": 5}}}
	monsters, _ := pool.New(pool.Prototype[Monster]{Name: "Monster"}, pool.Config{Max: 100})

	for i, kind := range []string{"ogre", "bat", "ogre"} {
		ref, _ := monsters.Spawn(func(m *Monster) { *m = pool.Clone(prefabs[kind]) })
		if i == 0 {
			ref.Value().Loot["gold"] = 0 // which leaves the prefab alone
		}
	}
	for _, m := range monsters.All() {
		fmt.Println(*m)
	}
	// Output:
	// {ogre map[gold:0]}
	// {bat map[]}
	// {ogre map[gold:5]}
}

// A Unity ObjectPool with all four callbacks, and a prefab.
func Example_unity() {
	type Sprite struct{ Visible bool }
	type Rocket struct {
		Fuel   int
		Sprite *Sprite `pool:"-"` // what Instantiate would have made
	}
	prefab, sprites := Rocket{Fuel: 100}, 0

	rockets, err := pool.New(pool.Prototype[Rocket]{
		Name: "Rocket",
		OnCreate: func(r *Rocket) error { // createFunc
			r.Sprite = new(Sprite)
			sprites++
			return nil
		},
		Reset: func(r *Rocket) { // actionOnGet or OnEnable: it copies the prefab, so Value stays zero
			sprite := r.Sprite
			*r = prefab
			r.Sprite, sprite.Visible = sprite, true
		},
		OnRelease: func(r *Rocket) { r.Sprite.Visible = false }, // actionOnRelease or OnDisable
		OnDestroy: func(*Rocket) { sprites-- },                  // actionOnDestroy
	}, pool.Config{Initial: 10, Max: 100})
	if err != nil {
		log.Fatal(err)
	}

	ref, _ := rockets.Get()
	fmt.Println(ref.Value().Fuel, ref.Value().Sprite.Visible, sprites)
	ref.Release()
	rockets.Close()
	fmt.Println(sprites)
	// Output:
	// 100 true 10
	// 0
}
