package pool_test

import (
	"fmt"
	"log"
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
		if b.X += b.Speed; b.X > 50 {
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
		Trail []float32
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
		if s.Trail = append(s.Trail, make([]float32, length)...); cap(s.Trail) > 1024 {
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
