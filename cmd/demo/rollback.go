package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/gamepool/gamepool/cmd/demo/internal/duel"
	"github.com/gamepool/gamepool/cmd/demo/internal/netplay"
)

// rollbackResult is the -json output.
type rollbackResult struct {
	Seed          int64
	Frames, Delay int
	Checksum      string // of the last frame of the run without delay
	Peers         [2]netplay.Report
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
	m, err := netplay.NewMatch(uint64(opts.seed), opts.delay)
	if err != nil {
		return err
	}
	var depths [2][]int // of each peer's latest rollbacks
	step := func(play func() ([2]int, error)) error {
		latest, err := play()
		for i, depth := range latest {
			if depth > 0 {
				depths[i] = tail(append(depths[i], depth), chartWidth)
			}
		}
		return err
	}
	for m.Frame() < opts.frames && c.live(ctx) {
		if err := step(m.Step); err != nil {
			return err
		}
		if c.screen && !opts.json {
			c.show(drawMatch(c, opts, m, depths))
			c.sleep(ctx, duel.FrameTime)
		}
	}
	if err := step(m.Finish); err != nil {
		return err
	}

	verdict := disagreement(m.Reports)
	if opts.json {
		return cmp.Or(c.printJSON(rollbackResult{opts.seed, m.Frame(), opts.delay, fmt.Sprintf("%016x", m.Checksum()), m.Reports}), verdict)
	}
	lines := drawMatch(c, opts, m, depths)
	if verdict == nil {
		lines = append(lines, fmt.Sprintf("On both peers, all %d frames match a run that had no delay (%.8s).", m.Frame(), fmt.Sprintf("%016x", m.Checksum())))
	}
	c.show(lines)
	return verdict
}

func disagreement(reports [2]netplay.Report) error {
	for i, r := range reports {
		if r.Differing > 0 {
			return fmt.Errorf("peer %d differs from the run without delay in %d of %d frames, first in frame %d", i+1, r.Differing, r.Confirmed, r.FirstBad)
		}
	}
	return nil
}

// drawMatch shows each peer's own view, and a bar for each of its rollbacks.
func drawMatch(c *console, opts rollbackOptions, m *netplay.Match, depths [2][]int) []string {
	lines := []string{fmt.Sprintf("Frame %d   seed %d   inputs up to %d frames late", m.Frame(), opts.seed, opts.delay)}
	left, right := drawDuel(1, m.Peers[0].World), drawDuel(2, m.Peers[1].World)
	for y := range left {
		lines = append(lines, left[y]+"  "+right[y])
	}
	deepest := min(opts.delay, netplay.Ring)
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
	for _, m := range w.Missiles.InOrder() {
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
