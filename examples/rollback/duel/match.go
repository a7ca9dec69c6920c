package duel

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
)

// Match is two peers, their players, and the link between them.
type Match struct {
	Peers   [2]*Peer
	Reports [2]Report
	Agreed  int // the latest frame whose checksums have been compared

	seed     uint64
	delay    int
	now      int // real time in frames, which also passes during a stall
	link     *rand.Rand
	inFlight [2][]packet // to each peer, in order
}

// Report is what happened to one peer.
type Report struct {
	Rollbacks, Deepest int
	Replayed           int // frames, in all
	Stalls             int `json:",omitempty"` // frames spent waiting
}

type packet struct {
	input   Input
	arrival int // in real time
}

// NewMatch has a host play up to a frame, where a second peer joins from its saved game. From then
// on an input takes 0 to delay frames to arrive.
func NewMatch(seed uint64, joinAt, delay int) (*Match, error) {
	m := &Match{Agreed: joinAt, seed: seed, delay: delay, link: rand.New(rand.NewPCG(seed, 1))}
	host, hostErr := NewWorld(seed)
	joiner, joinerErr := NewWorld(0) // the file has the host's random source
	if err := errors.Join(hostErr, joinerErr); err != nil {
		return nil, err
	}
	for host.Frame < joinAt {
		host.Step([2]Input{m.input(host.Frame, 0), m.input(host.Frame, 1)})
	}
	var file bytes.Buffer
	if err := errors.Join(host.saver.Write(&file), joiner.saver.Read(&file)); err != nil {
		return nil, err
	}
	m.Peers[0], hostErr = NewPeer(host, 0)
	m.Peers[1], joinerErr = NewPeer(joiner, 1)
	return m, errors.Join(hostErr, joinerErr)
}

// input is what a player holds down. It changes every few frames.
func (m *Match) input(frame, player int) Input {
	n := rand.NewPCG(m.seed, uint64(2*(frame/(6+player))+player+2)).Uint64()
	return Input{Move: int(n%3) - 1, Fire: n/3%4 > 0}
}

// Stray gives the second peer a bug, to show what a desync looks like: a point too many in a frame.
func (m *Match) Stray(frame int) {
	m.Peers[1].meddle = func(w *World) {
		if w.Frame == frame {
			w.Score[1]++
		}
	}
}

// Step lets one frame of real time pass, in which no peer plays beyond the frame end. It returns how
// far each rolled back. It is an error if the peers have parted.
func (m *Match) Step(end int) (depths [2]int, err error) {
	var errs [4]error
	var plays [2]bool
	for i, p := range m.Peers {
		if plays[i] = p.Frame < end && !p.Stalled(); plays[i] {
			m.inFlight[1-i] = append(m.inFlight[1-i], packet{m.input(p.Frame, i), m.now + m.link.IntN(m.delay+1)})
		} else if p.Frame < end {
			m.Reports[i].Stalls++
		}
	}
	for i, p := range m.Peers {
		depths[i], errs[i] = p.Receive(m.arrived(i))
		if r := &m.Reports[i]; depths[i] > 0 {
			r.Rollbacks, r.Deepest, r.Replayed = r.Rollbacks+1, max(r.Deepest, depths[i]), r.Replayed+depths[i]
		}
		if plays[i] {
			errs[2+i] = p.Advance(m.input(p.Frame, i))
		}
	}
	m.now++
	return depths, errors.Join(errors.Join(errs[:]...), m.compare())
}

// arrived takes what has reached a peer by now. A late packet holds up those behind it.
func (m *Match) arrived(to int) (inputs []Input) {
	for ; len(m.inFlight[to]) > 0 && m.inFlight[to][0].arrival <= m.now; m.inFlight[to] = m.inFlight[to][1:] {
		inputs = append(inputs, m.inFlight[to][0].input)
	}
	return inputs
}

func (m *Match) compare() error {
	a, b := m.Peers[0], m.Peers[1]
	for ; m.Agreed < min(a.Settled(), b.Settled()); m.Agreed++ {
		if frame := m.Agreed + 1; a.Checksum(frame) != b.Checksum(frame) {
			return m.parted(frame)
		}
	}
	return nil
}

// parted shows the first line on which the peers' files differ.
func (m *Match) parted(frame int) error {
	first, firstErr := m.Peers[0].File(frame)
	second, secondErr := m.Peers[1].File(frame)
	if err := errors.Join(firstErr, secondErr); err != nil {
		return err
	}
	a, b, line := strings.Split(first, "\n"), strings.Split(second, "\n"), 0
	for line < min(len(a), len(b))-1 && a[line] == b[line] {
		line++
	}
	return fmt.Errorf("the peers parted in frame %d; line %d of their files:\npeer 1: %s\npeer 2: %s", frame, line+1, a[line], b[line])
}
