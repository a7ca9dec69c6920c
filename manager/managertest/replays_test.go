package managertest_test

import (
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/managertest"
	"github.com/gamepool/gamepool/pool"
)

type orc struct {
	ID     int
	Born   time.Time
	Route  []int
	Loot   map[string]int
	Look   *string `pool:"shared"`
	Target pool.Ref[orc]
}

// horde is a sound game. Each test that breaks it adds one line to recruit.
type horde struct {
	*spy
	m       *manager.Manager
	orcs    *pool.Pool[orc]
	rng     *rand.Rand
	score   int
	recruit func(*orc)
}

func newHorde(t *testing.T) *horde {
	h := &horde{spy: &spy{TB: t}, rng: rand.New(rand.NewPCG(1, 2)), recruit: func(*orc) {}}
	h.m = managertest.New(h, manager.Options{})
	var err error
	h.orcs, err = manager.CreatePool(h.m, pool.Prototype[orc]{Name: "Orc"}, pool.Config{})
	NoError(t, err)
	NoError(t, manager.Track(h.m, "rng", h.rng))
	NoError(t, manager.Track(h.m, "score", &h.score))
	return h
}

func (h *horde) play() {
	var last pool.Ref[orc]
	road := []int{1, 2, 3} // which all of them reach
	for range 10 {
		ref, _ := h.orcs.Spawn(func(o *orc) {
			o.Route, o.Loot, o.Look, o.Target = road, map[string]int{"gold": h.rng.IntN(9), "keys": 1}, new(string), last
			h.recruit(o)
		})
		ref.ReleaseAfter(time.Duration(h.rng.IntN(8)) * time.Second)
		h.m.Tick(time.Second)
		h.score, last = h.score+h.orcs.Len(), ref
	}
}

func TestReplaysPassesASoundGame(t *testing.T) {
	h := newHorde(t)
	managertest.Replays(h, h.m, h.play)
	managertest.Replays(h, h.m, h.play)
	h.passed()
}

func TestReplaysFindsAnUntrackedCounter(t *testing.T) {
	h, next := newHorde(t), 0
	h.recruit = func(o *orc) { next++; o.ID = next }
	managertest.Replays(h, h.m, h.play)
	h.failedOnce(`pool "Orc", position`, "orc.ID is ", "after the first, and 1", "manager.Track")
}

func TestReplaysFindsALoopOverAMap(t *testing.T) {
	h, spots := newHorde(t), map[int]bool{}
	for i := range 1000 {
		spots[i] = true
	}
	h.recruit = func(o *orc) {
		o.Route = nil
		for spot := range spots {
			o.Route = append(o.Route, spot)
		}
	}
	managertest.Replays(h, h.m, h.play)
	h.failedOnce("orc.Route[", "a map's order")
}

func TestReplaysFindsTheClock(t *testing.T) {
	h := newHorde(t)
	h.recruit = func(o *orc) { o.Born = time.Now().Truncate(time.Millisecond) } // as coarse as wasm's
	for range 20 {
		managertest.Replays(h, h.m, h.play)
		h.failedOnce(`orc.Born is "`, "the clock")
	}
}

func TestReplaysSaysWhereTheEndsFirstDiffer(t *testing.T) {
	for want, play := range map[string]func(h *horde, o pool.Ref[orc], second bool){
		`tracked value "score" is 12 after the first, and 1 after`: func(h *horde, _ pool.Ref[orc], second bool) { h.score = pick(second, 12, 1) },
		`tracked value "score" is 1 after the first, and 12 after`: func(h *horde, _ pool.Ref[orc], second bool) { h.score = pick(second, 1, 12) },
		`position 0, orc.Loot["gold"] is 1 after the first, and 2 a`: func(_ *horde, o pool.Ref[orc], second bool) {
			o.Value().Loot = map[string]int{"gold": pick(second, 1, 2)}
		},
		`orc.Route is [0] after the first, and [0,0] after`:             func(_ *horde, o pool.Ref[orc], second bool) { o.Value().Route = make([]int, pick(second, 1, 2)) },
		`orc.Look is null after the first, and "an asset" after`:        func(_ *horde, o pool.Ref[orc], second bool) { o.Value().Look = pick(second, nil, new(string)) },
		`pool "Orc" is a list of 2 after the first, and a list of 3`:    func(h *horde, _ pool.Ref[orc], second bool) { GetN(t, h.orcs, pick(second, 1, 2)) },
		`is a list of 1 with {"At":0} after the first, and a list of 0`: func(_ *horde, o pool.Ref[orc], second bool) { pick(second, pool.Ref[orc]{}, o).Release() },
		`a list of 1 with {"At":0,"Left":1} after the first, and a list of 1 with {"At":0,"Left":2} after`: func(_ *horde, o pool.Ref[orc], second bool) {
			o.ReleaseAfter(pick[time.Duration](second, 1, 2))
		},
	} {
		h, plays := newHorde(t), 0
		managertest.Replays(h, h.m, func() { plays++; play(h, Get(t, h.orcs), plays == 2) })
		h.failedOnce(want)
	}
}

func pick[V any](second bool, a, b V) V {
	if second {
		return b
	}
	return a
}

func TestReplaysFailsWhenItCannotLook(t *testing.T) {
	h := newHorde(t)
	managertest.Replays(h, h.m, func() { h.m.Tick(time.Second) })
	h.failedOnce("changed nothing")

	_, err := manager.CreatePool(h.m, pool.Prototype[struct{ Brain *int }]{Name: "Troll"}, pool.Config{})
	NoError(t, err)
	managertest.Replays(h, h.m, h.play)
	h.failedOnce("T.Brain", "needs a tag")

	other := managertest.New(h, manager.Options{})
	managertest.Replays(h, other, h.play)
	h.failedOnce("no pools")
	other.Close()
	managertest.Replays(h, other, h.play)
	h.failedOnce("closed")
}
