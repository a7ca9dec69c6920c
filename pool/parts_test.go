package pool

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// Each part of a pool is checked alone here, against the plainest thing that could
// stand in for it.

func fatalUnless(t *testing.T) func(bool, string) {
	return func(ok bool, what string) {
		t.Helper()
		if !ok {
			t.Fatal(what)
		}
	}
}

func TestBitsetFindsNeighboursAcrossWordsAndGroups(t *testing.T) {
	const n = 3*4096 + 70
	random, check := rand.New(rand.NewPCG(1, 1)), fatalUnless(t)
	edges := []int{0, 1, 63, 64, 65, 4095, 4096, 4097, 8191, 8192, n - 1}
	var set bitset
	set.resize(n)
	var want []int
	for range 5000 {
		i := edges[random.IntN(len(edges))]
		if at, found := slices.BinarySearch(want, i); found {
			set.remove(i)
			want = slices.Delete(want, at, at+1)
		} else {
			set.add(i)
			want = slices.Insert(want, at, i)
		}
		padded := slices.Concat([]int{none}, want, []int{none})
		check(set.first == padded[1], "first")
		for _, from := range append(edges, random.IntN(n), n, none) {
			at, _ := slices.BinarySearch(want, from)
			check(set.next(from) == padded[at+1], "next")
			check(set.prev(from) == padded[at], "prev")
		}
	}
}

func TestTableHoldsOnlyThePagesInUse(t *testing.T) {
	check := fatalUnless(t)
	var tab table[int64]
	*tab.ensure(3), *tab.ensure(64 * 1000) = 7, 8
	check(tab.used == 2 && tab.find(64) == nil && tab.find(64*1001) == nil, "pages in between or beyond")
	tab.dropPage(1000)
	tab.dropPage(5000)
	tab.tidy()
	check(*tab.at(3) == 7 && tab.bytes() < 600, "after dropping the high page")
}

func TestTimerQueueFiresInOrderOfDueThenOfSetting(t *testing.T) {
	random, check := rand.New(rand.NewPCG(2, 2)), fatalUnless(t)
	var q timerQueue
	var now gameTime
	want := map[slotID]timer{}
	for step := range uint64(20000) {
		id := slotID(random.IntN(300))
		switch op := random.IntN(40); {
		case op < 30:
			d := time.Duration(random.IntN(30))
			q.set(id, d)
			want[id] = timer{now.add(d), step, id}
		case op < 38:
			q.cancel(id)
			delete(want, id)
		case op == 38:
			q.tidy()
		default:
			now += 2
			mark := q.advance(2)
			for _, w := range slices.SortedFunc(maps.Values(want), func(a, b timer) int {
				return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.seq, b.seq))
			}) {
				got, due := q.due(mark)
				check(got == w.id && due == (w.due <= now), "the earliest timer")
				if !due {
					break
				}
				q.cancel(got)
				delete(want, got)
			}
		}
		check(int(q.len) == len(want), "len")
		if step%50 == 0 {
			q.audit(check)
		}
	}
}

func TestGameTimeStopsInsteadOfWrapping(t *testing.T) {
	late := gameTime(0).add(math.MaxInt64).add(math.MaxInt64)
	fatalUnless(t)(late.add(math.MaxInt64) == math.MaxUint64 && late.add(-5) == late, "add")
}

func TestAgeListKeepsTheOrderOfPushing(t *testing.T) {
	random, check := rand.New(rand.NewPCG(3, 3)), fatalUnless(t)
	var list ageList
	var want []slotID
	for range 3000 {
		id := slotID(random.IntN(5) * 40)
		if at := slices.Index(want, id); at >= 0 {
			list.remove(id)
			want = slices.Delete(want, at, at+1)
		} else {
			list.push(id)
			want = append(want, id)
		}
		check(slices.Equal(list.list(), want), "order")
	}
}

func TestWaitQueueKeepsTheOrderOfArrival(t *testing.T) {
	random, check := rand.New(rand.NewPCG(4, 4)), fatalUnless(t)
	var q waitQueue
	var want []*waiter
	for range 1000 {
		if at := random.IntN(5); at < len(want) {
			q.leave(want[at])
			want = slices.Delete(want, at, at+1)
		} else {
			want = append(want, q.join())
		}
		var got []*waiter
		for w := q.first; w != nil; w = w.next {
			w.signal() // never blocks, however often
			got = append(got, w)
		}
		check(q.len == len(want) && slices.Equal(got, want), "order")
	}
}

func TestStoreFillsFromTheBottomAndDropsEmptyBlocks(t *testing.T) {
	check := fatalUnless(t)
	var dropped []int
	s := store[int]{onDrop: func(index int) { dropped = append(dropped, index) }}
	for id := range slotID(3 * blockSlots) {
		if !s.hasEmpty() {
			s.addBlock(blockSlots)
		}
		at := s.takeEmpty()
		check(at.id() == id, "the lowest empty slot")
		s.putIdle(at)
	}
	before := s.blockBytes
	for range blockSlots {
		at := s.highestIdle()
		s.takeIdle(at)
		s.remove(at)
		s.audit(check)
	}
	check(s.blockBytes == before/3*2, "the bytes left")
	check(slices.Equal(dropped, []int{2}) && s.addBlock(1).index == 2, "the dropped block's index")
}

func TestBlocksAreShorterForLargeObjects(t *testing.T) {
	got := []int{fullBlockSlots[struct{}](), fullBlockSlots[[64]byte](), fullBlockSlots[[64]*int](), fullBlockSlots[[32]*int](), fullBlockSlots[[4096]byte](), fullBlockSlots[[1 << 20]byte]()}
	fatalUnless(t)(got[0] == 64 && got[1] == 64 && got[2] >= 63 && got[3] == 63 && got[4] == 8 && got[5] == 1, "slots in a block")
}
