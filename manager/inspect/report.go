package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// report is a copy of a Recorder's state, with the open pools first and by name.
type report struct {
	history
	shrinks shrinkTotals
}

func (r *Recorder) report() *report {
	r.mu.Lock()
	rep := &report{r.history, r.shrinks.clone()}
	rep.tracks, rep.phases = slices.Clone(r.tracks), slices.Clone(r.phases)
	for i, t := range rep.tracks {
		own := *t
		rep.tracks[i] = &own
	}
	r.mu.Unlock()

	slices.SortFunc(rep.tracks, func(a, b *track) int {
		return cmp.Or(cmp.Compare(rank(a.closed), rank(b.closed)), cmp.Compare(a.Name, b.Name))
	})
	return rep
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
		if !t.closed {
			now = max(now, now+t.Bytes)
		}
	}
	for _, column := range r.totals {
		most = max(most, column.bytes)
	}
	return fmt.Sprintf("%s over %s: %s now, %s at most.", plural(len(r.tracks), "pool"), plural(r.samples, "sample"), byteSize(now), byteSize(max(now, most)))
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
