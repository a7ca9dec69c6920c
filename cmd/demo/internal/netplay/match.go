package netplay

import (
	"cmp"
	"errors"
	"math/rand/v2"

	"github.com/gamepool/gamepool/cmd/demo/internal/duel"
)

// MaxDelay is the longest delay that a link can have, in frames.
const MaxDelay = 600

// Match is two peers, the link between them, and a third world that has no delay.
type Match struct {
	Peers   [2]*Peer
	Reports [2]Report

	undelayed *duel.World     // as far as the peer that is ahead
	truth     [2 * Ring]truth // a ring of its frames
	held      [2]duel.Input
	inFlight  [2][]packet // to each peer, in order
	delay     int
	now       int // real time in frames, which also passes during a stall

	players, link *rand.Rand // apart, so that the delay does not change the play
}

type truth struct {
	inputs   [2]duel.Input
	fired    [2]bool
	checksum uint64
}

// Report is what happened to one peer.
type Report struct {
	Rollbacks int
	Deepest   int
	Replayed  int // frames, in all
	Confirmed int // frames whose checksums were compared
	Differing int
	FirstBad  int `json:",omitempty"` // the first of those, counting from 1
	Stalls    int `json:",omitempty"` // frames spent waiting at the end of the ring
}

type packet struct {
	input   duel.Input
	arrival int // in real time
}

// NewMatch returns a match in which an input takes 0 to delay frames to arrive.
func NewMatch(seed uint64, delay int) (*Match, error) {
	m := &Match{
		delay:   delay,
		players: rand.New(rand.NewPCG(seed, 1)), link: rand.New(rand.NewPCG(seed, 2)),
	}
	var errs [3]error
	for i := range m.Peers {
		m.Peers[i] = &Peer{player: i}
		m.Peers[i].World, errs[i] = duel.New(seed)
	}
	m.undelayed, errs[2] = duel.New(seed)
	return m, errors.Join(errs[:]...)
}

// Frame returns how many frames have been played.
func (m *Match) Frame() int { return m.undelayed.Frame }

// Checksum is that of the world without delay.
func (m *Match) Checksum() uint64 { return m.undelayed.Checksum() }

// Step lets one frame of real time pass, and returns how far each peer rolled back in it.
func (m *Match) Step() (depths [2]int, err error) { return m.step(m.Frame() + 1) }

// Finish lets the last inputs arrive, so that every frame is confirmed.
func (m *Match) Finish() (depths [2]int, err error) {
	for end := m.Frame(); err == nil && min(m.Reports[0].Confirmed, m.Reports[1].Confirmed) < end; {
		m.now += m.delay
		depths, err = m.step(end)
	}
	return depths, err
}

// step has each peer play a frame, unless it is stalled or has reached the end.
func (m *Match) step(end int) (depths [2]int, err error) {
	var plays [2]bool
	for i, p := range m.Peers {
		switch {
		case p.World.Frame == end:
		case p.stalled():
			m.Reports[i].Stalls++
		default:
			plays[i] = true
			m.inFlight[1-i] = append(m.inFlight[1-i], packet{m.truthOf(p.World.Frame).inputs[i], m.now + m.link.IntN(m.delay+1)})
		}
	}
	depths, err = m.deliver()
	for i, p := range m.Peers {
		if plays[i] && err == nil {
			err = p.advance(m.truthOf(p.World.Frame).inputs[i])
		}
	}
	m.compare()
	m.now++
	return depths, err
}

// truthOf returns a frame of the world without delay, and plays it if it is the next.
func (m *Match) truthOf(frame int) *truth {
	t := &m.truth[frame%len(m.truth)]
	if frame < m.Frame() {
		return t
	}
	for i := range m.held {
		if m.players.IntN(6) == 0 {
			m.held[i] = duel.Input{Move: m.players.IntN(3) - 1, Fire: m.players.IntN(4) > 0}
		}
	}
	t.inputs, t.fired = m.held, m.undelayed.Step(m.held)
	t.checksum = m.undelayed.Checksum()
	return t
}

// deliver hands over what has arrived by now. A late packet holds up those behind it.
func (m *Match) deliver() (depths [2]int, err error) {
	for i, p := range m.Peers {
		for ; len(m.inFlight[i]) > 0 && m.inFlight[i][0].arrival <= m.now; m.inFlight[i] = m.inFlight[i][1:] {
			p.receive(m.inFlight[i][0].input)
		}
		depths[i], err = p.rollBack()
		if err != nil {
			return depths, err
		}
		if r := &m.Reports[i]; depths[i] > 0 {
			r.Rollbacks, r.Deepest, r.Replayed = r.Rollbacks+1, max(r.Deepest, depths[i]), r.Replayed+depths[i]
		}
	}
	return depths, nil
}

// compare checks each newly confirmed frame against the world without delay: its state,
// and that every shot was heard.
func (m *Match) compare() {
	for i, p := range m.Peers {
		for r := &m.Reports[i]; r.Confirmed < min(p.confirmed, p.World.Frame); r.Confirmed++ {
			got, want := p.frame(r.Confirmed), m.truthOf(r.Confirmed)
			silent := want.fired[0] && !got.heard[0] || want.fired[1] && !got.heard[1]
			if got.checksum != want.checksum || silent {
				r.Differing++
				r.FirstBad = cmp.Or(r.FirstBad, r.Confirmed+1)
			}
		}
	}
}
