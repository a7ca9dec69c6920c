package inspect

import (
	"fmt"
	"slices"
	"strconv"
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

// ticks is how many parts an axis has. A narrow chart labels only every other one.
const ticks = 8

// frame is what all charts share.
type frame struct {
	Axis    []tick
	Changes []percent // of phase
}

type tick struct {
	X             percent
	Label, Anchor string
	Minor         bool
}

type totalChart struct {
	frame
	Area, Top      string
	Phases, Legend []phaseSpan
	Shrinks        []shrinkMark
}

type phaseSpan struct {
	Name  string
	Hue   int
	Width percent
}

type shrinkMark struct {
	X     percent
	Title string
}

type poolChart struct {
	frame
	Name, Cap, Bytes            string
	Closed                      bool
	Kinds                       []kind
	Active, Idle, Peak, Initial int
	ActiveArea, SizeArea        string
	InitialLine, MaxLine        string
	InitialY, MaxY              percent // of the labels, which give the last sizes
	Capped, OffScale            bool
	Refusals, Shrinks           []percent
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

// line is the path of a stepped line, which is broken where a value is not in the box.
func (r *report) line(top float64, value func(column int) (v float64, exists bool)) string {
	const broken = -1
	y := func(column int) int {
		if v, exists := value(column); exists && v <= top {
			return box - int(box*v/top+0.5)
		}
		return broken
	}
	var path strings.Builder
	for i, last := 0, broken; i <= r.width(); i++ {
		next, x := broken, r.at(i)*box/100
		if i < r.width() {
			next = y(i)
		}
		switch {
		case next == last:
		case last == broken:
			fmt.Fprintf(&path, "M%.0f %d", x, next)
		case next == broken:
			fmt.Fprintf(&path, "H%.0f", x)
		default:
			fmt.Fprintf(&path, "H%.0fV%d", x, next)
		}
		last = next
	}
	return path.String()
}

// axis gives the turn at evenly spaced places, and not the places of round turns: a game can go back.
func (r *report) axis() (axis []tick) {
	axis = []tick{{Label: "sample", Anchor: "start"}}
	if r.hasTurns {
		axis[0].Label = "turn"
	}
	for i := 1; i <= ticks; i++ {
		edge := i * r.width() / ticks
		if edge == 0 || edge == (i+1)*r.width()/ticks && i < ticks {
			continue
		}
		value, anchor := min(edge*r.stride, r.samples), "middle"
		if r.hasTurns {
			value = r.totals[edge-1].turn
		}
		if i == ticks {
			anchor = "end"
		}
		axis = append(axis, tick{r.at(edge), strconv.Itoa(value), anchor, i%2 == 1 && r.width() > ticks/2})
	}
	return axis
}

func (r *report) totalChart() (c totalChart) {
	var top int64
	phase, from := phaseID(0), 0
	endPhase := func(at int) {
		span := phaseSpan{Width: r.at(at - from)}
		if phase != 0 {
			span.Name, span.Hue = r.phaseName(phase), int(phase)*137%360 // the golden angle keeps neighbours apart
			if key := (phaseSpan{Name: span.Name, Hue: span.Hue}); !slices.Contains(c.Legend, key) {
				c.Legend = append(c.Legend, key)
			}
		}
		c.Phases = append(c.Phases, span)
	}
	for i, column := range r.totals[:r.width()] {
		top = max(top, column.bytes)
		if column.entered == 0 {
			continue
		}
		if i > 0 {
			endPhase(i)
		}
		if n := len(c.Changes); i > 0 && (n == 0 || r.at(i)-c.Changes[n-1] >= markGap/2) {
			c.Changes = append(c.Changes, r.at(i))
		}
		phase, from = column.entered, i
	}
	endPhase(r.width())
	for _, s := range r.shrinks.latest {
		column := min(s.sample/r.stride, max(0, r.width()-1))
		c.Shrinks = append(c.Shrinks, shrinkMark{(r.at(column) + r.at(column+1)) / 2, r.shrinkRow(s).String()})
	}
	c.Axis, c.Top = r.axis(), byteSize(top)
	c.Area = r.area(float64(max(1, top)), func(i int) float64 { return float64(r.totals[i].bytes) })
	return c
}

func (r *report) poolChart(t *track, kinds []kind, shared frame) poolChart {
	top := int32(max(1, t.Initial))
	for _, p := range t.points {
		top = max(top, p.size, p.initial)
	}
	// A Max far above the pool's use would flatten the chart.
	scale := 1.25 * float64(top)
	for _, p := range t.points {
		if p.max/3 <= top {
			scale = max(scale, float64(p.max))
		}
	}
	y := func(n int) percent { return percent(max(0, 100-100*float64(n)/scale)) }
	return poolChart{
		frame: shared, Name: printable(t.Name), Cap: capOf(t), Bytes: byteSize(t.Bytes), Closed: t.closed(), Kinds: kinds,
		Active: t.Active, Idle: t.Idle, Peak: t.peak, Initial: t.Initial,
		ActiveArea:  r.area(scale, func(i int) float64 { return float64(t.points[i].active) }),
		SizeArea:    r.area(scale, func(i int) float64 { return float64(t.points[i].size) }),
		InitialLine: r.line(scale, func(i int) (float64, bool) { return float64(t.points[i].initial), t.points[i].exists }),
		MaxLine:     r.line(scale, func(i int) (float64, bool) { return float64(t.points[i].max), t.points[i].max > 0 }),
		InitialY:    y(t.Initial), MaxY: y(t.Max), Capped: t.Max > 0, OffScale: float64(t.Max) > scale,
		Refusals: r.marks(func(i int) bool { return t.points[i].refused }),
		Shrinks:  r.marks(func(i int) bool { return t.points[i].shrank }),
	}
}
