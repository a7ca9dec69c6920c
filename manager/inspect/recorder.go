package inspect

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/internal/core"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// The limits that the package comment states.
const (
	maxClosed = 64
	maxPhases = 32
	maxText   = 200
)

// Recorder keeps the history of one manager's pools. Make one with Record.
//
// Its reports may be asked for from any goroutine, also for a SingleGoroutine manager. They
// work on a copy, so a slow reader never holds up Sample.
type Recorder struct {
	manager     *manager.Manager
	unsubscribe []func()

	// mu guards all below, and is never held while a report is written. Pools are read only in
	// Sample, at a shrink and when one is made, all of which SingleGoroutine keeps to the game.
	mu      sync.Mutex
	stopped bool
	history
	byName  map[string]*track // history.tracks
	shrinks shrinkLog
	phase   phaseID // the last one heard
	paused  bool
}

// Record starts to follow m's pools, those that are made later too, and to listen to its bus.
// Call it where m.Stats may be called, and before the game enters its first phase.
func Record(m *manager.Manager) *Recorder {
	r := &Recorder{manager: m, byName: map[string]*track{}, history: history{stride: 1, phases: []string{""}}}
	game, follow := core.Open(m), locked(r, r.follow)
	r.unsubscribe = []func(){listen(r, r.onPhase), listen(r, r.onTurn), listen(r, r.onShrink), listen(r, r.onShrunk), game.Watch(follow)}
	for _, p := range game.Pools() {
		follow(p)
	}
	return r
}

func listen[E any](r *Recorder, handler func(E)) (unsubscribe func()) {
	return events.Subscribe(r.manager.Bus(), locked(r, handler))
}

func locked[E any](r *Recorder, handler func(E)) func(E) {
	return func(e E) {
		r.mu.Lock()
		defer r.mu.Unlock()
		handler(e)
	}
}

// Sample records the pools' counts. Call it at the end of each frame or turn, and after an
// undo, where m.Stats may be called. It does not allocate.
func (r *Recorder) Sample() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped {
		return
	}
	var bytes int64
	for _, t := range r.tracks {
		if r.look(t) {
			t.judgeShrink()
			bytes = max(bytes, bytes+t.Bytes) // Stats.Bytes may be the largest int64
		}
	}
	total := &r.totals[r.nextColumn()]
	total.bytes, total.turn = max(total.bytes, bytes), r.turn
	r.samples++
	r.forgetClosed()
}

// Close stops listening, and later calls of Sample do nothing. The reports still work.
// It may be repeated.
func (r *Recorder) Close() {
	for _, unsubscribe := range r.unsubscribe {
		unsubscribe()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopped = true
}

// managerClosed may be asked on any goroutine, because Lookup reads no pool.
func (r *Recorder) managerClosed() bool {
	_, err := manager.Lookup[struct{}](r.manager, "")
	return errors.Is(err, pool.ErrClosed)
}

// look brings a track up to date, and reports whether its pool is open.
func (r *Recorder) look(t *track) bool {
	if !t.closed() {
		t.look(r.nextColumn(), r.phase)
		t.seen = r.samples
	}
	return !t.closed()
}

// follow gives a pool the track of its name.
func (r *Recorder) follow(p *core.Pool) {
	t := r.byName[p.Name()]
	switch {
	case t == nil:
		t = new(track)
		r.byName[p.Name()], r.tracks = t, append(r.tracks, t)
	case t.pool == p:
		return
	default:
		r.look(t) // the last of the pool that had the name
	}
	t.follow(p)
	r.shrinks.claim(p.Name())

	// A game that has stopped sampling may go on making pools.
	if len(r.tracks)%maxClosed == 0 {
		for _, t := range r.tracks {
			if !t.closed() && !t.pool.IsOpen() {
				r.look(t)
			}
		}
		r.forgetClosed()
	}
}

// forgetClosed drops the pools that closed first, until maxClosed are left.
func (r *Recorder) forgetClosed() {
	for {
		closed, first := 0, -1
		for i, t := range r.tracks {
			if t.closed() {
				closed++
				if first < 0 || t.seen < r.tracks[first].seen {
					first = i
				}
			}
		}
		if closed <= maxClosed {
			return
		}
		delete(r.byName, r.tracks[first].Name)
		r.tracks = slices.Delete(r.tracks, first, first+1)
	}
}

func (r *Recorder) onTurn(e events.TurnEnded) { r.turn, r.hasTurns = e.Turn, true }

func (r *Recorder) onPhase(e events.PhaseChanged) {
	name := clip(string(e.To))
	known := slices.Index(r.phases[1:], name)
	switch {
	case known >= 0:
		r.phase = phaseID(known + 1)
	case len(r.phases) <= maxPhases:
		r.phase, r.phases = phaseID(len(r.phases)), append(r.phases, name)
	default:
		r.phase = otherPhases
	}
	r.paused = e.To == events.Paused
	column := r.nextColumn()
	r.totals[column].entered = r.phase
}

// clip makes a copy, so that the rest of a long text can be collected.
func clip(text string) string {
	if len(text) <= maxText {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:maxText], "") + "…"
}
