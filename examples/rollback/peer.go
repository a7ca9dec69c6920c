package main

import "github.com/gamepool/gamepool/manager"

// ring is how many frames a peer keeps, and so how far it can roll back.
const ring = 8

// moment is the world before a frame.
type moment struct {
	pools manager.Snapshot
	state State
}

func (w *World) save(into *moment) error {
	into.state = w.State
	return w.manager.Save(&into.pools)
}

func (w *World) restore(from *moment) error {
	w.showMissiles(false) // now, while the loop still finds the ones that are about to end
	defer w.showMissiles(true)
	if err := w.manager.Restore(&from.pools); err != nil {
		return err
	}
	w.State = from.state
	return nil
}

func (w *World) showMissiles(visible bool) {
	for _, m := range w.missiles.All() {
		m.sprite.Visible = visible
	}
}

// Peer plays ahead of the other player's input, and guesses that it stays as it was.
type Peer struct {
	*World
	player    int
	confirmed int   // the other's input has arrived for the frames before this
	latest    Input // the last of those
	history   [ring]moment
	inputs    map[int][2]Input // by frame
}

// NewPeer plays on from w, which must be a frame that both players have confirmed.
func NewPeer(w *World, player int) *Peer {
	return &Peer{World: w, player: player, confirmed: w.Frame, inputs: map[int][2]Input{}}
}

// Stalled reports that one more frame would overwrite a snapshot which a late input may need.
func (p *Peer) Stalled() bool { return p.Frame-p.confirmed >= ring }

// Advance plays a new frame. Do not call it while Stalled.
func (p *Peer) Advance(own Input) error {
	p.setInput(p.Frame, p.player, own)
	delete(p.inputs, p.Frame-ring)
	p.engine.Forget(p.Frame - ring)
	return p.play()
}

// Receive takes the other player's next input, and rolls back if the guess was wrong.
func (p *Peer) Receive(theirs Input) error {
	frame, now := p.confirmed, p.Frame
	p.confirmed, p.latest = frame+1, theirs
	guess := p.setInput(frame, 1-p.player, theirs)
	if frame >= now || guess == theirs {
		return nil
	}
	err := p.restore(&p.history[frame%ring])
	for err == nil && p.Frame < now {
		err = p.play()
	}
	return err
}

func (p *Peer) play() error {
	if err := p.save(&p.history[p.Frame%ring]); err != nil {
		return err
	}
	if p.Frame >= p.confirmed {
		p.setInput(p.Frame, 1-p.player, p.latest)
	}
	p.Step(p.inputs[p.Frame])
	return nil
}

func (p *Peer) setInput(frame, player int, in Input) (old Input) {
	both := p.inputs[frame]
	old, both[player] = both[player], in
	p.inputs[frame] = both
	return old
}
