package main

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/gamepool/gamepool/examples/rollback/duel"
)

// rollbackResult is the -json output.
type rollbackResult struct {
	Seed          int64
	Frames, Delay int
	Checksum      string // of the last frame
	Peers         [2]duel.Report
}

const (
	chartWidth  = 72
	chartHeight = 3
)

func runRollback(ctx context.Context, args []string, c *console) error {
	opts, err := parseRollbackFlags(args, c)
	if err != nil {
		return err
	}
	m, err := duel.NewMatch(uint64(opts.seed), opts.join, opts.delay)
	if err != nil {
		return err
	}
	m.Stray(opts.stray)
	var depths [2][]int // of each peer's latest rollbacks
	for end := opts.join + opts.frames; m.Agreed < end && c.live(ctx); {
		latest, err := m.Step(end)
		if err != nil {
			return err
		}
		for i, depth := range latest {
			if depth > 0 {
				depths[i] = tail(append(depths[i], depth), chartWidth)
			}
		}
		if c.screen && !opts.json {
			c.show(drawMatch(c, opts, m, depths))
			c.sleep(ctx, duel.FrameTime)
		}
	}
	frames, checksum := m.Agreed-opts.join, fmt.Sprintf("%016x", m.Peers[0].Checksum(m.Agreed))
	if opts.json {
		return c.printJSON(rollbackResult{opts.seed, frames, opts.delay, checksum, m.Reports})
	}
	c.show(append(drawMatch(c, opts, m, depths), fmt.Sprintf("On both peers, all %d frames match (%.8s).", frames, checksum)))
	return nil
}

// drawMatch shows each peer's own view, and a bar for each of its rollbacks.
func drawMatch(c *console, opts rollbackOptions, m *duel.Match, depths [2][]int) []string {
	lines := []string{fmt.Sprintf("Frame %d   seed %d   inputs up to %d frames late", m.Peers[0].Frame, opts.seed, opts.delay)}
	left, right := drawDuel(1, m.Peers[0].World), drawDuel(2, m.Peers[1].World)
	for y := range left {
		lines = append(lines, left[y]+"  "+right[y])
	}
	deepest := min(opts.delay, duel.Ahead)
	for i, r := range m.Reports {
		lines = append(lines, fmt.Sprintf("Peer %d: %d rollbacks, the deepest %d; %d replayed, %d stalled; %d sounds",
			i+1, r.Rollbacks, r.Deepest, r.Replayed, r.Stalls, m.Peers[i].Sounds))
		for row := chartHeight - 1; row >= 0; row-- {
			label := map[int]string{0: "0", chartHeight - 1: fmt.Sprint(deepest)}[row]
			lines = append(lines, fmt.Sprintf("%4s %s", label, c.paint(green, chartRow(depths[i], deepest, row))))
		}
	}
	return lines
}

// chartRow is one row, from the bottom, of bars whose full height is top.
func chartRow(values []int, top, row int) string {
	levels := []rune(" ▁▂▃▄▅▆▇█")
	var line strings.Builder
	for _, v := range values {
		eighths := (v*8*chartHeight + top - 1) / top
		line.WriteRune(levels[max(0, min(8, eighths-8*row))])
	}
	return line.String()
}

func drawDuel(peer int, w *duel.World) []string {
	var cells [duel.Height][]byte
	for y := range cells {
		cells[y] = bytes.Repeat([]byte{' '}, duel.Width)
	}
	put := func(x, y int, mark byte) {
		if x >= 0 && x < duel.Width {
			cells[y][x] = mark
		}
	}
	for _, d := range w.Debris.All() {
		put(d.X, d.Y, '*')
	}
	for _, m := range w.Missiles.All() {
		put(m.X, m.Y, "< >"[m.Heading+1])
	}
	for _, s := range w.Ships.All() {
		put(s.X, s.Y, byte('0'+s.HP))
	}

	title := fmt.Sprintf(" peer %d sees %d:%d ", peer, w.Score[0], w.Score[1])
	lines := []string{"+" + title + strings.Repeat("-", duel.Width-len(title)) + "+"}
	for _, row := range cells {
		lines = append(lines, "|"+string(row)+"|")
	}
	return append(lines, "+"+strings.Repeat("-", duel.Width)+"+")
}
