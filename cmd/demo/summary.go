package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gamepool/gamepool/cmd/demo/internal/game"
)

const sparklineWidth = 34

func (s *match) report() error {
	var leaks []string
	if s.debug {
		leaks = s.leaks()
	}
	if !s.json {
		s.console.show(append(s.summary(), leaks...))
		return nil
	}
	for _, line := range leaks {
		s.console.warn("%s", line)
	}
	return s.console.printJSON(s.game.Manager.Stats())
}

func (s *match) summary() []string {
	g, w := s.game, s.watch
	w.sample()
	outcome := fmt.Sprintf("Stopped in wave %d", g.Wave)
	if g.Won {
		outcome = "Victory"
	} else if g.Over() {
		outcome = fmt.Sprintf("Defeat in wave %d", g.Wave)
	}
	lines := []string{
		fmt.Sprintf("%s after %s (seed %d).", outcome, turns(g.State.Turn()), s.seed),
		"",
		fmt.Sprintf("%-12s %6s %8s %9s %4s  %s", "pool", "uses", "created", "mid-game", "peak", "size over the game"),
	}
	var uses, created, midGame uint64
	for i, p := range w.last {
		late := p.Created - w.loaded[i].Created
		lines = append(lines, fmt.Sprintf("%-12s %6d %8d %9d %4d  %s", p.Name, p.Gets, p.Created, late, p.Peak, s.console.paint(green, sparkline(w.sizes[i]))))
		uses, created, midGame = uses+p.Gets, created+p.Created, midGame+late
	}
	return append(lines, "", fmt.Sprintf("%d uses took %d objects, %d of them made mid-game.", uses, created, midGame))
}

// sparkline shows the highest value of each stretch, so that no spike is lost.
func sparkline(values []int) string {
	levels, top := []rune("▁▂▃▄▅▆▇█"), max(1, slices.Max(values))
	width := min(len(values), sparklineWidth)
	var line strings.Builder
	for i := range width {
		stretch := values[i*len(values)/width : (i+1)*len(values)/width]
		line.WriteRune(levels[slices.Max(stretch)*(len(levels)-1)/top])
	}
	return line.String()
}

func (s *match) leaks() []string {
	leaks := s.game.Leaks()
	if len(leaks) == 0 {
		return []string{"No leaks: every object was released."}
	}
	lines := []string{"Leaks: objects that were taken and not released by the end"}
	for _, leak := range leaks {
		lines = append(lines, fmt.Sprintf("  %-12s %2d taken at %s, the oldest %s ago", leak.Pool, leak.Count, filepath.Base(leak.Site), turns(int(leak.Oldest/game.TurnTime))))
	}
	return append(lines, "Scorch marks are meant to stay: their pool recycles the oldest.")
}

func turns(n int) string {
	if n == 1 {
		return "1 turn"
	}
	return fmt.Sprint(n, " turns")
}
