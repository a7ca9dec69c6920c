package manager

import (
	"fmt"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/gamepool/gamepool/internal/core"
	"github.com/gamepool/gamepool/internal/shape"
	"github.com/gamepool/gamepool/pool"
)

// Track makes the value that state points to a part of the game, beside the pools: the score,
// a *rand.PCG, an *events.GameState.
//
//	err := manager.Track(m, "score", &score)
//
// From then on Save and Restore cover it, and package savegame writes, reads and sums it under
// that name. Its fields take the same tags as an object's. Restore leaves alone those that are
// tagged "-", and a value that was tracked after the Save. Rewinding a GameState publishes nothing.
//
// The manager does not lock the value. As with objects, no other goroutine may use it during a
// Restore or Read, nor write to it while it is saved.
//
// A nil pointer, a name that is empty or taken, and a field that needs a tag are [pool.ErrConfig].
// A mutex needs "-".
func Track[T any](m *Manager, name string, state *T) error { return m.track(name, state) }

// track is all of Track, so that it is compiled once.
func (m *Manager) track(name string, state any) error {
	m.mustBeMade()
	v := reflect.ValueOf(state)
	t := core.Tracked{Name: name, Shape: shape.OfState(v.Type().Elem()), At: v.UnsafePointer()}
	refuse := func(why string) error { return fmt.Errorf("%w: Track %q:%s", pool.ErrConfig, name, why) }
	switch {
	case m.isClosed():
		return pool.ErrClosed
	case name == "" || !utf8.ValidString(name):
		return refuse(" the name is empty or not UTF-8; saved games need one")
	case v.IsNil():
		return refuse(" the pointer is nil; pass the address of the state")
	case t.Shape.Class == shape.Undecided:
		return refuse(fmt.Sprintf(" state is a %v, and a %v can take no tag; pass a pointer itself and not its address, or track a struct that holds it", v.Type(), t.Shape.Type))
	}
	if faults := t.Untagged(m.appendPools(nil)); faults != nil {
		return refuse(faults.String() + shape.Legend + "\nOnly a field can take a tag, so if need be track a struct that holds it.")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if slices.ContainsFunc(m.tracked, func(other core.Tracked) bool { return other.Name == name }) {
		return refuse(" that name is taken; track each value once, and for a new game assign to it")
	}
	m.tracked = append(m.tracked, t)
	return nil
}
