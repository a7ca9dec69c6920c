package game

import (
	"time"

	"github.com/gamepool/gamepool/pool"
)

const missileSpeed = 3

func (g *Game) flyMissiles() {
	for ref, m := range g.Missiles.InOrder() {
		if target := enemyOf(m.target); target != nil {
			m.aim = target.At
		}
		for range missileSpeed {
			m.At = m.At.toward(m.aim)
		}
		if m.At == m.aim {
			g.land(m)
			ref.Release()
		}
	}
}

func (g *Game) land(m *Missile) {
	if !m.blast {
		g.hit(m.target, m.damage)
		return
	}
	for _, c := range m.At.around(1) {
		g.hit(g.enemyAt(c), m.damage)
	}
	// It cannot fail: at Max, the oldest mark makes way.
	_, _ = g.Scorches.Spawn(func(s *Scorch) { s.At = m.At })
}

// hit does nothing to an enemy that is already dead, so callers need not check.
func (g *Game) hit(ref pool.AnyRef, damage int) {
	e := enemyOf(ref)
	if e == nil {
		return
	}
	if g.dazzled(e.At) {
		damage++
	}
	e.HP -= damage
	if e.HP > 0 {
		g.sparks(e.At, 1)
		return
	}
	dead := *e // a released object's fields do not last, so copy first
	ref.Release()
	g.say("The %s at %v dies.", dead.Name, dead.At)
	g.sparks(dead.At, 4)
}

func (g *Game) sparks(at Cell, n int) {
	near := at.around(1)
	for range n {
		c, life := near[g.random.IntN(len(near))], time.Duration(2+g.random.IntN(2))*TurnTime
		// A refused spark is not worth handling, and its zero Ref is inert.
		ref, _ := g.Sparks.Spawn(func(s *Spark) { s.At = c })
		ref.ReleaseAfter(life)
	}
}

func (g *Game) scorched(c Cell) bool {
	for _, s := range g.Scorches.All() {
		if s.At == c {
			return true
		}
	}
	return false
}
