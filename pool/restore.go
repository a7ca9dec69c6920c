package pool

import (
	"math/bits"

	"github.com/gamepool/gamepool/internal/link"
)

// Restore brings back the uses that were active at Save, and ends all others. Refs
// inside objects, also across pools, need no mending. A snapshot may be restored any
// number of times, and snapshots in any order. A use that is active before and after
// keeps its address; one that comes back may have another. In a steady game Restore
// allocates nothing.
//
// While Max is unchanged, the same calls then refuse, recycle, expire and visit with
// InOrder as they did after Save, whatever happened in between. All, Update and Part
// repeat their order too, in a pool that has never destroyed an object.
//
// The hand-out counter is not rewound. So the Ref of a use that began after Save never
// names another use, and objects that are spawned again have new IDs. Nor are sizes, the
// counts in Stats, pending trims or the fields of idle objects. Objects made since stay,
// as idle ones. More uses than a lowered Max come back as a surplus, as in Resize.
//
// It runs neither Reset nor OnRelease: the game rewinds its own side. It runs OnCreate
// for a use whose object is gone, then Prototype.Copy, and then OnDestroy for idle
// objects above Max. These must not hand out or end uses. Until the last OnCreate has
// returned, the pool trims nothing. If one fails, Restore returns that error and no use
// has changed.
//
// It writes every active object, so synchronise it with holders on other goroutines; a
// racing Ref.Value still returns nil or a real object. A loop body may call it, and
// that loop may miss uses that came back.
//
// It refuses as Save does, and also a snapshot that is unsaved or of another pool.
func (p *Pool[T]) Restore(from *Snapshot[T]) error {
	switch {
	case from == nil:
		return p.refuseRestore("the snapshot is nil; pass the address of a saved Snapshot")
	case from.state == nil || !from.state.saved:
		return p.refuseRestore("the snapshot is unsaved; Save into it first")
	case from.state.pool != p:
		return p.refuseRestore("the snapshot is of another pool; restore it there")
	}
	return link.Restore(from.state.alone[:])
}

// refuseRestore takes the lock.
func (p *Pool[T]) refuseRestore(why string) error {
	p.lock()
	defer p.unlock()
	if err := p.unusable(); err != nil {
		return err
	}
	return p.cannotRewind(why)
}

func (s *snapshot[T]) Lock()   { s.pool.lock() }
func (s *snapshot[T]) Unlock() { s.pool.unlock() }

func (s *snapshot[T]) Begin() error {
	s.Lock()
	defer s.Unlock()
	if err := s.pool.claim(); err != nil {
		return err
	}
	s.pool.rewind.restoring = true
	return nil
}

func (s *snapshot[T]) End() {
	p := s.pool
	p.lock()
	defer p.unlock()
	p.rewind.restoring = false
	defer func() { p.rewind.busy = false }()
	p.trimToMax()
}

func (s *snapshot[T]) Rebuild() error {
	p := s.pool
	if p.interchangeable { // that cannot fail, so Commit does it
		return nil
	}
	p.lock()
	defer p.unlock()
	for i := range s.blocks {
		saved := &s.blocks[i]
		for mask := saved.active & saved.b.empty; mask != 0 && !p.closed; mask &= mask - 1 {
			if at := lowest(saved.b, mask); at.b.empty&at.bit() != 0 {
				if err := p.createIdle(p.store.takeAgain(at)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s *snapshot[T]) Ready() error {
	p := s.pool
	if p.closed {
		return ErrClosed
	}
	ready := p.store.size == p.store.active+p.store.idle
	for i := 0; i < len(s.blocks) && ready && !p.interchangeable; i++ {
		ready = s.blocks[i].active&s.blocks[i].b.empty == 0
	}
	if !ready {
		return p.cannotRewind("uses were handed out or ended during Restore; its hooks must not do that, nor other goroutines meanwhile")
	}
	return nil
}

func (s *snapshot[T]) Commit() {
	p, store := s.pool, &s.pool.store
	size := store.size
	for i := range s.blocks {
		saved := &s.blocks[i]
		for mask := saved.active & saved.b.empty; mask != 0; mask &= mask - 1 {
			at := store.takeAgain(lowest(saved.b, mask))
			store.putIdle(at)
			p.seal(at)
		}
		// A use keeps its slot's ID for life, so the books can be copied as they are.
		store.move(saved.b, saved.index)
	}

	next := 0
	for b := range store.activeBlocks {
		for next < len(s.blocks) && s.blocks[next].index < int(b.index) {
			next++
		}
		if next == len(s.blocks) || s.blocks[next].b != b {
			p.traceEnds(b, b.active)
			store.idleGroup(b, b.active)
		}
	}
	objects := s.objects
	for i := range s.blocks {
		saved := &s.blocks[i]
		p.traceEnds(saved.b, saved.b.active&^saved.active)
		for mask := saved.active; mask != 0 && p.proto.Copy == nil; {
			objects = objects[copy(saved.b.nextStretch(&mask), objects):]
		}
		store.rewind(saved.b, saved.active, &saved.stamps)
	}
	store.high = max(store.high, store.active)
	p.timers.CopyFrom(&s.timers)
	p.ages.CopyFrom(&s.ages)
	p.tracer.Uses.CopyFrom(&s.sites)
	p.rewind.restoring = false
	p.rewind.restores++
	p.rosters.restored()

	// Interchangeable objects may only have been traded for lower slots, so trade back.
	for store.size > size && store.idle > 0 {
		store.remove(store.takeIdle(store.highestIdle()))
	}
	p.created += uint64(store.size - size)
}

// traceEnds tells a Debug pool of uses that Restore is about to end.
func (p *Pool[T]) traceEnds(b *block[T], mask uint64) {
	for ; p.debug && mask != 0; mask &= mask - 1 {
		at := lowest(b, mask)
		p.tracer.End(at.id(), at.width())
		p.seal(at)
	}
}

func (s *snapshot[T]) Fill() {
	if clone := s.pool.proto.Copy; clone != nil {
		s.eachUse(func(saved, live *T) { clone(live, saved) })
	}
}

// The store's part in it.

// takeAgain reserves an empty slot, whose block may have been dropped.
func (s *store[T]) takeAgain(at slot[T]) slot[T] {
	if at.b.first.Load() == nil {
		s.addBlock(at.b)
	}
	return s.takeEmpty(at)
}

// move puts a block at an index, and the one that was there in its place.
func (s *store[T]) move(b *block[T], index int) {
	from := int(b.index)
	if from == index {
		return
	}
	if s.lift(b); index < len(s.blocks) && s.blocks[index] != nil {
		other := s.blocks[index]
		s.lift(other)
		s.place(other, from)
	}
	s.place(b, index)
}

// rewind makes the given slots of a block active, and its other objects idle.
func (s *store[T]) rewind(b *block[T], active uint64, stamps *[blockSlots]uint64) {
	// An atomic store is costly, so only the stamps that differ get one.
	changed := differences(b.plainStamps(), stamps)
	for rest := changed; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		b.stamps[i].store(stamps[i], s.shared)
	}
	idle, gained := (b.idle|b.active)&^active, bits.OnesCount64(active)-bits.OnesCount64(b.active)
	if b.active == 0 {
		s.withActive.Add(int(b.index))
	}
	if idle != 0 {
		s.withIdle.Add(int(b.index))
	} else if b.idle != 0 {
		s.withIdle.Remove(int(b.index))
	}
	b.active, b.idle, b.fresh = active, idle, b.fresh|changed
	s.active, s.idle = s.active+gained, s.idle-gained
}

func differences(a, b *[blockSlots]uint64) (mask uint64) {
	for i := blockSlots - 4; i >= 0; i -= 4 {
		mask = 2*mask + count(a[i+3] != b[i+3])
		mask = 2*mask + count(a[i+2] != b[i+2])
		mask = 2*mask + count(a[i+1] != b[i+1])
		mask = 2*mask + count(a[i] != b[i])
	}
	return mask
}
