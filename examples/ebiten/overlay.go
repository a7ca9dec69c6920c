package main

import (
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/gamepool/gamepool/pool"
)

const (
	graphWidth, graphHeight = 224, 44
	framesPerSample         = 6
)

// overlay graphs each pool's active count, with its idle count stacked on top.
type overlay struct {
	samples [][]pool.Stats // oldest first; each as Manager.Stats gives it
}

func (o *overlay) record(stats []pool.Stats) {
	o.samples = append(o.samples[max(0, len(o.samples)-graphWidth+1):], stats)
}

func (o *overlay) draw(screen *ebiten.Image, q *quads) {
	if len(o.samples) == 0 {
		return
	}
	for i, now := range o.samples[len(o.samples)-1] {
		left, floor := float32(8+i*(graphWidth+16)), float32(26+graphHeight)
		q.add(screen, vec{left - 4, 4}, vec{graphWidth + 8, floor}, rgb{}, .85)
		scale := graphHeight / float32(max(now.Peak, now.Initial, 1))
		for x, sample := range o.samples {
			active, idle := scale*float32(sample[i].Active), scale*float32(sample[i].Idle)
			q.add(screen, vec{left + float32(x), floor - active}, vec{1, active}, rgb{.3, .9, .5}, 1)
			q.add(screen, vec{left + float32(x), floor - active - idle}, vec{1, idle}, rgb{.4, .45, .6}, 1)
		}
		q.flush(screen)
		ebitenutil.DebugPrintAt(screen, fmt.Sprintf("%-9s%5d active %5d idle", now.Name, now.Active, now.Idle), int(left), 6)
	}
}
