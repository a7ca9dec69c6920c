package manager_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"go.uber.org/zap"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

func TestAdviseIsHalfAgainThePeak(t *testing.T) {
	m := newManager(t, manager.Options{})
	spiked(t, m, "capped", pool.Config{Max: 12}, 10)
	spiked(t, m, "odd", pool.Config{Max: 100}, 5)
	spiked(t, m, "oversized", pool.Config{Initial: 50}, 2)
	spiked(t, m, "unused", pool.Config{Initial: 7}, 0)
	Equal(t, "advice", fmt.Sprint(m.Advise()), "map[capped:{12 12} odd:{8 100} oversized:{3 0} unused:{7 0}]")
}

func TestAdviceStaysWithinTheLimits(t *testing.T) {
	m := newManager(t, manager.Options{})
	Spike(t, create(t, m, pool.Prototype[Thing]{Name: "a", Bytes: 1 << 28}, pool.Config{}), 40)
	NoError(t, m.Apply(m.Advise()))
}

func TestSamePlayWithSavedSizesCreatesNothing(t *testing.T) {
	var file bytes.Buffer
	play := func(sizes manager.Sizes) (madeMidGame uint64) {
		m := newManager(t, manager.Options{})
		NoError(t, m.Apply(sizes))
		p := create(t, m, Plain("a"), pool.Config{Initial: 1})
		loaded := p.Stats().Created
		for _, wave := range []int{10, 90, 40} {
			Spike(t, p, wave)
			shrink(m)
		}
		NoError(t, errorOf(m.Advise().WriteTo(&file)))
		return p.Stats().Created - loaded
	}
	Equal(t, "the first time", play(nil), 9+89+39)
	sizes, err := manager.ReadSizes(&file)
	NoError(t, err)
	Equal(t, "the second time", play(sizes), 0)
}

func TestApplyMergesAndReachesLaterPools(t *testing.T) {
	logger, logs := newLog()
	m := newManager(t, manager.Options{Logger: logger})
	now := create(t, m, Plain("now"), pool.Config{})
	NoError(t, m.Apply(manager.Sizes{"now": {Initial: 3, Max: 4}, "later": {Initial: 1}, "Rocket": {}}))
	NoError(t, m.Apply(manager.Sizes{"later": {Initial: 2, Max: 2}}))
	Holds(t, now, 0, 3)
	now.Close()
	create(t, m, Plain("later"), pool.Config{Initial: 9})
	create(t, m, Plain("now"), pool.Config{})
	Equal(t, "sizes", fmt.Sprint(m.Advise()), "map[later:{2 2} now:{3 4}]")

	m.Close()
	m.Close()
	Equal(t, "warnings", lines(logs.FilterLevelExact(zap.WarnLevel)), "warn size was applied, but no pool had its name map[pool:Rocket]\n")
}

func TestApplyReachesAPoolThatIsBeingCreated(t *testing.T) {
	m, l := newManager(t, manager.Options{}), new(Ledger)
	l.In(OnCreate, func(*Thing) {
		if l.Alive() == 0 {
			NoError(t, m.Apply(manager.Sizes{"a": {Initial: 4}}))
		}
	})
	Holds(t, create(t, m, l.Prototype("a"), pool.Config{Initial: 1}), 0, 4)
}

func TestBadSizesChangeNoPool(t *testing.T) {
	m := newManager(t, manager.Options{})
	create(t, m, Plain("a"), pool.Config{})
	create(t, m, Plain("marks"), pool.Config{Max: 2, WhenFull: pool.RecycleOldest})
	for name, bad := range map[string]manager.Size{"marks": {Initial: 1}, "x": {Initial: -1}, "y": {Max: -1}, "z": {Initial: 2, Max: 1}, "": {}} {
		ErrorIs(t, m.Apply(manager.Sizes{"a": {Initial: 5}, "later": {Initial: 5}, name: bad}), pool.ErrConfig, fmt.Sprintf("%q", name))
	}
	create(t, m, Plain("later"), pool.Config{})
	Equal(t, "sizes", fmt.Sprint(m.Advise()), "map[a:{0 0} later:{0 0} marks:{0 2}]")

	NoError(t, m.Apply(manager.Sizes{"decals": {}}))
	ErrorIs(t, errorOf(manager.CreatePool(m, Plain("decals"), pool.Config{Max: 2, WhenFull: pool.RecycleOldest})), pool.ErrConfig, "Apply")
}

func TestFailedOnCreateDoesNotStopApply(t *testing.T) {
	m, l, broken := newManager(t, manager.Options{}), new(Ledger), errors.New("broken")
	create(t, m, l.Prototype("a"), pool.Config{})
	b := create(t, m, Plain("b"), pool.Config{})
	l.During = func(Hook, *Thing) error { return broken }
	ErrorIs(t, m.Apply(manager.Sizes{"a": {Initial: 2}, "b": {Initial: 2}}), broken, `"a"`)
	Holds(t, b, 0, 2)
}

func TestPoolThatClosesMeanwhileIsNotAnErrorOfTheManager(t *testing.T) {
	m, l := newManager(t, manager.Options{}), new(Ledger)
	l.In(OnCreate, func(*Thing) {
		if l.Alive() == 0 {
			NoError(t, m.Apply(manager.Sizes{"a": {Initial: 3}}))
		} else { // CreatePool is catching up with that Apply
			NoError(t, m.Remove("a"))
		}
	})
	create(t, m, l.Prototype("a"), pool.Config{Initial: 1})
	l.Check(t, 0)
}

func TestPanicWhileCatchingUpWithApplyLeavesNothingBehind(t *testing.T) {
	m, l := newManager(t, manager.Options{}), new(Ledger)
	l.In(OnCreate, func(*Thing) {
		if l.Alive() > 0 {
			panic("hook")
		}
		NoError(t, m.Apply(manager.Sizes{"a": {Initial: 3}}))
	})
	Panics(t, func() { _, _ = manager.CreatePool(m, l.Prototype("a"), pool.Config{Initial: 1}) })
	l.Check(t, 0)
	create(t, m, Plain("a"), pool.Config{})
}

func TestApplyIsBlamedOnlyForSizes(t *testing.T) {
	m := newManager(t, manager.Options{})
	NoError(t, m.Apply(manager.Sizes{"a": {Initial: 1}}))
	inner := func(*Thing) error { return errorOf(pool.New(Plain("inner"), pool.Config{Max: -1})) }
	for field, err := range map[string]error{
		"Bytes":    errorOf(manager.CreatePool(m, pool.Prototype[Thing]{Name: "a", Bytes: -1}, pool.Config{})),
		"WhenFull": errorOf(manager.CreatePool(m, Plain("a"), pool.Config{WhenFull: 9})),
		"OnCreate": errorOf(manager.CreatePool(m, pool.Prototype[Thing]{Name: "a", OnCreate: inner, Reset: func(*Thing) {}}, pool.Config{})),
	} {
		ErrorIs(t, err, pool.ErrConfig, field)
		Equal(t, field+": Apply is blamed", strings.Contains(err.Error(), "Apply"), false)
	}
}

func TestResetPeaksSizesOneLevelAndChangesNoTrim(t *testing.T) {
	m := newManager(t, manager.Options{Budget: 1})
	p := spiked(t, m, "a", pool.Config{ShrinkAfter: frame}, 100)
	GetN(t, p, 2)
	m.ResetPeaks()
	Equal(t, "Peak", p.Stats().Peak, 2)
	Spike(t, p, 8)
	m.Tick(frame)
	Holds(t, p, 2, 98)
	Equal(t, "advice", m.Advise()["a"].Initial, 15)
}
