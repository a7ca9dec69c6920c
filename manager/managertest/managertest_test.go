package managertest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/managertest"
	"github.com/gamepool/gamepool/pool"
)

// spy is the t of a game's test. It keeps what the helpers say.
type spy struct {
	testing.TB
	failures, log []string
}

func (s *spy) Errorf(format string, args ...any) {
	s.failures = append(s.failures, fmt.Sprintf(format, args...))
}
func (s *spy) Logf(format string, args ...any) { s.log = append(s.log, fmt.Sprintf(format, args...)) }

func (s *spy) passed() {
	s.Helper()
	Equal(s.TB, "failures", strings.Join(s.failures, "\n"), "")
}

func (s *spy) failedOnce(words ...string) {
	s.Helper()
	Equal(s.TB, fmt.Sprint("failures in ", s.failures), len(s.failures), 1)
	Contains(s.TB, s.failures[0], words...)
	s.failures = nil
}

// neverSaid looks at the failures that failedOnce has yet to take.
func (s *spy) neverSaid(words ...string) {
	s.Helper()
	for _, word := range words {
		Equal(s.TB, fmt.Sprintf("%q is in %q", word, s.failures), strings.Contains(strings.Join(s.failures, "\n"), word), false)
	}
}

func create(t *testing.T, m *manager.Manager, name string, cfg pool.Config) *pool.Pool[Thing] {
	t.Helper()
	p, err := manager.CreatePool(m, Plain(name), cfg)
	NoError(t, err)
	return p
}

func game(t *testing.T, cfg pool.Config) (*spy, *manager.Manager, *pool.Pool[Thing]) {
	s := &spy{TB: t}
	m := managertest.New(s, manager.Options{})
	return s, m, create(t, m, "Bat", cfg)
}

func shrink(m *manager.Manager) { m.Bus().Publish(events.NewShrink("test")) }

func TestNewLogsToTheTestAndClosesWithIt(t *testing.T) {
	var bats *pool.Pool[Thing]
	t.Run("game", func(t *testing.T) {
		var s *spy
		s, _, bats = game(t, pool.Config{})
		GetN(t, bats, 100)
		Equal(t, "lines", len(s.log), 1)
		Contains(t, s.log[0], "pool created", "Bat")
	})
	_, err := bats.Get()
	ErrorIs(t, err, pool.ErrClosed)

	s, bus := &spy{TB: t}, events.NewBus()
	m := managertest.New(s, manager.Options{Logger: zap.NewNop(), Bus: bus})
	create(t, m, "Bat", pool.Config{})
	Equal(t, "the game's own logger and bus are kept", len(s.log) == 0 && m.Bus() == bus, true)
}

func TestNoLeaks(t *testing.T) {
	s, m, bats := game(t, pool.Config{})
	Spike(t, bats, 3)
	Get(t, bats).ReleaseAfter(time.Hour)
	managertest.NoLeaks(s, m, 0)
	s.passed()

	m.Tick(time.Minute)
	var site string
	managertest.NoGrowth(s, m, func() { _, _ = bats.SpawnN(2, nil); site = Here() })
	m.Tick(time.Second)
	managertest.NoLeaks(s, m, time.Minute)
	s.passed()
	managertest.NoLeaks(s, m, time.Second)
	Equal(t, "our own frames are shown", strings.Contains(fmt.Sprint(s.failures), "growth.go"), false)
	s.failedOnce(`"Bat"`, "2 still active", "1s", site, "TestNoLeaks", "Release")

	plain := manager.New(manager.Options{})
	unwatched := create(t, plain, "Bat", pool.Config{})
	managertest.NoLeaks(s, plain, 0)
	s.failedOnce("Options.Debug")
	create(t, plain, "Rat", pool.Config{Debug: true})
	managertest.NoLeaks(s, plain, 0)
	s.passed()
	Get(t, unwatched)
	managertest.NoLeaks(s, plain, 0)
	s.failedOnce(`"Bat" has 1 active`, "Options.Debug")
}

func TestNoGrowthAdvisesThePeakOfThisPlay(t *testing.T) {
	s, m, bats := game(t, pool.Config{Initial: 2})
	Spike(t, bats, 500)
	shrink(m)
	managertest.NoGrowth(s, m, func() { Spike(t, bats, 2) })
	s.passed()

	managertest.NoGrowth(s, m, func() {
		for range 10 {
			Spike(t, bats, 4)
			shrink(m)
		}
	})
	s.failedOnce(`"Bat" grew by 20`, "An Initial of 4 would have done")

	managertest.NoGrowth(s, m, func() { Spike(t, bats, 50); m.ResetPeaks() })
	s.failedOnce("An Initial of 50 would have done")
	managertest.NoGrowth(s, m, func() { Spike(t, bats, 60); m.ResetPeaks(); Spike(t, bats, 3) })
	s.failedOnce("An Initial of 60 would have done")
}

func TestNoGrowthMentionsRefusalsAndLeaks(t *testing.T) {
	s, m, bats := game(t, pool.Config{Initial: 4, Max: 8})
	managertest.NoGrowth(s, m, func() { _, _ = bats.SpawnN(21, nil) })
	s.failedOnce("refused 1 at its Max of 8", "8 still active", "NoLeaks")
}

func TestMisspeltShrinkIsLogged(t *testing.T) {
	s, m, _ := game(t, pool.Config{})
	m.Bus().Publish(events.NewShrink("level ended", "Bat", "Bats"))
	Equal(t, "lines", len(s.log), 2)
	Contains(t, s.log[1], "WARN", "does not have", `"Bats"`)
}

func TestNoGrowthNamesEveryCause(t *testing.T) {
	s, m, bats := game(t, pool.Config{Initial: 5, Lazy: true})
	managertest.NoGrowth(s, m, func() { Spike(t, bats, 3) })
	s.neverSaid("would have done", "Discard")
	s.failedOnce("grew by 3", "Initial of 5 is enough", "Lazy", "Warm")
	managertest.NoGrowth(s, m, func() { Spike(t, bats, 9) })
	s.failedOnce("An Initial of 9 would have done, with Warm")

	s, m, bats = game(t, pool.Config{Initial: 5})
	managertest.NoGrowth(s, m, func() {
		for range 20 {
			Get(t, bats).Discard()
		}
	})
	s.neverSaid("would have done", "Lazy")
	s.failedOnce("grew by 15", "Discard destroyed 20")
	managertest.NoGrowth(s, m, func() { Spike(t, bats, 9); Get(t, bats).Discard() })
	s.failedOnce("An Initial of 9", "Discard destroyed 1:")

	managertest.NoGrowth(s, m, func() { Spike(t, bats, 30); NoError(t, bats.Resize(5, 20)) })
	s.neverSaid("would have done")
	s.failedOnce("Up to 30", "changed its sizes")
}

func TestNoGrowthSendsAPoolWithGapsToWarm(t *testing.T) {
	s, m, _ := game(t, pool.Config{})
	hooked, err := manager.CreatePool(m, new(Ledger).Prototype("Hooked"), pool.Config{Initial: 2})
	NoError(t, err)
	gap := func() {
		for _, ref := range GetN(t, hooked, 6)[:4] {
			ref.Release()
		}
		shrink(m)
		m.ReleaseAll()
	}
	gap()
	managertest.NoGrowth(s, m, func() { Spike(t, hooked, 2) })
	s.failedOnce("grew by 2", "Initial of 2 is enough", "left gaps: call Warm")

	gap()
	_, _, err = m.Warm(100)
	NoError(t, err)
	managertest.NoGrowth(s, m, func() { Spike(t, hooked, 2) })
	s.passed()
}

func TestNoGrowthLetsPlayWarmResizeAndRestore(t *testing.T) {
	s, m, bats := game(t, pool.Config{Initial: 2})
	GetN(t, bats, 9)
	var saved manager.Snapshot
	NoError(t, m.Save(&saved))
	m.ReleaseAll()
	shrink(m)
	lazy := create(t, m, "Lazy", pool.Config{Initial: 5, Lazy: true})
	managertest.NoGrowth(s, m, func() {
		NoError(t, m.Restore(&saved))
		NoError(t, bats.Resize(20, 0))
		_, _ = lazy.Warm(5)
		Spike(t, bats, 11)
		Spike(t, lazy, 5)
	})
	Equal(t, "objects made", bats.Stats().Created, 9+7+11)
	s.passed()
}

func TestNoGrowthChecksThePoolsThatPlayMakesAndCloses(t *testing.T) {
	s := &spy{TB: t}
	m := managertest.New(s, manager.Options{})
	level := func(most int) {
		p := create(t, m, "Bat", pool.Config{Initial: 4})
		Spike(t, p, most)
		p.Close()
	}
	managertest.NoGrowth(s, m, func() { level(4); level(3) })
	s.passed()
	managertest.NoGrowth(s, m, func() { level(9); level(4) })
	s.failedOnce(`"Bat" grew by 5`, "An Initial of 9 would have done")

	bats := create(t, m, "Bat", pool.Config{Initial: 4})
	managertest.NoGrowth(s, m, func() { Spike(t, bats, 6); m.Close() })
	s.failedOnce(`"Bat" grew by 2`, "An Initial of 6 would have done")
}

func TestNoGrowthDoesNotFeedALeak(t *testing.T) {
	for _, longLived := range []bool{false, true} {
		s, m, bats := game(t, pool.Config{Initial: 4, LongLived: longLived})
		managertest.NoGrowth(s, m, func() {
			for range 30 {
				Get(t, bats)
				m.Tick(time.Second)
			}
		})
		if longLived {
			s.neverSaid("leak")
			s.failedOnce("An Initial of 30 would have done")
		} else {
			s.neverSaid("would have done")
			s.failedOnce("to 30 active", "Look for a leak", "NoLeaks")
		}
	}
}

func TestNoLeaksFailsUntilMinAgeHasPassed(t *testing.T) {
	s, m, bats := game(t, pool.Config{})
	var checkpoint manager.Snapshot
	managertest.NoLeaks(s, m, 10*time.Second)
	s.failedOnce("only 0s of game time", "10s", "Tick")
	for frame := range 600 {
		if frame == 300 {
			NoError(t, m.Save(&checkpoint))
			managertest.NoLeaks(s, m, 10*time.Second)
			s.failedOnce("only 5s of game time")
		}
		Spike(t, bats, 1)
		m.Tick(time.Second / 60)
	}
	managertest.NoLeaks(s, m, 10*time.Second)
	s.passed()

	late := create(t, m, "Late", pool.Config{})
	Get(t, late).ReleaseAfter(time.Hour)
	managertest.NoLeaks(s, m, 10*time.Second)
	s.passed()
	Get(t, late)
	m.Tick(time.Second)
	managertest.NoLeaks(s, m, 10*time.Second)
	s.failedOnce(`"Late" has 1 active`, "only 1s of game time")

	NoError(t, m.Restore(&checkpoint))
	managertest.NoLeaks(s, m, 10*time.Second)
	s.failedOnce("only 5s of game time", "Restore")
}

func TestLongLivedPlayerIsNoLeak(t *testing.T) {
	s, m, player := game(t, pool.Config{LongLived: true})
	Get(t, player)
	m.Tick(time.Minute)
	managertest.NoLeaks(s, m, time.Second)
	s.passed()

	Get(t, create(t, m, "Player", pool.Config{}))
	m.Tick(time.Minute)
	managertest.NoLeaks(s, m, time.Second)
	s.failedOnce(`"Player"`, "LongLived")
}

func TestAtInitialSendsNobodyToLookForWhatIsNoLeak(t *testing.T) {
	for remedy, c := range map[string]struct {
		cfg    pool.Config
		timers bool
	}{
		"drop NoShrink":                  {cfg: pool.Config{NoShrink: true}},
		"Give it an Initial of 5":        {cfg: pool.Config{LongLived: true}},
		"5 active, which are meant to":   {cfg: pool.Config{Max: 5, WhenFull: pool.RecycleOldest}},
		"5 on timers. Tick until they h": {timers: true},
	} {
		s, m, bats := game(t, c.cfg)
		for _, ref := range GetN(t, bats, 5) {
			if c.timers {
				ref.ReleaseAfter(time.Second)
			}
		}
		shrink(m)
		managertest.AtInitial(s, m)
		s.neverSaid("Release", "Leaks")
		s.failedOnce(remedy)
	}
}

func TestManagerWithoutPoolsFailsEveryCheck(t *testing.T) {
	s := &spy{TB: t}
	m := managertest.New(s, manager.Options{})
	managertest.NoGrowth(s, m, func() {
		_, _, elsewhere := game(t, pool.Config{})
		GetN(t, elsewhere, 5)
	})
	s.failedOnce("NoGrowth", "no pools", "another manager")
	managertest.NoLeaks(s, m, 0)
	s.failedOnce("NoLeaks", "no pools")
	managertest.AtInitial(s, m)
	s.failedOnce("AtInitial", "no pools")
}

func TestAtInitial(t *testing.T) {
	s, m, bats := game(t, pool.Config{Initial: 2})
	create(t, m, "Boss", pool.Config{Initial: 2, Lazy: true})
	GetN(t, bats, 2)
	managertest.AtInitial(s, m)
	s.passed()

	GetN(t, bats, 3)
	managertest.AtInitial(s, m, "Boss")
	s.passed()
	managertest.AtInitial(s, m, "Boss", "Bat")
	s.failedOnce(`"Bat" holds 5`, "Initial of 2", "5 still active", "Release them first")

	m.ReleaseAll()
	managertest.AtInitial(s, m)
	s.failedOnce("5 idle", "Release first and shrink second")

	shrink(m)
	managertest.AtInitial(s, m, "Bat", "bat")
	s.failedOnce(`no pool "bat"`, `["Bat" "Boss"]`)
}

func TestClosedManagerFailsEveryCheck(t *testing.T) {
	s, m, _ := game(t, pool.Config{})
	m.Close()
	managertest.NoLeaks(s, m, 0)
	s.failedOnce("NoLeaks", "closed")
	managertest.NoGrowth(s, m, func() {})
	s.failedOnce("NoGrowth", "closed")
	managertest.AtInitial(s, m)
	s.failedOnce("AtInitial", "closed")
}
