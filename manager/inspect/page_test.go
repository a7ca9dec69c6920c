package inspect_test

import (
	"fmt"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

func (g *game) served() string {
	w := httptest.NewRecorder()
	g.ServeHTTP(w, httptest.NewRequest("GET", "/any/path", nil))
	Contains(g.t, w.Header().Get("Content-Type"), "text/html")
	return w.Body.String()
}

// matches joins what the first group of pattern matches.
func matches(text, pattern string) string {
	var all []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return strings.Join(all, " ")
}

func TestOnlyTheServedPageHasAScript(t *testing.T) {
	g := newGame(t, manager.Options{})
	Equal(t, "scripts when served", strings.Count(g.served(), "<script"), 1)
	Equal(t, "scripts in the file", strings.Count(g.html(), "<script"), 0)
}

func TestLivePageCallsNoPoolUnusedWhileTheGameRuns(t *testing.T) {
	for _, end := range []func(*game){(*game).Close, func(g *game) { g.m.Close() }} {
		g := newGame(t, manager.Options{})
		Get(t, g.pool("Hero", pool.Config{Initial: 1}))
		g.pool("Boss", pool.Config{Initial: 1})
		g.Sample()
		Equal(t, "while it runs", matches(g.served(), `(data-running="\w+"|was never used|not been used)`), `data-running="true"`)
		end(g)
		Equal(t, "afterwards", matches(g.served(), `(data-running="\w+"|was never used)`), `data-running="false" was never used`)
	}
}

func TestSampleAfterARestoreRenewsThePage(t *testing.T) {
	g := newGame(t, manager.Options{})
	bats := g.pool("Bat", pool.Config{Initial: 9})
	GetN(t, bats, 2)
	var saved manager.Snapshot
	NoError(t, g.m.Save(&saved))
	GetN(t, bats, 5)
	g.Sample()
	Contains(t, g.served(), "now <b>7</b> active")
	NoError(t, g.m.Restore(&saved))
	g.Sample()
	Contains(t, g.served(), "now <b>2</b> active")
}

func TestAxisIsInTurnsIfTheGameHasAny(t *testing.T) {
	for perTurn, want := range map[int]string{0: "sample 120 248 368 496 624 744 872 1000", 5: "turn 24 49 73 99 124 148 174 200"} {
		g := newGame(t, manager.Options{})
		for sample := 1; sample <= 1000; sample++ {
			if perTurn > 0 && sample%perTurn == 0 {
				g.state.EndTurn()
			}
			g.Sample()
		}
		// Each eighth ends with a whole column, of 8 samples.
		Equal(t, "labels", matches(g.html(), `y="16"[^>]*>(\w+)<`), want)
	}
}

func TestLinesForInitialAndMaxStepAtAResize(t *testing.T) {
	g := newGame(t, manager.Options{})
	bats := g.pool("Bat", pool.Config{Initial: 20, Max: 40})
	g.Sample()
	NoError(t, bats.Resize(50, 100))
	g.Sample()
	// The box is 1000 by 1000, with 100 objects at its top.
	Equal(t, "Initial", matches(g.html(), `<path class="initial" d="(.*?)"`), "M0 800H500V500H1000")
	Equal(t, "Max", matches(g.html(), `<path class="max" d="(.*?)"`), "M0 600H500V0H1000")
}

func TestEverySeriousFindingIsAboveTheCharts(t *testing.T) {
	for _, grown := range []int{1, 53} {
		g := newGame(t, manager.Options{})
		for i := range 6 {
			_, _ = g.pool(fmt.Sprint("Full", i), pool.Config{Initial: 1, Max: 1}).SpawnN(2, nil)
		}
		for i := range grown {
			Spike(t, g.pool(fmt.Sprint("Small", i), pool.Config{}), 1)
		}
		g.shrink("level", "Ful0")
		g.Sample()
		top, rest, _ := strings.Cut(g.html(), "Memory of all pools")
		Equal(t, "at the top", matches(top, `class="tag">(.*?)<`), strings.Repeat("refused ", 6)+"unknown name")
		Contains(t, top, fmt.Sprint(">", grown, " more, less serious"))
		Equal(t, "below the charts", strings.Count(rest, `class="tag">grew<`), grown)
	}
}
