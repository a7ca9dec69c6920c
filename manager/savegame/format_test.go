package savegame_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"os"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/savegame"
	"github.com/gamepool/gamepool/pool"
)

// The types of this file are those of testdata/v1.json, which every later release has to open.
// Never change that file. A new version of the format gets one of its own.

type numbers struct {
	Small   int8
	Wide    [3]int64
	Huge    uint64
	Single  float32
	Doubles []float64
	Complex complex64
	on      bool
}

type texts struct{ Plain, Odd, Raw string }

type standard struct {
	When, Never, Local time.Time
	Wait               time.Duration
	Gold               *big.Int
	Share              big.Rat
	Score              big.Float
	Dice               rand.PCG
	Secret             rand.ChaCha8
	Peer               netip.Addr
	Hits               atomic.Int32
	mu                 sync.Mutex `pool:"-"`
}

type lists struct {
	None, Empty []byte
	Grid        [][]uint8
	ByNumber    map[int]string
	ByName      map[string][]int
	ByCell      map[cell]struct{}
	NoMap       map[bool]int
	Chain       *link `pool:"owned"`
	Twice       **int `pool:"owned"`
	Things      []any `pool:"owned"`
	_           [0]func()
}

type link struct {
	N    int
	Next *link `pool:"owned"`
}

type assets struct {
	Given, FromValue *sprite    `pool:"shared"`
	Step             func() int `pool:"shared"`
	Part, Clipped    []cell     `pool:"shared"`
	Spent            []cell     `pool:"shared"`
	Item             *cell      `pool:"shared"`
	Frames           []*sprite  `pool:"shallow"`
	Held             any        `pool:"shared"`
	Rules            *rules     `pool:"shared"`
}

type rules struct {
	Level int
	Boss  pool.Ref[animal]
}

type animal struct {
	numbers
	Texts              texts
	Standard           *standard `pool:"owned"`
	Lists              lists
	Assets             assets
	Self, Dead, Nobody pool.Ref[animal]
	Feed               pool.AnyRef
}

type zoo struct {
	*savegame.Saver
	m          *manager.Manager
	animals    *pool.Pool[animal]
	feed       *pool.Pool[string]
	rules      rules
	road       []cell
	fur, scale *sprite
}

func seven() int { return 7 }

func newZoo(t testing.TB, filled bool) *zoo {
	z := &zoo{m: manager.New(manager.Options{}), road: []cell{{1, 1}, {2, 1}, {3, 1}, {4, 1}}, fur: &sprite{"fur"}, scale: &sprite{"scale"}}
	z.animals = create(t, z.m, pool.Prototype[animal]{Name: "Animal", Value: animal{Assets: assets{FromValue: z.scale}}}, pool.Config{})
	z.feed = create(t, z.m, pool.Prototype[string]{Name: "Feed #1"}, pool.Config{Max: 100})
	create(t, z.m, pool.Prototype[int]{Name: "Empty"}, pool.Config{})
	NoError(t, manager.Track(z.m, "rules", &z.rules))
	z.Saver = savegame.New(z.m)
	z.Name("fur", z.fur)
	z.Name("seven", seven)
	z.Name("road", z.road)
	z.Type("link", &link{})
	z.Type("cell", cell{})
	if filled {
		z.fill(t)
	}
	return z
}

func (z *zoo) fill(t testing.TB) {
	feed, animals := GetN(t, z.feed, 70), GetN(t, z.animals, 3)
	for _, ref := range feed[1:69] {
		ref.Release()
	}
	feed[1] = Get(t, z.feed)
	*feed[69].Value() = "hay"
	feed[1].ReleaseAfter(time.Second)
	feed[0].ReleaseAfter(time.Second)
	animals[0].Release()
	z.rules = rules{3, animals[1]}
	a := animals[1].Value()
	a.numbers = numbers{
		-128, [3]int64{math.MinInt64, 1<<53 - 1, 1<<53 + 1}, math.MaxUint64, 0.1,
		[]float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), 0.1, 1e-7, 5e-324, 1 << 60, math.MaxFloat64, math.NaN()}, 1 - 2i, true,
	}
	a.Texts, a.Standard, a.Lists = someTexts, newStandard(), newLists()
	a.Assets = assets{z.fur, z.scale, seven, z.road[1:3], z.road[0:1:2], z.road[4:], &z.road[2], []*sprite{z.fur, nil}, z.fur, &z.rules}
	a.Self, a.Dead, a.Feed = animals[1], animals[0], feed[69].Any()
}

var someTexts = texts{"Grüße, 世界 🐉", "\"quoted\"\n<\\>\x00\u2028", "not UTF-8: \xff"}

func newStandard() *standard {
	s := &standard{
		When: time.Date(2020, 2, 29, 1, 2, 3, 4, time.UTC), Never: time.Unix(1<<40, 0).UTC(), Local: time.Date(2020, 1, 1, 0, 0, 0, 0, time.FixedZone("", 19800)),
		Wait: time.Hour, Gold: new(big.Int).Lsh(big.NewInt(-3), 100), Dice: *rand.NewPCG(1, 2), Secret: *rand.NewChaCha8([32]byte{1}), Peer: netip.IPv6Loopback(),
	}
	s.Share.SetFrac64(-2, 6)
	s.Score.SetPrec(100).SetMode(big.ToZero).SetRat(&s.Share)
	s.Secret.Uint64()
	s.Hits.Store(-5)
	return s
}

func newLists() lists {
	return lists{
		Empty: []byte{}, Grid: [][]uint8{{1, 255}, nil}, ByNumber: map[int]string{10: "ten", 9: "nine", -1: "less"},
		ByName: map[string][]int{"b": {1}, "a": nil}, ByCell: map[cell]struct{}{{2, 1}: {}, {1, 2}: {}},
		Chain: &link{1, &link{2, nil}}, Twice: new(*int), Things: []any{nil, 1, uint8(2), "3", 4.5, cell{6, 7}, &link{N: 8}, (*link)(nil), rand.NewPCG(9, 10)},
	}
}

func version1(t testing.TB) string {
	file, err := os.ReadFile("testdata/v1.json")
	NoError(t, err)
	return string(file)
}

func TestVersion1OpensWhole(t *testing.T) {
	z := newZoo(t, false)
	read(t, z.Saver, version1(t))
	same := func(what string, got, want any) {
		t.Helper()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", what, got, want)
		}
	}
	Equal(t, "the level", z.rules.Level, 3)
	Equal(t, "the uses", [2]int{z.animals.Len(), z.feed.Len()}, [2]int{2, 3})
	a := z.rules.Boss.Value()
	Equal(t, "NaN and -0", math.IsNaN(a.Doubles[9]) && math.Signbit(a.Doubles[1]), true)
	a.Doubles = a.Doubles[:9]
	same("numbers", a.numbers, numbers{
		-128, [3]int64{math.MinInt64, 1<<53 - 1, 1<<53 + 1}, math.MaxUint64, 0.1,
		[]float64{0, 0, math.Inf(1), math.Inf(-1), 0.1, 1e-7, 5e-324, 1 << 60, math.MaxFloat64}, 1 - 2i, true,
	})
	same("texts", a.Texts, someTexts)
	same("lists", a.Lists, newLists())

	s, want := a.Standard, newStandard()
	same("times", []any{s.When, s.Never.Equal(want.Never), s.Local.Format(time.RFC3339), s.Wait}, []any{want.When, true, "2020-01-01T00:00:00+05:30", time.Hour})
	same("big numbers", []any{s.Gold.Cmp(want.Gold), s.Share.Cmp(&want.Share), s.Score.Cmp(&want.Score), s.Score.Prec(), s.Score.Mode()}, []any{0, 0, 0, uint(100), big.ToZero})
	same("the rest", []any{s.Dice.Uint64(), s.Secret.Uint64(), s.Peer, s.Hits.Load(), s.mu.TryLock()}, []any{want.Dice.Uint64(), want.Secret.Uint64(), want.Peer, int32(-5), true})

	x := a.Assets
	Equal(t, "shared pointers", [5]any{x.Given, x.FromValue, x.Item, x.Held, x.Rules}, [5]any{z.fur, z.scale, &z.road[2], z.fur, &z.rules})
	Equal(t, "the shallow list", [2]*sprite(x.Frames), [2]*sprite{z.fur, nil})
	Equal(t, "the func", x.Step(), 7)
	Equal(t, "the parts of the road", [2]*cell{&x.Part[0], &x.Clipped[0]}, [2]*cell{&z.road[1], &z.road[0]})
	same("their bounds", []any{len(x.Part), cap(x.Part), len(x.Clipped), cap(x.Clipped), x.Spent}, []any{2, 3, 1, 2, []cell{}})

	Equal(t, "links", [3]bool{a.Self == z.rules.Boss, a.Dead != a.Nobody && !a.Dead.Active(), a.Nobody == pool.Ref[animal]{}}, [3]bool{true, true, true})
	Equal(t, "the link to another pool", *a.Feed.Value().(*string), "hay")
	var left []time.Duration
	for ref := range z.feed.InOrder() {
		d, _ := ref.TimeLeft()
		left = append(left, d)
	}
	same("timers by age", left, []time.Duration{time.Second, 0, time.Second})
}

func TestWriteGivesVersion1(t *testing.T) {
	sameFiles(t, "the zoo", write(t, newZoo(t, true).Saver), version1(t))
}

func TestAFileReadsTheSameAfterAnEditorOrFormatter(t *testing.T) {
	file := version1(t)
	var indented bytes.Buffer
	NoError(t, json.Indent(&indented, []byte(file), "", "\t"))
	var tree any // with float64s for all numbers, sorted keys and escapes for HTML
	NoError(t, json.Unmarshal([]byte(file), &tree))
	rewritten, err := json.Marshal(tree)
	NoError(t, err)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	NoError(t, err)
	for name, variant := range map[string]string{
		"indented": indented.String(), "rewritten": string(rewritten), "UTF-16": utf16,
		"with a mark and CRLF": "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"),
		"with escapes":         strings.NewReplacer(`"Animal`, `"\u0041nimal`, `"Small"`, `"\u0053mall"`, `"Level":3`, `"Level":0.3e1`).Replace(file),
	} {
		z := newZoo(t, false)
		read(t, z.Saver, variant)
		sameFiles(t, name, write(t, z.Saver), file)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(version1(f))
	f.Add(`{"Version":1,"Tracked":{"rules":{"Boss":"Animal#70"}},"Pools":{"Animal":[{"At":70,"Left":1,"Tie":2,"Fields":{"Lists":{"Things":[]}}}]}}`)
	f.Fuzz(func(t *testing.T, file string) {
		z := newZoo(t, true)
		before, boss := write(t, z.Saver), z.rules.Boss
		if err := z.Read(strings.NewReader(file)); err != nil {
			ErrorIs(t, err, savegame.ErrFile)
			Equal(t, "the error is one line of text", strings.ContainsAny(err.Error(), "\n\r\x00\x1b"), false)
			Equal(t, "a use from before is active", boss.Active(), true)
			sameFiles(t, "after a refusal", write(t, z.Saver), before)
			return
		}
		var again strings.Builder
		if z.Write(&again) == nil { // it may have, say, two times as keys that are written alike
			other := newZoo(t, false)
			read(t, other.Saver, again.String())
			sameFiles(t, "read back", write(t, other.Saver), again.String())
			Equal(t, "the checksum", checksum(t, other.Saver), checksum(t, z.Saver))
		}
	})
}
