// Package duel is a shooter for two with rollback netcode. Copy world.go, the rules, and peer.go,
// one player's machine. match.go only stands in for the players and the network.
package duel

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/savegame"
	"github.com/gamepool/gamepool/pool"
)

// The size of the arena, in cells. Whole numbers give every machine the same result.
const (
	Width  = 36
	Height = 7
)

// FrameTime is the game time of one Step.
const FrameTime = time.Second / 60

// Input is what one player holds down in one frame.
type Input struct {
	Move int // -1, 0 or 1
	Fire bool
}

// Ship is a player's. One that is shot down is replaced by a new use.
type Ship struct {
	X, Y, HP       int
	player, reload int
}

// Missile follows a ship, which may be gone before it arrives. A timer ends one that misses.
type Missile struct {
	X, Y, Heading int
	target        pool.Ref[Ship]
}

// Debris blocks the missiles of the ship that it came from, until its timer ends it.
type Debris struct {
	X, Y int
	from pool.Ref[Ship]
}

// World is one peer's copy of the game.
type World struct {
	Ships    *pool.Pool[Ship]
	Missiles *pool.Pool[Missile]
	Debris   *pool.Pool[Debris]
	state

	manager *manager.Manager
	saver   *savegame.Saver
}

// state is the rest of the game. It is tracked, so it is rewound, saved and summed with the pools.
type state struct {
	Frame  int
	Score  [2]int
	ships  [2]pool.Ref[Ship]
	random *rand.Rand `pool:"owned"`
}

// NewWorld returns a world at frame 0.
func NewWorld(seed uint64) (*World, error) {
	m := manager.New(manager.Options{SingleGoroutine: true})
	w := &World{manager: m, saver: savegame.New(m), state: state{random: rand.New(rand.NewPCG(seed, 0))}}
	var errs [4]error
	w.Ships, errs[0] = manager.CreatePool(m, pool.Prototype[Ship]{Name: "Ship", Value: Ship{HP: 3}}, pool.Config{Initial: 2, LongLived: true})
	// Each peer's wrong guesses make its pools grow and shrink in their own way, which changes no game.
	w.Missiles, errs[1] = manager.CreatePool(m, pool.Prototype[Missile]{Name: "Missile"}, pool.Config{Max: 12, ShrinkAfter: time.Second / 4})
	w.Debris, errs[2] = manager.CreatePool(m, pool.Prototype[Debris]{Name: "Debris"},
		pool.Config{Max: 8, WhenFull: pool.RecycleOldest, ShrinkAfter: time.Second / 4})
	errs[3] = manager.Track(m, "state", &w.state)
	return w, errors.Join(errs[:]...)
}

// Step plays one frame, and returns who fired. The sound is up to the caller, who knows
// whether this frame has been played before.
func (w *World) Step(inputs [2]Input) (fired [2]bool) {
	for player, ref := range w.ships {
		if !ref.Active() {
			// It cannot fail: the pool has no Max.
			w.ships[player], _ = w.Ships.Spawn(func(s *Ship) { s.player, s.X, s.Y = player, player*(Width-1), w.random.IntN(Height) })
		}
	}
	for _, s := range w.Ships.All() {
		fired[s.player] = w.fly(s, inputs[s.player])
	}
	for _, m := range w.Missiles.All() {
		m.X += m.Heading
		if target := m.target.Value(); target != nil && m.X%3 == 0 {
			m.Y += max(-1, min(1, target.Y-m.Y))
		}
	}
	for missile, debris := range pool.Pairs(w.Missiles, w.Debris, (*Missile).blockedBy) {
		missile.Release()
		debris.Release()
	}
	for missile, ship := range pool.Pairs(w.Missiles, w.Ships, (*Missile).hits) {
		w.damage(ship, missile.Value().Heading)
		missile.Release()
	}
	w.manager.Tick(FrameTime)
	w.Frame++
	return fired
}

func (m *Missile) blockedBy(d *Debris) bool { return m.X == d.X && m.Y == d.Y && m.target != d.from }
func (m *Missile) hits(s *Ship) bool        { return m.X == s.X && m.Y == s.Y }

func (w *World) fly(s *Ship, in Input) (fired bool) {
	s.Y = max(0, min(Height-1, s.Y+in.Move))
	s.reload--
	if !in.Fire || s.reload > 0 {
		return false
	}
	s.reload = 4
	// At Max the shot is refused, and its zero Ref is inert.
	ref, _ := w.Missiles.Spawn(func(m *Missile) { *m = Missile{s.X, s.Y, 1 - 2*s.player, w.ships[1-s.player]} })
	return ref.ReleaseAfter(time.Duration(Width-3+w.random.IntN(12)) * FrameTime)
}

func (w *World) damage(ship pool.Ref[Ship], heading int) {
	s := ship.Value()
	for range 3 {
		ref, _ := w.Debris.Spawn(func(d *Debris) { *d = Debris{s.X - heading*(1+w.random.IntN(5)), w.random.IntN(Height), ship} })
		ref.ReleaseAfter(time.Second/4 + time.Duration(w.random.Int64N(int64(time.Second))))
	}
	s.HP--
	if s.HP == 0 {
		w.Score[1-s.player]++
		ship.Release()
	}
}
