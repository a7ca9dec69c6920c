// Package duel is the rules of a shooter for two, written to be rolled back. It knows
// nothing of networks or terminals.
//
// The same inputs must give the same game on each peer, so it uses whole numbers,
// keeps its random source in its state, and loops with InOrder.
package duel

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"math/rand/v2"
	"time"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// The size of the arena, in cells.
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
	X, Y, HP int
	player   int
	reload   int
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
	random  *rand.Rand          // draws from state.source
	debris  []pool.Item[Debris] // the inner loop of the missiles' collisions
}

// state is all that rewinds outside the pools. It holds no slice, so = copies it.
type state struct {
	Frame  int
	Score  [2]int
	ships  [2]pool.Ref[Ship]
	source rand.PCG
}

// Moment is a saved World. The zero value is ready for Save.
type Moment struct {
	pools manager.Snapshot
	state state
}

// New returns a world at frame 0.
func New(seed uint64) (*World, error) {
	m := manager.New(manager.Options{SingleGoroutine: true})
	w := &World{manager: m, state: state{source: *rand.NewPCG(seed, 0)}}
	w.random = rand.New(&w.source)
	var errs [3]error
	w.Ships, errs[0] = manager.CreatePool(m, pool.Prototype[Ship]{Name: "Ship", Value: Ship{HP: 3}}, pool.Config{Initial: 2})
	// Each peer's wrong guesses make its pools grow and shrink in their own way.
	w.Missiles, errs[1] = manager.CreatePool(m, pool.Prototype[Missile]{Name: "Missile"}, pool.Config{Max: 12, ShrinkAfter: time.Second / 4})
	w.Debris, errs[2] = manager.CreatePool(m, pool.Prototype[Debris]{Name: "Debris"},
		pool.Config{Max: 8, WhenFull: pool.RecycleOldest, ShrinkAfter: time.Second / 4})
	return w, errors.Join(errs[:]...)
}

// Save records the world.
func (w *World) Save(into *Moment) error {
	into.state = w.state
	return w.manager.Save(&into.pools)
}

// Restore takes the world back.
func (w *World) Restore(from *Moment) error {
	w.state = from.state
	return w.manager.Restore(&from.pools)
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
	for _, s := range w.Ships.InOrder() {
		fired[s.player] = w.fly(s, inputs[s.player])
	}
	w.debris = w.Debris.AppendTo(w.debris[:0])
	for ref, m := range w.Missiles.InOrder() {
		if !w.advance(m) {
			ref.Release()
		}
	}
	w.manager.Tick(FrameTime)
	w.Frame++
	return fired
}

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

// advance reports whether the missile flies on.
func (w *World) advance(m *Missile) bool {
	m.X += m.Heading
	for _, item := range w.debris {
		if d := item.Value; d.X == m.X && d.Y == m.Y && d.from != m.target && item.Ref.Release() { // false if another missile was first
			return false
		}
	}
	target := m.target.Value()
	if target == nil {
		return true
	}
	if m.X%3 == 0 {
		m.Y += max(-1, min(1, target.Y-m.Y))
	}
	if m.X != target.X || m.Y != target.Y {
		return true
	}
	for range 3 {
		ref, _ := w.Debris.Spawn(func(d *Debris) { *d = Debris{m.X - m.Heading*(1+w.random.IntN(5)), w.random.IntN(Height), m.target} })
		ref.ReleaseAfter(time.Second/4 + time.Duration(w.random.Int64N(int64(time.Second))))
	}
	w.debris = w.Debris.AppendTo(w.debris[:0]) // the new pieces block the next missile
	target.HP--
	if target.HP == 0 {
		w.Score[1-target.player]++
		m.target.Release()
	}
	return false
}

// Checksum digests the state. A Ref goes in as the player that it leads to, because
// IDs differ between peers.
func (w *World) Checksum() uint64 {
	var text []byte
	add := func(values ...int) {
		for _, v := range values {
			text = binary.AppendVarint(text, int64(v))
		}
	}
	playerOf := func(ref pool.Ref[Ship]) int {
		if s := ref.Value(); s != nil {
			return s.player
		}
		return -1
	}
	micros := func(left time.Duration, _ bool) int { return int(left.Microseconds()) }

	source := w.source
	add(w.Frame, w.Score[0], w.Score[1], int(source.Uint64()>>33), w.Ships.Len(), w.Missiles.Len())
	for _, s := range w.Ships.InOrder() {
		add(s.player, s.X, s.Y, s.HP, s.reload)
	}
	for ref, m := range w.Missiles.InOrder() {
		add(m.X, m.Y, m.Heading, playerOf(m.target), micros(ref.TimeLeft()))
	}
	for ref, d := range w.Debris.InOrder() {
		add(d.X, d.Y, playerOf(d.from), micros(ref.TimeLeft()))
	}
	sum := fnv.New64a()
	sum.Write(text)
	return sum.Sum64()
}
