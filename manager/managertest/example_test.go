package managertest_test

import (
	"fmt"
	"testing"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/managertest"
	"github.com/gamepool/gamepool/pool"
)

// printer stands in for a test's *testing.T, and prints its failures.
type printer struct{ testing.TB }

func (printer) Helper()                           {}
func (printer) Name() string                      { return "" }
func (printer) Cleanup(func())                    {}
func (printer) Logf(string, ...any)               {}
func (printer) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }

// A test of a game whose pool is too small, and which shrinks before it releases.
func Example() {
	var t printer
	type Bullet struct{ X, Y float64 }

	m := managertest.New(t, manager.Options{})
	bullets, _ := manager.CreatePool(m, pool.Prototype[Bullet]{Name: "Bullet"}, pool.Config{Initial: 8})

	managertest.NoGrowth(t, m, func() {
		_, _ = bullets.SpawnN(20, nil)
		m.Bus().Publish(events.NewShrink("level ended"))
		m.ReleaseAll()
	})
	managertest.AtInitial(t, m)

	// In the right order, the checks pass.
	m.ReleaseAll()
	m.Bus().Publish(events.NewShrink("level ended"))
	managertest.NoLeaks(t, m, 0)
	managertest.AtInitial(t, m)

	// Output:
	// NoGrowth: pool "Bullet" grew by 12 during play, from an Initial of 8. An Initial of 20 would have done.
	// AtInitial: pool "Bullet" holds 20, above its Initial of 8. It has 20 idle, which no shrink has trimmed since their release. Release first and shrink second: a shrink before ReleaseAll finds nothing idle. With TrimPerTick, a shrink takes some calls of Tick.
}
