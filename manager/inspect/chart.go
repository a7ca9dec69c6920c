package inspect

import (
	"fmt"
	"strings"
)

// A chart's areas are drawn in a box of 1000 by 1000 that is stretched to fit. Its lines,
// marks and words are placed by percent, so they keep their shape at any width.
const box = 1000

// percent is a place on a chart, from the left or from the top.
type percent float64

func (p percent) String() string { return fmt.Sprintf("%.1f%%", float64(p)) }

// markGap is the least distance between two marks of a kind, which would otherwise overlap.
const markGap percent = 3

type totalChart struct {
	Area, Top string
	Changes   []percent
	Phases    []phaseSpan
}

type phaseSpan struct {
	Name  string
	Width percent
}

type poolChart struct {
	Name, Cap, Bytes            string
	Closed                      bool
	Kinds                       []kind
	Active, Idle, Peak, Initial int
	ActiveArea, SizeArea        string
	InitialY, MaxY              percent
	Capped, OffScale            bool
	Refusals, Shrinks, Changes  []percent
}

// at returns the left edge of a column.
func (r *report) at(column int) percent {
	return percent(100 * float64(column) / float64(max(1, r.width())))
}

// marks places one in the middle of each column that has it.
func (r *report) marks(has func(column int) bool) (places []percent) {
	for i := range r.width() {
		if x := (r.at(i) + r.at(i+1)) / 2; has(i) && (places == nil || x-places[len(places)-1] >= markGap) {
			places = append(places, x)
		}
	}
	return places
}

// area is the path of a stepped area, with top at the top of the box.
func (r *report) area(top float64, value func(column int) float64) string {
	var path strings.Builder
	fmt.Fprintf(&path, "M0 %d", box)
	last := box
	for i := range r.width() {
		if y := box - int(box*value(i)/top+0.5); y != last {
			fmt.Fprintf(&path, "H%.0fV%d", r.at(i)*box/100, y)
			last = y
		}
	}
	fmt.Fprintf(&path, "H%dV%dZ", box, box)
	return path.String()
}

func (r *report) totalChart() (c totalChart) {
	var top int64
	phase, from := "", 0
	for i, column := range r.totals[:r.width()] {
		top = max(top, column.bytes)
		if column.entered == 0 {
			continue
		}
		if i > 0 {
			c.Phases = append(c.Phases, phaseSpan{phase, r.at(i - from)})
		}
		if n := len(c.Changes); i > 0 && (n == 0 || r.at(i)-c.Changes[n-1] >= markGap/2) {
			c.Changes = append(c.Changes, r.at(i))
		}
		phase, from = r.phaseName(column.entered), i
	}
	if phase != "" {
		c.Phases = append(c.Phases, phaseSpan{phase, r.at(r.width() - from)})
	}
	c.Top = byteSize(top)
	c.Area = r.area(float64(max(1, top)), func(i int) float64 { return float64(r.totals[i].bytes) })
	return c
}

func (r *report) poolChart(t *track, kinds []kind, changes []percent) poolChart {
	top := max(1, t.Initial)
	for _, p := range t.points {
		top = max(top, int(p.size))
	}
	// A Max far above the pool's use would flatten the chart.
	offScale := t.Max/3 > top
	scale := 1.25 * float64(top)
	if t.Max > 0 && !offScale {
		scale = float64(max(top, t.Max))
	}
	y := func(n int) percent { return percent(max(0, 100-100*float64(n)/scale)) }
	return poolChart{
		Name: printable(t.Name), Cap: capOf(t), Bytes: byteSize(t.Bytes), Closed: t.closed, Kinds: kinds,
		Active: t.Active, Idle: t.Idle, Peak: t.peak, Initial: t.Initial,
		ActiveArea: r.area(scale, func(i int) float64 { return float64(t.points[i].active) }),
		SizeArea:   r.area(scale, func(i int) float64 { return float64(t.points[i].size) }),
		InitialY:   y(t.Initial), MaxY: y(t.Max), Capped: t.Max > 0, OffScale: offScale,
		Refusals: r.marks(func(i int) bool { return t.points[i].refused }),
		Shrinks:  r.marks(func(i int) bool { return t.points[i].shrank }),
		Changes:  changes,
	}
}
