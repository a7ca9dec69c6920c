package main

import (
	"encoding/json"
	"errors"
	"hash/crc32"
	"slices"
	"time"

	"github.com/gamepool/gamepool/pool"
)

// saved is the whole game as plain data. Package json leaves out the unexported fields,
// which are the Refs and the sprites.
type saved struct {
	State
	Ships    []entry[Ship]
	Missiles []entry[Missile]
}

type entry[T any] struct {
	Object T
	Left   *time.Duration // nil without a timer
}

func list[T any](p *pool.Pool[T]) (entries []entry[T]) {
	for ref, obj := range p.InOrder() {
		e := entry[T]{Object: *obj}
		if left, ok := ref.TimeLeft(); ok {
			e.Left = &left
		}
		entries = append(entries, e)
	}
	return entries
}

// Export returns a saved game.
func (w *World) Export() ([]byte, error) {
	return json.Marshal(saved{w.State, list(w.ships), list(w.missiles)})
}

// Checksum is the same on two peers if their games are.
func (w *World) Checksum() (uint32, error) {
	file, err := w.Export()
	return crc32.ChecksumIEEE(file), err
}

// Load fills a new world from a saved game. After an error, throw the world away.
func (w *World) Load(file []byte) error {
	var game saved
	if err := json.Unmarshal(file, &game); err != nil {
		return err
	}
	var errs []error
	ships := map[int]pool.Ref[Ship]{} // a ship that has died is not in it, and so gives a stale Ref
	for _, e := range game.Ships {
		ref, err := w.ships.Spawn(func(s *Ship) { *s = e.Object })
		ships[e.Object.No], errs = ref, append(errs, err)
	}

	type timer struct {
		no   int
		ref  pool.AnyRef
		left time.Duration
	}
	var timers []timer
	for _, e := range game.Missiles {
		ref, err := w.missiles.Spawn(func(m *Missile) {
			copyMissile(m, &e.Object)
			m.Target.ref = ships[m.Target.No]
		})
		errs = append(errs, err)
		if e.Left != nil {
			timers = append(timers, timer{e.Object.TimerNo, ref.Any(), *e.Left})
		}
	}
	// Timers that are due at the same moment fire in the order in which they were set.
	slices.SortFunc(timers, func(a, b timer) int { return a.no - b.no })
	for _, t := range timers {
		t.ref.ReleaseAfter(t.left)
	}
	w.State = game.State
	return errors.Join(errs...)
}
