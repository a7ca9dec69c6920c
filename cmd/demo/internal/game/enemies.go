package game

import (
	"slices"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/pool"
)

// Waves is the number of waves in a game.
const Waves = len(waves)

// waves is level data: it knows enemies only by the names of their pools.
var waves = [...][]struct {
	name  string
	count int
}{
	{{"Grunt", 3}, {"Bat", 2}},
	{{"Bat", 7}, {"Grunt", 2}},
	{{"Grunt", 6}, {"Bat", 6}},
	{{"Boss", 1}, {"Grunt", 6}, {"Bat", 7}},
}

const arrivalsPerRound = 5

func (g *Game) nextWave() {
	for _, group := range waves[g.Wave] {
		g.incoming = append(g.incoming, slices.Repeat([]string{group.name}, group.count)...)
	}
	g.Wave++
	g.State.Enter(events.Playing)
	g.say("Wave %d: %d enemies approach.", g.Wave, len(g.incoming))
	g.arrive()
}

// arrive brings enemies in at the right edge. One that finds its pool exhausted
// waits for a later round.
func (g *Game) arrive() {
	for _, y := range g.random.Perm(Height)[:arrivalsPerRound] {
		at := Cell{Width - 1 - g.random.IntN(3), y}
		if len(g.incoming) == 0 || g.occupied(at) {
			continue
		}
		ref, err := g.Manager.GetObject(g.incoming[0])
		if err != nil {
			return
		}
		enemyOf(ref).At = at
		g.enemies, g.incoming = append(g.enemies, ref), g.incoming[1:]
	}
}

// enemyOf returns nil once the enemy is dead.
func enemyOf(ref pool.AnyRef) *Enemy {
	if f, alive := ref.Value().(foe); alive {
		return f.body()
	}
	return nil
}

// Enemies returns those on the board. The pointers last until the next command.
func (g *Game) Enemies() (alive []*Enemy) {
	for _, ref := range g.enemies {
		if e := enemyOf(ref); e != nil {
			alive = append(alive, e)
		}
	}
	return alive
}

// enemyAt returns the zero AnyRef, which is harmless, for a cell without one.
func (g *Game) enemyAt(c Cell) pool.AnyRef {
	for _, ref := range g.enemies {
		if e := enemyOf(ref); e != nil && e.At == c {
			return ref
		}
	}
	return pool.AnyRef{}
}

func (g *Game) enemiesAct() {
	for _, ref := range g.enemies {
		if e := enemyOf(ref); e != nil {
			g.enemyActs(e)
			if g.scorched(e.At) {
				g.hit(ref, 1)
			}
		}
	}
	g.enemies = slices.DeleteFunc(g.enemies, func(ref pool.AnyRef) bool { return !ref.Active() })
	g.arrive()
}

func (g *Game) enemyActs(e *Enemy) {
	living := slices.DeleteFunc(slices.Clone(g.Heroes), func(h *Hero) bool { return h.HP <= 0 })
	if len(living) == 0 {
		return
	}
	prey := slices.MinFunc(living, func(a, b *Hero) int { return e.At.squared(a.At) - e.At.squared(b.At) })
	for step := 0; step < e.Speed && !e.At.within(1, prey.At); step++ {
		for _, c := range e.At.around(1) {
			if !g.occupied(c) && c.squared(prey.At) < e.At.squared(prey.At) {
				e.At = c
			}
		}
	}
	if !e.At.within(1, prey.At) {
		return
	}
	damage := e.Damage
	if g.dazzled(e.At) {
		damage /= 2
	}
	prey.HP = max(0, prey.HP-damage)
	if prey.HP == 0 {
		g.say("The %s fells the %s!", e.Name, prey.Name)
	} else if damage > 0 {
		g.say("The %s hits the %s for %d.", e.Name, prey.Name, damage)
	}
}
