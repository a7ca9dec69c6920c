package main

import (
	"maps"
	"testing"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// The objects of this file and of savegame.go have these fields, and a slice or a map.
type stats struct {
	X, Y, VX, VY float64
	HP, Kind     int
	Turn         int32
	Awake        bool
}

type walker struct {
	stats
	Path []int `pool:"owned"`
}

type looter struct {
	stats
	Loot map[string]int `pool:"owned"`
}

const owners = 1000

func newWalker() walker { return walker{Path: []int{1, 2, 3, 4, 5, 6, 7, 8}} }
func newLooter() looter {
	return looter{Loot: map[string]int{"gold": 1, "keys": 2, "gems": 3, "bombs": 4}}
}

// A good Copy reuses what dst has, and so does a Reset that calls it.

func copyWalker(dst, src *walker) { dst.stats, dst.Path = src.stats, append(dst.Path[:0], src.Path...) }

func copyLooter(dst, src *looter) {
	if dst.stats = src.stats; dst.Loot == nil {
		dst.Loot = make(map[string]int, len(src.Loot))
	}
	clear(dst.Loot)
	maps.Copy(dst.Loot, src.Loot)
}

func owned(b *bench) {
	compareOwned(b, "an owned slice of 8", newWalker(), copyWalker, func(w *walker) { w.Path[3]++ })
	compareOwned(b, "an owned map of 4", newLooter(), copyLooter, func(l *looter) { l.Loot["gold"]++ })
}

// ownedSides is the work on one pool. Each object is edited before it is saved or restored.
type ownedSides struct {
	burst, save, restore side
	rollBack             func()
}

func newOwnedSides[T any](b *bench, proto pool.Prototype[T], edit func(*T)) ownedSides {
	proto.Name = "owner"
	m := manager.New(manager.Options{})
	p := must(manager.CreatePool(m, proto, pool.Config{Initial: owners}))
	must(p.SpawnN(owners, nil))
	var s manager.Snapshot
	save, restore := func() { check(m.Save(&s)) }, func() { check(m.Restore(&s)) }
	editAll := func() {
		for _, obj := range p.All() {
			edit(obj)
		}
	}
	save()

	bursting, refs := must(pool.New(proto, pool.Config{Initial: owners})), make([]pool.Ref[T], owners)
	burst := func() {
		for i := range refs {
			refs[i] = must(bursting.Get())
		}
		for _, ref := range refs {
			ref.Release()
		}
	}
	return ownedSides{b.repeated(owners, burst), b.after(editAll, save), b.after(editAll, restore), func() { save(); editAll(); restore() }}
}

func compareOwned[T any](b *bench, what string, value T, clone func(dst, src *T), edit func(*T)) {
	ours := newOwnedSides(b, pool.Prototype[T]{Value: value}, edit)
	theirs := newOwnedSides(b, pool.Prototype[T]{Reset: func(obj *T) { clone(obj, &value) }, Copy: clone}, edit)
	b.compare("A get and its release, with "+what+" / a hand-written `Reset`", ours.burst, theirs.burst)
	b.compare("`Save` of 1,000 with "+what+" / a hand-written `Copy`", ours.save, theirs.save)
	b.compare("`Restore` of the same / a hand-written `Copy`", ours.restore, theirs.restore)
	row("Allocations in a `Save` and `Restore` of the same", testing.AllocsPerRun(100, ours.rollBack), "", "")
}
