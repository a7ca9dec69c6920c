package shape_test

import (
	"fmt"
	"math/big"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

type prefab struct {
	path   []int                     `pool:"owned"`
	Room   []string                  `pool:"owned"`
	Loot   map[string]int            `pool:"owned"`
	Bags   map[string][]int          `pool:"owned"`
	Brain  *Brain                    `pool:"owned"`
	State  State                     `pool:"owned"`
	Stats  struct{ Buffs [2][]int8 } `pool:"owned"`
	Gold   big.Int
	Debt   *big.Int
	Pets   []*Brain `pool:"shallow"`
	Level  []int    `pool:"shared"`
	Engine []int    `pool:"-"`
	Plain  *Brain
}

func newPrefab() prefab {
	v := prefab{
		path: []int{1, 2}, Room: make([]string, 0, 8), Loot: map[string]int{"gold": 3}, Bags: map[string][]int{"left": {4}},
		Brain: &Brain{5}, State: &Chase{[]int{6}}, Debt: big.NewInt(8), Pets: []*Brain{{9}}, Level: []int{10}, Engine: []int{11}, Plain: &Brain{12},
	}
	v.Stats.Buffs[1] = []int8{13}
	v.Gold.SetInt64(7)
	return v
}

func (v *prefab) own() string {
	return fmt.Sprint(v.path, v.Room[:1], cap(v.Room), v.Loot, v.Bags, *v.Brain, v.State.(*Chase).Path, v.Stats, &v.Gold, v.Debt, v.Pets[0] != nil)
}

func (v *prefab) editAllThatItOwns() {
	v.path[0], v.Room, v.Loot["gold"], v.Bags["left"][0], v.Brain.Mood = -1, append(v.Room, "x"), -1, -1, -1
	v.State.(*Chase).Path[0], v.Stats.Buffs[1][0], v.Pets[0] = -1, -1, nil
	v.Gold.Add(&v.Gold, v.Debt)
	v.Debt.Add(v.Debt, v.Debt)
}

func TestEachHandOutAndCloneGetsWhatItOwnsAndSharesTheRest(t *testing.T) {
	value := newPrefab()
	want, p := value.own(), poolOf(t, value)
	for name, next := range map[string]func() *prefab{
		"Get":   func() *prefab { return Get(t, p).Value() },
		"Spawn": func() (v *prefab) { _, _ = p.Spawn(func(obj *prefab) { v = obj }); return v },
		"SpawnN": func() (v *prefab) {
			_, _ = p.SpawnN(2, func(_ int, obj *prefab) { v = obj })
			return v
		},
		"Clone":              func() *prefab { v := pool.Clone(value); return &v },
		"Clone of a pointer": func() *prefab { return pool.Clone(&value) },
	} {
		for range 2 { // the second time, there are idle objects
			first, second := next(), next()
			Equal(t, name+": shared", first.Pets[0] == value.Pets[0] && &first.Level[0] == &value.Level[0] && &first.Engine[0] == &value.Engine[0] && first.Plain == value.Plain, true)
			first.editAllThatItOwns()
			Equal(t, name+": another", second.own(), want)
			Equal(t, name+": the original", value.own(), want)
			p.ReleaseFunc(func(*prefab) bool { return true })
		}
	}
	value.editAllThatItOwns()
	Equal(t, "a hand-out after its maker edited the Value", Get(t, p).Value().own(), want)
}

func TestCloneCopiesUntaggedSlicesAndMaps(t *testing.T) {
	type Monster struct {
		Loot  map[string][]int
		State State
		None  []int
	}
	bat := Monster{Loot: map[string][]int{"fang": {1}}, State: Chase{[]int{2}}}
	m := pool.Clone(bat)
	m.Loot["fang"][0], m.Loot["wing"], m.State.(Chase).Path[0] = 9, nil, 9
	Equal(t, "the prefab", fmt.Sprint(bat.Loot, bat.State.(Chase).Path, m.None == nil), "map[fang:[1]] [2] true")
}

func TestClonesKeepCyclesAndAliases(t *testing.T) {
	type Snake struct {
		Head, Tail *Node `pool:"owned"`
		A, B       []int `pool:"owned"`
	}
	head, list := new(Node), []int{1}
	head.Next = &Node{Prev: head}
	value := Snake{head, head.Next, list, list}
	for _, s := range []Snake{*Get(t, poolOf(t, value)).Value(), pool.Clone(value)} {
		Equal(t, "links", s.Head != head && s.Head.Next == s.Tail && s.Tail.Prev == s.Head && &s.A[0] == &s.B[0] && &s.A[0] != &list[0], true)
	}
}

func TestOnDestroyNeverGetsTheMemoryOfValue(t *testing.T) {
	type Chest struct {
		Loot []int `pool:"owned"`
	}
	p := NewPool(t, pool.Prototype[Chest]{Name: "a", Value: Chest{[]int{1, 2}}, OnDestroy: func(c *Chest) { clear(c.Loot) }}, pool.Config{Initial: 2})
	NoError(t, p.Resize(1, 1)) // which destroys one that never had a use
	Equal(t, "the loot", fmt.Sprint(Get(t, p).Value().Loot), "[1 2]")
}
