package shape_test

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

// cell has every way of leading to other memory, and to other cells.
type cell struct {
	n      int
	name   string
	ints   []int
	words  []string
	counts map[int]float64
	next   *cell           `pool:"owned"`
	kids   []*cell         `pool:"owned"`
	named  map[string]cell `pool:"owned"`
	held   any             `pool:"owned"`
	pair   [2][]int
	gold   big.Int
	assets []*Brain `pool:"shallow"`
	level  []int    `pool:"shared"`
}

// describe prints all that c owns, with the addresses, without the library's help.
func (c *cell) describe(out *strings.Builder, seen map[any]bool) {
	if c == nil || seen[c] {
		return
	}
	seen[c] = true
	fmt.Fprintf(out, "{%d %q %p%[3]v %p%[4]q %p%[5]v %p %p %v %v %v %p %p", c.n, c.name, c.ints, c.words, c.counts, c.next, c.kids, c.kids, c.pair, &c.gold, c.named, c.level)
	fmt.Fprint(out, c.assets)
	c.next.describe(out, seen)
	for _, kid := range c.kids {
		kid.describe(out, seen)
	}
	if id := fmt.Sprintf("%p", c.named); !seen[id] {
		seen[id] = true
		for _, key := range slices.Sorted(maps.Keys(c.named)) {
			entry := c.named[key]
			out.WriteString(key)
			entry.describe(out, seen)
		}
	}
	if inner, ok := c.held.(*cell); ok {
		inner.describe(out, seen)
	} else {
		fmt.Fprint(out, c.held)
	}
	out.WriteString("}")
}

// edit changes c in place, and may make it share memory with other.
func (c *cell) edit(how, n int, other *cell) {
	switch how {
	case 0:
		c.n, c.name = n, fmt.Sprint(n)
	case 1:
		c.ints, c.words = append(c.ints, make([]int, n%3*40)...), append(c.words, fmt.Sprint(n))
	case 2:
		for i := range c.ints {
			c.ints[i] += n
		}
		slices.Reverse(c.words)
	case 3:
		c.ints, c.words = other.ints[len(other.ints)/2:], c.words[:len(c.words)/2]
	case 4:
		if c.counts == nil {
			c.counts = map[int]float64{}
		}
		c.counts[n%20]++
		delete(c.counts, n%7)
	case 5:
		c.counts, c.named = other.counts, other.named
	case 6:
		c.next = &cell{n: n, next: c.next}
	case 7:
		c.next, c.kids = other, append(c.kids, other, new(cell))
	case 8:
		c.kids = slices.Delete(c.kids, 0, len(c.kids)/2)
	case 9:
		if c.named == nil {
			c.named = map[string]cell{}
		}
		c.named[fmt.Sprint(n%3)] = cell{ints: other.ints, named: other.named, next: other}
	case 10:
		c.held = []any{n, other, c.ints, []any{c.counts}, nil}[n%5]
	case 11:
		c.pair = [2][]int{c.pair[1], c.ints}
	case 12:
		c.gold.Add(c.gold.Lsh(&c.gold, 9), big.NewInt(int64(n)))
	case 13:
		c.assets = append(c.assets[:len(c.assets)/2], nil)
	}
}

func TestRestoreGivesBackExactlyWhatWasSaved(t *testing.T) {
	CheckModel(t, func(t *rapid.T) {
		asset, level := new(Brain), []int{0}
		p, err := pool.New(pool.Prototype[cell]{Name: "cell", Value: cell{next: &cell{ints: []int{1, 2}}, assets: []*Brain{asset}, level: level}}, pool.Config{})
		if err != nil {
			t.Fatal(err)
		}
		// A cell in the pool must not be pointed to, since it may be released.
		pick := func(inPool bool) (c *cell) {
			items := p.AppendTo(nil)
			if len(items) == 0 {
				return new(cell)
			}
			c = rapid.SampledFrom(items).Draw(t, "item").Value
			for steps := rapid.IntRange(0, 3).Draw(t, "steps"); steps > 0 || !inPool; steps-- {
				c, inPool = c.next, true
				if c.next == nil {
					break
				}
			}
			return c
		}
		describe := func() string {
			var out strings.Builder
			seen := map[any]bool{}
			for _, c := range p.InOrder() {
				c.describe(&out, seen)
			}
			return out.String()
		}
		var history [3]struct {
			pool.Snapshot[cell]
			want string
		}
		edit := func(t *rapid.T) {
			for range 4 {
				pick(true).edit(rapid.IntRange(0, 13).Draw(t, "how"), rapid.IntRange(0, 99).Draw(t, "n"), pick(false))
			}
			asset.Mood++
			level[0]++
		}
		t.Repeat(map[string]func(*rapid.T){
			"edit": edit, "edit again": edit,
			"get": func(t *rapid.T) {
				if c, _ := p.Get(); fmt.Sprint(c.Value().next.ints, len(c.Value().assets), c.Value().assets[0] == asset) != "[1 2] 1 true" {
					t.Fatalf("the Value has changed: %+v", c.Value())
				}
			},
			"release": func(t *rapid.T) {
				gone := pick(true)
				if p.ReleaseFunc(func(c *cell) bool { return c == gone }); rapid.Bool().Draw(t, "shrink") {
					p.Shrink()
				}
			},
			"save": func(t *rapid.T) {
				s := &history[rapid.IntRange(0, 2).Draw(t, "snapshot")]
				if s.want = "saved " + describe(); p.Save(&s.Snapshot) != nil || "saved "+describe() != s.want {
					t.Fatal("Save failed, or changed the game")
				}
			},
			"restore": func(t *rapid.T) {
				s, edits := &history[rapid.IntRange(0, 2).Draw(t, "snapshot")], level[0]
				if err := p.Restore(&s.Snapshot); s.want != "" && (err != nil || "saved "+describe() != s.want) {
					t.Fatalf("%v: got\n%s\nwant\n%s", err, describe(), s.want)
				}
				if level[0] != edits || asset.Mood != edits {
					t.Fatal("Restore wrote through a shared field")
				}
			},
		})
	})
}

func TestContentsSurviveABusyCollector(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	p := poolOf(t, cell{next: &cell{words: []string{"a"}, counts: map[int]float64{1: 2}}})
	var s pool.Snapshot[cell]
	describe := func() string {
		var out strings.Builder
		for _, c := range p.All() {
			c.describe(&out, map[any]bool{})
		}
		return out.String()
	}
	for round := range 30 {
		_, _ = p.SpawnN(20, func(i int, c *cell) {
			for how := range 14 {
				c.edit(how, round+i, c.next)
			}
		})
		want := describe()
		NoError(t, p.Save(&s))
		for _, c := range p.All() {
			clear(c.words)
			clear(c.named)
			*c.next = cell{}
		}
		p.ReleaseAll()
		p.Shrink()
		LiveHeap()
		NoError(t, p.Restore(&s))
		Equal(t, "restored", describe() == want, true)
		p.ReleaseFunc(func(c *cell) bool { return c.n%2 == round%2 })
	}
}

func TestLongChainTakesNoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	type link struct {
		N    int
		Next *link `pool:"owned"`
	}
	p := poolOf(t, link{})
	head, last := Get(t, p).Value(), new(link)
	head.Next = last
	for range 100_000 {
		head.Next = &link{Next: head.Next}
	}
	var s pool.Snapshot[link]
	NoError(t, p.Save(&s))
	last.N = 1
	NoError(t, p.Restore(&s))
	Equal(t, "the last link", last.N, 0)
}

func TestMapWithNaNKeysComesBack(t *testing.T) {
	type odd struct{ Seen map[float64]struct{} }
	p := poolOf(t, odd{})
	seen := map[float64]struct{}{math.NaN(): {}, 1: {}}
	Get(t, p).Value().Seen = seen
	var s pool.Snapshot[odd]
	NoError(t, p.Save(&s))
	seen[math.NaN()] = struct{}{}
	NoError(t, p.Restore(&s))
	Equal(t, "entries", len(seen), 2)
}

func TestSteadyRollbackWithSlicesMapsAndInterfacesAllocatesNothing(t *testing.T) {
	p := poolOf(t, cell{})
	_, _ = p.SpawnN(50, func(i int, c *cell) {
		for how := range 14 {
			c.edit(how, i, &cell{counts: map[int]float64{1: 2}})
		}
	})
	var ring [3]pool.Snapshot[cell]
	frame := 0
	NoAllocs(t, "a rollback", func() {
		frame++
		NoError(t, p.Save(&ring[frame%3]))
		for _, c := range p.All() {
			c.counts[frame%4]++
			c.next.n++
		}
		NoError(t, p.Restore(&ring[frame%3]))
	})
}

func TestSkippedFieldsStayWithTheirObjectOnlyIfOnCreateBuiltThem(t *testing.T) {
	type Voice struct {
		Pitch  int
		Handle int `pool:"-"`
	}
	type Singer struct {
		Voice
		Backing *Voice `pool:"owned"`
	}
	handles := 0
	proto := pool.Prototype[Singer]{
		Name:     "built",
		OnCreate: func(s *Singer) error { handles++; s.Handle, s.Backing = handles, new(Voice); return nil },
		Reset:    func(s *Singer) { s.Pitch = 1 },
	}
	for p, want := range map[*pool.Pool[Singer]]string{NewPool(t, proto, pool.Config{}): "{1 2} {0 7}", poolOf(t, Singer{Voice{1, 1}, new(Voice)}): "{1 1} {0 0}"} {
		var s pool.Snapshot[Singer]
		ref := Get(t, p)
		NoError(t, p.Save(&s))
		*ref.Value().Backing = Voice{7, 7}
		ref.Discard()
		NoError(t, p.Restore(&s))
		Equal(t, p.Name(), fmt.Sprint(ref.Value().Voice, *ref.Value().Backing), want)
	}
}

func TestRestoreNeverBringsBackAHandleThatWasFreed(t *testing.T) {
	type Voice struct {
		Handle int `pool:"-"`
	}
	handles, freed := 0, map[int]int{}
	voices := NewPool(t, pool.Prototype[Voice]{
		Name:      "voice",
		OnCreate:  func(v *Voice) error { handles++; v.Handle = handles; return nil },
		Reset:     func(*Voice) {},
		OnDestroy: func(v *Voice) { freed[v.Handle]++ },
	}, pool.Config{})
	var s pool.Snapshot[Voice]
	ref := Get(t, voices)
	NoError(t, voices.Save(&s))
	ref.Discard()
	NoError(t, voices.Restore(&s))
	voices.Close()
	Equal(t, "handles freed", fmt.Sprint(freed), "map[1:1 2:1]")

	type Singer struct {
		Voice
		Backing *Voice `pool:"owned"`
	}
	singers := NewPool(t, pool.Prototype[Singer]{
		Name: "singer", OnCreate: func(*Singer) error { return nil }, Reset: func(*Singer) {}, OnDestroy: func(*Singer) {},
	}, pool.Config{})
	ErrorIs(t, saveError(singers), pool.ErrSnapshot, "Singer.Backing", "after OnDestroy has freed it")
}

func TestCopyNeverGetsTheMemoryOfValue(t *testing.T) {
	type Guard struct {
		Route []int `pool:"shared"`
		Rest  []int
		Loot  map[int]int `pool:"owned"`
		Brain *Brain
	}
	route, brain := []int{1, 2, 3}, &Brain{4}
	p := NewPool(t, pool.Prototype[Guard]{Name: "a", Value: Guard{route, nil, map[int]int{5: 6}, brain}, Copy: func(dst, src *Guard) {
		dst.Route, dst.Rest = append(dst.Route[:0], src.Route...), append(dst.Rest[:0], src.Rest...)
		clear(dst.Loot)
		if dst.Brain == nil {
			dst.Brain = new(Brain)
		}
		*dst.Brain = *src.Brain
	}}, pool.Config{Lazy: true, Initial: 1})
	ref := Get(t, p)
	*ref.Value() = Guard{[]int{7, 7}, []int{8}, nil, &Brain{9}}
	var s pool.Snapshot[Guard]
	NoError(t, p.Save(&s))
	for _, prepare := range []func(){
		func() { ref.Release(); Get(t, p).Value().Rest = route[2:] },
		func() { ref.Discard(); _, _ = p.Warm(1) },
	} {
		prepare()
		NoError(t, p.Restore(&s))
		Equal(t, "restored", fmt.Sprint(ref.Value().Route, ref.Value().Rest, *ref.Value().Brain), "[7 7] [8] {9}")
		next := Get(t, p)
		Equal(t, "the Value", fmt.Sprint(route, next.Value().Loot, *brain), "[1 2 3] map[5:6] {4}")
		next.Discard()
	}
}
