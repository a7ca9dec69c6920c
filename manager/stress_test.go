package manager_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

var stressOps = flag.Int64("stress", 200_000, "operations in TestStress")

const (
	stressWorkers = 64
	stressMax     = 24 // well below the workers, so that they have to wait
)

// token is written plainly by its holder, so that under -race two owners are a
// race as well as a failed check.
type token struct {
	owner int
	alive bool
}

// arena is one name in the manager, whose pool is closed and made again.
type arena struct {
	name   string
	hooked bool // otherwise the pool takes the plain fast paths

	// Closing counts as writing the active objects, so holders share this lock while
	// they touch one. Every call on the pool is made without it.
	fields sync.RWMutex
}

type stress struct {
	t      *testing.T
	m      *manager.Manager
	arenas [2]arena
	ops    atomic.Int64

	created, destroyed atomic.Int64
}

func TestStress(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	s := &stress{t: t, m: manager.New(manager.Options{TrimPerTick: 3, Budget: 1})}
	s.arenas[0].name, s.arenas[1].name, s.arenas[1].hooked = "plain", "hooked", true
	Together(stressWorkers+4, func(id int) {
		random := rand.New(rand.NewPCG(1, uint64(id)))
		for s.ops.Load() < *stressOps && !t.Failed() {
			if a := &s.arenas[random.IntN(len(s.arenas))]; id < stressWorkers {
				s.work(a, id+1, random)
			} else {
				s.disturb(a, random)
				runtime.Gosched()
			}
		}
	})
	for _, stats := range s.m.Stats() {
		Equal(t, "active at rest", stats.Active, 0)
		Equal(t, "created - destroyed", stats.Created-stats.Destroyed, uint64(stats.Idle))
	}
	s.m.Close()
	Equal(t, "objects destroyed", s.destroyed.Load(), s.created.Load())
	Equal(t, "objects came and went", s.created.Load() > stressMax, true)
	t.Logf("%d operations, %d objects with hooks", s.ops.Load(), s.created.Load())
}

func (s *stress) check(ok bool, what string) {
	if !ok {
		s.t.Error(what)
	}
}

func (s *stress) expect(err error, allowed ...error) bool {
	for _, e := range allowed {
		if errors.Is(err, e) {
			return false
		}
	}
	s.check(err == nil, fmt.Sprint(err))
	return err == nil
}

func (s *stress) prototype(a *arena) pool.Prototype[token] {
	if !a.hooked {
		return pool.Prototype[token]{Name: a.name}
	}
	var exist atomic.Int64
	return pool.Prototype[token]{
		Name: a.name,
		OnCreate: func(obj *token) error {
			s.created.Add(1)
			s.check(exist.Add(1) <= stressMax && !obj.alive, "Max was passed, or an object created twice")
			obj.alive = true
			return nil
		},
		Reset:     func(obj *token) { s.check(obj.alive && obj.owner == 0, "handed out while destroyed or in use") },
		OnRelease: func(obj *token) { obj.owner = 0 },
		OnDestroy: func(obj *token) {
			s.check(obj.alive, "destroyed twice")
			obj.alive = false
			exist.Add(-1)
			s.destroyed.Add(1)
		},
	}
}

// pool returns the arena's pool, or nil if it has to be made first.
func (s *stress) pool(a *arena) *pool.Pool[token] {
	p, err := manager.Lookup[token](s.m, a.name)
	if !s.expect(err, manager.ErrNotFound) {
		s.expect(errorOf(manager.CreatePool(s.m, s.prototype(a), pool.Config{Initial: 4, Max: stressMax})), manager.ErrExists)
	}
	return p
}

// work is one use from start to end. It counts its calls on the pool.
func (s *stress) work(a *arena, id int, random *rand.Rand) {
	p := s.pool(a)
	if p == nil {
		return
	}
	get := p.Get
	if how := random.IntN(16); how > 12 {
		get = func() (pool.Ref[token], error) { return p.Spawn(func(*token) { runtime.Gosched() }) }
	} else if how < 4 {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		if how == 0 {
			go cancel()
		}
		get = func() (pool.Ref[token], error) { return p.Wait(ctx) }
	}
	ref, err := get()
	s.ops.Add(1)
	if !s.expect(err, pool.ErrExhausted, pool.ErrClosed, context.Canceled) {
		runtime.Gosched()
		return
	}

	a.touch(ref, func(obj *token) { s.check(obj.owner == 0, "two owners"); obj.owner = id })
	switch how := random.IntN(24); {
	case how < 3:
		visits := 0
		for _, loop := range [][]iter.Seq2[pool.Ref[token], *token]{{p.All()}, {p.InOrder()}, {p.Part(0, 2), p.Part(1, 2)}}[how] {
			for r := range loop {
				if r == ref {
					visits++
				}
			}
		}
		s.check(visits == 1 || visits == 0 && !ref.Active(), "a loop missed or repeated an active object")
		s.ops.Add(1)
	case how == 3:
		mine, steps := ref.Value(), 0
		p.Update(func(obj *token) bool {
			if obj == mine {
				steps++
			}
			return true
		})
		s.check(steps == 1 || !ref.Active(), "Update missed or repeated an active object")
	case how < 7:
		ref.ReleaseAfter(math.MaxInt64)
	case how < 12:
		runtime.Gosched()
	}
	a.touch(ref, func(obj *token) { s.check(obj.owner == id, "two owners") })

	if random.IntN(8) == 0 {
		ref.Discard()
	} else {
		ref.Release()
	}
	s.check(!ref.Release(), "a Ref was revived")
	s.ops.Add(2)
}

func (a *arena) touch(ref pool.Ref[token], f func(*token)) {
	a.fields.RLock()
	defer a.fields.RUnlock()
	if obj := ref.Value(); obj != nil {
		f(obj)
	}
}

func (s *stress) disturb(a *arena, random *rand.Rand) {
	p := s.pool(a)
	if p == nil {
		return
	}
	s.ops.Add(1)
	switch how := random.IntN(100); {
	case how < 2:
		a.fields.Lock()
		defer a.fields.Unlock()
		if how == 0 {
			p.Close()
		} else {
			s.expect(s.m.Remove(a.name), manager.ErrNotFound)
		}
	case how < 20:
		s.expect(p.Resize(random.IntN(4), 4+random.IntN(stressMax-3)), pool.ErrClosed)
	case how < 25:
		s.expect(s.m.Apply(manager.Sizes{a.name: {Initial: random.IntN(8), Max: stressMax}}))
	case how < 40:
		p.Shrink()
	case how < 50:
		s.m.Bus().Publish(events.NewShrink("stress"))
	case how < 60:
		s.m.Bus().Post(events.NewShrink("stress", a.name))
	case how < 80:
		s.m.Tick(frame)
	default:
		stats := p.Stats()
		s.check(stats.Active+stats.Idle <= stressMax && stats.Peak <= stressMax, "Max was passed")
	}
}

// In TestStress a use has one holder, which recycling would take it from.
func TestStressOfRecycling(t *testing.T) {
	const workers = 8
	m := newManager(t, manager.Options{})
	for _, proto := range []pool.Prototype[Thing]{Plain("plain"), {Name: "hooked", OnRelease: func(*Thing) { runtime.Gosched() }}} {
		p := create(t, m, proto, pool.Config{Max: 2 * workers, WhenFull: pool.RecycleOldest})
		Together(workers, func(int) {
			for i := range int(*stressOps / 100) {
				ref, err := p.Spawn(func(obj *Thing) { obj.HP++; runtime.Gosched() })
				if err != nil {
					t.Error(err)
					return
				}
				switch i % 4 {
				case 0:
					ref.Release()
				case 1:
					ref.ReleaseAfter(0)
					m.Tick(0)
				}
			}
		})
		s := p.Stats()
		Equal(t, "it recycled, within Max", s.Recycled > 0 && s.Created == 2*workers, true)
		Holds(t, p, s.Active, 2*workers-s.Active)
	}
}
