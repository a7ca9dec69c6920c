package netplay

import (
	"testing"

	"github.com/gamepool/gamepool/internal/testutil"
)

func played(t *testing.T, seed uint64, delay, frames int, meddle func(*Match)) *Match {
	t.Helper()
	m, err := NewMatch(seed, delay)
	for err == nil && m.Frame() < frames {
		meddle(m)
		_, err = m.Step()
	}
	testutil.NoError(t, err)
	_, err = m.Finish()
	testutil.NoError(t, err)
	return m
}

func TestPeersAgreeWithARunThatHadNoDelay(t *testing.T) {
	for seed := range uint64(5) {
		want := played(t, seed, 0, 600, func(*Match) {})
		testutil.Equal(t, "without a delay", want.Reports[0], Report{Confirmed: 600})
		for _, delay := range []int{1, 8, 50, MaxDelay} {
			m := played(t, seed, delay, 600, func(*Match) {})
			for i, r := range m.Reports {
				w := m.Peers[i].World
				testutil.Equal(t, "confirmed and differing", [2]int{r.Confirmed, r.Differing}, [2]int{600, 0})
				testutil.Equal(t, "the end", w.Checksum(), want.Checksum())
				testutil.Equal(t, "it rolled back, within the delay", r.Rollbacks > 10 && r.Deepest <= min(delay, Ring), true)
				testutil.Equal(t, "it stalled", r.Stalls > 0, delay > Ring)
				shots := want.Peers[i].Sounds // a wrong guess may add some that never happen
				testutil.Equal(t, "about one sound for each shot", m.Peers[i].Sounds >= shots && m.Peers[i].Sounds < 2*shots, true)
				missiles := w.Missiles.Stats()
				testutil.Equal(t, "ships fell, timers fired and pools shrank", w.Score != [2]int{} && missiles.Expired > 0 && missiles.Destroyed > 0, true)
			}
		}
	}
}

func TestPeerThatStraysIsNoticed(t *testing.T) {
	m := played(t, 1, 0, 100, func(m *Match) {
		if m.Frame() == 40 {
			m.Peers[1].World.Score[0]++
		}
	})
	testutil.Equal(t, "reports", m.Reports, [2]Report{{Confirmed: 100}, {Confirmed: 100, Differing: 60, FirstBad: 41}})
}
