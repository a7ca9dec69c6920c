package savegame_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/savegame"
	"github.com/gamepool/gamepool/pool"
)

// This file is a game that depends on all that a saved game has to keep. It uses no float that
// machines may round differently.

type sprite struct{ name string }

type cell struct{ X, Y int16 }

type unit struct {
	HP      int
	speed   float32
	Target  pool.Ref[unit]
	Threat  map[pool.Ref[unit]]int8
	Seen    map[cell]pool.AnyRef
	Path    []cell  `pool:"owned"`
	Route   []cell  `pool:"shared"`
	Look    *sprite `pool:"shared"`
	Brain   *brain  `pool:"owned"`
	Order   order   `pool:"owned"`
	Flashes int     `pool:"-"`
}

type brain struct {
	Grudge pool.Ref[unit]
	Plans  []string
}

type order interface{ follow(*unit) }

type rest struct{ Turns uint8 }

type hunt struct{ Prey pool.Ref[unit] }

func (r *rest) follow(u *unit) { r.Turns, u.HP = r.Turns+1, u.HP+int(r.Turns%2) }
func (h hunt) follow(u *unit)  { u.Target = h.Prey }

type shot struct {
	From  pool.Ref[unit]
	Trail []int64 `pool:"owned"`
	Voice *int    `pool:"-"`
}

type world struct {
	Log  uint64 // of every event, in their order
	Hero pool.Ref[unit]
	Rng  *rand.Rand `pool:"owned"`
}

type game struct {
	world
	*savegame.Saver
	m     *manager.Manager
	state *events.GameState
	units *pool.Pool[unit]
	shots *pool.Pool[shot]
	road  []cell
	looks [2]*sprite
}

// newGame takes from sizes all that must not matter.
func newGame(t testing.TB, seed uint64, sizes *rand.Rand) *game {
	g := &game{m: manager.New(manager.Options{Debug: sizes.IntN(4) == 0, SingleGoroutine: sizes.IntN(2) == 0})}
	g.Rng, g.state = rand.New(rand.NewPCG(seed, 1)), events.NewGameState(g.m.Bus(), events.ShrinkOn{EveryTurns: sizes.IntN(9)})
	g.road, g.looks = []cell{{1, 1}, {2, 1}, {3, 1}, {3, 2}, {3, 3}}, [2]*sprite{{"plain"}, {"hurt"}}
	g.units = create(t, g.m, pool.Prototype[unit]{
		Name:      "Unit",
		Value:     unit{HP: 9, Path: []cell{{}}, Look: g.looks[0], Brain: &brain{}},
		OnRelease: func(u *unit) { g.note(u.HP) },
	}, pool.Config{Initial: sizes.IntN(150), Max: 150, Lazy: sizes.IntN(2) == 0})
	g.shots = create(t, g.m, pool.Prototype[shot]{
		Name:      "Shot",
		OnCreate:  func(s *shot) error { s.Voice = new(int); return nil },
		Reset:     func(s *shot) { *s = shot{Voice: s.Voice} },
		OnRelease: func(s *shot) { g.note(len(s.Trail) + *s.Voice) },
		OnDestroy: func(s *shot) { *s.Voice = 1 },
	}, pool.Config{Initial: sizes.IntN(70), Max: 70, WhenFull: pool.RecycleOldest})
	NoError(t, manager.Track(g.m, "world", &g.world))
	NoError(t, manager.Track(g.m, "state", g.state))
	g.Saver = savegame.New(g.m)
	g.Name("road", g.road)
	g.Name("hurt", g.looks[1])
	g.Type("rest", &rest{})
	g.Type("hunt", hunt{})
	return g
}

func (g *game) note(n int) { g.Log = g.Log*1099511628211 + uint64(n) }

func (g *game) play(frames int) {
	for range frames {
		g.frame()
	}
}

func (g *game) frame() {
	for range g.Rng.IntN(8) * g.Rng.IntN(3) {
		if ref, err := g.units.Spawn(g.recruit); err == nil && g.Rng.IntN(3) == 0 {
			ref.ReleaseAfter(time.Duration(g.Rng.IntN(8)) * 50 * time.Millisecond)
		}
	}
	var last pool.Ref[unit]
	for ref, u := range g.units.All() {
		g.act(ref, u, last)
		last = ref
	}
	for ref, s := range g.shots.InOrder() {
		s.Trail = append(s.Trail[max(0, len(s.Trail)-3):], g.Rng.Int64())
		if u := s.From.Value(); u != nil && g.Rng.IntN(9) == 0 {
			u.Seen = map[cell]pool.AnyRef{{1, 2}: ref.Any(), {10, -2}: u.Target.Any()}
		}
	}
	g.state.EndTurn()
	g.m.Tick([]time.Duration{time.Second / 60, time.Second / 60, 0, 50 * time.Millisecond}[g.Rng.IntN(4)])
	g.note(g.units.Len() + g.state.Turn())
}

func (g *game) recruit(u *unit) {
	from := g.Rng.IntN(len(g.road))
	u.speed, u.Route, u.Threat = float32(g.Rng.IntN(1000))/7, g.road[from:], map[pool.Ref[unit]]int8{}
}

func (g *game) act(ref pool.Ref[unit], u *unit, neighbour pool.Ref[unit]) {
	g.note(u.HP + len(u.Route) + len(u.Threat) + len(u.Look.name) + int(u.Threat[u.Target]))
	if u.Target == g.Hero || u.Target == u.Brain.Grudge {
		g.note(7)
	}
	if u.Order != nil {
		u.Order.follow(u)
	}
	switch g.Rng.IntN(16) {
	case 0:
		u.Target, u.Brain.Grudge = neighbour, u.Target
	case 1, 2:
		u.Threat[neighbour], u.Threat[g.Hero] = 1, 1
	case 3:
		u.Order = []order{nil, &rest{}, hunt{neighbour}}[g.Rng.IntN(3)]
	case 4:
		u.HP, u.Look, u.Brain.Plans = u.HP-1, g.looks[1], append(u.Brain.Plans, "flee")
	case 5:
		if len(u.Route) > 0 {
			u.Path, u.Route = append(u.Path, u.Route[0]), u.Route[1:]
		}
	case 6, 7:
		s, _ := g.shots.Spawn(func(s *shot) { s.From = ref })
		s.ReleaseAfter(time.Duration(g.Rng.IntN(4)) * 100 * time.Millisecond)
	case 8:
		g.Hero = ref
	case 9:
		if !u.Target.Release() && g.Rng.IntN(3) == 0 {
			ref.Discard()
		}
	}
}
