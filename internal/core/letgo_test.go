package core_test

import (
	"runtime"
	"testing"
	"time"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

type dweller struct {
	Level *Level `pool:"shared"`
}

type dwellers = pool.Pool[dweller]

// inALevel fills p with n objects that point to a new level.
func inALevel(p *dwellers, n int) (collected func() bool) {
	level, collected := NewLevel()
	must(p.SpawnN(n, func(_ int, d *dweller) { d.Level = level }))
	return collected
}

func TestAnyShrinkLetsGoOfWhatIdleObjectsPointedTo(t *testing.T) {
	for name, shrink := range map[string]func(*dwellers){
		"Shrink":      func(p *dwellers) { p.Shrink() },
		"Trim":        func(p *dwellers) { p.Trim(1) },
		"ShrinkAfter": func(p *dwellers) { p.Tick(time.Hour); p.Tick(time.Hour) },
	} {
		for _, uses := range []int{60, 100, 230} { // the first two leave nothing to destroy
			for _, debug := range []bool{false, true} {
				p := NewPool(t, pool.Prototype[dweller]{Name: "a"}, pool.Config{Initial: 100, ShrinkAfter: time.Hour, Debug: debug})
				collected := inALevel(p, uses)
				p.ReleaseFunc(func(*dweller) bool { return true })
				for range p.All() { // a loop forgets the blocks that have no use left
				}
				Equal(t, "the level is garbage before the shrink", collected(), false)
				shrink(p)
				Equal(t, name+": the level is garbage", collected(), true)
				GetN(t, p, 100) // Debug does not take the clearing for a stale write
			}
		}
	}
}

func TestFirstHandOutOrTickAfterReleaseAllLetsGo(t *testing.T) {
	for name, next := range map[string]func(*dwellers){
		"Get":    func(p *dwellers) { Get(t, p) },
		"Spawn":  func(p *dwellers) { must(p.Spawn(func(*dweller) {})) },
		"SpawnN": func(p *dwellers) { must(p.SpawnN(2, nil)) },
		"Tick":   func(p *dwellers) { p.Tick(0) },
	} {
		p := NewPool(t, pool.Prototype[dweller]{Name: "a"}, pool.Config{NoShrink: true})
		for range 2 {
			collected := inALevel(p, 3000)
			obj := p.AppendTo(nil)[2].Value
			p.ReleaseAll()
			Equal(t, "a field can be read just after its release", obj.Level != nil, true)
			next(p)
			Equal(t, name+": the level is garbage", collected(), true)
			NoError(t, audit(p, true))
		}
	}
}

func TestLettingGoTouchesOnlyTheBlocksThatWereUsed(t *testing.T) {
	p := NewPool(t, pool.Prototype[dweller]{Name: "a"}, pool.Config{})
	inALevel(p, 1000)
	last := p.AppendTo(nil)[999].Value
	p.ReleaseAll()
	p.Tick(0)
	for range p.All() {
	}
	p.ReleaseAll()
	p.Tick(0)

	last.Level = new(Level) // a mark that clearing the whole reserve would wipe out
	inALevel(p, 3)
	p.ReleaseAll()
	p.Tick(0)
	Equal(t, "the mark is there", last.Level != nil, true)
}

func TestPoolWithResetKeepsItsIdleObjectsFields(t *testing.T) {
	p := NewPool(t, pool.Prototype[dweller]{Name: "a", Reset: func(*dweller) {}}, pool.Config{Initial: 1})
	inALevel(p, 1)
	p.ReleaseAll()
	p.Shrink()
	Equal(t, "the field is kept", Get(t, p).Value().Level != nil, true)
}

func TestSnapshotThatIsSavedIntoAgainLetsGoOfItsEarlierSaves(t *testing.T) {
	type hoarder struct {
		Direct dweller
		List   []dweller
		Map    map[*Level]dweller `pool:"shallow"`
		Boxed  *dweller           `pool:"owned"`
		Held   any
		Engine *Level `pool:"-"`
	}
	p := NewPool(t, pool.Prototype[hoarder]{Name: "a"}, pool.Config{})
	var s pool.Snapshot[hoarder]
	fill := func(n int) (collected func() bool) {
		level, collected := NewLevel()
		d := dweller{level}
		must(p.SpawnN(n, func(_ int, h *hoarder) {
			*h = hoarder{d, []dweller{d, d}, map[*Level]dweller{level: d}, &dweller{level}, []any{d}, level}
		}))
		NoError(t, p.Save(&s))
		NoError(t, p.Restore(&s))
		p.ReleaseAll()
		p.Tick(0)
		return collected
	}
	collected := fill(100)
	Equal(t, "the level is garbage while it is saved", collected(), false)
	fill(3)
	Equal(t, "the earlier level is garbage", collected(), true)
	runtime.KeepAlive(&s)
}

func TestSnapshotGivesBackTheStorageOfALargerGame(t *testing.T) {
	type painter struct{ Canvas []byte }
	p := NewPool(t, pool.Prototype[painter]{Name: "a"}, pool.Config{})
	var s pool.Snapshot[painter]
	before := LiveHeap()
	must(p.SpawnN(1000, func(_ int, obj *painter) { obj.Canvas = make([]byte, 10_000) }))
	NoError(t, p.Save(&s))
	p.ReleaseAll()
	p.Shrink()
	NoError(t, p.Save(&s))
	AtMost(t, "the heap that is left", LiveHeap()-before, 200_000)
	NoError(t, p.Restore(&s))
}
