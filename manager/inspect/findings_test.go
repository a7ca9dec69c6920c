package inspect_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/inspect"
	"github.com/gamepool/gamepool/pool"
)

func TestWellSizedGameHasNothingToActOn(t *testing.T) {
	g := newGame(t, manager.Options{})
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
	g.says(`grew by 1 before the first change of phase, and by 6 in phase "playing", and by 3 in phase "boss", as it had to grow more than once.`, "An Initial of 9 would have done")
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
	_, err := bats.Warm(100)
	NoError(t, err)
	Spike(t, bats, 200)
	g.Sample()
	Get(t, bats).Discard()
	g.Sample()
	_, err = bats.Warm(1)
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
	g.says(allClear, "refused 1 call at its Max of 3, before that changed.")
}

func TestGrowthWithinInitialNamesItsRealCause(t *testing.T) {
	g := newGame(t, manager.Options{})
	cold, broken := g.pool("Cold", pool.Config{Initial: 10, Lazy: true}), g.pool("Broken", pool.Config{Initial: 2})
	g.Sample()
	GetN(t, cold, 4)
	for range 50 {
		Get(t, broken).Discard()
	}
	GetN(t, g.pool("Filled", pool.Config{Initial: 100, Lazy: true}), 100)
	g.says(`"Cold" grew by 4. Its Initial of 10 is enough, but it is Lazy: call Warm`,
		`"Filled" grew by 100. Its Initial of 100 is enough, but it is Lazy: call Warm`,
		`"Broken" grew by 48. Its Initial of 2 is enough. Discard destroyed 50: use Release`)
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
- Pool "A unused and empty" has not been used.`)
	for line := range strings.Lines(g.text()) {
		AtMost(t, "the width of "+line, utf8.RuneCountInString(line), 80)
	}
}

func TestAdviceDoesNotMislead(t *testing.T) {
	g := newGame(t, manager.Options{})
	_, _ = g.pool("Enemy", pool.Config{Initial: 4, Max: 8}).SpawnN(21, nil)
	g.shrink("level", "Enemies")
	g.says(`Did you mean "Enemy"?`, "With a higher Max, it will need more", "look for a leak with Manager.Leaks. If there is none, raise Max")
}

func TestReportThatHasSeenNothingSaysSo(t *testing.T) {
	g := newGame(t, manager.Options{})
	expect := func(words string) {
		t.Helper()
		for _, report := range []string{g.text(), g.html()} {
			Contains(t, report, words)
			Equal(t, "it is all clear", strings.Contains(report, allClear), false)
		}
		g.neverSays("never used")
	}
	GetN(t, newGame(t, manager.Options{}).pool("Elsewhere", pool.Config{}), 5)
	expect("This manager has no pools")
	g.pool("Bat", pool.Config{Initial: 5})
	expect("no samples yet")
	g.Sample()
	expect("No pool has been used yet")
}

func TestAdviceCountsWhatRestoreBroughtBack(t *testing.T) {
	play := func(initial int) *game {
		g := newGame(t, manager.Options{})
		bats := g.pool("Bat", pool.Config{Initial: initial})
		var saved manager.Snapshot
		for _, step := range []func(){
			func() { GetN(t, bats, 30) },
			func() { NoError(t, g.m.Save(&saved)) },
			func() { g.m.ReleaseAll() },
			func() { NoError(t, g.m.Restore(&saved)) },
			func() { GetN(t, bats, 25) },
		} {
			step()
			g.Sample()
		}
		return g
	}
	play(4).says("An Initial of 55 would have done")
	play(55).says(allClear)
}

func TestAdviceIsForThePoolAsItIsNow(t *testing.T) {
	for _, samplesBetween := range []int{0, 1} {
		g := newGame(t, manager.Options{})
		bats := g.pool("Bat", pool.Config{Initial: 10})
		GetN(t, bats, 30)
		for range samplesBetween {
			g.Sample()
		}
		NoError(t, bats.Resize(100, 0))
		GetN(t, bats, 50)
		g.says(allClear, "grew by 20 before its sizes changed")

		GetN(t, bats, 40)
		g.says("grew by 20.", "An Initial of 120 would have done")
		g.m.ReleaseAll()
		NoError(t, g.m.Apply(manager.Sizes{"Bat": {Initial: 5, Max: 20}}))
		g.says(allClear)
		g.shrink("level")
		Spike(t, bats, 12)
		g.says("grew by 7.", "An Initial of 12 would have done")
	}
}

func TestPoolThatIsMadeAgainBetweenSamplesKeepsItsHighestPeak(t *testing.T) {
	for _, peaks := range [][2]int{{20, 30}, {30, 20}} {
		g := newGame(t, manager.Options{})
		Spike(t, g.pool("Bat", pool.Config{Initial: 4}), peaks[0])
		NoError(t, g.m.Remove("Bat"))
		Spike(t, g.pool("Bat", pool.Config{Initial: 4}), peaks[1])
		g.says("grew by 42", "An Initial of 30 would have done")
	}
}

func TestPoolThatOnlyClimbsIsToldToLookForALeak(t *testing.T) {
	play := func(cfg pool.Config) *game {
		g := newGame(t, manager.Options{})
		bats := g.pool("Bat", cfg)
		for range 40 {
			Spike(t, bats, 3)
			Get(t, bats)
			g.Sample()
		}
		return g
	}
	for _, initial := range []int{4, 100} {
		g := play(pool.Config{Initial: initial})
		g.says(`"Bat" keeps climbing: it has 40 active`, "Look for a leak")
		g.neverSays("would have done")
	}

	g := play(pool.Config{Initial: 4})
	g.m.ReleaseAll()
	g.says(`If they should have ended sooner, that is a leak`, "before the level ends", "If not: An Initial of 42")

	g = play(pool.Config{Initial: 4, LongLived: true})
	g.says("An Initial of 42 would have done")
	g.neverSays("leak")
}

func TestPoolThatGetsBusierIsNoLeak(t *testing.T) {
	g := newGame(t, manager.Options{})
	bats := g.pool("Bat", pool.Config{})
	var flock []pool.Ref[Thing]
	for n := range 40 {
		for _, old := range flock {
			old.Release()
		}
		flock = GetN(t, bats, n+1)
		g.Sample()
	}
	g.says("An Initial of 40 would have done")
	g.neverSays("leak")
}

func TestColumnsLineUpWhateverTheScript(t *testing.T) {
	g := newGame(t, manager.Options{})
	for _, name := range []string{"Bullet", "子弹", "e\u0301clair", "🦇"} {
		Get(t, g.pool(name, pool.Config{Initial: 1}))
	}
	g.says("\nBullet      1 ", "\n子弹        1 ", "\ne\u0301clair      1 ", "\n🦇          1 ")
}
