package game

import (
	"fmt"
	"io"
	"slices"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/pool"
)

// Save writes the game.
func (g *Game) Save(w io.Writer) error { return g.saver.Write(w) }

// Load replaces the game by a saved one, and undo takes that back. A bad file changes nothing.
func (g *Game) Load(r io.Reader) error { return g.undoably("load", func() error { return g.read(r) }) }

// Resume is Start from a saved game.
func (g *Game) Resume(r io.Reader) error {
	g.State.Enter(events.Playing) // for whoever listens: Read publishes nothing
	return g.read(r)
}

func (g *Game) read(r io.Reader) error {
	if err := g.saver.Read(r); err != nil {
		return err
	}
	if what := g.impossible(); what != "" {
		return fmt.Errorf("this saved game breaks the rules: %s", what)
	}
	return nil
}

// impossible finds what the rules could not play on from. Read knows only the types of the fields,
// and a player may have edited them.
func (g *Game) impossible() string {
	phase := g.State.Phase()
	switch {
	case g.Wave < 1 || g.Wave > Waves:
		return fmt.Sprintf("there is no wave %d", g.Wave)
	case phase != events.Playing && phase != events.GameOver || g.State.Turn() < 0:
		return "the phase or the turn is wrong"
	case !slices.EqualFunc(g.Heroes, newHeroes(), (*Hero).couldBe) || g.current < 0 || g.current >= len(g.Heroes):
		return "a hero is missing, changed or off the board"
	case slices.ContainsFunc(g.incoming, func(name string) bool { return kinds[name] == Enemy{} }):
		return "an unknown enemy is to come"
	case slices.ContainsFunc(g.Enemies(), (*Enemy).impossible):
		return "an enemy is unknown or off the board"
	case some(g.Missiles, func(m *Missile) bool { return !m.At.onBoard() || !m.aim.onBoard() }),
		some(g.Sparks, func(s *Spark) bool { return !s.At.onBoard() }),
		some(g.Scorches, func(s *Scorch) bool { return !s.At.onBoard() }):
		return "a missile, spark or scorch is off the board"
	}
	return ""
}

func (h *Hero) couldBe(fresh *Hero) bool {
	if h != nil {
		fresh.At, fresh.HP = h.At, h.HP
	}
	return h != nil && *h == *fresh && h.At.onBoard() && h.HP >= 0 && h.HP <= h.MaxHP
}

func (e *Enemy) impossible() bool {
	for _, kind := range kinds {
		if kind.At, kind.HP = e.At, e.HP; kind == *e {
			return !e.At.onBoard() || e.HP < 1
		}
	}
	return true
}

func some[T any](p *pool.Pool[T], test func(*T) bool) bool {
	for _, obj := range p.All() {
		if test(obj) {
			return true
		}
	}
	return false
}
