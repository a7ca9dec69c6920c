package manager_test

import (
	"testing"
	"time"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

func TestGrownCountsOnlyWhatHandOutsMade(t *testing.T) {
	plain, hooked := Plain("Bat"), new(Ledger).Prototype("Bat")
	hooked.Copy = func(dst, src *Thing) { *dst = *src }
	for _, proto := range []pool.Prototype[Thing]{plain, hooked} {
		m := newManager(t, manager.Options{})
		p := create(t, m, proto, pool.Config{Initial: 2})
		expect := func(after string, created, grown uint64) {
			t.Helper()
			Equal(t, "Created and Grown after "+after, [2]uint64{p.Stats().Created, p.Stats().Grown}, [2]uint64{created, grown})
		}
		expect("New", 2, 0)
		GetN(t, p, 3)
		expect("Get", 3, 1)
		NoError(t, errorOf(p.SpawnN(70, nil)))
		expect("SpawnN", 73, 71)

		var saved manager.Snapshot
		NoError(t, m.Save(&saved))
		m.ReleaseAll()
		p.Shrink()
		NoError(t, m.Restore(&saved))
		expect("Restore", 144, 71)
		NoError(t, p.Resize(80, 0))
		expect("Resize", 151, 71)
		Get(t, p).Discard()
		NoError(t, errorOf(p.Warm(5)))
		expect("Warm", 152, 71)
	}
}

func TestStatsTellTimersDiscardsAndSettings(t *testing.T) {
	m := newManager(t, manager.Options{})
	p := create(t, m, Plain("Bat"), pool.Config{})
	refs := GetN(t, p, 4)
	for i, ref := range refs[:3] {
		ref.ReleaseAfter(time.Duration(i+1) * time.Second)
	}
	refs[2].Discard()
	refs[2].Discard()
	m.Tick(time.Second)
	s := p.Stats()
	Equal(t, "Active, Timed and Discarded", [3]int{s.Active, s.Timed, int(s.Discarded)}, [3]int{2, 1, 1})

	for i, cfg := range []pool.Config{{Lazy: true}, {NoShrink: true}, {LongLived: true}, {Max: 1, WhenFull: pool.RecycleOldest}} {
		var want [4]bool
		want[i] = true
		s := NewPool(t, Plain("Bat"), cfg).Stats()
		Equal(t, "settings", [4]bool{s.Lazy, s.NoShrink, s.LongLived, s.Recycles}, want)
	}
}

func TestLongLivedPoolHasNoLeaks(t *testing.T) {
	m := newManager(t, manager.Options{Debug: true})
	player := create(t, m, Plain("Player"), pool.Config{LongLived: true})
	Get(t, player)
	Get(t, create(t, m, Plain("Bat"), pool.Config{}))
	leaks := leaksOf(t, m, 0)
	Equal(t, "only the bat has leaked", len(leaks) == 1 && leaks[0].Pool == "Bat", true)
	own, err := player.Leaks(0)
	NoError(t, err)
	Equal(t, "the pool's own list", len(own), 0)
}

func TestShrunkGivesItsReason(t *testing.T) {
	for _, quota := range []int{0, 2} {
		for reason, budget := range map[string]int64{"boss died": 0, "ShrinkAfter": 0, "Budget": 1} {
			m, cfg := newManager(t, manager.Options{TrimPerTick: quota, Budget: budget}), pool.Config{}
			answers := Record[events.Shrunk](t, m.Bus())
			if reason == "ShrinkAfter" {
				cfg.ShrinkAfter = time.Second
			}
			spiked(t, m, "Bat", cfg, 5)
			if reason == "boss died" {
				m.Bus().Publish(events.Shrink{Reason: reason})
			}
			for range 8 {
				m.Tick(time.Second)
			}
			answers.Expect(t, events.Shrunk{Reason: reason, Pool: "Bat", Destroyed: 5})
		}
	}
}
