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

	var site string
	managertest.NoGrowth(s, m, func() { _, _ = bats.SpawnN(2, nil); site = Here() })
	m.Tick(time.Second)
	managertest.NoLeaks(s, m, time.Minute)
	s.passed()
	managertest.NoLeaks(s, m, time.Second)
	Equal(t, "our own frames are shown", strings.Contains(fmt.Sprint(s.failures), "managertest.go"), false)
	s.failedOnce(`"Bat"`, "2 still active", "1s", site, "TestNoLeaks", "Release")

	plain := manager.New(manager.Options{})
	create(t, plain, "Bat", pool.Config{})
	managertest.NoLeaks(s, plain, 0)
	s.failedOnce("Options.Debug")
}

func TestNoGrowthAdvisesThePeakOfThisPlay(t *testing.T) {
	s, m, bats := game(t, pool.Config{Initial: 2})
	Spike(t, bats, 500)
	shrink(m)
	managertest.NoGrowth(s, m, func() {
		Spike(t, bats, 2)
		GetN(t, create(t, m, "made during play", pool.Config{}), 5)
	})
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

func TestNoGrowthWithinInitialAdvisesWarm(t *testing.T) {
	s, m, bats := game(t, pool.Config{Initial: 5, Lazy: true})
	managertest.NoGrowth(s, m, func() { Spike(t, bats, 3) })
	s.failedOnce("grew by 3", "peak of 3", "Initial of 5", "Warm", "Discard")
}

func TestNoGrowthFailsIfAPoolClosesDuringPlay(t *testing.T) {
	s, m, bats := game(t, pool.Config{Initial: 2})
	managertest.NoGrowth(s, m, func() { // the new one has the same name and counts
		bats.Close()
		bats = create(t, m, "Bat", pool.Config{Initial: 2})
	})
	s.failedOnce(`"Bat" was closed during play`)
	managertest.NoGrowth(s, m, m.Close)
	s.failedOnce("the manager is closed")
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
	s.failedOnce("5 idle", "Publish a shrink")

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
