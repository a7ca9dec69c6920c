package savegame_test

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/savegame"
	"github.com/gamepool/gamepool/pool"
)

func TestAGameThatIsReadBackPlaysOnTheSame(t *testing.T) {
	games := uint64(40)
	if testing.Short() {
		games = 6
	}
	for seed := range games {
		sizes := rand.New(rand.NewPCG(seed, 2))
		written, loaded := newGame(t, seed, sizes), newGame(t, seed+1000, sizes)
		loaded.play(sizes.IntN(3) * 20) // so that Read has uses to end
		for round := range 3 {
			written.play(sizes.IntN(40))
			file := write(t, written.Saver)
			read(t, loaded.Saver, file)
			for frame := range 12 {
				what := fmt.Sprintf("seed %d, round %d, %d frames after Read", seed, round, frame)
				sameFiles(t, what, write(t, loaded.Saver), write(t, written.Saver))
				Equal(t, what+": the checksum", checksum(t, loaded.Saver), checksum(t, written.Saver))
				written.frame()
				loaded.frame()
			}
			loaded.play(sizes.IntN(5))
		}
	}
}

func TestRollbacksAndSizesChangeNeitherFileNorChecksum(t *testing.T) {
	for seed := range uint64(6) {
		sizes := rand.New(rand.NewPCG(seed, 3))
		straight, rewound := newGame(t, seed, sizes), newGame(t, seed, sizes)
		var snapshot manager.Snapshot
		for range 10 {
			NoError(t, rewound.m.Save(&snapshot))
			before := checksum(t, rewound.Saver)
			rewound.play(1 + sizes.IntN(6))
			Equal(t, "the checksum changes with play", checksum(t, rewound.Saver) != before, true)
			NoError(t, rewound.m.Restore(&snapshot))
			rewound.play(5)
			straight.play(5)
			sameFiles(t, fmt.Sprint("seed ", seed), write(t, rewound.Saver), write(t, straight.Saver))
			Equal(t, "the checksum", checksum(t, rewound.Saver), checksum(t, straight.Saver))
		}
	}
}

// CI runs this on amd64, 386 and wasm. The checksum may be recorded anew when its method changes.
func TestFileAndChecksumAreTheSameOnEveryPlatform(t *testing.T) {
	g := newGame(t, 7, rand.New(rand.NewPCG(7, 7)))
	g.play(100)
	Equal(t, "the file's SHA-256", fmt.Sprintf("%x", sha256.Sum256([]byte(write(t, g.Saver)))), "a4149e7d45c49c29c763dfbbd86513bdf12b8cd2afb684aa72a35874c7cc89df")
	Equal(t, "the checksum", checksum(t, g.Saver), 3127266007775773842)
	Equal(t, "the checksum of every kind of field", checksum(t, newZoo(t, true).Saver), 8305895014223030953)
}

func TestEarlierSnapshotsStayValidAfterRead(t *testing.T) {
	sizes := rand.New(rand.NewPCG(1, 4))
	g, other := newGame(t, 1, sizes), newGame(t, 2, sizes)
	g.play(30)
	other.play(50)
	var snapshot manager.Snapshot
	NoError(t, g.m.Save(&snapshot))
	before := write(t, g.Saver)
	read(t, g.Saver, write(t, other.Saver))
	g.play(20)
	NoError(t, g.m.Restore(&snapshot))
	sameFiles(t, "after Restore", write(t, g.Saver), before)
}

type hunter struct{ Target pool.Ref[hunter] }

func TestEndedRefsStayApartFromZeroAndFromEachOther(t *testing.T) {
	r := newRig[hunter](t)
	dead := GetN(t, r.things, 2)
	for _, target := range []pool.Ref[hunter]{{}, dead[0], dead[1], dead[0]} {
		r.add(t, hunter{target})
	}
	dead[0].Release()
	dead[1].Release()
	loaded := newRig[hunter](t)
	read(t, loaded.Saver, write(t, r.Saver))
	h := loaded.all()
	GetN(t, loaded.things, 2) // in the positions of the dead
	Equal(t, "no target yet", h[0].Target, pool.Ref[hunter]{})
	Equal(t, "the target that died is not zero", h[1].Target != pool.Ref[hunter]{}, true)
	Equal(t, "two that differed", h[1].Target != h[2].Target && h[1].Target.ID() != h[2].Target.ID(), true)
	Equal(t, "two that were equal", h[1].Target, h[3].Target)
	MustBeStale(t, h[1].Target, h[2].Target)

	before := checksum(t, loaded.Saver)
	h[3].Target = h[2].Target
	Equal(t, "the checksum sees which are equal", checksum(t, loaded.Saver) != before, true)
}

func TestEndedRefsAsKeysGiveOneFile(t *testing.T) {
	type foe struct {
		Threat map[pool.AnyRef]int
		Brain  *struct {
			Target pool.AnyRef
			Plans  []int
		} `pool:"owned"`
	}
	files := map[string]bool{}
	for seed := range uint64(20) {
		r := newRig[foe](t)
		dead := GetN(t, r.things, 4)
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(dead), func(i, j int) { dead[i], dead[j] = dead[j], dead[i] })
		threat := map[pool.AnyRef]int{}
		r.add(t, foe{Threat: threat})
		for _, ref := range dead {
			threat[ref.Any()] = 1
			r.add(t, foe{}).Value().Brain = &struct {
				Target pool.AnyRef
				Plans  []int
			}{Target: ref.Any()}
		}
		for _, ref := range dead {
			ref.Release()
		}
		files[fmt.Sprint(write(t, r.Saver), checksum(t, r.Saver))] = true
	}
	Equal(t, "different files of equal games", len(files), 1)
}

func TestTimersKeepTheirTiesAndWaitThroughAPause(t *testing.T) {
	var ended []int
	proto := pool.Prototype[int]{OnRelease: func(n *int) { ended = append(ended, *n) }}
	r, loaded := rigOf(t, proto, pool.Config{}), rigOf(t, proto, pool.Config{})
	refs := []pool.Ref[int]{r.add(t, 0), r.add(t, 1), r.add(t, 2), r.add(t, 3)}
	for _, i := range []int{2, 0, 1} {
		refs[i].ReleaseAfter(time.Second/60 + 1)
	}
	r.m.Tick(time.Second / 60) // which is rounded, so no time seems to be left
	refs[3].ReleaseAfter(0)
	read(t, loaded.Saver, write(t, r.Saver))
	for _, m := range []*manager.Manager{r.m, loaded.m} {
		ended = nil
		m.Tick(0)
		Equal(t, "ended in a pause", fmt.Sprint(ended), "[3]")
		m.Tick(1)
		Equal(t, "ended", fmt.Sprint(ended), "[3 2 0 1]")
	}
}

func TestChecksumSeesEveryPartOfAUse(t *testing.T) {
	type thing struct {
		A, B  float64
		Lists [2][]int
		Loot  map[string]int
	}
	changes := map[string]func(r rig[thing], first, second pool.Ref[thing]){
		"nothing":       func(rig[thing], pool.Ref[thing], pool.Ref[thing]) {},
		"both signs":    func(_ rig[thing], a, _ pool.Ref[thing]) { a.Value().A, a.Value().B = -1, -2 },
		"two fields":    func(_ rig[thing], a, _ pool.Ref[thing]) { a.Value().A, a.Value().B = 2, 1 },
		"two objects":   func(_ rig[thing], a, b pool.Ref[thing]) { *a.Value(), *b.Value() = *b.Value(), *a.Value() },
		"an empty list": func(_ rig[thing], a, _ pool.Ref[thing]) { a.Value().Lists[1] = []int{} },
		"which list":    func(_ rig[thing], a, _ pool.Ref[thing]) { a.Value().Lists = [2][]int{1: {0}} },
		"which key":     func(_ rig[thing], a, _ pool.Ref[thing]) { a.Value().Loot = map[string]int{"a": 2, "b": 1} },
		"an empty map":  func(_ rig[thing], _, b pool.Ref[thing]) { b.Value().Loot = map[string]int{} },
		"a timer":       func(_ rig[thing], a, _ pool.Ref[thing]) { a.ReleaseAfter(0) },
		"its time":      func(_ rig[thing], a, _ pool.Ref[thing]) { a.ReleaseAfter(1) },
		"a tie":         func(_ rig[thing], a, b pool.Ref[thing]) { a.ReleaseAfter(1); b.ReleaseAfter(1) },
		"the other tie": func(_ rig[thing], a, b pool.Ref[thing]) { b.ReleaseAfter(1); a.ReleaseAfter(1) },
		"a position":    func(r rig[thing], _, b pool.Ref[thing]) { r.add(t, thing{}); b.Release() },
		"the ages":      func(r rig[thing], a, _ pool.Ref[thing]) { v := *a.Value(); a.Release(); r.add(t, v) },
	}
	seen := map[uint64]string{}
	for name, change := range changes {
		r := newRig[thing](t)
		change(r, r.add(t, thing{1, 2, [2][]int{{0}}, map[string]int{"a": 1, "b": 2}}), r.add(t, thing{}))
		sum := checksum(t, r.Saver)
		Equal(t, "what has the checksum of "+name, seen[sum], "")
		seen[sum] = name
	}
}

func TestChecksumAllocatesNothing(t *testing.T) {
	g := newGame(t, 3, rand.New(rand.NewPCG(3, 3)))
	g.play(60)
	z := newZoo(t, true)
	z.rules.Boss.Value().Standard = nil // the marshaler of big.Float allocates
	type usual struct {
		When  time.Time
		Gold  *big.Int
		Share *big.Rat `pool:"owned"`
	}
	r := newRig(t, usual{time.Unix(1e9, 0), big.NewInt(1 << 62), big.NewRat(1, 3)})
	for _, saver := range []*savegame.Saver{g.Saver, z.Saver, r.Saver} {
		checksum(t, saver)
		NoAllocs(t, "Checksum", func() { checksum(t, saver) })
	}
}

func TestASaverKeepsNoLevelAlive(t *testing.T) {
	type thing struct {
		Near  *Level         `pool:"shared"`
		ByKey map[int]*Level `pool:"shallow"`
		Held  any            `pool:"shared"`
	}
	r := newRig[thing](t)
	level, collected := NewLevel()
	r.Name("level", level)
	r.add(t, thing{level, map[int]*Level{1: level}, level})
	read(t, r.Saver, write(t, r.Saver))
	checksum(t, r.Saver)
	r.m.ReleaseAll()
	r.m.Tick(0)
	r.Name("level", new(Level))
	Equal(t, "the level was collected", collected(), true)
	write(t, r.Saver)
}
