// The plan is tested through package pool, as a game meets it.
package shape_test

import (
	"bytes"
	"container/list"
	"fmt"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gamepool/gamepool/internal/shape"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

func poolOf[T any](t *testing.T, value T) *pool.Pool[T] {
	t.Helper()
	return NewPool(t, pool.Prototype[T]{Name: "a", Value: value}, pool.Config{Initial: 1})
}

func newError[T any](value T) error {
	_, err := pool.New(pool.Prototype[T]{Name: "a", Value: value}, pool.Config{})
	return err
}

func saveError[T any](p *pool.Pool[T]) error { return p.Save(new(pool.Snapshot[T])) }

// listed returns the paths that a refusal lists, one on each line.
func listed(err error) string {
	var paths []string
	for line := range strings.Lines(fmt.Sprint(err)) {
		if path, _, found := strings.Cut(line, " ("); found && line[0] == '\t' && line[1] != '`' {
			paths = append(paths, path[1:])
		}
	}
	return strings.Join(paths, " ")
}

//nolint:unused // the plan finds these fields by reflection
type (
	Image  struct{ pixels []byte }
	Brain  struct{ Mood int }
	Sprite struct {
		Frame int
		sheet *Image
	}
	Node struct {
		Next, Prev *Node `pool:"owned"`
		Payload    *Brain
	}
	State interface{ String() string }
	Chase struct{ Path []int }
)

func (Chase) String() string { return "chase" }

func TestSaveListsEveryFieldThatNeedsATagAtOnce(t *testing.T) {
	//nolint:unused // the plan finds these fields by reflection
	type Guard struct {
		Sprite
		brain   *Brain
		OnHit   func()
		done    chan bool
		Limbs   [4]struct{ Left, Right Sprite }
		Items   []*Brain
		Loot    map[*Brain]func()
		Chain   *Node `pool:"owned"`
		Log     list.List
		Partner *Guard

		HP      int
		Since   time.Time
		Target  pool.Ref[Guard]
		Any     pool.AnyRef
		Gold    *big.Int
		Peer    netip.Addr
		State   State
		mu      sync.Mutex
		_       [0]func()
		_       *int
		nothing [0]*int
	}
	err := saveError(poolOf(t, Guard{}))
	Equal(t, "the fields", listed(err), "Guard.Sprite.sheet Guard.brain Guard.OnHit Guard.done Guard.Limbs[].Left.sheet Guard.Limbs[].Right.sheet "+
		"Guard.Items[] Guard.Loot[key] Guard.Loot[] Guard.Chain.Payload Guard.Log Guard.Partner")
	ErrorIs(t, err, pool.ErrSnapshot, `pool "a"`, shape.Legend,
		"Guard.brain (*shape_test.Brain) needs a tag: owned, shared or -\n",
		"Guard.OnHit (func()) needs a tag: shared or -\n",
		"Guard.Items[] (*shape_test.Brain) needs a tag on its list: owned, shallow, shared or -\n",
		"Guard.Partner (*shape_test.Guard) points to a type that is pooled: make it a pool.Ref[shape_test.Guard]")
}

func TestInterfaceIsSavedAsWhatItHoldsAndARefusalLosesNothing(t *testing.T) {
	type Guard struct {
		HP     int
		States []State
		Mind   State `pool:"owned"`
	}
	p := poolOf(t, Guard{})
	g := Get(t, p).Value()
	*g = Guard{1, []State{Chase{[]int{1}}}, &Chase{[]int{2}}}
	var s pool.Snapshot[Guard]
	NoError(t, p.Save(&s))

	g.States[0].(Chase).Path[0], g.Mind.(*Chase).Path[0] = 8, 9
	g.HP, g.States = 2, append(g.States, &Chase{}, &Chase{})
	err := p.Save(&s)
	ErrorIs(t, err, pool.ErrSnapshot)
	Equal(t, "the fields", listed(err), "Guard.States[1]")

	NoError(t, p.Restore(&s))
	Equal(t, "restored", fmt.Sprint(g.HP, len(g.States), g.States[0].(Chase).Path, g.Mind.(*Chase).Path), "1 1 [1] [2]")
}

func TestWrongTagsAreRefusedByNewAllAtOnce(t *testing.T) {
	type Inner struct {
		A *int `pool:"own"`
	}
	type Guard struct {
		B  *int        `pool:"Owned"`
		C  *int        `pool:"shallow"`
		D  func()      `pool:"owned"`
		E  []int       `pool:"owned,shared"`
		F  int         `pool:"owned"`
		G  []func()    `pool:"owned"`
		H  []Inner     `json:"h"`
		I  int         `pool:"was=F"`
		J  [2]*int     `pool:"shallow"`
		K  *time.Timer `pool:"owned"`
		OK *int        `json:"pool,omitempty" pool:"shared,was=Old"`
	}
	err := newError(Guard{})
	Equal(t, "the fields", listed(err), "Guard.B Guard.C Guard.D Guard.E Guard.F Guard.G[] Guard.H[].A Guard.I Guard.J Guard.K")
	ErrorIs(t, err, pool.ErrConfig, `has the tag "Owned"`, "no slice or map", "cannot be owned", "both owned and shared", "remove the tag", "was=F")
	Contains(t, fmt.Sprint(Panics(t, func() { pool.Clone(Guard{}) })), "Guard.B")
}

func TestTagThatGoPassesOverIsRefused(t *testing.T) {
	for tag, wrong := range map[string]bool{
		`pool:owned`: true, `pool: "owned"`: true, `Pool:"owned"`: true, `json:"a",pool:"owned"`: true, `pool="owned"`: true,
		`json:"pool"`: false, `spool:"x"`: false, `doc:"the pool: a thing"`: false,
	} {
		Equal(t, tag, shape.TagIsWrong(tag), wrong)
	}
}

func TestValueWhoseSliceOrMapAllWouldShareIsRefused(t *testing.T) {
	type Guard struct {
		Path   []int
		spare  []int
		Loot   map[string]int
		Slots  [3][]int
		State  State
		Log    bytes.Buffer
		Nil    []int
		Empty  []int
		Brain  *Brain
		Level  []int `pool:"shared"`
		Engine []int `pool:"-"`
	}
	one := []int{1}
	err := newError(Guard{one, make([]int, 0, 8), map[string]int{}, [3][]int{nil, one, one}, Chase{one}, *bytes.NewBufferString("a"), nil, []int{}, new(Brain), one, one})
	Equal(t, "the fields", listed(err), "Value.Path Value.spare Value.Loot Value.Slots Value.State.Path Value.Log")
	ErrorIs(t, err, pool.ErrConfig, "tag it owned to give each a copy", shape.Legend)
}

func TestValueWithAPointerIntoItsOwnListIsRefused(t *testing.T) {
	type Guard struct {
		Weapons []Brain    `pool:"owned"`
		Current *Brain     `pool:"owned"`
		Orders  *list.List `pool:"owned"`
	}
	weapons := make([]Brain, 2)
	ErrorIs(t, newError(Guard{Weapons: weapons, Current: &weapons[1]}), pool.ErrConfig, "the same memory")
	ErrorIs(t, newError(Guard{Orders: list.New()}), pool.ErrConfig, "the same memory")
}

func TestResetNeedsNoCopyOnceItsSlicesAndMapsAreTagged(t *testing.T) {
	type Loose struct {
		Trail []int
		Inner struct{ Loot map[int]int }
		Log   bytes.Buffer
	}
	err := saveError(NewPool(t, pool.Prototype[Loose]{Name: "a", Reset: func(*Loose) {}}, pool.Config{}))
	ErrorIs(t, err, pool.ErrSnapshot, "because Reset may keep it")
	Equal(t, "the fields", listed(err), "Loose.Trail Loose.Inner.Loot Loose.Log")

	type Shot struct {
		Trail []int `pool:"owned"`
	}
	p := NewPool(t, pool.Prototype[Shot]{Name: "a", Reset: func(s *Shot) { s.Trail = s.Trail[:0] }}, pool.Config{})
	first := Get(t, p)
	first.Value().Trail = []int{1, 2}
	var s pool.Snapshot[Shot]
	NoError(t, p.Save(&s))
	first.Release()
	next := Get(t, p).Value()
	next.Trail = append(next.Trail, 9) // into the same buffer
	NoError(t, p.Restore(&s))
	Equal(t, "the trail", fmt.Sprint(first.Value().Trail), "[1 2]")
}

func TestImageIsSharedWithoutATag(t *testing.T) {
	type Image struct{ handle *int }
	type Guard struct {
		Look   *Image
		Frames []*Image `pool:"owned"`
	}
	type Greedy struct {
		Look *Image `pool:"owned"`
	}
	shape.PretendImagesAreIn(t, "github.com/gamepool/gamepool/internal/shape_test")
	image := &Image{new(int)}
	p := poolOf(t, Guard{image, []*Image{image}})
	g := Get(t, p).Value()
	Equal(t, "shared", g.Look == image && g.Frames[0] == image, true)
	NoError(t, saveError(p))
	ErrorIs(t, newError(Greedy{}), pool.ErrConfig, "always shared")
}

func TestRefusalAsksForNoTagInsideTheStandardLibrary(t *testing.T) {
	type Guard struct{ Dice rand.Rand }
	p := poolOf(t, Guard{*rand.New(rand.NewPCG(1, 2))})
	Get(t, p)
	Equal(t, "the fields", listed(saveError(p)), "Guard.Dice")

	type Tagged struct {
		Dice rand.Rand `pool:"owned"`
	}
	tagged := poolOf(t, Tagged{*rand.New(rand.NewPCG(1, 2))})
	Get(t, tagged)
	NoError(t, saveError(tagged))
}
