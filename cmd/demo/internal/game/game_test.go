package game

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

func started(t *testing.T, seed uint64, sizes manager.Sizes) *Game {
	t.Helper()
	m := manager.New(manager.Options{})
	t.Cleanup(m.Close)
	testutil.NoError(t, m.Apply(sizes))
	g, err := New(m, seed)
	testutil.NoError(t, err)
	testutil.NoError(t, g.Warm(func(int, int) {}))
	g.Start()
	return g
}

func (g *Game) playOut(t *testing.T) {
	t.Helper()
	for !g.Over() {
		g.AutoTurn()
		if g.State.Turn() > 1000 {
			t.Fatal("the game does not end")
		}
	}
}

func TestWrongCommandCostsNoTurn(t *testing.T) {
	g := started(t, 1, nil)
	for command, cause := range map[string]string{
		"": "help", "dance": "no command", "é": "no command", "move": "needs a cell", "move z9": "not a cell", "m d0": "not a cell",
		"m9": "outside", "d5": "taken", "a a1": "no enemy", "attack": "reach", "f m1": "too far", "w c4": "no cell", "a b c": "one command",
	} {
		testutil.Contains(t, fmt.Sprint(g.Do(command)), cause)
	}
	testutil.Equal(t, "nothing happened", g.State.Turn() == 0 && !g.Moved && g.Lights.Len() == 1, true)
}

func TestHeroMovesOnceInsideTheLight(t *testing.T) {
	g := started(t, 1, nil)
	testutil.NoError(t, g.Do(" F5 "))
	testutil.Equal(t, "cell", g.Hero().At.String(), "f5")
	testutil.Contains(t, fmt.Sprint(g.Do("move g5")), "moved already")
	testutil.NoError(t, g.Do("wait"))
	testutil.Equal(t, "next hero", g.Hero().Name, "Archer")
	testutil.Holds(t, g.Lights, 1, 0)
}

func TestFlaresGrowTheLightPoolUntilItRunsOut(t *testing.T) {
	g := started(t, 1, nil)
	testutil.NoError(t, g.Do("flare d5"))
	testutil.NoError(t, g.Do("flare d5"))
	testutil.Contains(t, fmt.Sprint(g.Do("flare d5")), "no light")
	for range FlareTurns - 2 {
		testutil.Holds(t, g.Lights, 3, 0)
		testutil.NoError(t, g.Do("wait"))
	}
	testutil.NoError(t, g.Do("flare d5"))
}

func TestMissileSparesTheEnemyThatReusesItsTargetsObject(t *testing.T) {
	g := started(t, 1, nil)
	target := g.enemies[0]
	old := enemyOf(target)
	at := old.At
	*testutil.Get(t, g.Missiles).Value() = Missile{At: at, aim: at, target: target, damage: 99}
	target.Release()
	next, err := g.Manager.GetObject("Grunt")
	testutil.NoError(t, err)
	testutil.Equal(t, "the same object", enemyOf(next), old)

	g.flyMissiles()
	testutil.Equal(t, "the newcomer lives, the missile is gone", next.Active() && g.Missiles.Len() == 0, true)
}

func TestWavesEndInAShrinkAndTheBossWaitsForTheLast(t *testing.T) {
	g := started(t, 1, nil)
	shrunk := testutil.Record[events.Shrunk](t, g.Manager.Bus())
	for g.Wave < Waves && !g.Over() {
		boss := g.Manager.Stats()[1]
		testutil.Equal(t, "the boss is idle", boss.Name == "Boss" && boss.Idle == 1 && boss.Gets == 0, true)
		wave := g.Wave
		g.AutoTurn()
		testutil.Equal(t, "pools shrank", len(shrunk.Take()) > 0, g.Wave != wave)
	}
	g.playOut(t)
	boss := g.Manager.Stats()[1]
	testutil.Equal(t, "one boss was made and used", boss.Created == 1 && boss.Gets == 1, true)
}

func TestGameIsWonByFightingAndLostByWaiting(t *testing.T) {
	wins := 0
	for seed := range uint64(20) {
		g := started(t, seed, nil)
		g.playOut(t)
		if g.Won {
			wins++
		}
	}
	testutil.Equal(t, "fighting mostly wins", wins > 10, true)

	g := started(t, 1, nil)
	for range 200 {
		_ = g.Do("wait") // an error once the game is over
	}
	testutil.Equal(t, "waiting loses", g.Over() && !g.Won, true)
}

func TestTightestSizesStillGiveAGameThatEnds(t *testing.T) {
	sizes := started(t, 1, nil).Manager.Advise()
	for name := range sizes {
		sizes[name] = manager.Size{Max: 1}
	}
	g := started(t, 1, sizes)
	g.playOut(t)
	testutil.Equal(t, "grunts were refused", g.Manager.Stats()[3].Refused > 0, true)
}

// picture is everything that a player could see or that could affect play.
func (g *Game) picture() string {
	text := fmt.Sprint(g.State.Phase(), g.State.Turn(), g.Wave, g.Won, g.Moved, g.current, g.incoming, g.source, g.light.Value())
	for _, h := range g.Heroes {
		text += fmt.Sprint(*h)
	}
	for _, e := range g.Enemies() {
		text += fmt.Sprint(*e)
	}
	for _, m := range g.Missiles.InOrder() {
		text += fmt.Sprint(m.At, m.aim, enemyOf(m.target))
	}
	return text + listed(g.Lights) + listed(g.Sparks) + listed(g.Scorches)
}

func listed[T any](p *pool.Pool[T]) (text string) {
	for ref, obj := range p.InOrder() {
		left, _ := ref.TimeLeft()
		text += fmt.Sprint(*obj, left)
	}
	return text
}

// fight makes one command, as a player would.
func (g *Game) fight() {
	if len(g.Enemies()) > 0 && g.Do(g.bestStand(g.Hero()).String()) == nil {
		return
	}
	_ = g.State.Turn()%7 == 0 && g.Do("flare") == nil || g.Do("attack") == nil || g.Do("wait") == nil
}

func TestUndoTakesBackCommandsAcrossTurnsWavesAndTheEnd(t *testing.T) {
	g, straight := started(t, 3, nil), started(t, 3, nil)
	testutil.Contains(t, fmt.Sprint(g.Do("undo")), "nothing to undo")
	testutil.Contains(t, fmt.Sprint(g.Do("undo 2")), "repeat it")
	shrunk := testutil.Record[events.Shrunk](t, g.Manager.Bus())
	pictures := []string{g.picture()}
	for !straight.Over() {
		straight.fight()
		pictures = append(pictures, straight.picture())
		g.fight()
		now, back := len(pictures)-1, min(len(pictures)-1, 1+len(pictures)%5)
		for i := 1; i <= back; i++ {
			testutil.Equal(t, "a wrong command is no step", g.Do("dance") != nil, true)
			testutil.NoError(t, g.Do("u"))
			testutil.Equal(t, "the game after an undo", g.picture(), pictures[now-i])
		}
		for range back {
			g.fight()
		}
		testutil.Equal(t, "the game played again", g.picture(), pictures[now])
	}
	testutil.Equal(t, "it crossed shrinks and met the boss", len(shrunk.Take()) > 0 && g.Wave == Waves, true)
}

func TestUndoKeepsOnlySoManySteps(t *testing.T) {
	g, steps := started(t, 1, nil), 0
	for range UndoSteps + 5 {
		g.Heroes[0].HP = 99
		testutil.NoError(t, g.Do("wait"))
	}
	for g.Do("undo") == nil {
		steps++
	}
	testutil.Equal(t, "steps back", steps, UndoSteps)
}

func saved(t *testing.T, g *Game) string {
	t.Helper()
	var file strings.Builder
	testutil.NoError(t, g.Save(&file))
	return file.String()
}

func TestLoadedGamePlaysOnAsTheSavedOne(t *testing.T) {
	g, loaded := started(t, 3, nil), started(t, 4, nil)
	for !g.Over() {
		testutil.NoError(t, loaded.Load(strings.NewReader(saved(t, g))))
		for range 7 {
			g.fight()
			loaded.fight()
			testutil.Equal(t, "the loaded game", loaded.picture(), g.picture())
		}
		loaded.fight()
	}
	testutil.Equal(t, "it met the boss", g.Wave, Waves)
}

// A player edits one value of a saved game.
func TestEditedGameIsRefusedOrPlays(t *testing.T) {
	g := started(t, 1, nil)
	for g.Wave < 3 || g.Missiles.Len() == 0 {
		g.AutoTurn()
	}
	file, refused := saved(t, g), 0
	for _, at := range regexp.MustCompile(`-?\d+|"[a-zA-Z]+"|\{"Name"[^{]*\{[^}]*\}[^}]*\}`).FindAllStringIndex(file, -1) {
		for _, value := range []string{"-1", "2000000000", `""`, `"Spark"`, "null"} {
			before := g.picture()
			if err := g.Load(strings.NewReader(file[:at[0]] + value + file[at[1]:])); err != nil {
				refused++
				testutil.Equal(t, "the game after a refusal", g.picture(), before)
				continue
			}
			for turn := 0; turn < 4 && !g.Over(); turn++ {
				g.AutoTurn()
			}
		}
	}
	testutil.Equal(t, "edits were refused", refused > 100, true)
}
