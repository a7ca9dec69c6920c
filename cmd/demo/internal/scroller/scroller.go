// Package scroller is the rules of a side-scroller in miniature: a ship fires
// missiles from an uncapped pool, which reclaims them at the edge of the screen.
package scroller

import (
	"math/rand/v2"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// The size of the screen, in cells.
const (
	Width  = 72
	Height = 7
)

// Missile is a node of the scene.
type Missile struct {
	X, Y    int
	Visible bool
}

// World is the ship and its missiles.
type World struct {
	Missiles *pool.Pool[Missile]
	Scene    []*Missile // every missile ever made; objects never move, so pointers are safe here
	ShipY    int
	Frame    int

	random *rand.Rand
}

// New creates the missile pool in m. It starts empty.
func New(m *manager.Manager, seed uint64) (w *World, err error) {
	w = &World{ShipY: Height / 2, random: rand.New(rand.NewPCG(seed, 0))}
	w.Missiles, err = manager.CreatePool(m, pool.Prototype[Missile]{
		Name: "Missile",
		// Attaching is the costly step in an engine, so it happens once for each object.
		OnCreate:  func(m *Missile) error { w.Scene = append(w.Scene, m); return nil },
		Reset:     func(m *Missile) { *m = Missile{Visible: true} },
		OnRelease: func(m *Missile) { m.Visible = false },
	}, pool.Config{NoShrink: true}) // a trimmed missile would have to be detached in OnDestroy
	return w, err
}

// Step advances the world by one frame.
func (w *World) Step() error {
	for _, m := range w.Missiles.All() { // only those on screen
		m.X += 2
	}
	w.Missiles.ReleaseFunc(func(m *Missile) bool { return m.X >= Width })

	w.Frame++
	if w.Frame%3 == 0 {
		w.ShipY = max(0, min(Height-1, w.ShipY+w.random.IntN(3)-1))
	}
	if trigger := 1 + w.Frame/40%3; w.random.IntN(6) >= trigger { // lulls and barrages
		return nil
	}
	_, err := w.Missiles.Spawn(func(m *Missile) { m.X, m.Y = 2, w.ShipY })
	return err
}
