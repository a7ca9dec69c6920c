package pool_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"
	"weak"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

func TestWarmPoolAllocatesNothing(t *testing.T) {
	hooks := pool.Prototype[Thing]{Name: "a", Reset: func(*Thing) {}, OnRelease: func(*Thing) {}}
	for _, proto := range []pool.Prototype[Thing]{Plain("a"), hooks} {
		for _, whenFull := range []pool.WhenFull{pool.Refuse, pool.RecycleOldest} {
			p := NewPool(t, proto, pool.Config{Initial: 200, Max: 200, WhenFull: whenFull, ShrinkAfter: 3})
			var kept pool.AnyRef
			NoAllocs(t, "a frame", func() {
				hp := 1
				must(p.Spawn(func(obj *Thing) { obj.HP = hp })).ReleaseAfter(1)
				kept = must(p.Wait(t.Context())).Any()
				must(p.SpawnN(198, func(i int, obj *Thing) { obj.HP = i + hp }))
				for range 3 {
					_, _ = p.Get()
				}
				for r, obj := range p.InOrder() {
					if obj.HP%3 == 0 {
						r.Release()
					}
					if obj.HP == 7 {
						for range p.InOrder() {
							hp++
						}
					}
				}
				for r := range p.All() {
					r.ReleaseAfter(2)
				}
				_, _, _ = kept.Value(), kept.ID(), p.Stats()
				p.Tick(1)
				p.ReleaseFunc(func(obj *Thing) bool { return obj.HP%2 == 0 })
				p.ReleaseAll()
			})
		}
	}
}

// heapWithin fails the test unless the heap has grown by at most limit since base.
func heapWithin(t *testing.T, base, limit int64) {
	t.Helper()
	if grown := LiveHeap() - base; grown > limit {
		t.Fatalf("%d bytes are still in use, want at most %d", grown, limit)
	}
}

const spike = 100_000

func TestStatsBytesIsCloseToTheTruth(t *testing.T) {
	t.Run("64 bytes", func(t *testing.T) { checkBytes[[64]byte](t, 80) })
	t.Run("64 bytes with a pointer", func(t *testing.T) {
		checkBytes[struct {
			_ [7]uint64
			_ *int
		}](t, 80)
	})
	t.Run("8 bytes", func(t *testing.T) { checkBytes[int64](t, 20) })
	t.Run("200 bytes", func(t *testing.T) { checkBytes[[200]byte](t, 240) })
}

func checkBytes[T any](t *testing.T, most int64) {
	base := LiveHeap()
	p := NewPool(t, pool.Prototype[T]{Name: "a"}, pool.Config{Initial: spike})
	heapWithin(t, base, spike*most)
	if heap, said := LiveHeap()-base, p.Stats().Bytes; said < heap*9/10 || said > heap*11/10 {
		t.Fatalf("Stats.Bytes is %d, the heap grew by %d", said, heap)
	}
}

func TestStatsBytesCountsWhatObjectsOwn(t *testing.T) {
	owner := NewPool(t, pool.Prototype[Thing]{Name: "a", Bytes: 1000}, pool.Config{Initial: 7})
	Equal(t, "difference", owner.Stats().Bytes-plainPool(t, pool.Config{Initial: 7}).Stats().Bytes, 7000)
}

func TestShrinkGivesBackObjectsAndAllBookkeeping(t *testing.T) {
	for _, survivors := range []int{0, 10} {
		for _, cfg := range []pool.Config{{}, {Max: spike, WhenFull: pool.RecycleOldest}} {
			t.Run(fmt.Sprint(survivors, cfg.WhenFull), func(t *testing.T) {
				base := LiveHeap()
				p := NewPool(t, pool.Prototype[[64]byte]{Name: "a"}, cfg)
				must(p.SpawnN(spike, nil))
				var stale pool.Ref[[64]byte]
				i := 0
				for r := range p.InOrder() {
					if stale, i = r, i+1; i <= survivors {
						r.ReleaseAfter(time.Hour)
					} else {
						r.ReleaseAfter(1)
					}
				}
				peak := LiveHeap() - base
				p.Tick(1)
				p.Shrink()
				heapWithin(t, base, peak/200)
				Equal(t, "the Ref kept", stale.Active(), false)
			})
		}
	}
}

func TestScatteredSurvivorsGatherAsTheyAreReplaced(t *testing.T) {
	for _, batch := range []int{1, 100} {
		p, random := plainPool(t, pool.Config{}), rand.New(rand.NewPCG(1, 1))
		must(p.SpawnN(spike, nil))
		peak := p.Stats().Bytes
		p.ReleaseFunc(func(*Thing) bool { return random.IntN(10) > 0 })
		p.Shrink()
		created := p.Stats().Created
		for i, r := range visited(p.All()) {
			if r.Release(); (i+1)%batch == 0 {
				must(p.SpawnN(batch, nil))
			}
		}
		p.Shrink()
		Equal(t, "a fifth of the peak at most", p.Stats().Bytes <= peak/5, true)
		Equal(t, "objects created", p.Stats().Created, created)
		NoError(t, p.Audit(true))
	}
}

func TestWhatADestroyedObjectPointedToIsGarbageAtOnce(t *testing.T) {
	type holder struct{ buffer *[1 << 16]byte }
	for name, end := range map[string]func(*pool.Pool[holder], pool.Ref[holder]){
		"Discard": func(_ *pool.Pool[holder], r pool.Ref[holder]) { r.Discard() },
		"Shrink":  func(p *pool.Pool[holder], r pool.Ref[holder]) { r.Release(); p.Shrink() },
	} {
		t.Run(name, func(t *testing.T) {
			p := NewPool(t, pool.Prototype[holder]{Name: "a", Reset: func(*holder) {}}, pool.Config{Max: 2})
			r := GetN(t, p, 2)[1] // its neighbour keeps the block alive
			r.Value().buffer = new([1 << 16]byte)
			buffer := weak.Make(r.Value().buffer)
			end(p, r)
			runtime.GC()
			Equal(t, "freed", buffer.Value() == nil, true)
			Get(t, p)
		})
	}
}

func TestStaleRefsDoNotKeepObjectsAlive(t *testing.T) {
	base := LiveHeap()
	p := NewPool(t, pool.Prototype[[512]byte]{Name: "a"}, pool.Config{})
	refs := GetN(t, p, 10_000)
	p.ReleaseAll()
	p.Shrink()
	heapWithin(t, base, 10_000*64)
	runtime.KeepAlive(refs)
}
