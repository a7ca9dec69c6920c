// Package netplay plays a duel on two peers with rollback, over a simulated link.
package netplay

import "github.com/gamepool/gamepool/cmd/demo/internal/duel"

// Ring is how many frames a peer keeps, and so how far it can roll back.
const Ring = 16

// Peer is one player's machine. It does not wait for the other's input: it guesses that the
// last one is still held, and plays again from the first frame where that was wrong.
type Peer struct {
	World  *duel.World
	Sounds int // shots that it has played

	player    int
	history   [Ring]frame
	theirs    [2 * Ring]duel.Input // the other peer may be a ring ahead, or a ring behind
	confirmed int                  // frames for which the other's input has arrived
	latest    duel.Input
	wrongFrom int // the first frame that was played on a wrong guess, or World.Frame
}

type frame struct {
	before   duel.Moment
	inputs   [2]duel.Input
	heard    [2]bool // each player's shot has been played, in any playing of this frame
	checksum uint64  // afterwards
}

func (p *Peer) frame(n int) *frame { return &p.history[n%Ring] }

// stalled reports that one more frame would overwrite a snapshot which a late input may need.
func (p *Peer) stalled() bool { return p.World.Frame-p.confirmed >= Ring }

// receive takes the other's input for the next unconfirmed frame. Inputs arrive in order.
func (p *Peer) receive(in duel.Input) {
	if p.confirmed < p.World.Frame && p.frame(p.confirmed).inputs[1-p.player] != in {
		p.wrongFrom = min(p.wrongFrom, p.confirmed)
	}
	p.theirs[p.confirmed%len(p.theirs)], p.latest = in, in
	p.confirmed++
}

// rollBack plays the frames since a wrong guess again, and returns how many.
func (p *Peer) rollBack() (depth int, err error) {
	now := p.World.Frame
	depth = now - p.wrongFrom
	if depth > 0 {
		err = p.World.Restore(&p.frame(p.wrongFrom).before)
	}
	for err == nil && p.World.Frame < now {
		err = p.play()
	}
	return depth, err
}

// advance plays a new frame with this player's input.
func (p *Peer) advance(own duel.Input) error {
	f := p.frame(p.World.Frame)
	f.inputs[p.player], f.heard = own, [2]bool{}
	return p.play()
}

func (p *Peer) play() error {
	n := p.World.Frame
	f := p.frame(n)
	f.inputs[1-p.player] = p.latest
	if n < p.confirmed {
		f.inputs[1-p.player] = p.theirs[n%len(p.theirs)]
	}
	if err := p.World.Save(&f.before); err != nil {
		return err
	}
	// The other player's shot first happens in a replay, so a replay must not be silent.
	for player, fired := range p.World.Step(f.inputs) {
		if fired && !f.heard[player] {
			f.heard[player] = true
			p.Sounds++
		}
	}
	f.checksum, p.wrongFrom = p.World.Checksum(), p.World.Frame
	return nil
}
