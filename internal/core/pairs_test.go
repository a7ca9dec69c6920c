package core_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

// pairsSlowly is the rules of Pairs, as two plain loops.
func pairsSlowly(a, b *things, test func(x, y *Thing) bool, body func(x, y ref) bool) {
	xs, ys := visited(a.All()), visited(b.All())
	for i, x := range xs {
		if a == b {
			ys = xs[i+1:]
		}
		for _, y := range ys {
			if x.Active() && y.Active() && test(x.Value(), y.Value()) && !body(x, y) {
				return
			}
		}
	}
}

func pairsQuickly(a, b *things, test func(x, y *Thing) bool, body func(x, y ref) bool) {
	pool.Pairs(a, b, test)(body)
}

func TestPairsMatchesTwoPlainLoopsWhateverTheBodyDoes(t *testing.T) {
	CheckModel(t, func(t *rapid.T) {
		oneOf := func(values ...int) int { return rapid.SampledFrom(values).Draw(t, "value") }
		sizes := [2]int{oneOf(0, 1, 5, 64, 70), oneOf(0, 1, 3, 65, 130, 600)} // 600 is more than one fill
		initial, gaps, rarity, same := oneOf(0, 1, 64), oneOf(2, 5, 1000), oneOf(3, 50, 701), oneOf(0, 1) == 1
		acts := rapid.SliceOfN(rapid.IntRange(0, 11), 1, 30).Draw(t, "acts")

		play := func(loop func(a, b *things, test func(x, y *Thing) bool, body func(x, y ref) bool)) (log [][2]int) {
			var pools [2]*things
			last, hits := 0, 0
			spawn := func(p *things, n int) { _, _ = p.SpawnN(n, func(_ int, obj *Thing) { last++; obj.Serial = last }) }
			for i, n := range sizes {
				pools[i] = must(pool.New(Plain("Thing"), pool.Config{Initial: initial}))
				spawn(pools[i], n)
				pools[i].ReleaseFunc(func(obj *Thing) bool { return obj.Serial%gaps == 0 })
			}
			a, b := pools[0], pools[1]
			if same {
				a = b
			}
			test := func(x, y *Thing) bool {
				if len(log) < 5000 {
					log = append(log, [2]int{x.Serial, y.Serial})
				}
				return (x.Serial*7+y.Serial+x.HP+y.HP)%rarity == 0
			}
			loop(a, b, test, func(x, y ref) bool {
				log, hits = append(log, [2]int{-x.Value().Serial, y.Value().Serial}), hits+1
				switch serial := y.Value().Serial; acts[hits%len(acts)] {
				case 0:
					x.Release()
				case 1:
					y.Discard()
				case 2, 3:
					x.Value().HP++
					y.Value().HP += 2
				case 4:
					b.ReleaseFunc(func(obj *Thing) bool { return obj.Serial > serial && obj.Serial < serial+70 })
					b.Shrink()
				case 5:
					x.Release()
					y.Release()
					spawn(a, 2)
					spawn(b, 2)
				case 6:
					if hits > 20 {
						b.Close()
					}
				}
				return hits < 100
			})
			return log
		}
		if got, want := play(pairsQuickly), play(pairsSlowly); !slices.Equal(got, want) {
			t.Fatalf("got\n%v\nwant\n%v", got, want)
		}
	})
}

func TestPairsNeverTestsAnEnemyThatTheBodyKilled(t *testing.T) {
	type enemy struct{ HP *int }
	bullets := plainPool(t, pool.Config{})
	enemies := NewPool(t, pool.Prototype[enemy]{Name: "Enemy", OnRelease: func(e *enemy) { e.HP = nil }}, pool.Config{})
	GetN(t, bullets, 3)
	must(enemies.SpawnN(2, func(_ int, e *enemy) { e.HP = new(int) }))
	for bullet, target := range pool.Pairs(bullets, enemies, func(_ *Thing, e *enemy) bool { return *e.HP == 0 }) {
		bullet.Release()
		target.Release()
	}
	Equal(t, "bullets and enemies", [2]int{bullets.Len(), enemies.Len()}, [2]int{1, 0})
}

func TestPairsWorksOnObjectsOfAnySize(t *testing.T) {
	empty := NewPool(t, pool.Prototype[struct{}]{Name: "empty"}, pool.Config{})
	large := NewPool(t, pool.Prototype[[70_000]byte]{Name: "large"}, pool.Config{})
	GetN(t, empty, 70)
	must(large.SpawnN(10, func(i int, obj *[70_000]byte) { obj[69_999] = byte(i) }))
	sum := 0
	for _, y := range pool.Pairs(empty, large, func(_ *struct{}, obj *[70_000]byte) bool { return obj[69_999]%2 == 1 }) {
		sum += int(y.Value()[69_999])
	}
	Equal(t, "the sum", sum, 70*(1+3+5+7+9))
}

func TestPairsAllocatesNothing(t *testing.T) {
	p, hits := plainPool(t, pool.Config{}), 0
	must(p.SpawnN(100, func(i int, obj *Thing) { obj.HP = i }))
	NoAllocs(t, "Pairs", func() {
		hits = 0
		for range pool.Pairs(p, p, func(a, b *Thing) bool { return a.HP+b.HP == 99 }) {
			hits++
		}
	})
	Equal(t, "hits", hits, 50)
}
