package core_test

import (
	"context"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

func TestRoomMadeInAnyWayServesTheWaiter(t *testing.T) {
	for name, makeRoom := range map[string]func(*things, ref){
		"Release":    func(_ *things, r ref) { r.Release() },
		"Discard":    func(_ *things, r ref) { r.Discard() },
		"ReleaseAll": func(p *things, _ ref) { p.ReleaseAll() },
		"timer":      func(p *things, r ref) { r.ReleaseAfter(0); p.Tick(0) },
		"Resize":     func(p *things, _ ref) { _ = p.Resize(0, 2) },
	} {
		t.Run(name, func(t *testing.T) {
			p := plainPool(t, pool.Config{Max: 1})
			held := Get(t, p)
			waiter := startWaiter(t.Context(), p)
			makeRoom(p, held)
			_, err := p.Get()
			Equal(t, "a Get that tries to overtake", err, pool.ErrExhausted)
			_, err = p.SpawnN(2, nil)
			Equal(t, "a SpawnN that tries to overtake", err, pool.ErrExhausted)
			Equal(t, "served", (<-waiter).ref.Active(), true)
		})
	}
}

func TestWaiterIsServedWhenOnReleasePanics(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{Max: 1})
	l.During = func(hook Hook, obj *Thing) error {
		if hook == OnRelease && obj.Serial == 1 {
			panic("hook")
		}
		return nil
	}
	held := Get(t, p)
	waiter := startWaiter(t.Context(), p)
	Panics(t, func() { held.Release() })
	Equal(t, "served with a new object", (<-waiter).ref.Value().Serial, 2)
}

func TestNextWaiterIsServedWhenOnCreateFailsForTheFirst(t *testing.T) {
	p, l := ledgerPool(t, pool.Config{Max: 1})
	held, failure := Get(t, p), errBroken
	l.During = func(hook Hook, _ *Thing) (err error) {
		if hook == OnCreate {
			err, failure = failure, nil
		}
		return err
	}
	first, second := startWaiter(t.Context(), p), startWaiter(t.Context(), p)
	held.Discard()
	ErrorIs(t, (<-first).err, errBroken)
	NoError(t, (<-second).err)
}

func TestWaitersAreServedInOrderAndMayGiveUp(t *testing.T) {
	p := plainPool(t, pool.Config{Max: 1})
	held := Get(t, p)
	impatient, giveUp := context.WithCancel(t.Context())
	a, b := startWaiter(impatient, p), startWaiter(t.Context(), p)
	c, d := startWaiter(impatient, p), startWaiter(t.Context(), p)
	giveUp()
	ErrorIs(t, (<-a).err, context.Canceled)
	ErrorIs(t, (<-c).err, context.Canceled)
	for _, waiter := range []<-chan waitResult{b, d} {
		held.Release()
		held = (<-waiter).ref
	}
	Holds(t, p, 1, 0)
	Equal(t, "refusals", p.Stats().Refused, 0)
}

func TestGetMayHaveTheRoomThatWaitersDoNotNeed(t *testing.T) {
	p := plainPool(t, pool.Config{Max: 3})
	GetN(t, p, 3)
	a, b := startWaiter(t.Context(), p), startWaiter(t.Context(), p)
	p.ReleaseAll()
	Get(t, p)
	NoError(t, (<-a).err)
	NoError(t, (<-b).err)
}

func TestWaiterRecyclesAsSoonAsThereIsAVictim(t *testing.T) {
	p := plainPool(t, pool.Config{Max: 1, WhenFull: pool.RecycleOldest})
	var waiter <-chan waitResult
	victim, err := p.Spawn(func(*Thing) { waiter = startWaiter(t.Context(), p) })
	NoError(t, err)
	NoError(t, (<-waiter).err)
	MustBeStale(t, victim)
}

func TestDoneContextFailsFirst(t *testing.T) {
	done, cancel := context.WithCancel(t.Context())
	cancel()
	everyPath(t, pool.Config{Initial: 1}, func(t *testing.T, p *things) {
		_, err := p.Wait(done)
		ErrorIs(t, err, context.Canceled)
		Holds(t, p, 0, 1)
	})
}

func TestWaitIsGetOnASingleGoroutinePool(t *testing.T) {
	p := plainPool(t, pool.Config{Max: 1, SingleGoroutine: true})
	_, err := p.Wait(t.Context())
	NoError(t, err)
	_, err = p.Wait(t.Context())
	Equal(t, "at Max", err, pool.ErrExhausted)
}
