package typical

import "slices"

// Slices is plain slices with swap-remove. Actors keep their order instead, and a target is
// an id with the index at which it was last seen.
func Slices(l Level) *Game { return &Game{storage: newSliceGame(l)} }

type handle struct{ index, id uint32 }

type handleShot struct {
	body
	target handle
	_      [32]byte
}

type list[E, R any] struct {
	spawner
	items  []E
	latest [recent]R
}

func makeLists[E, R any](sizes []int, life int) (lists []*list[E, R]) {
	for i, n := range sizes {
		lists = append(lists, &list[E, R]{spawner: newSpawner(n, life, i)})
	}
	return lists
}

type sliceGame struct {
	actors []*list[actor, handle]
	shots  []*list[handleShot, handle]
	sparks []*list[spark, handle]
}

func newSliceGame(l Level) *sliceGame {
	return &sliceGame{makeLists[actor, handle](l.actors, actorLife), makeLists[handleShot, handle](l.shots, shotLife), makeLists[spark, handle](l.sparks, sparkLife)}
}

func (h *handle) find(actors []actor) *actor {
	for i := min(int(h.index), len(actors)-1); i >= 0 && h.id != 0 && actors[i].id >= h.id; i-- {
		if actors[i].id == h.id {
			h.index = uint32(i)
			return &actors[i]
		}
	}
	h.id = 0
	return nil
}

func (g *sliceGame) update() {
	for _, p := range g.actors {
		items := p.items
		for i := len(items) - 1; i >= 0; i-- {
			if !items[i].move() {
				items = slices.Delete(items, i, i+1)
			}
		}
		p.items = items
	}
	for k, p := range g.shots {
		items, actors := p.items, g.actors[k].items
		for i := 0; i < len(items); {
			s := &items[i]
			if t := s.target.find(actors); t != nil {
				s.steer(&t.body)
			}
			if s.move() {
				i++
			} else {
				*s, items = items[len(items)-1], items[:len(items)-1]
			}
		}
		p.items = items
	}
	for _, p := range g.sparks {
		items := p.items
		for i := 0; i < len(items); {
			if s := &items[i]; s.move() {
				i++
			} else {
				*s, items = items[len(items)-1], items[:len(items)-1]
			}
		}
		p.items = items
	}
}

func (g *sliceGame) spawn() {
	for _, p := range g.actors {
		for len(p.items) < p.want {
			p.items = append(p.items, actor{body: p.next(), name: "actor"})
			p.latest[p.id%recent] = handle{uint32(len(p.items) - 1), p.id}
		}
	}
	for i, p := range g.shots {
		for len(p.items) < p.want {
			b := p.next()
			p.items = append(p.items, handleShot{body: b, target: g.actors[i].latest[b.id%recent]})
		}
	}
	for _, p := range g.sparks {
		for len(p.items) < p.want {
			p.items = append(p.items, spark{body: p.next()})
		}
	}
}

func collideSlices(shots []handleShot, actors []actor) {
	for i := range shots {
		for j := range actors {
			hit(&shots[i].body, &actors[j])
		}
	}
}

func bumpSlice(crowd []actor) {
	for i := range crowd {
		a, rest := &crowd[i], crowd[i+1:]
		for j := range rest {
			bump(a, &rest[j])
		}
	}
}

func (g *sliceGame) collide() {
	for i, p := range g.shots {
		collideSlices(p.items, g.actors[i].items)
	}
	bumpSlice(g.actors[len(g.actors)-3].items)
}

func (g *sliceGame) draw(to *screen) {
	for _, p := range g.actors {
		for i, items := 0, p.items; i < len(items); i++ {
			to.put(&items[i].body, items[i].hits)
		}
	}
	to.ordered = len(to.sprites)
	for _, p := range g.shots {
		for i, items := 0, p.items; i < len(items); i++ {
			to.put(&items[i].body, 0)
		}
	}
	for _, p := range g.sparks {
		for i, items := 0, p.items; i < len(items); i++ {
			to.put(&items[i].body, 0)
		}
	}
}

func (*sliceGame) tick() {}
