package core_test

import (
	"math"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

func refusal[T any](proto pool.Prototype[T], cfg pool.Config) error {
	_, err := pool.New(proto, cfg)
	return err
}

func TestBadSettingsAreRefusedByNameFieldAndValue(t *testing.T) {
	l := new(Ledger)
	sized := func(cfg pool.Config) error { return refusal(l.Prototype("Bolt"), cfg) }
	for _, c := range []struct {
		err   error
		words []string
	}{
		{sized(pool.Config{Initial: -1}), []string{"Initial", "-1"}},
		{sized(pool.Config{Max: -2}), []string{"Max", "-2"}},
		{sized(pool.Config{Initial: 5, Max: 4}), []string{"Initial", "5", "Max 4"}},
		{sized(pool.Config{Initial: 1<<26 + 1}), []string{"Initial", "67108865"}},
		{sized(pool.Config{Initial: 1, Max: 1<<26 + 1}), []string{"Max", "67108865"}},
		{sized(pool.Config{WhenFull: pool.RecycleOldest}), []string{"RecycleOldest", "Max"}},
		{sized(pool.Config{Max: 1, WhenFull: 7}), []string{"WhenFull", "7"}},
		{refusal(pool.Prototype[int]{Name: "Bolt", Bytes: -3}, pool.Config{}), []string{"Bytes", "-3"}},
		{refusal(pool.Prototype[[1 << 16]byte]{Name: "Bolt"}, pool.Config{Initial: 1 << 18, Lazy: true}), []string{"Initial", "262144", "GiB"}},
		{refusal(pool.Prototype[int]{Name: "Bolt", Bytes: math.MaxInt}, pool.Config{Initial: 9}), []string{"Initial", "9", "GiB"}},
	} {
		ErrorIs(t, c.err, pool.ErrConfig, append(c.words, `"Bolt"`)...)
	}
	ErrorIs(t, refusal(Plain(""), pool.Config{}), pool.ErrConfig, "Name")
	Equal(t, "objects made", l.Calls(OnCreate), 0)
}

func TestPrototypeTrapsAreRefusedWithTheRemedy(t *testing.T) {
	none := pool.Config{}
	ErrorIs(t, refusal(pool.Prototype[int]{Name: "a", OnCreate: func(*int) error { return nil }}, none), pool.ErrConfig, "OnCreate", "add a Reset")
	ErrorIs(t, refusal(pool.Prototype[int]{Name: "a", Value: 1, Reset: func(*int) {}}, none), pool.ErrConfig, "Value", "in Reset")
	for _, err := range []error{
		refusal(pool.Prototype[*int]{Name: "a"}, none),
		refusal(pool.Prototype[[]int]{Name: "a"}, none),
		refusal(pool.Prototype[map[int]int]{Name: "a"}, none),
		refusal(pool.Prototype[chan int]{Name: "a"}, none),
		refusal(pool.Prototype[error]{Name: "a"}, none),
	} {
		ErrorIs(t, err, pool.ErrConfig, "share", "Reset")
	}
	NoError(t, refusal(pool.Prototype[[]int]{Name: "a", Reset: func(s *[]int) { *s = (*s)[:0] }}, none))
}

func TestLargestSizesAreAccepted(t *testing.T) {
	p := NewPool(t, pool.Prototype[struct{}]{Name: "a"}, pool.Config{Initial: 1 << 26, Max: 1 << 26, Lazy: true})
	Equal(t, "Max", p.Stats().Max, 1<<26)
}

func TestNegativeDurationsAndCountsDoNothing(t *testing.T) {
	p := plainPool(t, pool.Config{Initial: 2, Lazy: true, ShrinkAfter: -1})
	for _, n := range []int{0, -1, math.MinInt} {
		made, err := p.Warm(n)
		NoError(t, err)
		spawned, err := p.SpawnN(n, nil)
		NoError(t, err)
		Equal(t, "objects", made+spawned, 0)
	}
	Spike(t, p, 5)
	Equal(t, "trimmed", p.Trim(0)+p.Trim(-1), 0)

	soon, later := Get(t, p), Get(t, p)
	soon.ReleaseAfter(-10)
	later.ReleaseAfter(5)
	p.Tick(-100)
	Equal(t, "only the first fired", !soon.Active() && later.Active(), true)
	p.Tick(5)
	p.Tick(5)
	Holds(t, p, 0, 5)
}

func TestZeroPoolNamesNew(t *testing.T) {
	var p things
	_, get := p.Get()
	_, spawn := p.Spawn(nil)
	_, batch := p.SpawnN(2, nil)
	_, wait := p.Wait(t.Context())
	_, warm := p.Warm(1)
	for _, err := range []error{get, spawn, batch, wait, warm, p.Resize(1, 1)} {
		ErrorIs(t, err, pool.ErrConfig, "pool.New")
	}
	p.Tick(1)
	Equal(t, "found", p.Shrink()+p.ReleaseAll()+p.Stats().Idle+len(visited(p.All()))+len(visited(p.InOrder())), 0)
	p.Close()
}
