// Package netplay plays a duel on two peers with rollback, over a simulated link.
package netplay

import "github.com/gamepool/gamepool/cmd/demo/internal/duel"

// Peer is one player's machine. It never waits for the other's input: it guesses that
// the last one is still held, and plays again from the first frame where that was wrong.
type Peer struct {
	World *duel.World

	player    int
	history   []frame // a ring, as long as the longest delay needs
	confirmed int     // frames for which the other's input has arrived
	latest    duel.Input
	wrongFrom int // the first frame that was played on a wrong guess, or World.Frame
}

type frame struct {
	before   duel.Moment
	inputs   [2]duel.Input
	checksum uint64 // afterwards
}

func (p *Peer) frame(n int) *frame { return &p.history[n%len(p.history)] }

// receive takes the other's input for the next unconfirmed frame. Inputs arrive in order.
func (p *Peer) receive(in duel.Input) {
	f := p.frame(p.confirmed)
	if p.confirmed < p.World.Frame && f.inputs[1-p.player] != in {
		p.wrongFrom = min(p.wrongFrom, p.confirmed)
	}
	f.inputs[1-p.player], p.latest = in, in
	p.confirmed++
}

// rollBack plays the frames since a wrong guess again, and returns how many.
func (p *Peer) rollBack() (depth int, err error) {
	now := p.World.Frame
	if depth = now - p.wrongFrom; depth > 0 {
		err = p.World.Restore(&p.frame(p.wrongFrom).before)
	}
	for err == nil && p.World.Frame < now {
		err = p.play(p.frame(p.World.Frame).inputs[p.player])
	}
	return depth, err
}

// play runs one frame with this player's input.
func (p *Peer) play(own duel.Input) error {
	f := p.frame(p.World.Frame)
	if f.inputs[p.player] = own; p.World.Frame >= p.confirmed {
		f.inputs[1-p.player] = p.latest
	}
	if err := p.World.Save(&f.before); err != nil {
		return err
	}
	p.World.Step(f.inputs)
	f.checksum, p.wrongFrom = p.World.Checksum(), p.World.Frame
	return nil
}
