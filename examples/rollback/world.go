package main

import (
	"errors"
	"time"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

const (
	frameTime = time.Second / 60
	fuel      = 12 * frameTime
)

// Input is what one player does in one frame.
type Input struct{ Fire bool }

// Ship is a player's. One that is shot down is replaced by another, with a new No.
type Ship struct{ No, Player, HP int }

// Link leads to a ship. The number is what is saved and hashed, and the Ref is the quick way there.
type Link struct {
	No  int // 0: no target yet. With a No, a stale ref means that the target has died.
	ref pool.Ref[Ship]
}

// Missile picks a target after a few frames. A timer ends it unless it hits first.
type Missile struct {
	No        int // from its frame and player, so that a replay gives the same missile the same one
	Player, X int
	Target    Link
	TimerNo   int // counts the timers that were set, so that Load can set them in the same order
	sprite    *Sprite
}

// State is all that rewinds outside the pools. It holds no slice or map, so = copies it.
type State struct {
	Frame, LastShip, LastTimer int
	Bonus                      int // the last missile that ended
	Random                     uint64
}

// World is one peer's copy of the game.
type World struct {
	State
	manager  *manager.Manager
	ships    *pool.Pool[Ship]
	missiles *pool.Pool[Missile]
	engine   *Engine
}

// NewWorld returns an empty world at frame 0.
func NewWorld(engine *Engine) (*World, error) {
	w := &World{manager: manager.New(manager.Options{SingleGoroutine: true}), engine: engine}
	var errs [2]error
	w.ships, errs[0] = manager.CreatePool(w.manager, pool.Prototype[Ship]{Name: "Ship"}, pool.Config{Initial: 2})
	w.missiles, errs[1] = manager.CreatePool(w.manager, pool.Prototype[Missile]{
		Name:      "Missile",
		OnCreate:  func(m *Missile) error { m.sprite = engine.NewSprite(); return nil },
		OnDestroy: func(m *Missile) { engine.Free(m.sprite) },
		Reset:     func(m *Missile) { *m = Missile{sprite: m.sprite}; m.sprite.Visible = true },
		OnRelease: func(m *Missile) { m.sprite.Visible = false; w.Bonus = m.No },
		Copy:      copyMissile,
	}, pool.Config{Max: 40, ShrinkAfter: time.Second / 2})
	return w, errors.Join(errs[:]...)
}

// copyMissile copies the state, and leaves each side its own sprite.
func copyMissile(dst, src *Missile) {
	sprite := dst.sprite
	*dst = *src
	dst.sprite = sprite
}

// Step plays one frame. It uses whole numbers and InOrder, so every peer gets the same result.
func (w *World) Step(inputs [2]Input) {
	for player, in := range inputs {
		if !w.shipOf(player).ref.Active() {
			w.LastShip++
			_, _ = w.ships.Spawn(func(s *Ship) { *s = Ship{w.LastShip, player, 3} }) // this pool has no Max
		}
		if in.Fire {
			w.fire(player)
		}
	}
	for ref, m := range w.missiles.InOrder() {
		w.fly(ref, m)
	}
	w.manager.Tick(frameTime)
	w.Frame++
}

func (w *World) shipOf(player int) Link {
	for ref, s := range w.ships.InOrder() {
		if s.Player == player {
			return Link{s.No, ref}
		}
	}
	return Link{}
}

func (w *World) fire(player int) {
	ref, err := w.missiles.Spawn(func(m *Missile) { m.No, m.Player = 1+2*w.Frame+player, player })
	if err == nil {
		w.setTimer(ref, fuel)
		w.engine.PlayOnce(Sound{w.Frame, player, "shot"})
	}
}

func (w *World) setTimer(ref pool.Ref[Missile], d time.Duration) {
	w.LastTimer++
	ref.Value().TimerNo = w.LastTimer
	ref.ReleaseAfter(d)
}

func (w *World) fly(ref pool.Ref[Missile], m *Missile) {
	m.X++
	switch target := m.Target.ref.Value(); {
	case m.Target.No == 0 && m.X > 4:
		m.Target = w.shipOf(1 - m.Player)
	case target == nil: // too young to have a target, or that has died
	case m.X > 18:
		target.HP--
		if target.HP == 0 {
			m.Target.ref.Release()
		}
		ref.Release()
	case w.roll(6) == 0: // a missile with a target may get more fuel
		w.setTimer(ref, fuel)
	}
}

func (w *World) roll(sides int) int {
	w.Random = w.Random*6364136223846793005 + 1442695040888963407
	return int(w.Random>>33) % sides
}
