package inspect_test

import (
	"fmt"
	"strings"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/inspect"
	"github.com/gamepool/gamepool/pool"
)

// A game whose pool is too small, and whose shrink misspells the pool's name.
func Example() {
	type Bullet struct{ X, Y float64 }
	m := manager.New(manager.Options{})
	defer m.Close()
	bullets, _ := manager.CreatePool(m, pool.Prototype[Bullet]{Name: "Bullet"}, pool.Config{Initial: 8, Max: 64})
	state := events.NewGameState(m.Bus(), events.ShrinkOn{})

	rec := inspect.Record(m)
	defer rec.Close()
	state.Enter(events.Playing)
	for range 8 {
		_, _ = bullets.SpawnN(4, nil)
		rec.Sample()
	}
	m.ReleaseAll()
	m.Bus().Publish(events.NewShrink("wave ended", "Bullets"))
	rec.Sample()

	var report strings.Builder // or os.Stdout
	if err := rec.WriteText(&report); err != nil {
		fmt.Println(err)
	}
	_, table, _ := strings.Cut(report.String(), "\n") // the first line has bytes, which depend on the platform
	fmt.Print(table)

	// Output:
	// pool   active   idle   peak initial    max  size over time
	// Bullet      0     32     32       8     64  ▂▂▃▄▅▆▇██
	//
	// ! No pool of this manager is named "Bullets", as in the shrink "wave ended".
	//   Did you mean "Bullet"?
	// ! Pool "Bullet" grew by 24 in phase "playing".
	//   An Initial of 32 would have done.
	//
	// A shrink never goes below Initial, so a rare spike may be better left to grow.
	//
	// 1 shrink:
	// * sample 9, wave ended: destroyed nothing
}
