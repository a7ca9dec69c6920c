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
	"github.com/gamepool/gamepool/manager/inspect"
)

// The autopilot takes over after this many frames without a key.
const patience = 180

type game struct {
	world    *world
	quads    *quads
	overlay  overlay
	recorder *inspect.Recorder
	steered  int // frames for which the player keeps control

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
	reportPath := flag.String("report", "", "at the end, write a web page with a chart of each pool to `file`")
	flag.Parse()
	if g.screenshot != "" && g.lastFrame <= 0 {
		log.Fatal("-screenshot needs -frames")
	}

	var err error
	var report *os.File
	if *reportPath != "" { // now, so that nobody plays for a report that cannot be written
		report, err = os.Create(*reportPath)
		if err != nil {
			log.Fatal("-report: ", err)
		}
	}
	g.world, err = newWorld()
	if err != nil {
		log.Fatal(err)
	}
	g.quads, g.recorder = newQuads(), inspect.Record(g.world.manager)
	events.Subscribe(g.world.manager.Bus(), func(e events.Shrunk) {
		log.Printf("wave %d: %s shrank by %d: %s", g.world.wave, e.Pool, e.Destroyed, e.Reason)
	})
	ebiten.SetWindowSize(width, height)
	ebiten.SetWindowTitle("gamepool")
	if err := errors.Join(ebiten.RunGame(g), g.err); err != nil {
		log.Fatal(err)
	}
	for _, s := range g.world.manager.Stats() {
		log.Printf("%s: peak %d, %d uses, grew by %d", s.Name, s.Peak, s.Gets, s.Grown)
	}
	if report != nil {
		if err := errors.Join(g.recorder.WriteHTML(report), report.Close()); err != nil {
			log.Fatal("-report: ", err)
		}
		log.Print("the report is in ", *reportPath)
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
	defer g.recorder.Sample()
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
		g.done = true
		if g.screenshot != "" {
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
