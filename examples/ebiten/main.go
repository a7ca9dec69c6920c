// Command ebiten is a small shooter on Ebitengine, with tens of thousands of pooled
// bullets and particles. The code that uses gamepool is in world.go.
package main

import (
	"errors"
	"flag"
	"image"
	"image/png"
	"log"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gamepool/gamepool/events"
)

// The autopilot takes over after this many frames without a key.
const patience = 180

type game struct {
	world   *world
	quads   *quads
	overlay overlay
	steered int // frames for which the player keeps control

	lastFrame  int
	screenshot string
	done       bool
	err        error
}

func main() {
	log.SetFlags(0)
	g := new(game)
	flag.IntVar(&g.lastFrame, "frames", 0, "stop after `N` frames of play; 0 runs until the window closes")
	flag.StringVar(&g.screenshot, "screenshot", "", "with -frames, save the last frame as a PNG `file`")
	flag.Parse()
	if g.screenshot != "" && g.lastFrame <= 0 {
		log.Fatal("-screenshot needs -frames")
	}

	var err error
	if g.world, err = newWorld(); err != nil {
		log.Fatal(err)
	}
	g.quads = newQuads()
	events.Subscribe(g.world.manager.Bus(), func(e events.Shrunk) {
		log.Printf("wave %d: %s shrank by %d", g.world.wave, e.Pool, e.Destroyed)
	})
	ebiten.SetWindowSize(width, height)
	ebiten.SetWindowTitle("gamepool")
	if err := errors.Join(ebiten.RunGame(g), g.err); err != nil {
		log.Fatal(err)
	}
	for _, s := range g.world.manager.Stats() {
		log.Printf("%s: peak %d, %d uses, %d objects created", s.Name, s.Peak, s.Gets, s.Created)
	}
}

func (g *game) over() bool { return g.lastFrame > 0 && g.world.frame >= g.lastFrame }

func (g *game) Update() error {
	if g.done {
		return ebiten.Termination
	}
	if g.over() {
		return nil // until Draw has had the last frame
	}
	if g.world.frame%framesPerSample == 1 {
		g.overlay.record(g.world.manager.Stats())
	}
	return g.world.step(g.steering())
}

func (g *game) steering() *vec {
	held := func(key ebiten.Key) float32 {
		if !ebiten.IsKeyPressed(key) {
			return 0
		}
		g.steered = patience
		return 1
	}
	steer := vec{held(ebiten.KeyRight) - held(ebiten.KeyLeft), held(ebiten.KeyDown) - held(ebiten.KeyUp)}
	if g.steered == 0 {
		return nil
	}
	g.steered--
	return &steer
}

func (g *game) Draw(screen *ebiten.Image) {
	drawWorld(screen, g.quads, g.world)
	g.overlay.draw(screen, g.quads)
	if g.over() && !g.done {
		if g.done = true; g.screenshot != "" {
			g.err = savePNG(g.screenshot, screen)
		}
	}
}

func (g *game) Layout(int, int) (int, int) { return width, height }

func savePNG(path string, screen *ebiten.Image) error {
	pixels := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(pixels.Pix)
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(png.Encode(f, pixels), f.Close())
}
