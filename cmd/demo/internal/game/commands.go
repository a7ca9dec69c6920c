package game

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gamepool/gamepool/events"
)

// Do carries out one typed command: a cell to move to, or move, attack, flare, wait, shrink
// or undo, by name or first letter. A wrong one is an error and costs no turn.
func (g *Game) Do(command string) error {
	words := strings.Fields(strings.ToLower(command))
	if len(words) == 0 {
		return errors.New("type a command, or help")
	}
	if _, cell := parseCell(words[0]); cell && len(words) == 2 { // "e5 a" is "a e5"
		slices.Reverse(words)
	}
	switch words[0] {
	case "u", "undo":
		if len(words) > 1 {
			return errors.New("undo takes back one command; repeat it for more")
		}
		return g.undo()
	case "s", "shrink": // it changes nothing on the board, so it costs no turn and needs no undo
		if len(words) > 1 {
			return errors.New("type shrink alone: it is for every pool")
		}
		g.Manager.Bus().Publish(events.NewShrink("typed by hand"))
		return nil
	}
	return g.undoably(strings.Join(words, " "), func() error { return g.do(words) })
}

func (g *Game) do(words []string) error {
	switch {
	case g.Over():
		return errors.New("the game is over")
	case len(words) > 2:
		return errors.New("one command at a time, with at most one cell")
	}
	if to, ok := parseCell(words[0]); ok && len(words) == 1 {
		return g.move(to)
	} else if ok {
		return errors.New("one command at a time, with at most one cell")
	}

	var act func(Cell) error
	switch words[0] {
	case "w", "wait":
		if len(words) > 1 {
			return errors.New("wait takes no cell")
		}
		g.wait()
		return nil
	case "m", "move":
		if len(words) == 1 {
			return errors.New("move needs a cell, as in: move c4")
		}
		act = g.move
	case "a", "attack":
		act = g.attack
	case "f", "flare":
		act = g.flare
	default:
		return fmt.Errorf("%.20q is no command or cell; try help", words[0])
	}

	if len(words) == 1 {
		nearest := g.nearestEnemy(g.Hero().At)
		if nearest == nil {
			return errors.New("no enemy is on the board yet")
		}
		return act(nearest.At)
	}
	at, ok := parseCell(words[1])
	if !ok {
		return fmt.Errorf("%.20q is not a cell; they go from a1 to %v", words[1], Cell{Width - 1, Height - 1})
	}
	return act(at)
}

func (g *Game) nearestEnemy(from Cell) *Enemy {
	enemies := g.Enemies()
	if len(enemies) == 0 {
		return nil
	}
	return slices.MinFunc(enemies, func(a, b *Enemy) int { return from.squared(a.At) - from.squared(b.At) })
}
