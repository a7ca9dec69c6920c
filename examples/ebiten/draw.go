package main

import (
	"fmt"
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/pool"
)

// quads draws many rectangles in few calls.
type quads struct {
	white    *ebiten.Image
	vertices []ebiten.Vertex
	indices  []uint16
}

const maxQuads = 1 << 14 // what 16-bit indices can reach

func newQuads() *quads {
	img := ebiten.NewImage(3, 3)
	img.Fill(color.White)
	q := &quads{white: img.SubImage(image.Rect(1, 1, 2, 2)).(*ebiten.Image)}
	for i := range uint16(maxQuads) {
		q.indices = append(q.indices, 4*i, 4*i+1, 4*i+2, 4*i+1, 4*i+2, 4*i+3)
	}
	return q
}

func (q *quads) add(screen *ebiten.Image, corner, size vec, c rgb, alpha float32) {
	for _, off := range [...]vec{{0, 0}, {size.x, 0}, {0, size.y}, size} {
		q.vertices = append(q.vertices, ebiten.Vertex{
			DstX: corner.x + off.x, DstY: corner.y + off.y, SrcX: 1, SrcY: 1,
			ColorR: c.r, ColorG: c.g, ColorB: c.b, ColorA: alpha,
		})
	}
	if len(q.vertices) == 4*maxQuads {
		q.flush(screen)
	}
}

func (q *quads) flush(screen *ebiten.Image) {
	screen.DrawTriangles(q.vertices, q.indices[:len(q.vertices)/4*6], q.white, nil)
	q.vertices = q.vertices[:0]
}

func (q *quads) dots(screen *ebiten.Image, p *pool.Pool[dot], size vec) {
	for _, d := range p.All() {
		q.add(screen, vec{d.pos.x - size.x/2, d.pos.y - size.y/2}, size, d.colour, d.glow)
	}
}

func drawWorld(screen *ebiten.Image, q *quads, w *world) {
	screen.Fill(color.RGBA{8, 10, 22, 255})
	if w.state.Phase() == events.Loading {
		ebitenutil.DebugPrintAt(screen, "Warming pools", width/2-200, height/2-24)
		vector.StrokeRect(screen, width/2-200, height/2, 400, 16, 1, color.White, false)
		vector.DrawFilledRect(screen, width/2-200, height/2, 400*w.loaded, 16, color.White, false)
		return
	}
	q.dots(screen, w.bullets, vec{2, 2})
	q.dots(screen, w.particles, vec{2, 2})
	q.dots(screen, w.shots, vec{2, 10})
	q.flush(screen)
	for _, e := range w.enemies.InOrder() {
		c := color.RGBA{uint8(255 * e.colour.r), uint8(255 * e.colour.g), uint8(255 * e.colour.b), 255}
		vector.DrawFilledCircle(screen, e.pos.x, e.pos.y, enemyRadius, color.Black, false)
		vector.StrokeCircle(screen, e.pos.x, e.pos.y, enemyRadius, 3, c, false)
	}
	hull := [...]vec{{0, -14}, {11, 11}, {0, 5}, {-11, 11}, {0, -14}}
	for i, from := range hull[:len(hull)-1] {
		a, b := w.ship.plus(from), w.ship.plus(hull[i+1])
		vector.StrokeLine(screen, a.x, a.y, b.x, b.y, 3, color.White, false)
	}
	q.add(screen, vec{0, height - 20}, vec{width, 20}, rgb{}, .85)
	q.flush(screen)
	ebitenutil.DebugPrintAt(screen, fmt.Sprintf("Wave %d   hits taken %d   Arrow keys steer; let go and it plays itself.",
		w.wave, w.hits), 8, height-18)
}
