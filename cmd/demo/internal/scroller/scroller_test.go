package scroller_test

import (
	"testing"

	"github.com/gamepool/gamepool/cmd/demo/internal/scroller"
	"github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
)

func TestMissileIsMadeAndAttachedOnlyWhenNoneIsIdle(t *testing.T) {
	w, err := scroller.New(manager.New(manager.Options{}), 1)
	testutil.NoError(t, err)
	for range 500 {
		testutil.NoError(t, w.Step())
		visible := 0
		for _, m := range w.Scene {
			testutil.Equal(t, "visible just when on screen", m.Visible, m.X < scroller.Width)
			testutil.Equal(t, "moved while idle", m.X > scroller.Width+1, false)
			if m.Visible {
				visible++
			}
		}
		testutil.Holds(t, w.Missiles, visible, len(w.Scene)-visible)
		testutil.Equal(t, "missiles made", len(w.Scene), w.Missiles.Stats().Peak)
	}
	testutil.Equal(t, "many shots for each missile", int(w.Missiles.Stats().Gets) > 4*len(w.Scene), true)
}
