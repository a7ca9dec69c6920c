package savegame_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/savegame"
	"github.com/gamepool/gamepool/pool"
)

func TestABadFileChangesNothingAndTheErrorNamesThePlace(t *testing.T) {
	file := version1(t)
	for _, c := range [][]string{ // what is replaced, by what, and words of the error
		{`"Version":1`, `"Later":0,"Version":2`, "line 1", "too new", "version 2"},
		{`"Version":1`, `"version":1`, "no saved game"},
		{`"Version":1`, `"Version":"1"`, "version"},
		{`"Tracked"`, `"Traced"`, "line 2", `"Traced" does not belong`},
		{`"rules":`, `"rule\u001bs":`, "line 3", `tracks no value "rule\x1bs"`},
		{`"Level":3`, `"Level":3.5`, "line 3", `tracked value "rules", Level`, "3.5"},
		{`"Level":3`, `"Level":"3"`, "Level", "should be a number"},
		{`"Level":3`, `"Level":null`, "Level", "null"},
		{`"Level":3`, `"Level":3,"Level":4`, "line 3", `"Level" is there twice`},
		{`"Level":3`, `"Level":3,,`, "line 3", "not JSON"},
		{`"Level":3`, `"Stage\n":3`, `no field "Stage\n"`, "was=", "retired"},
		{`"Feed #1":[`, `"Fodder":[`, "line 10", `no pool "Fodder"`},
		{`"Small":-128`, `"Small":-129`, "line 7", `pool "Animal", position 1, animal.numbers.Small`, "int8"},
		{`"Huge":"18446744073709551615"`, `"Huge":-1`, "Huge", "uint64"},
		{`"Single":0.10000000149011612`, `"Single":0.1`, "Single", "float32"},
		{`1e-07`, `1e999`, "Doubles[5]"},
		{`"Wide":[0,0,0]`, `"Wide":[0,0,0,0]`, "line 8", "4 items", "room for 3"},
		{`"on":true`, `"on":1`, "true or false"},
		{`"Raw":{"Hex":"6e`, `"Raw":{"Hex":"6`, "Texts.Raw"},
		{`Grüße`, "Gr\xfc\xdfe", "line 7", "UTF-8"},
		{`"2020-02-29`, `"2021-02-29`, "Standard.When", "time.Time"},
		{`"-1/3"`, `"1e999999"`, "Share"},
		{`"100 2 -0x`, `"4000000000 2 -0x`, "Score"},
		{`"Gold":"-`, `"Gold":"` + strings.Repeat("9", 1<<17), "Gold", "..."},
		{`"636861636861383a`, `"726561646275663a09`, "Secret"},
		{`[9,"nine"]`, `[10,"nine"]`, "ByNumber[10]", "twice"},
		{`[9,"nine"]`, `[9]`, "a key and a value"},
		{`"Type":"cell"`, `"Type":"square"`, "Things[5]", `no type "square"`, "Saver.Type"},
		{`"Given":"fur"`, `"Given":"feather"`, "Assets.Given", `no asset "feather"`, "Saver.Name"},
		{`"Given":"fur"`, `"Given":"road"`, `"road" is a []savegame_test.cell`},
		{`["road",1,3]`, `["road",1,5]`, "Part", "length 4"},
		{`["road",1,3]`, `["road",3,1]`, "Part", "[3 1]"},
		{`["road",1,3]`, `["road",[],99999999999]`, "Part", "bounds"},
		{`"Self":"Animal#1"`, `"Self":"Animal#0"`, "Self", `no use "Animal#0"`},
		{`"Self":"Animal#1"`, `"Self":"Feed #1#0"`, "is a string, and the field is a Ref to a savegame_test.animal"},
		{`"ended 1"`, `"ended"`, "Dead", "a Ref"},
		{`{"At":69,`, `{"At":0,`, "line 12", "two uses are at position 0"},
		{`{"At":69,`, `{"At":4000000000,`, `"At" should be a whole number from 0 to`},
		{`{"At":69,`, `{`, `"At" is missing`},
		{`"Left":1000000000,"Tie"`, `"Left":-1,"Tie"`, `"Left" should be`},
		{`"Left":1000000000,"Fields":""`, `"Left":1000000000,"Fields":7`, "line 13", `pool "Feed #1", position 1`, "a string"},
		{"]\n}}\n", "]\n}}\n{}", "line 16", "after the end"},
		{file, "", "empty"},
		{file, "\x1f\x8b\x08", "not JSON"},
	} {
		Contains(t, file, c[0])
		mustNotRead(t, newZoo(t, true).Saver, strings.Replace(file, c[0], c[1], 1), c[2:]...)
	}
	z := newZoo(t, true)
	for cut := 1; cut < len(file)-1; cut += 7 {
		mustNotRead(t, z.Saver, file[:cut], "cut short")
	}
}

func TestAKeyThatCannotBeOneIsRefused(t *testing.T) {
	r := newRig[struct{ ByKey map[any]int }](t)
	r.Type("list", []int{})
	mustNotRead(t, r.Saver, fileOf(`{"ByKey":[[{"Type":"list","Value":[1]},2]]}`), "cannot be the key")
}

func TestMoreUsesThanMaxAreRefused(t *testing.T) {
	r := rigOf(t, pool.Prototype[int]{}, pool.Config{Max: 2}, 9)
	mustNotRead(t, r.Saver, fileOf("1", "2", "3"), `pool "Thing"`, "3 uses", "Max is 2")
	read(t, r.Saver, fileWith(`{"At":500,"Fields":1}`, `{"At":7,"Fields":2}`)) // as after Max was lowered
	Holds(t, r.things, 2, 0)
	_, err := r.things.Get()
	ErrorIs(t, err, pool.ErrExhausted)
}

func TestReadRunsGzipsCheck(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	NoError(t, errors.Join(newRig(t, 1).Write(w), w.Close()))
	packed.Bytes()[packed.Len()-5] ^= 1
	unpacked, err := gzip.NewReader(&packed)
	NoError(t, err)
	r := newRig(t, 2)
	err = r.Read(unpacked)
	ErrorIs(t, err, gzip.ErrChecksum)
	ErrorIs(t, err, savegame.ErrFile)
	Equal(t, "the object", *r.all()[0], 2)
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestInputPastTheLimitsIsRefused(t *testing.T) {
	r := newRig[link](t)
	deep := fileOf(strings.Repeat("[", 1<<20))
	bytes, _ := Allocated(func() func() { return func() { mustNotRead(t, r.Saver, deep, "4,000 levels") } })
	AtMost(t, "bytes for a deep file of 1 MiB", bytes, 12<<20)
	if !testing.Short() {
		bytes, _ = Allocated(func() func() { return func() { ErrorIs(t, r.Read(endless{}), savegame.ErrFile, "over 256 MiB") } })
		AtMost(t, "bytes for a file without end", bytes, 270<<20)
	}
}

func TestAHugePositionTakesLittleMemory(t *testing.T) {
	bytes, _ := Allocated(func() func() {
		r := rigOf(t, pool.Prototype[int]{}, pool.Config{Max: 5, WhenFull: pool.RecycleOldest})
		return func() { read(t, r.Saver, fileWith(`{"At":67108863,"Left":5,"Fields":1}`)) }
	})
	AtMost(t, "bytes", bytes, 160<<20) // half of that without the race detector, under which append makes a copy more

	const high = `[{"At":40000000,"Fields":1}]`
	r := newRig[int](t)
	create(t, r.m, pool.Prototype[int]{Name: "Other"}, pool.Config{})
	mustNotRead(t, r.Saver, `{"Version":1,"Tracked":{},"Pools":{"Thing":`+high+`,"Other":`+high+`}}`, `pool "Other"`, "too high")
}

func TestShortItemsOfALargeTypeAreRefusedBeforeTheyAreMade(t *testing.T) {
	type chunk struct{ Tiles [1 << 20]byte }
	r := newRig[struct {
		List  []chunk
		ByKey map[int]chunk
	}](t)
	for _, file := range []string{fileOf(`{"List":[` + strings.Repeat("{},", 9999) + `{}]}`), fileOf(`{"ByKey":[` + strings.Repeat("[0,{}],", 9999) + `[0,{}]]}`)} {
		bytes, _ := Allocated(func() func() { return func() { mustNotRead(t, r.Saver, file, "far more memory") } })
		AtMost(t, "bytes", bytes, 8<<20)
	}
}

func TestReadsMemoryGrowsInStepWithTheFile(t *testing.T) {
	cost := func(n int) uint64 {
		r := newRig[struct{ Path []int }](t)
		fields := []string{`{"Path":[` + strings.Repeat("1,", n) + `1]}`} // whose capacity the others must not inherit
		for range n {
			fields = append(fields, `{"Path":[1,2]}`)
		}
		file := fileOf(fields...)
		bytes, _ := Allocated(func() func() { return func() { read(t, r.Saver, file) } })
		return bytes
	}
	AtMost(t, "bytes for ten times the objects", cost(20_000), 15*cost(2_000))
}

func TestTheGamesNextVersionReadsAnOldFile(t *testing.T) {
	type item struct{ Name string }
	type before struct {
		Life   int
		Speed  float32
		Gold   float64
		Mood   []string
		Bag    []item
		Slots  [2]int
		Mind   struct{ Fear int }
		Sprite *sprite `pool:"shared"`
	}
	type newItem struct {
		Name   string
		Weight int
	}
	type mind struct{ Fear, Greed int }
	type after struct {
		Armour int
		HP     uint8 `pool:"was=Health,was=Life"`
		Speed  float64
		Gold   int64
		Mood   struct{}  `pool:"-"`
		Items  []newItem `pool:"owned,was=Bag"`
		Slots  [3]int
		Mind   *mind   `pool:"owned"`
		Look   *sprite `pool:"shared,was=Sprite"`
	}
	old := rigOf(t, pool.Prototype[before]{Value: before{Sprite: &sprite{}}}, pool.Config{})
	b := Get(t, old.things).Value()
	b.Life, b.Speed, b.Gold, b.Mood, b.Bag, b.Slots, b.Mind.Fear = 200, 0.1, 1<<60, []string{"sad"}, []item{{"key"}}, [2]int{1, 2}, 4
	score := struct{ Points int }{5}
	NoError(t, manager.Track(old.m, "score", &score))
	file := write(t, old.Saver)

	look := &sprite{}
	r := rigOf(t, pool.Prototype[after]{Value: after{Armour: 3, Items: []newItem{{"sword", 9}}, Slots: [3]int{2: 7}, Mind: &mind{Greed: 6}, Look: look}}, pool.Config{})
	newScore, lives := struct{ Points, Combo int }{Combo: 1}, 3
	NoError(t, errors.Join(manager.Track(r.m, "score", &newScore), manager.Track(r.m, "lives", &lives)))
	read(t, r.Saver, file)
	a := r.all()[0]
	Equal(t, "the object", fmt.Sprint(a.Armour, a.HP, a.Gold, a.Items, a.Slots, *a.Mind), "3 200 1152921504606846976 [{key 0}] [1 2 7] {4 6}")
	Equal(t, "the speed", a.Speed, float64(float32(0.1)))
	Equal(t, "the asset of a renamed field", a.Look, look)
	Equal(t, "the tracked values", fmt.Sprint(newScore, lives), "{5 1} 3")

	mustNotRead(t, r.Saver, fileOf(`{"Life":256}`), "after.HP", "uint8")
	mustNotRead(t, r.Saver, fileOf(`{"Speed":"9007199254740993"}`), "after.Speed", "float64")
	mustNotRead(t, r.Saver, fileOf(`{"Armour":1,"HP":1,"Life":2}`), `"Life" and "HP" are both the field HP`)
}

func TestEachPoolReadsTheAssetOfItsOwnValue(t *testing.T) {
	type monster struct {
		Look *sprite `pool:"shared"`
	}
	game := func(orc, troll *sprite) (*savegame.Saver, *pool.Pool[monster]) {
		m := manager.New(manager.Options{})
		create(t, m, pool.Prototype[monster]{Name: "Orc", Value: monster{orc}}, pool.Config{})
		return savegame.New(m), create(t, m, pool.Prototype[monster]{Name: "Troll", Value: monster{troll}}, pool.Config{})
	}
	placeholder, troll := &sprite{}, &sprite{}
	old, trolls := game(placeholder, placeholder)
	Get(t, trolls)
	saver, trolls := game(placeholder, troll)
	read(t, saver, write(t, old))
	Equal(t, "trolls", trolls.Len(), 1)
	for _, m := range trolls.All() {
		Equal(t, "the troll's look", m.Look, troll)
	}
}

func TestReadWritesToNoMemoryOfTheLevelOrOfAnotherOwner(t *testing.T) {
	level, twin := []int{1, 2, 3}, &link{}
	var state struct {
		Path []int
		A, B *link      `pool:"owned"`
		Rng  *rand.Rand `pool:"owned"`
	}
	rng := rand.New(rand.NewPCG(1, 2))
	state.Path, state.A, state.B, state.Rng = []int{7}, &link{N: 1}, &link{N: 2}, rng
	r := newRig[int](t)
	NoError(t, manager.Track(r.m, "state", &state))
	file, next := write(t, r.Saver), rng.Int()
	state.Path, state.A, state.B = level, twin, twin
	read(t, r.Saver, file)
	Equal(t, "the state and the level", fmt.Sprint(state.Path, state.A.N, state.B.N, level), "[7] 1 2 [1 2 3]")
	Equal(t, "the generator that the game holds", rng.Int(), next)
}

type voice struct {
	N      int
	Handle int `pool:"-"`
}

// device hands out numbered handles, and fails once it has made enough.
type device struct {
	made, open, enough int
	log                []string
}

var errNoHandle = errors.New("no handle")

func (d *device) proto() pool.Prototype[voice] {
	return pool.Prototype[voice]{
		OnCreate: func(v *voice) error {
			if d.made == d.enough {
				return errNoHandle
			}
			d.made, d.open = d.made+1, d.open+1
			v.Handle = d.made
			return nil
		},
		Reset:     func(v *voice) { v.N, d.log = -1, append(d.log, "reset") },
		OnRelease: func(v *voice) { d.log = append(d.log, fmt.Sprint("release ", v.N)) },
		OnDestroy: func(*voice) { d.open-- },
	}
}

func TestReadEndsAllUsesAndSetsFieldsAfterTheHooks(t *testing.T) {
	d, score := device{enough: 99}, 0
	r := rigOf(t, d.proto(), pool.Config{Initial: 3, Debug: true})
	old := Get(t, r.things)
	var sparks *pool.Pool[int]
	var refusals []error
	sparks = create(t, r.m, pool.Prototype[int]{Name: "Spark", OnRelease: func(*int) {
		_, err := r.things.Get()
		_, again := sparks.Get()
		score, refusals = score+100, append(refusals, err, again)
	}}, pool.Config{})
	spark := Get(t, sparks)
	NoError(t, manager.Track(r.m, "score", &score))
	d.log = nil
	read(t, r.Saver, strings.Replace(fileWith(`{"At":5,"Fields":{"N":1}}`, `{"At":0,"Fields":{}}`), `"Tracked":{`, `"Tracked":{"score":7`, 1))

	Equal(t, "the hooks", fmt.Sprint(d.log), "[release -1 reset reset]")
	Equal(t, "what their hand-outs got", [2]error(refusals), [2]error{pool.ErrExhausted, pool.ErrExhausted})
	Equal(t, "the objects and the score", fmt.Sprint(*r.all()[0], *r.all()[1], score), "{1 4} {-1 1} 7")
	MustBeStale(t, old)
	MustBeStale(t, spark)
	Holds(t, r.things, 2, 1)
	stats := r.things.Stats()
	Equal(t, "handles, growth and refusals", fmt.Sprint(d.open, stats.Grown, stats.Refused), "3 0 0")
	r.m.Tick(time.Second)
	leaks, err := r.things.Leaks(0)
	NoError(t, err)
	Contains(t, leaks[0].Stack[0].File, "helpers_test.go")
	Get(t, sparks)
}

func TestAFailedOnCreateChangesNothing(t *testing.T) {
	d := device{enough: 3}
	r := rigOf(t, d.proto(), pool.Config{}, voice{1, 1})
	before := write(t, r.Saver)
	d.log = nil
	ErrorIs(t, r.Read(strings.NewReader(fileOf("{}", "{}", "{}", "{}"))), errNoHandle, "OnCreate")
	Equal(t, "the game", write(t, r.Saver), before)
	Equal(t, "hooks and handles", fmt.Sprint(d.log, d.open), "[] 1")
}

func TestReadSurvivesHooksThatDiscardShrinkCloseOrPanic(t *testing.T) {
	for name, c := range map[string]struct {
		hook   func(r rig[voice], other pool.Ref[voice])
		loaded bool
	}{
		"discard": {func(_ rig[voice], other pool.Ref[voice]) { other.Discard() }, true},
		"shrink":  {func(r rig[voice], _ pool.Ref[voice]) { r.things.Shrink() }, true},
		"resize":  {func(r rig[voice], _ pool.Ref[voice]) { NoError(t, r.things.Resize(100, 0)) }, true},
		"name":    {func(r rig[voice], _ pool.Ref[voice]) { r.Name("late", new(int)) }, true},
		"close":   {func(r rig[voice], _ pool.Ref[voice]) { r.things.Close() }, false},
		"panic":   {func(rig[voice], pool.Ref[voice]) { panic("hook") }, false},
	} {
		for _, inReset := range []bool{false, true} {
			d, hook := device{enough: 999}, func(*voice) {}
			proto := d.proto()
			if inReset {
				proto.Reset = func(v *voice) { hook(v) }
			} else {
				proto.OnRelease = func(v *voice) { hook(v) }
			}
			r, file := rigOf(t, proto, pool.Config{}), fileWith(`{"At":1,"Fields":{"N":1}}`, `{"At":80,"Fields":{"N":2}}`)
			other := GetN(t, r.things, 2)[1]
			hook = func(*voice) { hook = func(*voice) {}; c.hook(r, other) }
			err := io.ErrNoProgress
			Survive(func() { err = r.Read(strings.NewReader(file)) })
			if Equal(t, name+": it loaded", err == nil, c.loaded); name != "close" {
				if !c.loaded {
					read(t, r.Saver, file)
				}
				Equal(t, name+": the game", write(t, r.Saver), file)
				Get(t, r.things)
			}
			r.m.Close()
			Equal(t, name+": open handles", d.open, 0)
		}
	}
}
