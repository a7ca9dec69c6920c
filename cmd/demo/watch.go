package main

import (
	"fmt"

	"github.com/gamepool/gamepool/cmd/demo/internal/game"
	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/inspect"
	"github.com/gamepool/gamepool/pool"
)

// watch follows a game through its bus and its manager's Stats.
type watch struct {
	manager  *manager.Manager
	recorder *inspect.Recorder
	story    []string // what happened on the board
	changes  []change // what happened to the pools
	grew     bool
	turns    int // that it has seen end

	last     []pool.Stats // when last looked at
	answered bool         // the pools subscribed first, so a Shrunk comes before its Shrink
}

type change struct {
	style style
	text  string
}

func newWatch(m *manager.Manager) *watch {
	w := &watch{manager: m, recorder: inspect.Record(m), last: m.Stats()}
	events.Subscribe(m.Bus(), func(news game.News) { w.story = append(w.story, string(news)) })
	events.Subscribe(m.Bus(), func(events.TurnEnded) { w.turns++; w.sample() })
	events.Subscribe(m.Bus(), w.onShrunk)
	events.Subscribe(m.Bus(), w.onShrink)
	return w
}

func (w *watch) onShrunk(e events.Shrunk) {
	w.changes = append(w.changes, change{magenta, fmt.Sprintf("- %s shrank by %d: %s", e.Pool, e.Destroyed, e.Reason)})
	w.answered = true
}

func (w *watch) onShrink(events.Shrink) {
	if !w.answered {
		w.changes = append(w.changes, change{magenta, "- no pool had objects to spare"})
	}
	w.answered = false
	w.sample()
}

// look notes the growth and refusals since the last look, and returns the Stats.
func (w *watch) look() []pool.Stats {
	now := w.manager.Stats()
	for i, s := range now {
		if made := s.Grown - w.last[i].Grown; made > 0 {
			w.changes = append(w.changes, change{green, fmt.Sprintf("+ %s grew by %d to %d", s.Name, made, s.Active+s.Idle)})
			w.grew = true
		}
		if refused := s.Refused - w.last[i].Refused; refused > 0 {
			w.changes = append(w.changes, change{red, fmt.Sprintf("! %s refused %d at its max of %d", s.Name, refused, s.Max)})
		}
	}
	w.last = now
	return now
}

func (w *watch) sample() {
	w.look()
	w.recorder.Sample()
}
