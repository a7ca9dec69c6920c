package typical

// Pointers is the usual []*T: each object is allocated, and the list is filtered in place.
func Pointers(l Level) *Game { return &Game{storage: newPointerGame(l)} }

type pointerShot struct {
	body
	target *actor
	_      [32]byte
}

type pointerGame struct {
	actors []*list[*actor, *actor]
	shots  []*list[*pointerShot, *actor]
	sparks []*list[*spark, *actor]
}

func newPointerGame(l Level) *pointerGame {
	return &pointerGame{makeLists[*actor, *actor](l.actors, actorLife), makeLists[*pointerShot, *actor](l.shots, shotLife), makeLists[*spark, *actor](l.sparks, sparkLife)}
}

func (g *pointerGame) update() {
	for _, p := range g.actors {
		kept := p.items[:0]
		for _, a := range p.items {
			if a.move() {
				kept = append(kept, a)
			}
		}
		p.items = kept
	}
	for _, p := range g.shots {
		kept := p.items[:0]
		for _, s := range p.items {
			if s.target.life > 0 {
				s.steer(&s.target.body)
			}
			if s.move() {
				kept = append(kept, s)
			}
		}
		p.items = kept
	}
	for _, p := range g.sparks {
		kept := p.items[:0]
		for _, s := range p.items {
			if s.move() {
				kept = append(kept, s)
			}
		}
		p.items = kept
	}
}

func (g *pointerGame) spawn() {
	for _, p := range g.actors {
		for len(p.items) < p.want {
			a := &actor{body: p.next(), name: "actor"}
			p.items, p.latest[a.id%recent] = append(p.items, a), a
		}
	}
	for i, p := range g.shots {
		for len(p.items) < p.want {
			b := p.next()
			p.items = append(p.items, &pointerShot{body: b, target: g.actors[i].latest[b.id%recent]})
		}
	}
	for _, p := range g.sparks {
		for len(p.items) < p.want {
			p.items = append(p.items, &spark{body: p.next()})
		}
	}
}

func (g *pointerGame) collide() {
	for i, p := range g.shots {
		targets := g.actors[i].items
		for _, s := range p.items {
			for _, a := range targets {
				hit(&s.body, a)
			}
		}
	}
	crowd := g.actors[len(g.actors)-3].items
	for i, a := range crowd {
		for _, b := range crowd[i+1:] {
			bump(a, b)
		}
	}
}

func (g *pointerGame) draw(to *screen) {
	for _, p := range g.actors {
		for _, a := range p.items {
			to.put(&a.body, a.hits)
		}
	}
	to.ordered = len(to.sprites)
	for _, p := range g.shots {
		for _, s := range p.items {
			to.put(&s.body, 0)
		}
	}
	for _, p := range g.sparks {
		for _, s := range p.items {
			to.put(&s.body, 0)
		}
	}
}

func (*pointerGame) tick() {}
