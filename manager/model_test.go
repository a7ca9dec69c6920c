package manager_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// TestManagerKeepsToItsRules makes random calls, also from event handlers, on a
// manager with a random quota and budget. This file states the rules: each destroyed
// object needs a reason, and a tick with quota to spare leaves no reason standing.
// The calls are in model_ops_test.go.
func TestManagerKeepsToItsRules(t *testing.T) {
	CheckModel(t, func(t *rapid.T) {
		w := newWorld(t)
		defer w.m.Close()
		t.Repeat(map[string]func(*rapid.T){"call": func(*rapid.T) { w.call() }, "": func(*rapid.T) { w.compare() }})
		for _, p := range w.pools {
			p.closed = true
		}
	})
}

type world struct {
	t      *rapid.T
	m      *manager.Manager
	quota  int
	budget int // in objects, which weigh a megabyte each; 0 means none
	pools  []*modelPool
	all    []*modelPool // closed ones too

	history [3]modelSnapshot

	depth      int  // calls under way
	ticking    bool // in Tick
	trading    bool // in Restore or Apply, which trade objects
	trimming   bool // in its last step
	calledBack bool // a handler has, during that step
	spent      int  // objects destroyed in this Tick
	uses       int  // source of tags
}

type modelPool struct {
	real               *things
	name               string
	cfg                pool.Config
	closed, discarding bool
	now                time.Duration // its own clock, which Restore turns back

	uses []modelUse        // oldest first
	ever []pool.Ref[Thing] // those that have ended stay in play
	idle int

	// What events have asked for lies between these. It falls to the surplus whenever the
	// manager looks: at least at each event and tick, at most after each call.
	owedAtLeast, owedAtMost int

	high                 int // in this frame
	frames               []modelFrame
	windowStart          time.Duration
	windowHigh, needed   int
	windowMayTrim        bool // a window has ended, and its trim may be under way
	windowMustTrim       bool // it is
	destroyed, announced int
}

type modelUse struct {
	ref   pool.Ref[Thing]
	tag   int
	due   time.Duration
	timed bool
	late  bool // its timer was set during this Tick
}

// modelSnapshot is a real snapshot beside a copy of the model's uses.
type modelSnapshot struct {
	real manager.Snapshot
	uses map[*modelPool][]modelUse // nil while unsaved
	now  map[*modelPool]time.Duration
}

type modelFrame struct {
	end  time.Duration
	high int
}

// flushed is posted last before each Tick, so its handler knows what comes next.
type flushed struct{}

func newWorld(t *rapid.T) *world {
	w := &world{t: t}
	w.quota, w.budget = w.oneOf(0, 1, 3, 10), w.oneOf(0, 0, 1, 6, 20)
	opts := manager.Options{TrimPerTick: w.quota, SingleGoroutine: w.chance(2)}
	if w.budget > 0 {
		opts.Budget = int64(w.budget)*megabyte + megabyte/2 // the half is for bookkeeping
	}
	w.m = manager.New(opts)
	events.Subscribe(w.m.Bus(), w.onShrink)
	events.Subscribe(w.m.Bus(), w.onShrunk)
	events.Subscribe(w.m.Bus(), func(string) { w.call() })
	events.Subscribe(w.m.Bus(), func(flushed) { w.endFrame() })
	w.create()
	w.create()
	return w
}

func (w *world) oneOf(values ...int) int { return rapid.SampledFrom(values).Draw(w.t, "value") }
func (w *world) below(n int) int         { return rapid.IntRange(0, n-1).Draw(w.t, "index") }
func (w *world) chance(oneIn int) bool   { return w.below(oneIn) == oneIn-1 }

func (w *world) check(ok bool, format string, args ...any) {
	if !ok {
		w.t.Fatalf(format, args...)
	}
}

// surplus is what a trim to floor could destroy.
func (p *modelPool) surplus(floor int) int {
	return max(0, min(p.idle, len(p.uses)+p.idle-max(floor, p.cfg.Initial)))
}

func (p *modelPool) windowSurplus() int { return p.surplus(max(p.needed, p.high)) }

// budgetSurplus is what the budget may take from p now.
func (w *world) budgetSurplus(p *modelPool) int {
	size, recent := 0, p.high
	for _, other := range w.pools {
		size += len(other.uses) + other.idle
	}
	if w.budget == 0 || size <= w.budget || p.cfg.NoShrink {
		return 0
	}
	for _, f := range p.frames {
		recent = max(recent, f.high)
	}
	return p.surplus(recent)
}

func (p *modelPool) mustTrim() bool { return p.owedAtLeast > 0 || p.windowMustTrim }

// changed follows every change of p's counts.
func (p *modelPool) changed() {
	p.high = max(p.high, len(p.uses))
	p.owedAtLeast = min(p.owedAtLeast, p.surplus(0))
	p.windowMustTrim = p.windowMustTrim && p.windowSurplus() > 0
}

// onShrink subscribed first, so it runs before the pools hear the event. Without a
// quota, what handlers do until then counts as well, so the model only allows the trim.
func (w *world) onShrink(e events.Shrink) {
	for _, p := range w.pools {
		if !p.cfg.NoShrink && (len(e.Pools) == 0 || slices.Contains(e.Pools, p.name)) {
			p.owedAtLeast, p.owedAtMost = p.surplus(0), p.surplus(0)
			if w.quota == 0 {
				p.owedAtMost = 1 << 20
			}
		}
	}
}

func (w *world) onDestroy(p *modelPool) {
	if p.closed || p.discarding || w.trading {
		return
	}
	w.check(p.surplus(0) > 0, "%s went below Initial", p.name)
	w.check(w.quota == 0 || w.trimming && w.spent < w.quota, "%s trimmed beyond the quota", p.name)
	forBudget := w.trimming && w.budgetSurplus(p) > 0 && (w.quota == 0 || !slices.ContainsFunc(w.pools, (*modelPool).mustTrim))
	forWindow := w.trimming && p.windowMayTrim && p.windowSurplus() > 0
	w.check(p.owedAtMost > 0 || forWindow || forBudget, "%s lost an object for no reason", p.name)
	p.owedAtLeast, p.owedAtMost = max(0, p.owedAtLeast-1), max(0, p.owedAtMost-1)
	p.idle--
	p.destroyed++
	w.spent++
	p.changed()
}

func (w *world) onShrunk(e events.Shrunk) {
	p := w.all[slices.IndexFunc(w.all, func(p *modelPool) bool { return p.name == e.Pool })]
	p.announced += e.Destroyed
	w.check(e.Destroyed > 0 && p.announced <= p.destroyed, "%+v was announced, of %d in all", e, p.destroyed)
	if w.depth < 3 && w.chance(3) {
		w.calledBack = true
		w.call()
	}
}

// endFrame does to the model what Tick does between flushing and trimming.
func (w *world) endFrame() {
	for _, p := range w.pools {
		before := len(p.uses)
		p.uses = slices.DeleteFunc(p.uses, func(u modelUse) bool { return u.timed && !u.late && u.due <= p.now })
		p.idle += before - len(p.uses)
		p.frames = slices.DeleteFunc(append(p.frames, modelFrame{p.now, p.high}), func(f modelFrame) bool { return p.now >= f.end+time.Second })
		for i := range p.frames { // after a Restore, nothing lies in the future
			p.frames[i].end = min(p.frames[i].end, p.now)
		}
		p.windowStart = min(p.windowStart, p.now)
		p.windowHigh, p.needed, p.high = max(p.windowHigh, p.high), max(p.needed, p.high), len(p.uses)
		if p.cfg.ShrinkAfter > 0 && p.now-p.windowStart >= p.cfg.ShrinkAfter {
			p.windowStart, p.needed, p.windowHigh = p.now, p.windowHigh, 0
			p.windowMayTrim, p.windowMustTrim = true, true
		}
		p.owedAtMost = min(p.owedAtMost, p.surplus(0))
		p.changed()
	}
	w.trimming, w.calledBack, w.spent = true, false, 0
}

// afterTick checks that quota is left only when there is nothing to spend it on.
func (w *world) afterTick() {
	if w.calledBack || w.quota > 0 && w.spent == w.quota {
		return
	}
	for _, p := range w.pools {
		w.check(!p.mustTrim() && w.budgetSurplus(p) == 0, "%s still has a reason to trim: %+v", p.name, *p)
		p.owedAtMost, p.windowMayTrim = 0, false
	}
	for _, p := range w.all {
		w.check(p.announced == p.destroyed, "%s announced %d of %d", p.name, p.announced, p.destroyed)
	}
}

func (w *world) compare() {
	w.check(len(w.m.Stats()) == len(w.pools), "the manager has %d pools", len(w.m.Stats()))
	for _, p := range w.pools {
		var got, want []string
		for r, obj := range p.real.InOrder() {
			got = append(got, fmt.Sprint(r.ID(), obj.HP))
		}
		for _, u := range p.uses {
			want = append(want, fmt.Sprint(u.ref.ID(), u.tag))
		}
		w.check(slices.Equal(got, want), "%s has the uses %v, want %v", p.name, got, want)
		active := 0
		for _, r := range p.ever {
			if r.Active() {
				active++
			}
		}
		w.check(active == len(p.uses), "%s has %d active Refs", p.name, active)
		w.check(p.real.Stats().Idle == p.idle, "%s has %d idle, want %d", p.name, p.real.Stats().Idle, p.idle)
		if w.quota == 0 {
			w.check(p.owedAtLeast == 0, "%s did not answer an event at once", p.name)
			p.owedAtMost = 0
		}
	}
}
