package inspect_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/inspect"
	"github.com/gamepool/gamepool/pool"
)

func TestShrinksAreAddedUpByReasonInEitherOrder(t *testing.T) {
	for _, quota := range []int{0, 2} {
		g := newGame(t, manager.Options{TrimPerTick: quota})
		older := g.pool("older", pool.Config{}) // answers before the recorder hears the question
		g.Recorder = inspect.Record(g.m)
		younger := g.pool("younger", pool.Config{})
		timed := g.pool("timed", pool.Config{NoShrink: true, ShrinkAfter: time.Second})
		Spike(t, timed, 6)
		for _, e := range []events.Shrink{events.NewShrink("wave"), events.NewShrink("wave"), events.NewShrink("level"), {Reason: "bare"}} {
			Spike(t, older, 3)
			Spike(t, younger, 4)
			g.m.Bus().Publish(e)
			for range 10 {
				g.m.Tick(time.Second)
				g.Sample()
			}
		}
		g.says("5 shrinks:", "sample 31, bare: destroyed 3 of older, 4 of younger",
			`"wave" destroyed 14 objects`, `"level" destroyed 7 objects`, `"bare" destroyed 7 objects`, `"ShrinkAfter" destroyed 6 objects`)
		g.neverSays("other reasons")
		g.neverSays("still active")
	}
}

func TestActiveObjectsAreBlamedOnlyWhenThatIsSure(t *testing.T) {
	for name, c := range map[string]struct {
		cfg    pool.Config
		quota  int
		play   func(*game, *pool.Pool[Thing])
		blamed bool
		note   bool
	}{
		"none was released": {play: func(g *game, _ *pool.Pool[Thing]) { g.shrink("end") }, blamed: true},
		"some were released": {play: func(g *game, p *pool.Pool[Thing]) {
			p.AppendTo(nil)[0].Ref.Release()
			g.shrink("end")
		}, blamed: true},
		"it is NoShrink":  {cfg: pool.Config{NoShrink: true}, play: func(g *game, _ *pool.Pool[Thing]) { g.shrink("end") }, note: true},
		"it is LongLived": {cfg: pool.Config{LongLived: true}, play: func(g *game, _ *pool.Pool[Thing]) { g.shrink("end") }, note: true},
		"it is LongLived, and released after the shrink": {cfg: pool.Config{LongLived: true}, play: func(g *game, p *pool.Pool[Thing]) {
			g.shrink("end")
			p.ReleaseAll()
		}, note: true},
		"they are on timers": {play: func(g *game, p *pool.Pool[Thing]) {
			for ref := range p.All() {
				ref.ReleaseAfter(time.Second)
			}
			g.shrink("end")
		}, note: true},
		"EveryTurns shrinks in mid-level": {play: func(g *game, _ *pool.Pool[Thing]) {
			events.NewGameState(g.m.Bus(), events.ShrinkOn{EveryTurns: 1}).EndTurn()
		}, note: true},
		"the game is paused": {play: func(g *game, _ *pool.Pool[Thing]) {
			g.state.Enter(events.Paused)
			g.shrink("pause")
		}, note: true},
		"the trim is under way": {quota: 1, play: func(g *game, p *pool.Pool[Thing]) { p.ReleaseAll(); g.shrink("end") }, note: true},
		"it has recycled": {cfg: pool.Config{Max: 10, WhenFull: pool.RecycleOldest}, play: func(g *game, p *pool.Pool[Thing]) {
			Get(g.t, p)
			g.shrink("end")
		}, note: true},
		"the next level began": {play: func(g *game, p *pool.Pool[Thing]) {
			p.ReleaseAll()
			g.shrink("end")
			GetN(g.t, p, 30)
		}},
		"the next level began during a slow trim": {quota: 1, play: func(g *game, p *pool.Pool[Thing]) {
			p.ReleaseAll()
			g.shrink("end")
			GetN(g.t, p, 10)
		}, note: true},
		"a slow trim ended above Initial": {quota: 1, play: func(g *game, p *pool.Pool[Thing]) {
			p.ReleaseFunc(func(*Thing) bool { return p.Len() > 6 })
			g.shrink("end")
			for range 4 {
				g.Sample()
				g.m.Tick(0)
			}
		}, blamed: true},
		"a later pool has its name": {play: func(g *game, p *pool.Pool[Thing]) {
			g.shrink("end", "Bat")
			p.Close()
			g.Sample()
			Spike(g.t, g.pool("Bat", pool.Config{Initial: 2}), 10)
		}},
		"the shrink was for another": {play: func(g *game, _ *pool.Pool[Thing]) { g.shrink("end", "Other") }},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, manager.Options{TrimPerTick: c.quota})
			c.cfg.Initial = 2
			p := g.pool("Bat", c.cfg)
			GetN(t, p, 10)
			g.Sample()
			c.play(g, p)
			g.Sample()
			text := unwrapped(g.text())
			Equal(t, "blamed in\n"+text, strings.Contains(text, "Release"), c.blamed)
			Equal(t, "noted in\n"+text, strings.Contains(text, "has not been seen at its Initial of 2"), c.note)
		})
	}
}

func TestShrinkBeforeReleaseAllIsNamed(t *testing.T) {
	for _, nextLevel := range []int{0, 3, 10} { // objects that it takes in the same frame
		g := newGame(t, manager.Options{})
		bats := g.pool("Bat", pool.Config{Initial: 2})
		GetN(t, bats, 10)
		g.Sample()
		g.shrink("end")
		g.m.ReleaseAll()
		GetN(t, bats, nextLevel)
		g.says(`after the shrink "end", because its 10 active were released only afterwards. Release first and shrink second`)
	}
}

func TestShrinksAreListedWithWhenWhyAndWhat(t *testing.T) {
	g := newGame(t, manager.Options{})
	bats, rats := g.pool("Bat", pool.Config{Initial: 2}), g.pool("Rat", pool.Config{})
	Spike(t, bats, 7)
	g.Sample()
	g.m.Bus().Publish(events.Shrink{Reason: "boss died"})
	g.says("1 shrink:\n* sample 2, boss died: destroyed 5 of Bat\n")

	for turn := 1; turn <= 60; turn++ {
		Spike(t, bats, 2+turn)
		Spike(t, rats, 1)
		g.state.EndTurn()
		g.shrink(fmt.Sprint("wave ", turn))
		g.Sample()
	}
	g.shrink("")
	g.says("The latest 10 of 62 shrinks:\n* turn 52, wave 52: destroyed 52 of Bat, 1 of Rat\n", "* turn 60, no reason given: destroyed nothing\n")
	Contains(t, g.html(), "The latest 50 of 62 shrinks", "destroyed\n  <tr><td>turn 12<td>wave 12<td>12 of Bat, 1 of Rat</tr>")
}

func TestManagersOwnTrimsOfOneSampleShareARow(t *testing.T) {
	g := newGame(t, manager.Options{})
	cfg := pool.Config{ShrinkAfter: time.Second}
	bats, rats := g.pool("Bat", cfg), g.pool("Rat", cfg)
	for range 2 {
		Spike(t, bats, 3)
		Spike(t, rats, 1)
		g.m.Tick(time.Second)
		g.m.Tick(time.Second)
	}
	g.says("1 shrink:\n* sample 1, ShrinkAfter: destroyed 6 of Bat, 2 of Rat\n")
}

func TestShrinkForAClosedPoolIsNoMisspelling(t *testing.T) {
	g := newGame(t, manager.Options{})
	g.pool("Bat", pool.Config{}).Close()
	g.shrink("end", "Bat")
	g.says("That pool had closed by then")
}

func TestSlowTrimIsListedWhereItBegan(t *testing.T) {
	g := newGame(t, manager.Options{TrimPerTick: 2})
	Spike(t, g.pool("Bat", pool.Config{}), 6)
	g.shrink("end")
	g.m.Tick(0)
	g.says("* sample 1, end: destroyed nothing so far\n")
	g.m.Tick(0)
	g.m.Tick(0)
	g.says("1 shrink:\n* sample 1, end: destroyed 6 of Bat\n")
}
