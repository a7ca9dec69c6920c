package savegame_test

import (
	"hash/crc32"
	"io"
	"math"
	oldrand "math/rand"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/savegame"
	"github.com/gamepool/gamepool/pool"
)

func TestFieldsThatNoFileCanHoldAreAllListed(t *testing.T) {
	type thing struct {
		Brain *brain
		mu    sync.Mutex
		Dice  *oldrand.Rand `pool:"owned"`
		Text  []strings.Builder
	}
	// Copy satisfies Save, but says nothing about files. The pool is empty.
	r := rigOf(t, pool.Prototype[thing]{Copy: func(dst, src *thing) { dst.Brain = src.Brain; dst.mu.TryLock() }}, pool.Config{})
	words := []string{"thing.Brain", "needs a tag", "thing.mu (sync.Mutex) has private fields and no marshaler: tag it -", "thing.Dice", "thing.Text[]"}
	mustNotWrite(t, r.Saver, words...)
	_, err := r.Checksum()
	ErrorIs(t, err, pool.ErrSnapshot, words...)
	ErrorIs(t, r.Read(strings.NewReader(fileOf())), pool.ErrSnapshot, words...)
}

type mixed struct {
	Look  *sprite           `pool:"shared"`
	Funcs map[string]func() `pool:"shallow"`
	Bare  order
	Order order `pool:"owned"`
	Any   any   `pool:"owned"`
	Link  pool.AnyRef
	Next  *link `pool:"owned"`
	Path  []int
	Seen  map[time.Time]int
	Route []int `pool:"shared"`
	Own   *int  `pool:"owned"`
	Spare [4]int
}

func TestWriteRefusesWhatReadCouldNotBringBack(t *testing.T) {
	type both struct{ a, b *mixed }
	path, when := []int{1, 2, 3}, time.Unix(1e9, 0)
	for name, c := range map[string]struct {
		spoil func(r rig[mixed], o both)
		sums  bool // Checksum accepts it
		words []string
	}{
		"an unnamed asset": {func(_ rig[mixed], o both) { o.b.Look = &sprite{} }, true,
			[]string{`pool "Thing", position 1, mixed.Look`, "*savegame_test.sprite", "Saver.Name"}},
		"an unnamed func in a map": {func(_ rig[mixed], o both) { o.a.Funcs = map[string]func(){"on\ndeath": func() {}} }, true,
			[]string{`mixed.Funcs["on\ndeath"]`, "Saver.Name"}},
		"an unnamed type":                     {func(_ rig[mixed], o both) { o.a.Order = &rest{} }, true, []string{"mixed.Order", "*savegame_test.rest", "Saver.Type"}},
		"an untagged pointer in an interface": {func(_ rig[mixed], o both) { o.a.Bare = &rest{} }, false, []string{"mixed.Bare", "needs a tag"}},
		"a lock in an interface": {func(r rig[mixed], o both) { r.Type("lock", new(sync.Mutex)); o.a.Any = new(sync.Mutex) }, false,
			[]string{"mixed.Any", "no marshaler"}},
		"a Ref into another manager": {func(_ rig[mixed], o both) { o.a.Link = Get(t, newRig[int](t).things).Any() }, false,
			[]string{"mixed.Link", "not this manager's"}},
		"a cycle": {func(_ rig[mixed], o both) { o.a.Next = &link{Next: &link{}}; o.a.Next.Next.Next = o.a.Next }, false,
			[]string{"mixed.Next.Next.Next:", "cycle", "index"}},
		"a slice with two owners": {func(_ rig[mixed], o both) { o.a.Path, o.b.Path = path[1:], path[:2] }, true,
			[]string{"position 1, mixed.Path: it leads to memory that has another owner", "position 0, mixed.Path", "tag both shared"}},
		"a pointer with two owners": {func(_ rig[mixed], o both) { o.a.Next = &link{}; o.b.Next = &link{Next: o.a.Next} }, true,
			[]string{"position 1, mixed.Next.Next:", "position 0, mixed.Next)"}},
		"an empty map with two owners": {func(_ rig[mixed], o both) { o.a.Seen = map[time.Time]int{}; o.b.Seen = o.a.Seen }, true, []string{"another owner"}},
		"a pointer into a list":        {func(_ rig[mixed], o both) { o.a.Path, o.a.Own = path, &path[2] }, true, []string{"mixed.Own:", "mixed.Path"}},
		"a slice of the object itself": {func(_ rig[mixed], o both) { o.b.Path = o.b.Spare[:2] }, true, []string{"mixed.Path: it leads into an object", "index"}},
		"an asset that has an owner": {func(r rig[mixed], o both) { r.Name("path", path); o.a.Route, o.b.Path = path[1:], path }, true,
			[]string{"mixed.Route: it is shared, but leads to memory that Read replaces", "position 1, mixed.Path"}},
		"two keys that are written alike": {func(_ rig[mixed], o both) {
			o.a.Seen = map[time.Time]int{when.In(time.FixedZone("a", 3600)): 1, when.In(time.FixedZone("b", 3600)): 2}
		}, true, []string{"mixed.Seen[key]", "two keys"}},
		"a chain that is too long": {func(_ rig[mixed], o both) { o.a.Next = chain(4001) }, false, []string{"4,000 levels", "slice"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, mixed{}, mixed{})
			c.spoil(r, both{r.all()[0], r.all()[1]})
			mustNotWrite(t, r.Saver, c.words...)
			if _, err := r.Checksum(); c.sums {
				NoError(t, err)
			} else {
				ErrorIs(t, err, pool.ErrSnapshot, c.words...)
			}
		})
	}
}

func TestKeysThatAreWrittenAlikeNeedAPointerToStayApart(t *testing.T) {
	type key struct {
		Kind any `pool:"owned"`
		Note int `pool:"-"`
	}
	r := newRig(t, struct{ Seen map[key]int }{map[key]int{{1, 1}: 1, {1, 2}: 2}})
	mustNotWrite(t, r.Saver, "Seen[key]", "two keys")

	r.Type("link", &link{})
	r.all()[0].Seen = map[key]int{{Kind: &link{}}: 1, {Kind: &link{}}: 2}
	read(t, r.Saver, write(t, r.Saver))
	Equal(t, "the entries", len(r.all()[0].Seen), 2)
}

func TestWriteRefusesAStandardTypeThatCannotReadItsOwnForm(t *testing.T) {
	r := newRig(t, mixed{Any: crc32.NewIEEE()})
	r.Type("crc", crc32.NewIEEE())
	mustNotWrite(t, r.Saver, "mixed.Any", "crc32.digest", "tag it -")
}

func chain(n int) (first *link) {
	for range n {
		first = &link{Next: first}
	}
	return first
}

func TestTheDeepestGameThatIsWrittenIsRead(t *testing.T) {
	r, n := newRig(t, link{}), 4000
	for r.all()[0].Next = chain(n); r.Write(io.Discard) != nil; n-- {
		r.all()[0].Next = r.all()[0].Next.Next
	}
	AtMost(t, "levels that the file itself takes", 4000-n, 6)
	loaded := newRig[link](t)
	read(t, loaded.Saver, write(t, r.Saver))
	Equal(t, "the checksum", checksum(t, loaded.Saver), checksum(t, r.Saver))
}

func TestWriteRefusesItemsThatAreTooLargeForTheirText(t *testing.T) {
	type chunk struct {
		Cache [1 << 20]byte `pool:"-"`
	}
	chunks := make([]chunk, 257) // never touched, so it takes no real memory
	r := newRig(t, struct{ Chunks []chunk }{chunks})
	mustNotWrite(t, r.Saver, "over 256 MiB", "behind a pointer")
	r.all()[0].Chunks = chunks[:3]
	read(t, r.Saver, write(t, r.Saver))
}

func TestChecksumTakesLittleTimeOverMemoryWithManyOwners(t *testing.T) {
	type fork struct {
		N           int
		Left, Right *fork `pool:"owned"`
	}
	last := &fork{}
	first := last
	for range 100 { // so there are 2^100 ways to the last
		first = &fork{0, first, first}
	}
	r := newRig(t, *first)
	before := checksum(t, r.Saver)
	last.N++
	Equal(t, "the checksum saw the change", checksum(t, r.Saver) != before, true)
	mustNotWrite(t, r.Saver, "another owner")
}

func TestChecksumCountsAssetsByNameAndNaNsAsOne(t *testing.T) {
	type thing struct {
		Look  *sprite `pool:"shared"`
		Speed float64
	}
	sum := func(name string, value thing) uint64 {
		r := newRig(t, value)
		if name != "" {
			r.Name(name, value.Look)
		}
		return checksum(t, r.Saver)
	}
	Equal(t, "two unnamed assets", sum("", thing{Look: &sprite{"a"}}), sum("", thing{Look: &sprite{"b"}}))
	Equal(t, "one and none", sum("", thing{Look: &sprite{}}) != sum("", thing{}), true)
	Equal(t, "two of one name", sum("a", thing{Look: &sprite{}}), sum("a", thing{Look: &sprite{}}))
	Equal(t, "two names", sum("a", thing{Look: &sprite{}}) != sum("b", thing{Look: &sprite{}}), true)
	Equal(t, "two NaNs", sum("", thing{Speed: math.NaN()}), sum("", thing{Speed: math.Float64frombits(0xfff8000000000123)}))
}

func TestNamingAgainReplacesTheAsset(t *testing.T) {
	old, fresh := &sprite{"old"}, &sprite{"new"}
	r := newRig(t, mixed{Look: old})
	r.Name("b", old)
	r.Name("a", old)
	file := write(t, r.Saver)
	Contains(t, file, `"Look":"a"`)
	r.Name("a", fresh)
	Contains(t, write(t, r.Saver), `"Look":"b"`)
	read(t, r.Saver, file)
	Equal(t, "the asset", r.all()[0].Look, fresh)
}

func TestClosuresOfOneFuncAreToldApart(t *testing.T) {
	type thing struct {
		Step func() int `pool:"shared"`
	}
	r := newRig[thing](t)
	for i, name := range []string{"zero", "one"} {
		step := func() int { return i }
		r.Name(name, step)
		r.add(t, thing{step})
	}
	read(t, r.Saver, write(t, r.Saver))
	Equal(t, "the steps", [2]int{r.all()[0].Step(), r.all()[1].Step()}, [2]int{0, 1})
}

func TestAnAssetInAnInterfaceKeepsItsType(t *testing.T) {
	type route []int
	type thing struct {
		Held any `pool:"shared"`
	}
	road := []int{1, 2, 3}
	r := newRig(t, thing{road[1:]}, thing{route(road)}, thing{&road[2]})
	r.Name("road", road)
	mustNotWrite(t, r.Saver, "position 1", "route", "Saver.Type")
	r.Type("route", route{})
	read(t, r.Saver, write(t, r.Saver))
	things := r.all()
	Equal(t, "what they hold", [3]*int{&things[0].Held.([]int)[0], &things[1].Held.(route)[0], things[2].Held.(*int)}, [3]*int{&road[1], &road[0], &road[2]})
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestMisuseIsRefused(t *testing.T) {
	var r rig[int]
	var fromHook []error
	r = rigOf(t, pool.Prototype[int]{OnRelease: func(*int) {
		_, err := r.Checksum()
		fromHook = append(fromHook, err, r.Write(io.Discard), r.Read(strings.NewReader(fileOf())))
	}}, pool.Config{}, 1, 2)
	for ref := range r.things.All() {
		ref.Release()
		break
	}
	read(t, r.Saver, fileOf())
	Equal(t, "calls from hooks", len(fromHook), 6)
	for _, err := range fromHook {
		ErrorIs(t, err, pool.ErrSnapshot, "hook")
	}
	ErrorIs(t, r.Write(failingWriter{}), io.ErrClosedPipe)
	for remedy, bug := range map[string]func(){
		"pass a name":          func() { r.Name("", new(int)) },
		"use Type":             func() { r.Name("chase", hunt{}) },
		"not nil":              func() { r.Name("image", (*sprite)(nil)) },
		"a value of the type":  func() { r.Type("chase", nil) },
		"savegame.New":         func() { new(savegame.Saver).Name("a", new(int)) },
		"manager from manager": func() { savegame.New(new(manager.Manager)) },
	} {
		Contains(t, Panics(t, bug).(string), remedy)
	}
	r.m.Close()
	_, err := r.Checksum()
	ErrorIs(t, err, pool.ErrClosed)
	ErrorIs(t, r.Write(io.Discard), pool.ErrClosed)
	ErrorIs(t, r.Read(strings.NewReader(fileOf())), pool.ErrClosed)
}
