package duel

import (
	"fmt"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager/managertest"
)

func newMatch(t *testing.T, seed uint64, joinAt, delay int) *Match {
	t.Helper()
	m, err := NewMatch(seed, joinAt, delay)
	NoError(t, err)
	return m
}

func (m *Match) playTo(end int) (err error) {
	for err == nil && m.Agreed < end {
		_, err = m.Step(end)
	}
	return err
}

func TestPeersAgreeWithARunThatHadNoDelay(t *testing.T) {
	for seed := range uint64(3) {
		want := newMatch(t, seed, 0, 0)
		NoError(t, want.playTo(600))
		Equal(t, "without a delay", want.Reports, [2]Report{})
		for _, delay := range []int{1, 8, 50, 600} {
			m := newMatch(t, seed, 0, delay)
			NoError(t, m.playTo(600))
			for i, p := range m.Peers {
				r, missiles := m.Reports[i], p.Missiles.Stats()
				Equal(t, "the end", p.Checksum(600), want.Peers[0].Checksum(600))
				Equal(t, "it rolled back, within the delay", r.Rollbacks > 10 && r.Deepest <= min(delay, Ahead), true)
				Equal(t, "it stalled", r.Stalls > 0, delay > Ahead)
				shots := want.Peers[i].Sounds // a wrong guess may add some that never happen
				Equal(t, "about one sound for each shot", p.Sounds >= shots && p.Sounds < 2*shots, true)
				Equal(t, "ships fell, timers fired and pools shrank", p.Score != [2]int{} && missiles.Expired > 0 && missiles.Destroyed > 0, true)
			}
		}
	}
}

func TestLateJoinerStaysInStepForTenThousandFrames(t *testing.T) {
	const end = 10_300
	always := newMatch(t, 1, end, 0).Peers[0]
	for _, joinAt := range []int{137, 300} {
		m := newMatch(t, 1, joinAt, 8)
		Equal(t, "it joined in the thick of it", m.Peers[1].Missiles.Len() > 0 && m.Peers[1].Frame == joinAt, true)
		NoError(t, m.playTo(end))
		Equal(t, "the end", m.Peers[1].Checksum(end), always.Checksum(end))
	}
}

func TestPeersThatPartShowTheFirstLineThatDiffers(t *testing.T) {
	for _, delay := range []int{0, 8, 100} {
		for frame := 1; frame < 30; frame++ {
			m := newMatch(t, 1, 0, delay)
			m.Stray(frame)
			state := fmt.Sprintf(`"state":{"Frame":%d,"Score":`, frame)
			Contains(t, fmt.Sprint(m.playTo(200)), fmt.Sprintf("parted in frame %d; line 3", frame), "peer 1: "+state+"[0,0]", "peer 2: "+state+"[0,1]")
		}
	}
}

func TestRulesReplay(t *testing.T) {
	m := newMatch(t, 1, 100, 0)
	w := m.Peers[0].World
	managertest.Replays(t, w.manager, func() {
		for range 200 {
			w.Step([2]Input{m.input(w.Frame, 0), m.input(w.Frame, 1)})
		}
	})
}
