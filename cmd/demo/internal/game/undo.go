package game

import (
	"errors"
	"slices"

	"github.com/gamepool/gamepool/manager"
)

// UndoSteps is how many commands can be taken back.
const UndoSteps = 100

// moment is the game as it was before a command.
type moment struct {
	command  string
	snapshot manager.Snapshot
}

// undoably runs a command, and keeps the moment before it. One that fails is taken back at once.
func (g *Game) undoably(command string, run func() error) error {
	before := &moment{command: command}
	if err := g.Manager.Save(&before.snapshot); err != nil {
		return err
	}
	if err := run(); err != nil {
		return errors.Join(err, g.Manager.Restore(&before.snapshot))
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
	if err := g.Manager.Restore(&before.snapshot); err != nil {
		return err
	}
	g.history = slices.Delete(g.history, last, last+1)
	g.say("Taken back: %s.", before.command)
	return nil
}
