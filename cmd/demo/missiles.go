package main

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/gamepool/gamepool/cmd/demo/internal/scroller"
	"github.com/gamepool/gamepool/manager"
)

func runMissiles(ctx context.Context, args []string, c *console) error {
	opts, err := parseMissileFlags(args, c)
	if err != nil {
		return err
	}
	m := manager.New(manager.Options{Logger: opts.logger})
	defer m.Close()
	w, err := scroller.New(m, uint64(opts.seed))
	if err != nil {
		return err
	}

	var growth []string
	for w.Frame < opts.frames && c.live(ctx) {
		if err := w.Step(); err != nil {
			return err
		}
		if made := int(w.Missiles.Stats().Grown); made > len(growth) {
			growth = append(growth, fmt.Sprintf("frame %3d: no missile was idle, so the pool grew to %d", w.Frame, made))
		}
		if c.screen && !opts.json {
			c.show(drawScroller(c, w, tail(growth, 8)))
			c.sleep(ctx, 40*time.Millisecond)
		}
	}
	if opts.json {
		return c.printJSON(m.Stats())
	}
	if !c.screen {
		c.show(drawScroller(c, w, growth))
	}
	return nil
}

func drawScroller(c *console, w *scroller.World, growth []string) []string {
	var sky [scroller.Height][]byte
	for y := range sky {
		sky[y] = bytes.Repeat([]byte{' '}, scroller.Width)
		sky[y][scroller.Width-1-(w.Frame+y*y*11)%scroller.Width] = '.'
	}
	for _, m := range w.Scene {
		if m.Visible {
			sky[m.Y][m.X] = '-'
		}
	}
	copy(sky[w.ShipY], "}>")

	edge := "+" + strings.Repeat("=", scroller.Width) + "+"
	lines := []string{edge}
	for _, row := range sky {
		lines = append(lines, "|"+string(row)+"|")
	}
	lines = append(append(lines, edge), growth...)

	s := w.Missiles.Stats()
	return append(lines, "",
		fmt.Sprintf("shots fired   %5d %s", s.Gets, c.paint(yellow, bar(min(1, float64(s.Gets)), 50))),
		fmt.Sprintf("missiles made %5d %s", s.Created, c.paint(green, bar(float64(s.Created)/float64(max(1, s.Gets)), 50))))
}
