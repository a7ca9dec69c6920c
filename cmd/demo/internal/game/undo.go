package game

import (
	"errors"
	"slices"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
)

// UndoSteps is how many commands can be taken back.
const UndoSteps = 100

// moment is the game as it was before a command.
type moment struct {
	command  string
	pools    manager.Snapshot
	phase    events.Phase
	turn     int
	standing standing // its Refs are good again once the pools are restored
}

func (s standing) clone() standing {
	s.Heroes, s.enemies, s.incoming = slices.Clone(s.Heroes), slices.Clone(s.enemies), slices.Clone(s.incoming)
	for i, h := range s.Heroes {
		hero := *h
		s.Heroes[i] = &hero
	}
	return s
}

// undoably runs a command, and keeps the moment before it unless it fails.
func (g *Game) undoably(command string, run func() error) error {
	before := &moment{command: command, phase: g.State.Phase(), turn: g.State.Turn(), standing: g.clone()}
	if err := g.Manager.Save(&before.pools); err != nil {
		return err
	}
	if err := run(); err != nil {
		return err
	}
	g.history = append(g.history, before)
	if len(g.history) > UndoSteps {
		g.history = slices.Delete(g.history, 0, 1)
	}
	return nil
}

func (g *Game) undo() error {
	last := len(g.history) - 1
	if last < 0 {
		return errors.New("there is nothing to undo")
	}
	before := g.history[last]
	if err := g.Manager.Restore(&before.pools); err != nil {
		return err
	}
	g.State.Restore(before.phase, before.turn)
	g.standing, g.history = before.standing, slices.Delete(g.history, last, last+1)
	g.say("Taken back: %s.", before.command)
	return nil
}
