package main

import (
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

const (
	width, height = 960, 600
	frameTime     = time.Second / 60

	warmPerFrame = 150
	pauseFrames  = 200 // between waves; the shrink comes halfway
	shipRadius   = 3
	enemyRadius  = 16
)

type vec struct{ x, y float32 }

func polar(angle float64, length float32) vec {
	sin, cos := math.Sincos(angle)
	return vec{float32(cos) * length, float32(sin) * length}
}

func (v vec) plus(w vec) vec { return vec{v.x + w.x, v.y + w.y} }

func (v vec) near(w vec, radius float32) bool {
	return (v.x-w.x)*(v.x-w.x)+(v.y-w.y)*(v.y-w.y) < radius*radius
}

func (v vec) onScreen() bool { return v.x >= 0 && v.x < width && v.y >= 0 && v.y < height }

type rgb struct{ r, g, b float32 }

var palette = [...]rgb{{1, .3, .4}, {1, .7, .2}, {.7, .4, 1}, {.3, 1, .6}}

// dot is a bullet, a shot or a particle. Each kind has its own pool.
type dot struct {
	pos, vel vec
	colour   rgb
	glow     float32 // fades from 1
}

type enemy struct {
	pos, post vec // where it is, and where it is heading
	hp        int
	aim, spin float64
	colour    rgb
}

// world is the rules. It knows nothing of Ebitengine.
type world struct {
	manager *manager.Manager
	state   *events.GameState

	bullets, shots, particles *pool.Pool[dot]
	enemies                   *pool.Pool[enemy]

	ship              vec
	target            pool.Ref[enemy] // stale once that enemy is dead
	frame, wave, hits int
	pause             int     // frames until the next wave
	loaded            float32 // 0 to 1
	random            *rand.Rand
}

func newWorld() (*world, error) {
	// Update and Draw never overlap, so nothing needs a lock. The quota spreads a
	// shrink over many frames.
	m := manager.New(manager.Options{SingleGoroutine: true, TrimPerTick: 800})
	w := &world{
		manager: m,
		state:   events.NewGameState(m.Bus(), events.ShrinkOn{Phases: []events.Phase{events.LevelEnd}}),
		ship:    vec{width / 2, height - 50},
		random:  rand.New(rand.NewPCG(1, 1)),
	}
	dots := func(name string) pool.Prototype[dot] { return pool.Prototype[dot]{Name: name, Value: dot{glow: 1}} }
	var errs [4]error
	w.bullets, errs[0] = manager.CreatePool(m, dots("Bullet"), pool.Config{Initial: 4000, Max: 40_000, Lazy: true})
	w.shots, errs[1] = manager.CreatePool(m, dots("Shot"), pool.Config{Initial: 16, Lazy: true})
	w.particles, errs[2] = manager.CreatePool(m, dots("Particle"),
		pool.Config{Initial: 4000, Max: 40_000, WhenFull: pool.RecycleOldest, Lazy: true})
	w.enemies, errs[3] = manager.CreatePool(m, pool.Prototype[enemy]{Name: "Enemy", Value: enemy{hp: 45}}, pool.Config{Initial: 4, Lazy: true})
	return w, errors.Join(errs[:]...)
}

// step runs one frame. steer is the player's wish, or nil for the autopilot.
func (w *world) step(steer *vec) error {
	if w.state.Phase() == events.Loading {
		done, total, err := w.manager.Warm(warmPerFrame)
		w.loaded = float32(done) / float32(total)
		if done == total {
			w.startWave()
		}
		return err
	}
	w.frame++
	w.fly(steer)
	w.moveEnemies()
	w.moveDots()
	w.betweenWaves()
	w.manager.Tick(frameTime)
	return nil
}

func (w *world) startWave() {
	w.wave++
	w.state.Enter(events.Playing)
	n := min(9+w.wave, 14)
	// Here and below, a short batch is only fewer things on screen.
	_, _ = w.enemies.SpawnN(n, func(i int, e *enemy) {
		e.post = vec{width * (float32(i) + .5) / float32(n), 110 + 170*w.random.Float32()}
		e.pos, e.spin, e.colour = vec{e.post.x, 0}, (w.random.Float64()-.5)/12, palette[i%len(palette)]
	})
	w.pause = pauseFrames
}

func (w *world) betweenWaves() {
	if w.enemies.Len() > 0 {
		return
	}
	w.pause--
	switch w.pause {
	case pauseFrames / 2:
		w.manager.ReleaseAll() // first, because a shrink takes only idle objects
		w.state.Enter(events.LevelEnd)
	case 0:
		w.startWave()
	}
}

func (w *world) fly(steer *vec) {
	if steer == nil {
		steer = w.autopilot()
	}
	if next := w.ship.plus(vec{5 * steer.x, 5 * steer.y}); next.onScreen() {
		w.ship = next
	}
	if w.frame%2 == 0 {
		_, _ = w.shots.SpawnN(3, func(i int, d *dot) {
			d.pos, d.vel, d.colour = w.ship, vec{float32(i-1) / 4, -10}, rgb{.4, .9, 1}
		})
	}
}

func (w *world) autopilot() *vec {
	if !w.target.Active() {
		for w.target = range w.enemies.InOrder() {
			break
		}
	}
	if e := w.target.Value(); e != nil {
		return &vec{max(-1, min(1, (e.pos.x-w.ship.x)/10)), 0}
	}
	return &vec{}
}

func (w *world) moveEnemies() {
	for _, e := range w.enemies.All() {
		e.pos.y += (e.post.y - e.pos.y) / 30
		e.aim += e.spin
		const arms = 12
		_, _ = w.bullets.SpawnN(arms, func(i int, d *dot) {
			d.pos, d.vel, d.colour = e.pos, polar(e.aim+2*math.Pi*float64(i)/arms, 1.1), e.colour
		})
	}
	for shot, target := range pool.Pairs(w.shots, w.enemies, (*dot).hits) {
		e := target.Value()
		w.explode(shot.Value().pos, e.colour, 40)
		shot.Release()
		e.hp--
		if e.hp == 0 {
			w.explode(e.pos, e.colour, 6000)
			target.Release()
		}
	}
}

func (d *dot) hits(e *enemy) bool { return d.pos.near(e.pos, enemyRadius) }

func (w *world) moveDots() {
	ship := w.ship
	w.bullets.Update(func(d *dot) bool { // short enough to be inlined, which is Update's gain
		d.pos = d.pos.plus(d.vel)
		if d.pos.near(ship, shipRadius) {
			w.hits++
			return false
		}
		return d.pos.onScreen()
	})
	w.shots.Update(func(d *dot) bool {
		d.pos = d.pos.plus(d.vel)
		return d.pos.onScreen()
	})
	for _, d := range w.particles.All() { // timers end these
		d.pos, d.vel, d.glow = d.pos.plus(d.vel), vec{d.vel.x * .97, d.vel.y*.97 + .01}, d.glow*.98
	}
}

func (w *world) explode(at vec, colour rgb, n int) {
	for range n {
		ref, _ := w.particles.Spawn(func(d *dot) {
			d.pos, d.vel, d.colour = at, polar(2*math.Pi*w.random.Float64(), 6*w.random.Float32()), colour
		})
		ref.ReleaseAfter(time.Second + time.Duration(w.random.Int64N(int64(time.Second))))
	}
}
