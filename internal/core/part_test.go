package core_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

func TestSharesAreAboutEqualAndAUseStaysInItsOwn(t *testing.T) {
	for _, n := range []int{1, 2, 3, 8} {
		for _, keepEvery := range []int{1, 2, 128} {
			p, i := plainPool(t, pool.Config{}), 0
			must(p.SpawnN(400*n*keepEvery, nil))
			p.ReleaseFunc(func(*Thing) bool { i++; return i%keepEvery != 0 })
			shareOf := map[ref]int{}
			for share := range n {
				refs := visited(p.Part(share, n))
				Equal(t, fmt.Sprint(len(refs), " is about 400"), len(refs) > 320 && len(refs) < 480, true)
				for _, r := range refs {
					shareOf[r] = share
				}
			}
			Equal(t, "uses in some share", len(shareOf), 400*n)

			p.ReleaseFunc(func(*Thing) bool { i++; return i%3 == 0 })
			p.Shrink()
			GetN(t, p, 100)
			visits := 0
			for share := range n {
				for r := range p.Part(share, n) {
					was, old := shareOf[r]
					Equal(t, "it changed shares", old && was != share, false)
					visits++
				}
			}
			Equal(t, "visits", visits, p.Len())
		}
	}
}

func TestWorkersLeaveThePoolAsAllWould(t *testing.T) {
	play := func(whenFull pool.WhenFull, workers int) (story []int) {
		p := plainPool(t, pool.Config{Max: 3000, WhenFull: whenFull})
		for frame := range 10 {
			_, _ = p.SpawnN(1000, func(i int, obj *Thing) { obj.HP = frame*1000 + i })
			Together(workers, func(worker int) {
				for r, obj := range p.Part(worker, workers) {
					obj.HP++
					if obj.HP%5 == 0 {
						r.Release()
					} else if obj.HP%7 == 0 {
						r.ReleaseAfter(time.Second)
					}
				}
			})
			p.Tick(time.Second / 2)
			for _, obj := range p.All() {
				story = append(story, obj.HP)
			}
		}
		return story
	}
	for _, whenFull := range []pool.WhenFull{pool.Refuse, pool.RecycleOldest} {
		Equal(t, "the same game", slices.Equal(play(whenFull, 4), play(whenFull, 1)), true)
	}
}

func TestPartOutOfRangePanicsWithTheRemedy(t *testing.T) {
	p := plainPool(t, pool.Config{})
	for _, c := range [][2]int{{-1, 2}, {2, 2}, {0, 0}, {0, -1}} {
		Contains(t, fmt.Sprint(Panics(t, func() { p.Part(c[0], c[1]) })), fmt.Sprintf("Part(%d, %d)", c[0], c[1]), "from 0 to n-1")
	}
}
