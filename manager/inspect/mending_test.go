package inspect_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/managertest"
	"github.com/gamepool/gamepool/pool"
)

// dungeon is the source code of a game. Its zero value has four mistakes.
type dungeon struct {
	releasesCoins   bool
	playerLongLived bool
	arrowsInitial   int
	releasesFirst   bool
}

// failures is the t of the game's own test.
type failures struct {
	testing.TB
	said []string
}

func (f *failures) Errorf(format string, args ...any) {
	f.said = append(f.said, fmt.Sprintf(format, args...))
}

func dropCoin(coins *pool.Pool[Thing], releases bool) {
	if coin, _ := coins.Get(); releases {
		coin.Release()
	}
}

// play returns the report of two levels, and what managertest says of them.
func (d dungeon) play(t *testing.T) (report string, checks []string) {
	g, test := newGame(t, manager.Options{Debug: true}), &failures{TB: t}
	Get(t, g.pool("Player", pool.Config{Initial: 1, LongLived: d.playerLongLived}))
	coins, arrows := g.pool("Coin", pool.Config{Initial: 4}), g.pool("Arrow", pool.Config{Initial: d.arrowsInitial})
	for range 2 {
		g.state.Enter(events.Playing)
		managertest.NoGrowth(test, g.m, func() {
			for range 30 {
				dropCoin(coins, d.releasesCoins)
				for _, arrow := range GetN(t, arrows, 4) {
					arrow.ReleaseAfter(3 * time.Second)
				}
				g.m.Tick(time.Second)
				g.Sample()
			}
		})
		managertest.NoLeaks(test, g.m, 10*time.Second)
		if !d.releasesFirst {
			g.shrink("level ended")
		}
		coins.ReleaseAll()
		arrows.ReleaseAll()
		if d.releasesFirst {
			g.shrink("level ended")
		}
		managertest.AtInitial(test, g.m)
		g.Sample()
	}
	return g.text(), test.said
}

// about returns the first message that has all of words.
func about(t *testing.T, messages []string, words ...string) string {
	t.Helper()
	for _, message := range messages {
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(message, word) }) {
			return message
		}
	}
	t.Fatalf("none has all of %q:\n%s", words, strings.Join(messages, "\n"))
	return ""
}

func TestOutputAloneLeadsToEachFix(t *testing.T) {
	var d dungeon
	report, checks := d.play(t)
	about(t, findingsIn(report), `"Coin"`, "Release first and shrink second")
	about(t, checks, `AtInitial: pool "Coin"`, "Release first and shrink second")
	d.releasesFirst = true

	report, checks = d.play(t)
	about(t, findingsIn(report), `"Coin"`, "that is a leak: Manager.Leaks")
	about(t, checks, `NoGrowth: pool "Coin"`, "Look for a leak")
	about(t, checks, `NoLeaks: pool "Coin"`, "dropCoin", "mending_test.go:", "Release them when they are done")
	d.releasesCoins = true

	_, checks = d.play(t)
	about(t, checks, `NoLeaks: pool "Player"`, "as a player is, set Config.LongLived")
	d.playerLongLived = true

	report, checks = d.play(t)
	advised := anInitial.FindStringSubmatch(about(t, findingsIn(report), `"Arrow"`, "would have done"))
	about(t, checks, `NoGrowth: pool "Arrow"`, advised[0])
	d.arrowsInitial, _ = strconv.Atoi(advised[1])
	Equal(t, "the Initial for 4 arrows a second that last 3 seconds", d.arrowsInitial, 12)

	report, checks = d.play(t)
	Contains(t, report, allClear)
	Equal(t, "findings and failures", strings.Join(append(findingsIn(report), checks...), "\n"), "")
}
