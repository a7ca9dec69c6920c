package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gamepool/gamepool/cmd/demo/internal/game"
	"github.com/gamepool/gamepool/pool"
)

// A frame, a line for notes and the prompt leave one of 24 rows for the Enter key.
const (
	screenWidth = 80
	leftWidth   = 32
	frameHeight = 21
	gaugeWidth  = 12
)

// frame draws the board and its story on the left, and the pools on the right.
func (s *match) frame() []string {
	g, w, c := s.game, s.watch, s.console
	left := append(s.board(), pad(""))
	for _, h := range g.Heroes {
		health := fmt.Sprintf("%-7s%s %2d/%d", h.Name, bar(float64(h.HP)/float64(h.MaxHP), 16), h.HP, h.MaxHP)
		left = append(left, c.paint(cyan, pad(health)))
	}
	left = append(left, pad(""))

	right := []string{c.paint(dim, fmt.Sprintf("%-12s%-*s %6s %4s %4s %4s", "pool", gaugeWidth, "", "active", "idle", "init", "max"))}
	for _, stats := range w.look() {
		right = append(right, c.gauge(stats))
	}
	right = append(right, "")

	// A screen shows the latest lines that fit. A pipe gets each line once.
	story, changes := w.story, w.changes
	if c.screen {
		story, changes = tail(story, frameHeight-1-len(left)), tail(changes, frameHeight-1-len(right))
	} else {
		w.story, w.changes = nil, nil
	}
	for _, line := range story {
		left = append(left, pad(line))
	}
	for _, change := range changes {
		right = append(right, c.paint(change.style, clip(change.text, screenWidth-leftWidth-2)))
	}

	lines := []string{fmt.Sprintf("Wave %d of %d   turn %d   seed %d", g.Wave, game.Waves, g.State.Turn(), int64(g.Seed))}
	if s.url != "" {
		lines[0] = clip(lines[0]+"   live at "+s.url, screenWidth-1)
	}
	rows := max(len(left), len(right))
	if c.screen {
		rows = frameHeight - 1
	}
	left, right = append(left, slices.Repeat([]string{pad("")}, rows)...), append(right, make([]string, rows)...)
	for i := range rows {
		lines = append(lines, left[i]+" "+right[i])
	}
	return lines
}

// board returns lines of leftWidth. Later layers cover earlier ones.
func (s *match) board() []string {
	g, c := s.game, s.console
	var cells [game.Height][game.Width]string
	put := func(at game.Cell, style style, text string) {
		cells[at.Y][at.X] = c.paint(style, fmt.Sprintf("%-2s", text))
	}
	lights := g.Lights.AppendTo(nil) // the hero's is the newest, so it is on top
	for y := range game.Height {
		for x := range game.Width {
			at := game.Cell{X: x, Y: y}
			put(at, dim, ".")
			for _, item := range lights {
				if light := item.Value; light.Shines(at) && light.Flare {
					put(at, yellow, "~")
				} else if light.Shines(at) {
					put(at, cyan, ":")
				}
			}
		}
	}
	for _, scorch := range g.Scorches.All() {
		put(scorch.At, magenta, "x")
	}
	for _, spark := range g.Sparks.All() {
		put(spark.At, yellow, "*")
	}
	for _, missile := range g.Missiles.All() {
		put(missile.At, green, ">")
	}
	for _, e := range g.Enemies() {
		health := "+"
		if e.HP < 10 {
			health = fmt.Sprint(e.HP)
		}
		put(e.At, red, e.Name[:1]+health)
	}
	for _, h := range g.Heroes {
		if h.HP > 0 && h == g.Hero() {
			put(h.At, reverse, h.Name[:1])
		} else if h.HP > 0 {
			put(h.At, cyan, h.Name[:1])
		}
	}

	columns := "  "
	for x := range game.Width {
		columns += fmt.Sprintf("%c ", 'a'+x)
	}
	lines := []string{c.paint(dim, pad(columns))}
	for y, row := range cells {
		lines = append(lines, c.paint(dim, fmt.Sprint(y+1, " "))+strings.Join(row[:], "")+strings.Repeat(" ", leftWidth-len(columns)))
	}
	return lines
}

// gauge draws one character for each object, or fewer if they would not fit.
func (c *console) gauge(s pool.Stats) string {
	span, most := max(s.Max, s.Active+s.Idle, 1), short(s.Max)
	if s.Max == 0 {
		most = "-"
	}
	width := min(span, gaugeWidth)
	cells := func(n int) int { return (n*width + span - 1) / span }
	active, size := cells(s.Active), cells(s.Active+s.Idle)
	return fmt.Sprintf("%-12s%s%s%s%*s %6s %4s %4s %4s", s.Name,
		c.paint(green, strings.Repeat("█", active)), c.paint(yellow, strings.Repeat("▒", size-active)), c.paint(dim, strings.Repeat("·", width-size)),
		gaugeWidth-width, "", short(s.Active), short(s.Idle), short(s.Initial), most)
}

// short is n in at most four characters.
func short(n int) string {
	switch {
	case n >= 1_000_000:
		return fmt.Sprint(n/1_000_000, "M")
	case n >= 10_000:
		return fmt.Sprint(n/1000, "k")
	}
	return fmt.Sprint(n)
}

// wrap breaks a message into lines that fit the screen, and keeps it from steering the terminal.
func wrap(text string) (lines []string) {
	line := ""
	for _, word := range strings.FieldsFunc(clip(text, 8*screenWidth), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		if line != "" && len(line)+len(word) >= screenWidth-1 {
			lines, line = append(lines, line), ""
		}
		line += word + " "
	}
	return append(lines, line)
}

func clip(text string, width int) string { return fmt.Sprintf("%.*s", width, text) }
func pad(text string) string             { return fmt.Sprintf("%-*.*s", leftWidth, leftWidth, text) }
func tail[E any](s []E, n int) []E       { return s[max(0, len(s)-n):] }
