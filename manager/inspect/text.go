package inspect

import (
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	lineWidth      = 79
	nameWidth      = 20 // a longer name pushes its row to the right
	sparklineWidth = 21
	shrinksInText  = 10
)

// WriteText writes a table with a sparkline of each pool's size, the findings, and the latest
// 10 shrinks. With names up to 20 columns wide, it fits a terminal of 80. It returns w's error.
func (r *Recorder) WriteText(w io.Writer) error {
	_, err := io.WriteString(w, r.report().sorted().text())
	return err
}

func (r *report) text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n\n", r.headline())
	if len(r.tracks) > 0 {
		out.WriteString(r.table() + "\n")
	}

	findings := r.findings()
	if len(findings) == 0 {
		out.WriteString(r.verdict() + "\n")
	}
	for _, f := range findings {
		out.WriteString(wrap("! ", f.What) + wrap("  ", f.Remedy))
	}
	if text := caution(findings); text != "" {
		out.WriteString("\n" + wrap("", text))
	}
	if title, rows := r.shrinkList(shrinksInText); len(rows) > 0 {
		out.WriteString("\n" + title + ":\n")
		for _, row := range rows {
			out.WriteString(wrap("* ", row.String()))
		}
	}
	for i, note := range r.notes() {
		if i == 0 {
			out.WriteString("\n")
		}
		out.WriteString(wrap("- ", note))
	}
	return out.String()
}

func (r *report) table() string {
	names, width := make([]string, len(r.tracks)), len("pool")
	for i, t := range r.tracks {
		names[i] = printable(t.Name)
		if t.closed() {
			names[i] += " (closed)"
		}
		width = max(width, min(uniseg.StringWidth(names[i]), nameWidth))
	}
	var out strings.Builder
	row := func(name string, cells ...any) {
		out.WriteString(name + strings.Repeat(" ", max(0, width-uniseg.StringWidth(name))))
		fmt.Fprintf(&out, " %6v %6v %6v %7v %6v  %s\n", cells...)
	}
	row("pool", "active", "idle", "peak", "initial", "max", "size over time")
	for i, t := range r.tracks {
		row(names[i], t.Active, t.Idle, t.peak, t.Initial, capOf(t), sparkline(t.points[:r.width()]))
	}
	return out.String()
}

func capOf(t *track) string {
	if t.Max == 0 {
		return "none"
	}
	return fmt.Sprint(t.Max)
}

// sparkline shows the highest size of each stretch, so that no spike is lost.
func sparkline(points []point) string {
	stretches, top := make([]point, min(len(points), sparklineWidth)), int64(1)
	for i, p := range points {
		at := i * len(stretches) / len(points)
		stretches[at], top = stretches[at].merge(p), max(top, int64(p.size))
	}
	var line strings.Builder
	for _, p := range stretches {
		if p.exists {
			line.WriteRune([]rune("▁▂▃▄▅▆▇█")[int64(p.size)*7/top])
		} else {
			line.WriteByte(' ')
		}
	}
	return strings.TrimRight(line.String(), " ")
}

// wrap breaks a long line at spaces, and indents the rest.
func wrap(lead, text string) string {
	var out strings.Builder
	words := strings.Split(text, " ")
	out.WriteString(lead + words[0])
	used := uniseg.StringWidth(lead + words[0])
	for _, word := range words[1:] {
		n := 1 + uniseg.StringWidth(word)
		if used+n > lineWidth {
			out.WriteString("\n ")
			used = 1
		}
		out.WriteString(" " + word)
		used += n
	}
	return out.String() + "\n"
}
