package inspect_test

import (
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/inspect"
	"github.com/gamepool/gamepool/pool"
)

// game is a manager that is being recorded.
type game struct {
	*inspect.Recorder
	t     *testing.T
	m     *manager.Manager
	state *events.GameState
}

func newGame(t *testing.T, opts manager.Options) *game {
	m := manager.New(opts)
	t.Cleanup(m.Close)
	return &game{inspect.Record(m), t, m, events.NewGameState(m.Bus(), events.ShrinkOn{})}
}

func (g *game) pool(name string, cfg pool.Config) *pool.Pool[Thing] {
	g.t.Helper()
	p, err := manager.CreatePool(g.m, Plain(name), cfg)
	NoError(g.t, err)
	return p
}

func (g *game) shrink(reason string, pools ...string) {
	g.m.Bus().Publish(events.NewShrink(reason, pools...))
}

func (g *game) text() string {
	var out strings.Builder
	NoError(g.t, g.WriteText(&out))
	return out.String()
}

func (g *game) html() string {
	var out strings.Builder
	NoError(g.t, g.WriteHTML(&out))
	return out.String()
}

// says takes a sample, and looks for words whatever line they are on.
func (g *game) says(words ...string) {
	g.t.Helper()
	g.Sample()
	Contains(g.t, strings.ReplaceAll(g.text(), "\n  ", " "), words...)
}

func (g *game) neverSays(words string) {
	g.t.Helper()
	if text := strings.ReplaceAll(g.text(), "\n  ", " "); strings.Contains(text, words) {
		g.t.Fatalf("%q is in:\n%s", words, text)
	}
}

const allClear = "Nothing to act on."

func TestWellSizedGameHasNothingToActOn(t *testing.T) {
	g := newGame(t, manager.Options{})
	Contains(t, g.text()+g.html(), "no samples yet")
	bats := g.pool("Bat", pool.Config{Initial: 10, Max: 10})
	decals := g.pool("Decal", pool.Config{Initial: 4, Max: 4, WhenFull: pool.RecycleOldest})
	g.state.Enter(events.Playing)
	for range 5 {
		Spike(t, bats, 10)
		GetN(t, decals, 9)
		g.shrink("wave")
		g.Sample()
	}
	g.says(allClear, "2 pools over 6 samples")
}

func TestGrowthIsToldByPhaseWithThePeak(t *testing.T) {
	g := newGame(t, manager.Options{})
	bats := g.pool("Bat", pool.Config{Initial: 2})
	Spike(t, bats, 3)
	g.says(`"Bat" grew by 1.`, "An Initial of 3 would")
	g.state.Enter(events.Playing)
	Spike(t, bats, 9) // all within one sample
	g.shrink("wave")
	g.Sample()
	g.state.Enter("boss")
	Spike(t, bats, 5)
	g.m.ResetPeaks()
	g.says(`grew by 1 before the first change of phase, and by 6 in phase "playing", and by 3 in phase "boss", as it also shrank in between.`, "An Initial of 9 would have done")
}

func TestWhatHappenedBeforeRecordIsLeftOut(t *testing.T) {
	g := newGame(t, manager.Options{})
	bats := g.pool("Bat", pool.Config{Initial: 2, Max: 500})
	_, _ = bats.SpawnN(501, nil)
	g.m.ReleaseAll()
	g.shrink("long ago")
	g.Recorder = inspect.Record(g.m)
	g.says(allClear)
	Spike(t, bats, 4)
	g.says("grew by 2.", "An Initial of 4 would")
}

func TestWarmingIsNotGrowth(t *testing.T) {
	g := newGame(t, manager.Options{})
	bats, boss := g.pool("Bat", pool.Config{Initial: 100, Lazy: true}), g.pool("Boss", pool.Config{Initial: 1, Lazy: true})
	g.Sample()
	for range 11 { // a loading screen that uses a few
		_, _, err := g.m.Warm(10)
		NoError(t, err)
		Spike(t, bats, 3)
		if boss.Stats().Idle > 0 {
			Get(t, boss)
		}
		g.Sample()
	}
	NoError(t, bats.Resize(200, 0))
	Spike(t, bats, 200)
	g.Sample()
	Get(t, bats).Discard()
	g.Sample()
	_, err := bats.Warm(1)
	NoError(t, err)
	Spike(t, bats, 3)
	Spike(t, g.pool("New", pool.Config{Initial: 5}), 5)
	g.says(allClear)
}

func TestEveryLoadingScreenIsWarming(t *testing.T) {
	g := newGame(t, manager.Options{})
	bats := g.pool("Bat", pool.Config{Lazy: true})
	for range 2 {
		NoError(t, bats.Resize(200, 0))
		for done, total := 0, 1; done < total; g.Sample() {
			done, total, _ = g.m.Warm(50)
			if done == total {
				Spike(t, bats, 200)
			}
		}
		NoError(t, bats.Resize(0, 0))
		g.shrink("level")
		g.says(allClear)
	}
}

func TestWarmAfterDiscardInABusyPoolIsNotGrowth(t *testing.T) {
	g := newGame(t, manager.Options{})
	bats := g.pool("Bat", pool.Config{Initial: 100})
	GetN(t, bats, 70)
	g.Sample()
	for range 5 {
		Get(t, bats).Discard()
		_, _ = bats.Warm(1)
		Spike(t, bats, 20)
		Spike(t, bats, 20)
		g.says(allClear)
	}
}

func TestRefusalNamesTheMaxThatCausedIt(t *testing.T) {
	g := newGame(t, manager.Options{})
	bats := g.pool("Bat", pool.Config{Initial: 3, Max: 3})
	g.Sample()
	_, _ = bats.SpawnN(4, nil)
	NoError(t, bats.Resize(3, 0))
	g.says("refused 1 call at its Max of 3.")
}

func TestGrowthWithinInitialAdvisesWarm(t *testing.T) {
	g := newGame(t, manager.Options{})
	cold, broken := g.pool("Cold", pool.Config{Initial: 10, Lazy: true}), g.pool("Broken", pool.Config{Initial: 2})
	g.Sample()
	GetN(t, cold, 4)
	for range 50 {
		Get(t, broken).Discard()
	}
	g.says(`"Cold" grew by 4. That was within its Initial of 10: Warm it first, or Discard fewer`, `"Broken" grew by 48. That was within`)
	g.neverSays("would have done")
}

func TestObjectsThatRestoreMakesAreNotGrowth(t *testing.T) {
	g := newGame(t, manager.Options{})
	GetN(t, g.pool("Bat", pool.Config{}), 9)
	var before manager.Snapshot
	NoError(t, g.m.Save(&before))
	g.m.ReleaseAll()
	g.shrink("wave")
	g.Recorder = inspect.Record(g.m)
	NoError(t, g.m.Restore(&before))
	g.says(allClear)
}

func TestFindingsComeWorstFirst(t *testing.T) {
	g := newGame(t, manager.Options{})
	g.pool("A unused", pool.Config{Initial: 7})
	g.pool("A unused and empty", pool.Config{})
	Spike(t, g.pool("B small", pool.Config{Initial: 1}), 2)
	GetN(t, g.pool("C leaky", pool.Config{Initial: 1}), 5)
	full := g.pool("D full", pool.Config{Initial: 1, Max: 1})
	for range 4 {
		_, _ = full.Get()
	}
	g.Sample()
	g.shrink("level", "C leaky", "b smal", "Wyvern")
	g.says(`Did you mean "B small"?`, `"Wyvern", as in the shrink "level". Check its spelling`)
	Equal(t, "findings", strings.Join(regexp.MustCompile(`(?m)^[!-] .*`).FindAllString(g.text(), -1), "\n"),
		`! Pool "D full" refused 3 calls at its Max of 1.
! No pool of this manager is named "b smal", as in the shrink "level".
! No pool of this manager is named "Wyvern", as in the shrink "level".
! Pool "C leaky" stayed above its Initial of 1 after the shrink "level",
! Pool "C leaky" grew by 4.
! Pool "B small" grew by 1.
! Pool "A unused" was never used, and holds 7 objects.
- Pool "A unused and empty" was never used.`)
	for line := range strings.Lines(g.text()) {
		AtMost(t, "the width of "+line, utf8.RuneCountInString(line), 80)
	}
}

func TestAdviceDoesNotMislead(t *testing.T) {
	g := newGame(t, manager.Options{})
	_, _ = g.pool("Enemy", pool.Config{Initial: 4, Max: 8}).SpawnN(21, nil)
	g.shrink("level", "Enemies")
	g.says(`Did you mean "Enemy"?`, "With a higher Max, it will need more", "also grows when it leaks")
}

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
		g.says(`"wave" destroyed 14 objects`, `"level" destroyed 7 objects`, "without an ID, as for ShrinkAfter and Budget, destroyed 13")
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
		"released too late":     {play: func(g *game, p *pool.Pool[Thing]) { g.shrink("end"); p.ReleaseAll() }, note: true},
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
			text := strings.ReplaceAll(g.text(), "\n  ", " ")
			Equal(t, "blamed in\n"+text, strings.Contains(text, "still active"), c.blamed)
			Equal(t, "noted in\n"+text, strings.Contains(text, "has not been seen at its Initial of 2"), c.note)
		})
	}
}

func TestOnlyThisManagersNamesCount(t *testing.T) {
	g := newGame(t, manager.Options{})
	other := newGame(t, manager.Options{Bus: g.m.Bus()})
	Spike(t, other.pool("Menu", pool.Config{}), 5)
	Spike(t, g.pool("Bat", pool.Config{}), 3) // not sampled yet
	g.shrink("both", "Menu", "Bat", "Later")
	g.says(`"both" destroyed 3 objects`, `named "Menu"`, `named "Later"`)
	g.neverSays(`named "Bat"`)
	g.pool("Later", pool.Config{})
	g.Sample()
	g.neverSays(`named "Later"`)
}

func TestPoolsComeAndGo(t *testing.T) {
	g := newGame(t, manager.Options{})
	for i := range 70 {
		p := g.pool(fmt.Sprint("room", i), pool.Config{})
		g.Sample()
		p.Close()
	}
	g.says("64 pools", "room6 (closed)", "room69 (closed)")
	g.neverSays("room5 ")

	for _, n := range []int{9, 4} { // a new pool takes the name between two samples
		p := g.pool("room69", pool.Config{Initial: 1})
		Spike(t, p, n)
		g.Sample()
		g.neverSays("room69 (closed)")
		p.Close()
	}
	g.m.Close()
	g.says(`"room69" grew by 11.`, "An Initial of 9")
}

func TestLongGameKeepsItsSpikesInBoundedMemory(t *testing.T) {
	before := LiveHeap()
	g := newGame(t, manager.Options{})
	p, long := g.pool("Bat", pool.Config{}), strings.Repeat("x", 1000)
	for i := range 20_000 {
		n := 1
		if i == 777 {
			n = 700
		}
		Spike(t, p, n)
		g.state.Enter(events.Phase(fmt.Sprint(i, long)))
		g.shrink(fmt.Sprint(i, long), "Bat", fmt.Sprint(i, long))
		g.m.Bus().Publish(events.Shrunk{Pool: fmt.Sprint(i, long), Destroyed: 1})
		if i < 15_000 { // and then it is never called again
			g.Sample()
		}
	}
	AtMost(t, "bytes", LiveHeap()-before, 1<<20)
	Contains(t, g.text(), " ▁█▁▁▁", "by 15667 in other phases", "An Initial of 700", "other reasons destroyed 19968", "destroyed 700 objects")
	AtMost(t, "bytes of the page", len(g.html()), 150_000)

	g = newGame(t, manager.Options{})
	for i := range 500 {
		g.pool(fmt.Sprint(i), pool.Config{})
	}
	before = LiveHeap()
	g.Sample()
	AtMost(t, "bytes for each pool", (LiveHeap()-before)/500, 4300)
	runtime.KeepAlive(g)
}

func TestSampleAllocatesNoMoreThanStats(t *testing.T) {
	g := newGame(t, manager.Options{})
	for i := range 20 {
		Get(t, g.pool(fmt.Sprint(i), pool.Config{}))
	}
	g.Sample()
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection allocates too, and would be counted
	many := func(f func()) float64 {
		least := 1e9 // the count is the whole process's
		for range 3 {
			least = min(least, testing.AllocsPerRun(1, func() {
				for range 1000 {
					f()
				}
			}))
		}
		return least
	}
	var stats []pool.Stats
	AtMost(t, "allocations", many(g.Sample), many(func() { stats = g.m.Stats() }))
	Equal(t, "pools", len(stats), 20)
}

func TestNamesAndReasonsStayText(t *testing.T) {
	g := newGame(t, manager.Options{})
	const evil = "<script>x</script>\x1b[2J\n\u202e\xff"
	Spike(t, g.pool(evil, pool.Config{}), 2)
	g.state.Enter(evil)
	g.shrink(evil, evil, evil+"2")
	g.says(`"<script>x</script>\x1b[2J\n\u202e\xff"`)
	for _, out := range []string{g.text(), g.html()} {
		Equal(t, "raw control characters", strings.ContainsAny(out, "\x1b\u202e") || !utf8.ValidString(out), false)
	}
	Equal(t, "raw tags, or a value that the template refused", regexp.MustCompile("<script|ZgotmplZ").MatchString(g.html()), false)
}

func TestServedPageRefreshesAndTheFileDoesNot(t *testing.T) {
	g := newGame(t, manager.Options{})
	w := httptest.NewRecorder()
	g.ServeHTTP(w, httptest.NewRequest("GET", "/any/path", nil))
	Contains(t, w.Body.String()+w.Header().Get("Content-Type"), `http-equiv="refresh"`, "text/html")
	Equal(t, "the file refreshes", strings.Contains(g.html(), "refresh"), false)
}

// writerFunc lets a test act in the middle of a report.
type writerFunc func() error

func (f writerFunc) Write(text []byte) (int, error) { return len(text), f() }

func TestSlowOrBrokenReaderDoesNotHoldUpSample(t *testing.T) {
	g, full := newGame(t, manager.Options{}), errors.New("disk full")
	for _, write := range []func(io.Writer) error{g.WriteText, g.WriteHTML} {
		ErrorIs(t, write(writerFunc(func() error { g.Sample(); return full })), full)
	}
	g.says("3 samples")
}

func TestReportsMayBeAskedForFromAnyGoroutine(t *testing.T) {
	g := newGame(t, manager.Options{SingleGoroutine: true})
	p := g.pool("Bat", pool.Config{})
	Together(3, func(who int) {
		for i := range 300 {
			switch {
			case who == 0:
				Spike(t, p, 3)
				g.shrink("wave", "Bat", "Cat")
				g.Sample()
			case who == 1:
				g.state.Enter(events.Phase(fmt.Sprint(i)))
			case i%10 == 0:
				g.text()
				g.html()
			}
		}
	})
	g.says(`"wave" destroyed 900 objects`)
}

func TestCloseStopsListeningAndKeepsTheReports(t *testing.T) {
	g := newGame(t, manager.Options{})
	p := g.pool("Bat", pool.Config{})
	Spike(t, p, 3)
	g.Sample()
	before := g.text()
	g.Close()
	g.Close()
	g.shrink("unheard")
	g.Sample()
	Equal(t, "the report", g.text(), before)
}
