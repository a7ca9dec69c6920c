package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gamepool/gamepool/cmd/demo/internal/game"
)

func (s *match) summarise() error {
	c := s.console
	s.watch.sample()
	leaks, err := s.leaks()
	if err != nil {
		return err
	}
	if s.json {
		for _, line := range leaks {
			c.warn("%s", line)
		}
		return c.printJSON(s.game.Manager.Stats())
	}

	var pools strings.Builder
	if err := s.watch.recorder.WriteText(&pools); err != nil {
		return err
	}
	lines := append([]string{s.outcome()}, strings.Split(pools.String(), "\n")...)
	if s.watch.grew && s.saveSizes == "" {
		lines = append(lines, "To start with pools of the right size, play with -save-sizes sizes.json,", "and from then on with -sizes sizes.json.")
	}
	c.show(append(lines, leaks...))
	return nil
}

func (s *match) outcome() string {
	g := s.game
	outcome := fmt.Sprintf("Stopped in wave %d", g.Wave)
	if g.Won {
		outcome = "Victory"
	} else if g.Over() {
		outcome = fmt.Sprintf("Defeat in wave %d", g.Wave)
	}
	return fmt.Sprintf("%s after %s (seed %d).", outcome, turns(g.State.Turn()), int64(g.Seed))
}

// leaks is shorter than Leak.String, so that it fits the screen.
func (s *match) leaks() ([]string, error) {
	if !s.debug {
		return nil, nil
	}
	leaks, err := s.game.Manager.Leaks(0)
	if len(leaks) == 0 {
		return []string{"No leaks: every object was released, or will end by itself."}, err
	}
	lines := []string{"Leaks: objects that were taken and not released by the end"}
	for _, leak := range leaks {
		var calls []string
		for _, frame := range leak.Stack[:min(3, len(leak.Stack))] {
			calls = append(calls, fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line))
		}
		lines = append(lines,
			fmt.Sprintf("  %-12s %2d, the oldest taken %s ago", leak.Pool, leak.Count, turns(int(leak.Oldest/game.TurnTime))),
			"    at "+strings.Join(calls, ", from "))
	}
	return lines, nil
}

func turns(n int) string {
	if n == 1 {
		return "1 turn"
	}
	return fmt.Sprint(n, " turns")
}
