package main

import (
	"fmt"

	"github.com/gamepool/gamepool/cmd/demo/internal/game"
	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// watch follows a game through its bus and its manager's Stats.
type watch struct {
	manager *manager.Manager
	story   []string // what happened on the board
	changes []change // what happened to the pools

	loaded, last []pool.Stats // after loading; when last looked at
	sizes        [][]int      // for each pool, active + idle over time
}

type change struct {
	style style
	text  string
}

func newWatch(m *manager.Manager) *watch {
	w := &watch{manager: m, loaded: m.Stats(), last: m.Stats()}
	w.sizes = make([][]int, len(w.last))
	w.sample()
	events.Subscribe(m.Bus(), func(news game.News) { w.story = append(w.story, string(news)) })
	events.Subscribe(m.Bus(), func(events.TurnEnded) { w.sample() })
	events.Subscribe(m.Bus(), func(e events.PhaseChanged) {
		if e.From == events.LevelEnd {
			w.sample()
		}
	})
	events.Subscribe(m.Bus(), func(e events.Shrunk) {
		w.changes = append(w.changes, change{magenta, fmt.Sprintf("- %s shrank by %d", e.Pool, e.Destroyed)})
	})
	return w
}

// look notes the growth and refusals since the last look, and returns the Stats.
func (w *watch) look() []pool.Stats {
	now := w.manager.Stats()
	for i, s := range now {
		if made := s.Created - w.last[i].Created; made > 0 {
			w.changes = append(w.changes, change{green, fmt.Sprintf("+ %s grew by %d to %d", s.Name, made, s.Active+s.Idle)})
		}
		if refused := s.Refused - w.last[i].Refused; refused > 0 {
			w.changes = append(w.changes, change{red, fmt.Sprintf("! %s refused %d at its max of %d", s.Name, refused, s.Max)})
		}
	}
	w.last = now
	return now
}

func (w *watch) sample() {
	for i, s := range w.look() {
		w.sizes[i] = append(w.sizes[i], s.Active+s.Idle)
	}
}
