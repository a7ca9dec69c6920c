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

	last    []pool.Stats    // when last looked at
	answers []events.Shrunk // the pools subscribed first, so these come before their Shrink
}

type change struct {
	style style
	text  string
}

func newWatch(m *manager.Manager) *watch {
	w := &watch{manager: m, recorder: inspect.Record(m), last: m.Stats()}
	w.sample()
	events.Subscribe(m.Bus(), func(news game.News) { w.story = append(w.story, string(news)) })
	events.Subscribe(m.Bus(), func(events.TurnEnded) { w.sample() })
	events.Subscribe(m.Bus(), func(e events.Shrunk) { w.answers = append(w.answers, e) })
	events.Subscribe(m.Bus(), w.onShrink)
	return w
}

func (w *watch) onShrink(e events.Shrink) {
	w.sample()
	for _, answer := range w.answers {
		w.changes = append(w.changes, change{magenta, fmt.Sprintf("- %s shrank by %d: %s", answer.Pool, answer.Destroyed, e.Reason)})
	}
	if len(w.answers) == 0 {
		w.changes = append(w.changes, change{magenta, "- no pool had objects to spare"})
	}
	w.answers = nil
}

// look notes the growth and refusals since the last look, and returns the Stats.
func (w *watch) look() []pool.Stats {
	now := w.manager.Stats()
	for i, s := range now {
		if made := s.Created - w.last[i].Created; made > 0 {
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
