package main

import (
	"errors"
	"time"

	"github.com/gamepool/gamepool/internal/particles"
	"github.com/gamepool/gamepool/manager"
)

// A rollback game saves each frame into a ring, and goes back this far.
const depth = 8

// rewinder is a particle system with a ring of saved frames.
type rewinder interface {
	particles.System
	save(frame int)
	restore(frame int)
}

type pooledRing struct {
	*particles.Pooled
	pools    [depth]manager.Snapshot
	emitters [depth]particles.Emitter
}

func (r *pooledRing) save(i int) {
	check(r.Manager.Save(&r.pools[i]))
	r.emitters[i] = r.Emitter
}

func (r *pooledRing) restore(i int) {
	check(r.Manager.Restore(&r.pools[i]))
	r.Emitter = r.emitters[i]
}

func play(r rewinder) {
	for i := range depth {
		r.save(i)
		r.Frame()
	}
}

func rewind(b *bench) {
	for _, n := range []int{10_000, b.size(100_000)} {
		for _, c := range []struct {
			loop particles.Loop
			name string
		}{{particles.Update, ""}, {particles.Timers, ", a timer on each"}} {
			ours := &pooledRing{Pooled: must(particles.NewPooled(n, c.loop))}
			settle(ours)
			play(ours)
			// The slice has a ring too, so that both sides meet the same caches.
			live, ring := copyOf(ours.Pool), [depth][]object{}
			for i := range ring {
				ring[i] = copyOf(ours.Pool)
			}
			of := " of " + commas(n) + c.name + " / `copy` of a slice"
			b.compare("`Save`"+of, b.repeated(1, func() { ours.save(0) }), b.repeated(1, func() { copy(ring[0], live) }))
			b.compare("The same, each into a ring of 8", b.aroundTheRing(ours.save), b.aroundTheRing(func(i int) { copy(ring[i], live) }))
			b.compare("`Restore`, 8 frames back,"+of,
				b.after(func() { play(ours) }, func() { ours.restore(0) }),
				b.after(func() {
					for i := range ring {
						copy(ring[i], live)
						for j := range live {
							live[j].Step()
						}
					}
				}, func() { copy(live, ring[0]) }))
		}

		ours, theirs := &pooledRing{Pooled: must(particles.NewPooled(n, particles.Update))}, newSlotMap(n)
		settle(ours, theirs)
		rollBack := func(r rewinder) side {
			play(r)
			return b.repeated(1, func() { r.restore(0); play(r) })
		}
		b.compare("Whole rollback of 8 frames of "+commas(n)+" / hand-written slot map", rollBack(ours), rollBack(theirs))
		if particles.Checksum(ours) != particles.Checksum(theirs) {
			check(errors.New("the rollbacks ended in different states"))
		}
	}
}

func (b *bench) aroundTheRing(work func(i int)) side {
	return b.repeated(depth, func() {
		for i := range depth {
			work(i)
		}
	})
}

// after is the side that times work alone, with prepare before each call.
func (b *bench) after(prepare, work func()) side {
	return func() float64 {
		var times []float64
		for start := time.Now(); len(times) < 3 || time.Since(start) < b.slice; {
			prepare()
			times = append(times, float64(timed(work)))
		}
		return median(times)
	}
}

// slotMap is what a rollback game would write for itself: objects packed in one slice,
// and a table of generations so that handles to them can go stale.
type slotMap struct {
	slotMapState
	ring [depth]slotMapState
}

type slotMapState struct {
	particles.Emitter
	objects []object
	slotOf  []int32 // for each object
	slots   []struct{ object, generation int32 }
	free    []int32
}

func (s *slotMapState) copyFrom(from *slotMapState) {
	*s = slotMapState{from.Emitter, append(s.objects[:0], from.objects...), append(s.slotOf[:0], from.slotOf...),
		append(s.slots[:0], from.slots...), append(s.free[:0], from.free...)}
}

func newSlotMap(n int) *slotMap {
	s := new(slotMap)
	s.objects, s.slots = make([]object, 0, n), make([]struct{ object, generation int32 }, n)
	for i := range int32(n) {
		s.free = append(s.free, i)
	}
	s.refill()
	return s
}

func (s *slotMap) save(i int)    { s.ring[i].copyFrom(&s.slotMapState) }
func (s *slotMap) restore(i int) { s.copyFrom(&s.ring[i]) }

func (s *slotMap) Frame() {
	live := s.objects
	for i := 0; i < len(live); {
		if live[i].Step() {
			i++
			continue
		}
		last := len(live) - 1
		s.slots[s.slotOf[i]].generation++
		s.free = append(s.free, s.slotOf[i])
		live[i], s.slotOf[i] = live[last], s.slotOf[last]
		s.slots[s.slotOf[i]].object = int32(i)
		live = live[:last]
	}
	s.objects, s.slotOf = live, s.slotOf[:len(live)]
	s.refill()
}

func (s *slotMap) refill() {
	for _, slot := range s.free {
		n := len(s.objects)
		s.slots[slot].object = int32(n)
		s.objects, s.slotOf = s.objects[:n+1], append(s.slotOf, slot)
		s.Emit(&s.objects[n])
	}
	s.free = s.free[:0]
}

func (s *slotMap) Each(visit func(*object)) {
	for i := range s.objects {
		visit(&s.objects[i])
	}
}
