package netplay

import (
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

	undelayed *duel.World
	checksums []uint64 // a ring of undelayed's
	held      [2]duel.Input
	inFlight  [2][]packet // to each peer, in order
	delay     int

	players, link *rand.Rand // apart, so that the delay does not change the play
}

// Report is what happened to one peer.
type Report struct {
	Rollbacks int
	Deepest   int
	Replayed  int // frames, in all
	Confirmed int // frames whose checksums were compared
	Differing int
	FirstBad  int `json:",omitempty"` // the first of those, counting from 1
}

type packet struct {
	input   duel.Input
	arrival int // frame
}

// NewMatch returns a match in which an input takes 0 to delay frames to arrive.
func NewMatch(seed uint64, delay int) (*Match, error) {
	m := &Match{
		checksums: make([]uint64, delay+2), delay: delay,
		players: rand.New(rand.NewPCG(seed, 1)), link: rand.New(rand.NewPCG(seed, 2)),
	}
	var errs [3]error
	for i := range m.Peers {
		m.Peers[i] = &Peer{player: i, history: make([]frame, delay+2)}
		m.Peers[i].World, errs[i] = duel.New(seed)
	}
	m.undelayed, errs[2] = duel.New(seed)
	return m, errors.Join(errs[:]...)
}

// Frame returns how many frames have been played.
func (m *Match) Frame() int { return m.undelayed.Frame }

// Checksum is that of the world without delay.
func (m *Match) Checksum() uint64 { return m.undelayed.Checksum() }

// Step plays one frame everywhere, and returns how far each peer rolled back first.
func (m *Match) Step() (depths [2]int, err error) {
	now := m.Frame()
	for i := range m.held {
		if m.players.IntN(6) == 0 {
			m.held[i] = duel.Input{Move: m.players.IntN(3) - 1, Fire: m.players.IntN(4) > 0}
		}
		m.inFlight[1-i] = append(m.inFlight[1-i], packet{m.held[i], now + m.link.IntN(m.delay+1)})
	}
	if depths, err = m.deliver(now); err != nil {
		return depths, err
	}
	m.undelayed.Step(m.held)
	m.checksums[now%len(m.checksums)] = m.undelayed.Checksum()
	err = errors.Join(m.Peers[0].play(m.held[0]), m.Peers[1].play(m.held[1]))
	m.compare()
	return depths, err
}

// Finish lets the last inputs arrive, so that every frame is confirmed.
func (m *Match) Finish() (depths [2]int, err error) {
	depths, err = m.deliver(m.Frame() + m.delay)
	m.compare()
	return depths, err
}

// deliver hands over what has arrived by a frame. A late packet holds up those behind it.
func (m *Match) deliver(now int) (depths [2]int, err error) {
	for i, p := range m.Peers {
		for ; len(m.inFlight[i]) > 0 && m.inFlight[i][0].arrival <= now; m.inFlight[i] = m.inFlight[i][1:] {
			p.receive(m.inFlight[i][0].input)
		}
		if depths[i], err = p.rollBack(); err != nil {
			return depths, err
		}
		if r := &m.Reports[i]; depths[i] > 0 {
			r.Rollbacks, r.Deepest, r.Replayed = r.Rollbacks+1, max(r.Deepest, depths[i]), r.Replayed+depths[i]
		}
	}
	return depths, nil
}

// compare checks each newly confirmed frame against the world without delay.
func (m *Match) compare() {
	for i, p := range m.Peers {
		for r := &m.Reports[i]; r.Confirmed < p.confirmed; r.Confirmed++ {
			if p.frame(r.Confirmed).checksum == m.checksums[r.Confirmed%len(m.checksums)] {
				continue
			}
			if r.Differing++; r.FirstBad == 0 {
				r.FirstBad = r.Confirmed + 1
			}
		}
	}
}
