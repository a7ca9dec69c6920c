package duel

import (
	"errors"
	"strings"

	"github.com/gamepool/gamepool/manager"
)

// Ahead is how many frames a peer plays on a guess before it waits.
const Ahead = 16

// ring is long enough to keep a frame until the other peer has confirmed it too.
const ring = 2*Ahead + 2

// Peer is one player's machine. It does not wait for the other's input: it guesses that the
// last one is still held, and plays again from the first frame where that was wrong.
type Peer struct {
	*World
	Sounds int // shots that it has played

	player    int
	confirmed int   // the other's input has arrived for the frames before this
	latest    Input // the last of those
	inputs    map[int][2]Input
	history   [ring]moment
	meddle    func(*World) // see Match.Stray
}

// moment is the world before a frame.
type moment struct {
	snapshot manager.Snapshot
	checksum uint64
	heard    [2]bool // each player's shot has been played, in any playing of the frame
}

// NewPeer plays on from w, which must be at a frame that both players have confirmed.
func NewPeer(w *World, player int) (*Peer, error) {
	p := &Peer{World: w, player: player, confirmed: w.Frame, inputs: map[int][2]Input{}}
	return p, p.record()
}

func (p *Peer) at(frame int) *moment { return &p.history[frame%ring] }

func (p *Peer) record() (err error) {
	now := p.at(p.Frame)
	now.checksum, err = p.saver.Checksum()
	return errors.Join(err, p.manager.Save(&now.snapshot))
}

// Stalled reports that the peer has to wait, or its ring would lose a frame that it may yet need.
func (p *Peer) Stalled() bool { return p.Frame-p.confirmed >= Ahead }

// Advance plays a new frame. Do not call it while Stalled.
func (p *Peer) Advance(own Input) error {
	p.setInput(p.Frame, p.player, own)
	delete(p.inputs, p.Frame-ring)
	p.at(p.Frame).heard = [2]bool{}
	return p.play()
}

// Receive takes the other player's next inputs, and returns how many frames it had to play again.
func (p *Peer) Receive(theirs []Input) (depth int, err error) {
	now, wrong := p.Frame, p.Frame
	for _, in := range theirs {
		if guess := p.setInput(p.confirmed, 1-p.player, in); guess != in {
			wrong = min(wrong, p.confirmed)
		}
		p.confirmed, p.latest = p.confirmed+1, in
	}
	if wrong < now {
		err = p.manager.Restore(&p.at(wrong).snapshot)
	}
	for err == nil && p.Frame < now {
		err = p.play()
	}
	return now - wrong, err
}

func (p *Peer) play() error {
	if p.Frame >= p.confirmed {
		p.setInput(p.Frame, 1-p.player, p.latest)
	}
	heard := &p.at(p.Frame).heard
	for player, fired := range p.Step(p.inputs[p.Frame]) {
		if fired && !heard[player] {
			heard[player] = true
			p.Sounds++
		}
	}
	if p.meddle != nil {
		p.meddle(p.World)
	}
	return p.record()
}

func (p *Peer) setInput(frame, player int, in Input) (old Input) {
	both := p.inputs[frame]
	old, both[player] = both[player], in
	p.inputs[frame] = both
	return old
}

// Settled is the latest frame that no input can change any more.
func (p *Peer) Settled() int { return min(p.confirmed, p.Frame) }

// Checksum is that of a frame in the ring.
func (p *Peer) Checksum(frame int) uint64 { return p.at(frame).checksum }

// File is the saved game of a frame in the ring.
func (p *Peer) File(frame int) (string, error) {
	var file strings.Builder
	now := p.at(p.Frame)
	err := errors.Join(p.manager.Restore(&p.at(frame).snapshot), p.saver.Write(&file), p.manager.Restore(&now.snapshot))
	return file.String(), err
}
