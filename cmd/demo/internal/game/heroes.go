package game

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gamepool/gamepool/manager"
)

// Hero is one of the player's three. There are too few to pool.
type Hero struct {
	Name      string
	At        Cell
	HP, MaxHP int
	Stride    int // how far a move goes
	Reach     int // how far an attack goes

	damage   int
	missiles int // 0: strikes everything within reach instead
	blast    bool
}

const (
	restBetweenWaves = 3

	// FlareTurns is how long a flare burns.
	FlareTurns  = 6
	flareRadius = 2
	flareReach  = 6
)

func newHeroes() []*Hero {
	return []*Hero{
		{Name: "Knight", At: Cell{3, 4}, HP: 16, MaxHP: 16, Stride: 2, Reach: 1, damage: 3},
		{Name: "Archer", At: Cell{1, 2}, HP: 9, MaxHP: 9, Stride: 3, Reach: 7, damage: 1, missiles: 3},
		{Name: "Mage", At: Cell{1, 6}, HP: 9, MaxHP: 9, Stride: 2, Reach: 5, damage: 2, missiles: 1, blast: true},
	}
}

func (h *Hero) heal(n int) {
	if h.HP > 0 {
		h.HP = min(h.HP+n, h.MaxHP)
	}
}

func (g *Game) occupied(c Cell) bool {
	return g.enemyAt(c).Active() || slices.ContainsFunc(g.Heroes, func(h *Hero) bool { return h.HP > 0 && h.At == c })
}

// move does not end the turn.
func (g *Game) move(to Cell) error {
	light := g.light.Value()
	switch {
	case g.Moved:
		return fmt.Errorf("the %s has moved already: attack, flare or wait", g.Hero().Name)
	case light == nil || !light.Shines(to):
		return fmt.Errorf("%v is outside the %s's light", to, g.Hero().Name)
	case g.occupied(to):
		return fmt.Errorf("%v is taken", to)
	}
	g.Hero().At, g.Moved = to, true
	light.At, light.Radius = to, 0
	return nil
}

func (g *Game) attack(at Cell) error {
	h, target := g.Hero(), g.enemyAt(at)
	switch {
	case !target.Active():
		return fmt.Errorf("there is no enemy at %v", at)
	case !at.within(h.Reach, h.At):
		return fmt.Errorf("the enemy at %v is beyond the %s's reach of %d", at, h.Name, h.Reach)
	case h.missiles == 0:
		for _, c := range h.At.around(h.Reach) {
			g.hit(g.enemyAt(c), h.damage)
		}
	default:
		// A short volley still flies.
		fired, _ := g.Missiles.SpawnN(h.missiles, func(_ int, m *Missile) {
			*m = Missile{At: h.At, aim: at, target: target, damage: h.damage, blast: h.blast}
		})
		if fired == 0 {
			return errors.New("every missile is in the air")
		}
	}
	g.endTurn()
	return nil
}

func (g *Game) flare(at Cell) error {
	if !at.within(flareReach, g.Hero().At) {
		return fmt.Errorf("%v is too far: a flare goes %d cells", at, flareReach)
	}
	ref, err := manager.Get[Light](g.Manager, lightPool)
	if err != nil {
		return errors.New("no light is left for a flare until one burns out")
	}
	*ref.Value() = Light{At: at, Radius: flareRadius, Flare: true}
	ref.ReleaseAfter(FlareTurns * TurnTime)
	g.say("The %s throws a flare to %v.", g.Hero().Name, at)
	g.endTurn()
	return nil
}

func (g *Game) wait() {
	g.Hero().heal(1)
	g.endTurn()
}

// dazzled reports whether a flare shines on c.
func (g *Game) dazzled(c Cell) bool {
	for _, light := range g.Lights.All() {
		if light.Flare && light.Shines(c) {
			return true
		}
	}
	return false
}
