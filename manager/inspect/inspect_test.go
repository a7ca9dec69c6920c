package inspect_test

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strings"
	"testing"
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

func unwrapped(report string) string { return strings.ReplaceAll(report, "\n  ", " ") }

// says takes a sample, and looks for words whatever line they are on.
func (g *game) says(words ...string) {
	g.t.Helper()
	g.Sample()
	Contains(g.t, unwrapped(g.text()), words...)
}

func (g *game) neverSays(words string) {
	g.t.Helper()
	if text := unwrapped(g.text()); strings.Contains(text, words) {
		g.t.Fatalf("%q is in:\n%s", words, text)
	}
}

const allClear = "Nothing to act on."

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
	g.says(`"room69" grew by 11,`, "An Initial of 9")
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
	Contains(t, g.text(), " ▁█▁▁▁", "by 20667 in other phases", "An Initial of 700", "other reasons destroyed 19968", "destroyed 700 objects")
	AtMost(t, "bytes of the page", len(g.html()), 150_000)

	g.Close()
	for i := range 500 {
		g.pool(fmt.Sprint(i), pool.Config{})
	}
	before = LiveHeap()
	rec := inspect.Record(g.m)
	rec.Sample()
	AtMost(t, "bytes for each pool", (LiveHeap()-before)/500, 6500)
	runtime.KeepAlive(rec)
}

func TestSampleDoesNotAllocate(t *testing.T) {
	g := newGame(t, manager.Options{})
	leaking := g.pool("Leaking", pool.Config{Initial: 1000})
	for i := range 20 {
		Get(t, g.pool(fmt.Sprint(i), pool.Config{}))
	}
	NoAllocs(t, "Sample", func() {
		_, _ = leaking.Get()
		g.Sample()
	})
	g.says(`"Leaking" keeps climbing`)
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
