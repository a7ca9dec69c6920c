package main

import (
	"encoding/json"
	"fmt"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

func joined(t *testing.T, frame int, speaker func(int, Sound)) [2]*Peer {
	t.Helper()
	peers, err := join(frame, speaker)
	NoError(t, err)
	return peers
}

func silence(int, Sound) {}

func checksum(t *testing.T, p *Peer) uint32 {
	t.Helper()
	sum, err := p.Checksum()
	NoError(t, err)
	return sum
}

func TestPeersChecksumsAgreeAcrossRollbacksAndStalls(t *testing.T) {
	undelayed := joined(t, 400, silence)[0]
	for _, delay := range []int{0, 3, ring - 1, ring + 1, 40} {
		peers, stalled := joined(t, 0, silence), false
		NoError(t, playOn(peers, 400, delay, func() { stalled = stalled || peers[0].Stalled() }))
		Equal(t, "stalled", stalled, delay >= ring)
		Equal(t, "played again", peers[0].missiles.Stats().Gets > undelayed.missiles.Stats().Gets, true)
		for _, p := range peers {
			Equal(t, fmt.Sprint("checksum with a delay of ", delay), checksum(t, p), checksum(t, undelayed))
		}
	}
}

func TestChecksumNoticesAFieldALinkAndATimer(t *testing.T) {
	for name, meddle := range map[string]func(pool.Item[Missile]){
		"field": func(m pool.Item[Missile]) { m.Value.X++ },
		"link":  func(m pool.Item[Missile]) { m.Value.Target = Link{} },
		"timer": func(m pool.Item[Missile]) { m.Ref.ReleaseAfter(100 * frameTime) },
	} {
		peers := joined(t, 100, silence)
		meddle(peers[1].missiles.AppendTo(nil)[0])
		Equal(t, name+" went unnoticed", checksum(t, peers[0]) == checksum(t, peers[1]), false)
	}
}

func TestLateJoinerStaysInStepForAThousandFrames(t *testing.T) {
	met := map[string]bool{}
	for frame := 100; frame < 130; frame++ {
		peers, lastTimer := joined(t, frame, silence), 0
		for _, m := range peers[1].missiles.InOrder() {
			met[fmt.Sprint("has a number: ", m.Target.No != 0, ", alive: ", m.Target.ref.Active())] = true
			met[fmt.Sprint("refreshed: ", m.TimerNo < lastTimer)], lastTimer = true, m.TimerNo
		}
		for end := frame + 1; end <= frame+1000; end++ {
			if end > frame+40 { // what was loaded has ended by now, so compare less often
				end += 39
			}
			NoError(t, playOn(peers, end, 5, func() {}))
			Equal(t, fmt.Sprint("joined in ", frame, ", checksum in ", end), checksum(t, peers[1]), checksum(t, peers[0]))
		}
		Equal(t, "frames", peers[1].Frame, frame+1000)
	}
	Equal(t, fmt.Sprint("kinds of link and timer in ", met), len(met), 5)
}

func TestBadSavedGameIsAnError(t *testing.T) {
	tooMany, err := json.Marshal(saved{Missiles: make([]entry[Missile], 41)})
	NoError(t, err)
	ErrorIs(t, joined(t, 0, silence)[0].Load(tooMany), pool.ErrExhausted)
	Equal(t, "half a file loads", joined(t, 0, silence)[0].Load(tooMany[:20]) == nil, false)
}

func TestSoundsPlayOnceAndSpritesEndUpRight(t *testing.T) {
	want, got := map[Sound]int{}, [2]map[Sound]int{{}, {}}
	joined(t, 500, func(_ int, s Sound) { want[s]++ })
	peers := joined(t, 0, func(player int, s Sound) { got[player][s]++ })
	NoError(t, playOn(peers, 500, 6, func() {
		for _, p := range peers {
			visible := 0
			for s := range p.engine.Sprites {
				if s.Visible {
					visible++
				}
			}
			Equal(t, "visible sprites", visible, p.missiles.Len())
			for _, m := range p.missiles.All() {
				Equal(t, "a missile has a visible sprite", m.sprite.Visible && p.engine.Sprites[m.sprite], true)
			}
			AtMost(t, "sounds remembered", len(p.engine.played), 2*(ring+1))
		}
	}))
	Equal(t, "there were shots", len(want) > 100, true)
	for i, p := range peers {
		for shot := range want {
			Equal(t, fmt.Sprint("times that ", shot, " was heard"), got[i][shot], 1)
		}
		for shot, times := range got[i] { // a wrong guess plays some that never happen
			Equal(t, fmt.Sprint("times that ", shot, " was heard"), times, 1)
		}
		p.manager.Close()
		Equal(t, "sprites left", len(p.engine.Sprites), 0)
	}
}
