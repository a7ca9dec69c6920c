package particles

import "slices"

// NewSlice is the speed limit: particles by value in one slice, with swap-remove.
// Nothing can keep a reference to one, because they move.
func NewSlice(n int) System {
	s := &slice{live: make([]Particle, n)}
	for i := range s.live {
		s.Emit(&s.live[i])
	}
	return s
}

type slice struct {
	Emitter
	live []Particle
}

func (s *slice) Frame() {
	live := s.live
	for i := 0; i < len(live); {
		if live[i].Step() {
			i++
			continue
		}
		live[i] = live[len(live)-1]
		live = live[:len(live)-1]
	}
	for i := len(live); i < len(s.live); i++ {
		s.Emit(&s.live[i])
	}
}

func (s *slice) Each(visit func(*Particle)) {
	for i := range s.live {
		visit(&s.live[i])
	}
}

// pointers is the live list that the other hand-written systems share.
type pointers struct {
	Emitter
	live []*Particle
}

func newPointers(n int) pointers {
	s := pointers{live: make([]*Particle, n)}
	for i := range s.live {
		s.live[i] = new(Particle)
		s.Emit(s.live[i])
	}
	return s
}

func (s *pointers) Each(visit func(*Particle)) {
	for _, p := range s.live {
		visit(p)
	}
}

// NewNaive allocates every particle, and filters its list in place, which keeps
// the order of spawning.
func NewNaive(n int) System { return &naive{newPointers(n)} }

type naive struct{ pointers }

func (s *naive) Frame() {
	live, kept := s.live, 0
	for _, p := range live {
		if p.Step() {
			live[kept] = p
			kept++
		}
	}
	for ; kept < len(live); kept++ {
		live[kept] = new(Particle)
		s.Emit(live[kept])
	}
}

// NewTwoLists is the pool of many tutorials: a live list and a dead one, where
// releasing searches the live list for its particle.
func NewTwoLists(n int) System { return &twoLists{pointers: newPointers(n)} }

type twoLists struct {
	pointers
	dead []*Particle
}

func (s *twoLists) Frame() {
	for i := len(s.live) - 1; i >= 0; i-- {
		if p := s.live[i]; !p.Step() {
			s.release(p)
		}
	}
	for _, p := range s.dead {
		s.Emit(p)
	}
	s.live, s.dead = append(s.live, s.dead...), s.dead[:0]
}

func (s *twoLists) release(p *Particle) {
	i := slices.Index(s.live, p)
	s.live, s.dead = slices.Delete(s.live, i, i+1), append(s.dead, p)
}

// NewPartitioned is the classic fast pool: one list of pointers with the live
// ones first, where releasing is a swap.
func NewPartitioned(n int) System { return &partitioned{newPointers(n)} }

type partitioned struct{ pointers }

func (s *partitioned) Frame() {
	all, alive := s.live, len(s.live)
	for i := 0; i < alive; {
		if all[i].Step() {
			i++
			continue
		}
		alive--
		all[i], all[alive] = all[alive], all[i]
	}
	for _, p := range all[alive:] {
		s.Emit(p)
	}
}
