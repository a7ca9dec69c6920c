package inspect

import "cmp"

// columns is the width of a chart. The package comment states it.
const columns = 240

// history is what the charts show.
type history struct {
	samples  int
	stride   int // samples in each column
	turn     int // the last that was heard to end
	hasTurns bool
	tracks   []*track // open and closed, in the order in which their names were first seen
	phases   []string // by phaseID
	totals   [columns]total
}

// phaseID is 0 until a change of phase is heard.
type phaseID uint8

const otherPhases phaseID = maxPhases + 1

// total is one column of all the pools together.
type total struct {
	bytes   int64
	turn    int     // at its last sample
	entered phaseID // the last that began in this column, or 0
}

func (t total) merge(later total) total {
	return total{max(t.bytes, later.bytes), later.turn, cmp.Or(later.entered, t.entered)}
}

// point is one column of a pool's chart: the highest counts in it, and the last sizes.
type point struct {
	active, size    int32
	initial, max    int32
	refused, shrank bool
	exists          bool
}

func (p point) merge(later point) point {
	if later.exists {
		p.initial, p.max, p.exists = later.initial, later.max, true
	}
	p.active, p.size = max(p.active, later.active), max(p.size, later.size)
	p.refused, p.shrank = p.refused || later.refused, p.shrank || later.shrank
	return p
}

// nextColumn returns the column of the next sample, and makes room for it if need be.
func (h *history) nextColumn() int {
	if h.samples == columns*h.stride {
		h.stride *= 2
		halve(&h.totals, total.merge)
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
