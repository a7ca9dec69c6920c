package core_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

// numbered is an object of any size that a game can tell from the others.
type numbered[Pad any] struct {
	No  int
	Pad Pad
}

// move is one step of a game: it releases every so many uses, and then spawns.
type move struct{ every, spawns int }

// setting is all that must have no say in the order.
type setting struct {
	Config   pool.Config
	Reset    bool
	Pad      int
	Discards []bool // for each move
	Meddling []int  // for each move: see meddle
}

// orders plays moves, and returns the order of each loop after each move.
func orders[Pad any](t *rapid.T, moves []move, s setting) (seen []string) {
	type obj = numbered[Pad]
	var released []int
	proto := pool.Prototype[obj]{Name: "obj", OnRelease: func(o *obj) { released = append(released, o.No) }}
	if s.Reset {
		proto.Reset = func(*obj) {}
		proto.Copy = func(dst, src *obj) { *dst = *src }
	}
	p, last := must(pool.New(proto, s.Config)), 0
	for i, m := range moves {
		for ref, o := range p.All() {
			if o.No%m.every == 0 && (!s.Discards[i] || !ref.Discard()) {
				ref.Release()
			}
		}
		meddle(t, p, s.Meddling[i])
		must(p.SpawnN(m.spawns, func(_ int, o *obj) { last++; o.No = last }))

		var order []int
		for share := range 3 {
			for _, o := range p.Part(share, 3) {
				order = append(order, o.No)
			}
			order = append(order, 0)
		}
		p.Update(func(o *obj) bool { order = append(order, o.No); return true })
		for a, b := range pool.Pairs(p, p, func(a, b *obj) bool { return (a.No+b.No)%97 == 0 }) {
			order = append(order, a.Value().No, b.Value().No)
		}
		seen = append(seen, fmt.Sprint(order, released))
	}
	p.ReleaseAll()
	return append(seen, fmt.Sprint(released))
}

// meddle does something that changes which objects exist, and no use.
func meddle[T any](t *rapid.T, p *pool.Pool[T], how int) {
	var err error
	switch how {
	case 1:
		p.Shrink()
	case 2:
		p.Trim(3)
	case 3:
		_, err = p.Warm(70)
	case 4:
		err = p.Resize(2*p.Len(), 0)
	case 5: // a frame that is rolled back
		var before pool.Snapshot[T]
		if err = p.Save(&before); err == nil {
			must(p.SpawnN(100, nil))
			p.Shrink()
			err = p.Restore(&before)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestOrderDependsOnlyOnTheGamesOwnHandOutsAndReleases(t *testing.T) {
	CheckModel(t, func(t *rapid.T) {
		moves := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) move {
			return move{rapid.SampledFrom([]int{1, 2, 3, 7, 1000}).Draw(t, "every"), rapid.SampledFrom([]int{0, 1, 5, 40, 130}).Draw(t, "spawns")}
		}), 1, 6).Draw(t, "moves")
		s := setting{
			Config:   pool.Config{Initial: rapid.SampledFrom([]int{0, 1, 5, 50, 200}).Draw(t, "Initial"), Lazy: rapid.Bool().Draw(t, "Lazy"), Debug: rapid.IntRange(0, 9).Draw(t, "Debug") == 9},
			Reset:    rapid.Bool().Draw(t, "Reset"),
			Pad:      rapid.IntRange(0, 2).Draw(t, "Pad"),
			Discards: rapid.SliceOfN(rapid.Bool(), 6, 6).Draw(t, "Discards"),
			Meddling: rapid.SliceOfN(rapid.IntRange(0, 5), 6, 6).Draw(t, "Meddling"),
		}
		want := orders[struct{}](t, moves, setting{Discards: make([]bool, 6), Meddling: make([]int, 6)})
		play := []func(*rapid.T, []move, setting) []string{orders[struct{}], orders[[23]string], orders[[5000]byte]}[s.Pad]
		if got := play(t, moves, s); !slices.Equal(got, want) {
			t.Fatalf("got\n%v\nwant\n%v", got, want)
		}
	})
}

func TestHandOutAfterAShrinkTakesTheLowestPosition(t *testing.T) {
	for _, initial := range []int{0, 7, 64, 500} {
		everyPath(t, pool.Config{Initial: initial}, func(t *testing.T, p *things) {
			want := GetN(t, p, 300)
			for i, r := range want {
				if i%97 != 0 {
					r.Release()
				}
			}
			p.Shrink()
			for i := range 203 {
				if i%97 != 0 {
					want[i] = Get(t, p)
				}
			}
			Equal(t, "the order", slices.Equal(visited(p.All()), append(want[:203], want[291])), true)
		})
	}
}

func TestPositionStaysTakenUntilOnReleaseReturns(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{})
	refs := GetN(t, p, 2)
	var child ref
	l.In(OnRelease, func(*Thing) { child = Get(t, p) })
	refs[0].Release()
	l.During = nil
	Equal(t, "the order", slices.Equal(visited(p.All()), []ref{refs[1], child}), true)
}

func TestWarmFillsTheGapsThatHandOutsWouldHaveTo(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{Initial: 4})
	refs := GetN(t, p, 6)
	refs[0].Discard()
	refs[1].Discard()
	p.ReleaseAll() // Initial objects, at positions 2 to 5

	Equal(t, "made", must(p.Warm(100)), 2)
	Holds(t, p, 0, 4)
	grown := p.Stats().Grown
	GetN(t, p, 4)
	Equal(t, "Grown", p.Stats().Grown, grown)
	l.Check(t, 4)
}

func TestPoolWithoutHooksMovesAnIdleObjectIntoAGap(t *testing.T) {
	p := plainPool(t, pool.Config{Initial: 4})
	GetN(t, p, 3)[0].Discard()
	Get(t, p)
	Equal(t, "Created", p.Stats().Created, 4)
}
