package browsertest

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/inspect"
	"github.com/gamepool/gamepool/pool"
)

// cast is one pool, and how the game uses it.
type cast struct {
	name  string
	cfg   pool.Config
	bytes int  // that each object owns
	most  int  // active objects in the last level
	leaks bool // the end of a level does not release them
}

var shooter = []cast{
	{name: "Bullet", cfg: pool.Config{Initial: 200, Max: 600}, most: 760, bytes: 2000},
	{name: "Enemy", cfg: pool.Config{Initial: 60, Max: 100}, most: 50},
	{name: "Pickup", cfg: pool.Config{Initial: 10}, most: 40, bytes: 8000, leaks: true},
	{name: "Spark", cfg: pool.Config{Initial: 2500, Max: 20_000}, most: 2000},
	{name: "Decal", cfg: pool.Config{Initial: 128, Max: 128, WhenFull: pool.RecycleOldest}, most: 128},
	{name: "Boss", cfg: pool.Config{Initial: 2, Max: 4}, most: 1},
}

func crowd(n int) (all []cast) {
	for i := range n {
		c := shooter[i%len(shooter)]
		c.name = fmt.Sprint(c.name, " ", i)
		all = append(all, c)
	}
	return all
}

var awkwardNames = []cast{
	{name: `<script>document.title="run"</script>`, most: 5},
	{name: `"><img src=x onerror=alert(1)>`, most: 5},
	{name: strings.Repeat("Long", 50), most: 5, leaks: true},
	{name: "弾 & {{.Live}}", cfg: pool.Config{Initial: 1, Max: 1}, most: 5},
}

// play records three levels of 24 turns, whose phase is named playing.
func play(t *testing.T, playing events.Phase, all []cast) *inspect.Recorder {
	m := manager.New(manager.Options{})
	t.Cleanup(m.Close)
	pools := make([]*pool.Pool[Thing], len(all))
	for i, c := range all {
		var err error
		pools[i], err = manager.CreatePool(m, pool.Prototype[Thing]{Name: c.name, Bytes: c.bytes}, c.cfg)
		NoError(t, err)
	}
	rec := inspect.Record(m)
	state := events.NewGameState(m.Bus(), events.ShrinkOn{Phases: []events.Phase{events.LevelEnd}})
	for level := 1.0; level <= 3; level++ {
		state.Enter(playing)
		for frame := range 240 {
			for i, c := range all {
				x := float64(frame) / 240
				swell := math.Sin(x*math.Pi*0.9) * (0.8 + 0.2*math.Sin(x*float64(20+7*(i%6))))
				hold(pools[i], int(math.Round(float64(c.most)*swell*level/3)), c.leaks)
			}
			m.Tick(time.Second / 60)
			if frame%10 == 9 {
				state.EndTurn()
			}
			rec.Sample()
		}
		for i, c := range all {
			hold(pools[i], 0, c.leaks)
		}
		state.Enter(events.LevelEnd)
		for range 60 {
			rec.Sample()
		}
	}
	return rec
}

// hold takes or releases objects until n are active.
func hold(p *pool.Pool[Thing], n int, leaks bool) {
	_, _ = p.SpawnN(n-p.Len(), nil) // refusals are part of the picture
	if !leaks {
		p.ReleaseFunc(func(*Thing) bool { return p.Len() > n })
	}
}
