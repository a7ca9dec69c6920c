package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// report is a copy of a Recorder's state.
type report struct {
	history
	shrinks shrinkLog
	stopped bool // the Recorder has been closed
	running bool // it is for the live page, and the game goes on
}

func (r *Recorder) report() *report {
	r.mu.Lock()
	defer r.mu.Unlock()
	rep := &report{history: r.history, shrinks: r.shrinks.clone(), stopped: r.stopped}
	rep.tracks, rep.phases = slices.Clone(r.tracks), slices.Clone(r.phases)
	for i, t := range rep.tracks {
		own := *t
		rep.tracks[i] = &own
	}
	return rep
}

// sorted puts the open pools first, and by name.
func (r *report) sorted() *report {
	slices.SortFunc(r.tracks, func(a, b *track) int {
		return cmp.Or(cmp.Compare(rank(a.closed()), rank(b.closed())), cmp.Compare(a.Name, b.Name))
	})
	return r
}

func rank(later bool) int {
	if later {
		return 1
	}
	return 0
}

// headline sums up the whole recording.
func (r *report) headline() string {
	var now, most int64
	for _, t := range r.tracks {
		if !t.closed() {
			now = max(now, now+t.Bytes)
		}
	}
	for _, column := range r.totals {
		most = max(most, column.bytes)
	}
	return fmt.Sprintf("%s over %s: %s now, %s at most.", plural(len(r.tracks), "pool"), plural(r.samples, "sample"), byteSize(now), byteSize(max(now, most)))
}

// shrinkRow is one line of the list of shrinks.
type shrinkRow struct{ When, Why, Destroyed string }

// shrinkList returns the latest n shrinks, oldest first, and a title that says how many there were.
func (r *report) shrinkList(n int) (title string, rows []shrinkRow) {
	for _, s := range r.shrinks.latest[max(0, len(r.shrinks.latest)-n):] {
		rows = append(rows, r.shrinkRow(s))
	}
	title = plural(r.shrinks.count, "shrink")
	if len(rows) < r.shrinks.count {
		title = fmt.Sprintf("The latest %d of %s", len(rows), title)
	}
	return title, rows
}

func (r *report) shrinkRow(s shrink) shrinkRow {
	row := shrinkRow{When: fmt.Sprint("sample ", s.sample+1), Why: "no reason given"}
	if r.hasTurns {
		row.When = fmt.Sprint("turn ", s.turn)
	}
	if s.reason != "" {
		row.Why = printable(s.reason)
	}
	var parts []string
	for _, a := range s.pools {
		if a.destroyed > 0 {
			parts = append(parts, fmt.Sprint(a.destroyed, " of ", printable(a.pool)))
		}
	}
	row.Destroyed = cmp.Or(strings.Join(parts, ", "), "nothing")
	if len(parts) < len(s.pools) { // with TrimPerTick, a pool answers only when it is done
		row.Destroyed += " so far"
	}
	return row
}

func (row shrinkRow) String() string {
	return fmt.Sprintf("%s, %s: destroyed %s", row.When, row.Why, row.Destroyed)
}

func (r *report) phaseName(id phaseID) string {
	if id == otherPhases {
		return "other phases"
	}
	return printable(r.phases[id])
}

// quote escapes what a terminal would obey or a page would hide.
func quote(text string) string { return strconv.QuoteToGraphic(text) }

// printable is text as it is, or quoted if that is not safe.
func printable(text string) string {
	if text == "" || !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return quote(text)
	}
	return text
}

func plural[N int | uint64](n N, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

func byteSize(n int64) string {
	size, units := float64(n), []string{"B", "KB", "MB", "GB", "TB", "PB", "EB"}
	for size >= 999.5 {
		size, units = size/1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", size, units[0])
}
