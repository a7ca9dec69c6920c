package inspect

import (
	"slices"
	"strings"
	"sync"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
)

// The limits that the package comment states.
const (
	columns   = 240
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

	mu      sync.Mutex // guards all below, and is never held while a report is written
	stopped bool
	history
	byName  map[string]*track // history.tracks
	shrinks shrinkLog
	phase   phaseID // the last one heard
}

// history is what the charts show.
type history struct {
	samples int
	stride  int      // samples in each column
	tracks  []*track // open and closed
	phases  []string // by phaseID
	totals  [columns]total
}

// phaseID is 0 until a change of phase is heard.
type phaseID uint8

const otherPhases phaseID = maxPhases + 1

// total is one column of all the pools together.
type total struct {
	bytes   int64
	entered phaseID // the last that began in this column, or 0
}

// Record starts to listen to m's bus, and notes the counts that the pools have now. Call it
// where m.Stats may be called, and before the game enters its first phase.
func Record(m *manager.Manager) *Recorder {
	r := &Recorder{manager: m, byName: map[string]*track{}, history: history{stride: 1, phases: []string{""}}}
	for _, s := range m.Stats() {
		r.trackOf(s.Name).startAt(s)
	}
	// The handlers must not call m.Stats: that would race under SingleGoroutine.
	r.unsubscribe = []func(){listen(r, r.onPhase), listen(r, r.onShrink), listen(r, r.onShrunk)}
	return r
}

func listen[E any](r *Recorder, handler func(E)) (unsubscribe func()) {
	return events.Subscribe(r.manager.Bus(), func(e E) {
		r.mu.Lock()
		defer r.mu.Unlock()
		handler(e)
	})
}

// Sample records the pools' counts. Call it once a frame or turn, where m.Stats may be
// called. While no pool comes or goes, it allocates no more than m.Stats does.
func (r *Recorder) Sample() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped {
		return
	}
	stats, column := r.manager.Stats(), r.nextColumn()
	r.samples++
	for _, s := range stats {
		r.trackOf(s.Name).sampled = r.samples
	}
	r.retireClosed()
	r.settleShrinks()

	var bytes int64
	for _, s := range stats {
		r.byName[s.Name].sample(s, column, r.phase)
		bytes = max(bytes, bytes+s.Bytes) // Stats.Bytes may be the largest int64
	}
	r.totals[column].bytes = max(r.totals[column].bytes, bytes)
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

func (r *Recorder) trackOf(name string) *track {
	t := r.byName[name]
	if t == nil {
		t = new(track)
		t.Name = name
		r.byName[name], r.tracks = t, append(r.tracks, t)
	}
	return t
}

// retireClosed marks the pools that this sample lacks, and forgets those that closed first.
func (r *Recorder) retireClosed() {
	closed := 0
	for _, t := range r.tracks {
		if t.sampled < r.samples {
			t.closed, t.pending = true, shrinkSeen{}
			closed++
		}
	}
	if closed <= maxClosed {
		return
	}
	slices.SortStableFunc(r.tracks, func(a, b *track) int { return a.sampled - b.sampled })
	for _, t := range r.tracks[:closed-maxClosed] {
		delete(r.byName, t.Name)
	}
	r.tracks = slices.Delete(r.tracks, 0, closed-maxClosed)
}

// nextColumn returns the column of the next sample, and makes room for it if need be.
func (h *history) nextColumn() int {
	if h.samples == columns*h.stride {
		h.stride *= 2
		halve(&h.totals, func(a, b total) total {
			if b.entered == 0 {
				b.entered = a.entered
			}
			return total{max(a.bytes, b.bytes), b.entered}
		})
		for _, t := range h.tracks {
			halve(&t.points, point.merge)
		}
	}
	return h.samples / h.stride
}

// width counts the columns that have a sample.
func (h *history) width() int { return (h.samples + h.stride - 1) / h.stride }

func halve[E any](all *[columns]E, merge func(a, b E) E) {
	for i := range columns / 2 {
		all[i] = merge(all[2*i], all[2*i+1])
	}
	clear(all[columns/2:])
}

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
