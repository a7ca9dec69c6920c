package inspect_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/inspect"
	"github.com/gamepool/gamepool/pool"
)

// script is the source code of a generated game, with its mistakes. Advice edits it.
type script struct {
	Levels, Frames int
	EveryTurns     int
	TrimPerTick    int
	RollbackEvery  int // frames; the last three are then played again
	ShrinksFirst   bool
	Misspells      bool
	Roles          []role
}

// role is one pool, and what the game does with it.
type role struct {
	pool.Config
	Hooks  bool  // so that an idle object cannot stand in for another
	Spawns []int // in each frame, over and over
	Life   int   // in frames
	Ending string

	Warms     bool
	Leaks     bool // one more object in each frame, which the game drops
	Forgotten bool // by the end of a level
	EachLevel bool // has a pool of its own

	// The pool has First until this frame of the last level, and then gets Config's sizes.
	ResizeAt int
	Applies  bool
	First    manager.Size
}

// How a use ends.
const (
	released  = "Release"
	discarded = "Discard"
	timed     = "ReleaseAfter"
	stays     = "stays" // it is made in the first frame, and lasts as the player does
)

func chance(t *rapid.T, label string, oneIn int) bool {
	return rapid.SampledFrom(append(make([]bool, oneIn-1), true)).Draw(t, label)
}

func drawScript(t *rapid.T) script {
	return script{
		Levels:        rapid.IntRange(1, 3).Draw(t, "levels"),
		Frames:        rapid.IntRange(48, 56).Draw(t, "frames"), // enough for a leak to reach ten new highs
		EveryTurns:    rapid.SampledFrom([]int{0, 5, 7}).Draw(t, "EveryTurns"),
		TrimPerTick:   rapid.SampledFrom([]int{0, 3}).Draw(t, "TrimPerTick"),
		RollbackEvery: rapid.SampledFrom([]int{0, 4, 9}).Draw(t, "rollback"),
		ShrinksFirst:  chance(t, "shrinks first", 3),
		Misspells:     chance(t, "misspells", 6),
		Roles:         rapid.SliceOfN(rapid.Custom(drawRole), 1, 3).Draw(t, "roles"),
	}
}

func drawSize(t *rapid.T) manager.Size {
	size := manager.Size{Initial: rapid.IntRange(0, 24).Draw(t, "Initial")}
	if chance(t, "capped", 3) {
		size.Max = size.Initial + rapid.IntRange(1, 24).Draw(t, "room")
	}
	return size
}

func drawRole(t *rapid.T) role {
	size := drawSize(t)
	r := role{
		Config: pool.Config{Initial: size.Initial, Max: size.Max, Lazy: chance(t, "Lazy", 4), NoShrink: chance(t, "NoShrink", 6)},
		Hooks:  chance(t, "hooks", 2), Warms: chance(t, "warms", 2),
		Spawns: rapid.SliceOfN(rapid.IntRange(0, 9), 1, 4).Draw(t, "spawns"),
		Life:   rapid.IntRange(1, 4).Draw(t, "life"),
		Ending: rapid.SampledFrom([]string{released, timed, discarded, stays}).Draw(t, "ending"),
	}
	if chance(t, "ShrinkAfter", 6) {
		r.ShrinkAfter = 2 * time.Second
	}
	if r.Ending != stays {
		r.Leaks, r.Forgotten, r.EachLevel = chance(t, "leaks", 4), chance(t, "forgotten", 4), chance(t, "each level", 6)
	}
	switch {
	case r.Max > 0 && chance(t, "recycles", 4):
		r.WhenFull = pool.RecycleOldest
	case !r.EachLevel && chance(t, "resizes", 3):
		r.ResizeAt, r.Applies, r.First = rapid.IntRange(1, 12).Draw(t, "at"), chance(t, "applies", 2), drawSize(t)
		if r.Hooks { // a lower Max would leave gaps, which is a stated limit
			r.Max = 0
		}
	}
	return r
}

func roleName(i int) string { return fmt.Sprint("Role", i) }

// actor is the frame in which the game ends it, or 0.
type actor struct{ Until int }

// performance is one play of a script.
type performance struct {
	script
	t     *rapid.T
	m     *manager.Manager
	state *events.GameState
	pools []*pool.Pool[actor]
}

func (p *performance) must(err error) {
	if err != nil {
		p.t.Fatal(err)
	}
}

// play returns the text of the report.
func (s script) play(t *rapid.T) string {
	m := manager.New(manager.Options{TrimPerTick: s.TrimPerTick})
	defer m.Close()
	rec := inspect.Record(m)
	p := &performance{s, t, m, events.NewGameState(m.Bus(), events.ShrinkOn{EveryTurns: s.EveryTurns}), make([]*pool.Pool[actor], len(s.Roles))}
	p.must(manager.Track(m, "state", p.state))
	var saved manager.Snapshot
	for level := range s.Levels {
		p.load()
		for frame := 1; frame <= s.Frames; frame++ {
			if level == s.Levels-1 {
				p.resize(frame)
			}
			p.frame()
			switch every := s.RollbackEvery; {
			case every > 0 && frame%every == 1:
				p.must(m.Save(&saved))
			case every > 0 && frame%every == 4%every && frame > 1:
				p.must(m.Restore(&saved))
				for range 3 {
					p.frame()
				}
			}
			rec.Sample()
		}
		p.endLevel()
		rec.Sample()
	}
	var report strings.Builder
	p.must(rec.WriteText(&report))
	return report.String()
}

func (p *performance) load() {
	for i, r := range p.Roles {
		if p.pools[i] != nil && !r.EachLevel {
			continue
		}
		if p.pools[i] != nil {
			p.pools[i].Close()
		}
		proto, cfg := pool.Prototype[actor]{Name: roleName(i)}, r.Config
		if r.Hooks {
			proto.Reset = func(a *actor) { *a = actor{} }
		}
		if r.ResizeAt > 0 {
			cfg.Initial, cfg.Max = r.First.Initial, r.First.Max
		}
		var err error
		p.pools[i], err = manager.CreatePool(p.m, proto, cfg)
		p.must(err)
	}
	for i := range p.Roles {
		p.warm(i)
	}
	p.state.Enter(events.Playing)
}

func (p *performance) warm(i int) {
	if p.Roles[i].Warms {
		_, err := p.pools[i].Warm(1 << 20)
		p.must(err)
	}
}

func (p *performance) resize(frame int) {
	for i, r := range p.Roles {
		switch {
		case r.ResizeAt != frame:
			continue
		case r.Applies:
			p.must(p.m.Apply(manager.Sizes{roleName(i): {Initial: r.Initial, Max: r.Max}}))
		default:
			p.must(p.pools[i].Resize(r.Initial, r.Max))
		}
		p.warm(i)
	}
}

func (p *performance) frame() {
	now := p.state.Turn() + 1
	for i, r := range p.Roles {
		for ref, a := range p.pools[i].All() {
			if a.Until == now && r.Ending == discarded {
				ref.Discard()
			} else if a.Until == now {
				ref.Release()
			}
		}
		if r.Leaks {
			_, _ = p.pools[i].Get() // here and below, a refusal is for the report to find
		}
		if r.Ending == stays && now > 1 {
			continue
		}
		for range r.Spawns[now%len(r.Spawns)] {
			switch ref, err := p.pools[i].Get(); {
			case err != nil || r.Ending == stays:
			case r.Ending == timed:
				ref.ReleaseAfter(time.Duration(r.Life) * time.Second)
			default:
				ref.Value().Until = now + r.Life
			}
		}
	}
	p.m.Tick(time.Second)
	p.state.EndTurn()
}

func (p *performance) endLevel() {
	shrink := events.NewShrink("level ended")
	if p.Misspells {
		for i := range p.Roles {
			shrink.Pools = append(shrink.Pools, roleName(i))
		}
		shrink.Pools = slices.Insert(shrink.Pools, 0, "Rôle0")
	}
	p.state.Enter(events.LevelEnd)
	if p.ShrinksFirst {
		p.m.Bus().Publish(shrink)
	}
	for i, r := range p.Roles {
		if r.Ending != stays && !r.Forgotten {
			p.pools[i].ReleaseAll()
		}
	}
	if !p.ShrinksFirst {
		p.m.Bus().Publish(shrink)
	}
}
