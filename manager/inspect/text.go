package inspect

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

const (
	lineWidth      = 79
	nameWidth      = 20 // a longer name pushes its row to the right
	sparklineWidth = 21
)

// WriteText writes a table with a sparkline of each pool's size, and then the findings. With
// names of up to 20 characters, it fits a terminal of 80 columns. It returns w's error.
func (r *Recorder) WriteText(w io.Writer) error {
	_, err := io.WriteString(w, r.report().text())
	return err
}

func (r *report) text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n\n", r.headline())

	names, width := make([]string, len(r.tracks)), len("pool")
	for i, t := range r.tracks {
		names[i] = printable(t.Name)
		if t.closed {
			names[i] += " (closed)"
		}
		width = max(width, min(utf8.RuneCountInString(names[i]), nameWidth))
	}
	const row = "%-*s %6v %6v %6v %7v %6v  %s\n"
	fmt.Fprintf(&out, row, width, "pool", "active", "idle", "peak", "initial", "max", "size over time")
	for i, t := range r.tracks {
		fmt.Fprintf(&out, row, width, names[i], t.Active, t.Idle, t.peak, t.Initial, capOf(t), sparkline(t.points[:r.width()]))
	}

	out.WriteString("\n")
	findings := r.findings()
	if len(findings) == 0 {
		out.WriteString(r.allClear() + "\n")
	}
	for _, f := range findings {
		out.WriteString(wrap("! ", f.What) + wrap("  ", f.Remedy))
	}
	if caution := r.caution(); caution != "" {
		out.WriteString("\n" + wrap("  ", caution) + "\n")
	}
	for _, note := range r.notes() {
		out.WriteString(wrap("- ", note))
	}
	return out.String()
}

// allClear keeps a report from passing by not looking.
func (r *report) allClear() string {
	if r.samples == 0 {
		return "There are no samples yet. Call Sample once a frame."
	}
	return "Nothing to act on."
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
	used := utf8.RuneCountInString(lead + words[0])
	for _, word := range words[1:] {
		n := 1 + utf8.RuneCountInString(word)
		if used+n > lineWidth {
			out.WriteString("\n ")
			used = 1
		}
		out.WriteString(" " + word)
		used += n
	}
	return out.String() + "\n"
}
