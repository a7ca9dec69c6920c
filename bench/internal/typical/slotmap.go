package typical

// SlotMaps is a generational slot map for each pool: packed objects, a table of slots, and
// for age order a list of handles.
func SlotMaps(l Level) *Game { return &Game{storage: newSlotGame(l)} }

type slotMap[T any] struct {
	spawner
	items  []T
	slotOf []uint32 // for each item
	slots  []handle // the item's index and the slot's generation
	free   []uint32
	byAge  []handle
	latest [recent]handle
}

func makeSlotMaps[T any](sizes []int, life int) (maps []*slotMap[T]) {
	for i, n := range sizes {
		maps = append(maps, &slotMap[T]{spawner: newSpawner(n, life, i)})
	}
	return maps
}

func (m *slotMap[T]) add() (handle, *T) {
	slot := uint32(len(m.slots))
	if n := len(m.free); n > 0 {
		slot, m.free = m.free[n-1], m.free[:n-1]
	} else {
		m.slots = append(m.slots, handle{})
	}
	m.slots[slot].index = uint32(len(m.items))
	m.items, m.slotOf = append(m.items, *new(T)), append(m.slotOf, slot)
	return handle{slot, m.slots[slot].id}, &m.items[len(m.items)-1]
}

func (m *slotMap[T]) get(h handle) *T {
	if s := m.slots[h.index]; s.id == h.id {
		return &m.items[s.index]
	}
	return nil
}

func (m *slotMap[T]) removeAt(i int) {
	last, slot := len(m.items)-1, m.slotOf[i]
	m.slots[m.slotOf[last]].index = uint32(i)
	m.items[i], m.slotOf[i] = m.items[last], m.slotOf[last]
	m.items, m.slotOf, m.free = m.items[:last], m.slotOf[:last], append(m.free, slot)
	m.slots[slot].id++
}

type slotGame struct {
	actors []*slotMap[actor]
	shots  []*slotMap[handleShot]
	sparks []*slotMap[spark]
}

func newSlotGame(l Level) *slotGame {
	return &slotGame{makeSlotMaps[actor](l.actors, actorLife), makeSlotMaps[handleShot](l.shots, shotLife), makeSlotMaps[spark](l.sparks, sparkLife)}
}

func (g *slotGame) update() {
	for _, p := range g.actors {
		for i := len(p.items) - 1; i >= 0; i-- {
			if !p.items[i].move() {
				p.removeAt(i)
			}
		}
	}
	for k, p := range g.shots {
		actors := g.actors[k]
		for i := len(p.items) - 1; i >= 0; i-- {
			s := &p.items[i]
			if t := actors.get(s.target); t != nil {
				s.steer(&t.body)
			}
			if !s.move() {
				p.removeAt(i)
			}
		}
	}
	for _, p := range g.sparks {
		for i := len(p.items) - 1; i >= 0; i-- {
			if !p.items[i].move() {
				p.removeAt(i)
			}
		}
	}
}

func (g *slotGame) spawn() {
	for _, p := range g.actors {
		for len(p.items) < p.want {
			h, a := p.add()
			a.body, a.name = p.next(), "actor"
			p.byAge, p.latest[a.id%recent] = append(p.byAge, h), h
		}
	}
	for i, p := range g.shots {
		for len(p.items) < p.want {
			_, s := p.add()
			s.body = p.next()
			s.target = g.actors[i].latest[s.id%recent]
		}
	}
	for _, p := range g.sparks {
		for len(p.items) < p.want {
			_, s := p.add()
			s.body = p.next()
		}
	}
}

func (g *slotGame) collide() {
	for i, p := range g.shots {
		collideSlices(p.items, g.actors[i].items)
	}
	bumpSlice(g.actors[len(g.actors)-3].items)
}

func (g *slotGame) draw(to *screen) {
	for _, p := range g.actors {
		kept := p.byAge[:0]
		for _, h := range p.byAge {
			if a := p.get(h); a != nil {
				to.put(&a.body, a.hits)
				kept = append(kept, h)
			}
		}
		p.byAge = kept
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

func (*slotGame) tick() {}
