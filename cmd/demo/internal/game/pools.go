package game

import (
	"errors"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// Light shows where a hero can move, or burns as a flare.
type Light struct {
	At     Cell
	Radius int
	Flare  bool
}

// Shines reports whether the light reaches c.
func (l *Light) Shines(c Cell) bool { return c.within(l.Radius, l.At) }

// Enemy is one of several kinds. Each kind is a pool with its own Value.
type Enemy struct {
	Name              string
	At                Cell
	HP, Speed, Damage int
}

// kinds is what each enemy starts as, by the name of its pool.
var kinds = map[string]Enemy{
	"Grunt": {Name: "grunt", HP: 6, Speed: 1, Damage: 3},
	"Bat":   {Name: "bat", HP: 2, Speed: 3, Damage: 1},
	"Boss":  {Name: "ogre", HP: 45, Speed: 3, Damage: 4},
}

// foe is what the objects of every enemy pool have in common.
type foe interface{ body() *Enemy }

func (e *Enemy) body() *Enemy { return e }

// boss is an enemy that is too costly to make in the middle of a fight.
type boss struct {
	Enemy
	sprites []byte `pool:"-"` // each object keeps its own, and no file has them
}

const bossSpriteBytes = 4 << 20

// Missile follows a target that may die before it arrives.
type Missile struct {
	At     Cell
	aim    Cell        // where the target was last seen
	target pool.AnyRef // goes stale when the target dies, even if its object is reused
	damage int
	blast  bool
}

// Spark is a particle. A timer ends it.
type Spark struct{ At Cell }

// Scorch burns enemies that stop on it. Nothing releases one: the oldest is recycled.
type Scorch struct{ At Cell }

const lightPool = "CircleLight"

// createPools makes every pool Lazy, so that Warm can show their progress.
func (g *Game) createPools() error {
	m := g.Manager
	sized := func(initial, most int) pool.Config {
		return pool.Config{Initial: initial, Max: most, Lazy: true}
	}
	recycled := sized(4, 8)
	recycled.WhenFull = pool.RecycleOldest

	var errs [7]error
	g.Lights, errs[0] = manager.CreatePool(m, pool.Prototype[Light]{Name: lightPool}, sized(1, 3))
	g.Missiles, errs[1] = manager.CreatePool(m, pool.Prototype[Missile]{Name: "Missile"}, sized(2, 12))
	g.Sparks, errs[2] = manager.CreatePool(m, pool.Prototype[Spark]{Name: "Spark"}, sized(4, 16))
	g.Scorches, errs[3] = manager.CreatePool(m, pool.Prototype[Scorch]{Name: "Scorch"}, recycled)
	// Waves ask for these three by name.
	_, errs[4] = manager.CreatePool(m, pool.Prototype[Enemy]{Name: "Grunt", Value: kinds["Grunt"]}, sized(2, 12))
	_, errs[5] = manager.CreatePool(m, pool.Prototype[Enemy]{Name: "Bat", Value: kinds["Bat"]}, sized(2, 12))
	_, errs[6] = manager.CreatePool(m, pool.Prototype[boss]{
		Name:     "Boss",
		OnCreate: func(b *boss) error { b.sprites = make([]byte, bossSpriteBytes); return nil },
		Reset:    func(b *boss) { b.Enemy = kinds["Boss"] },
		Bytes:    bossSpriteBytes,
	}, sized(1, 1))
	return errors.Join(errs[:]...)
}
