package inspect

import (
	_ "embed" // for the template
	"html/template"
	"io"
	"net/http"
	"slices"
	"sync"
)

//go:embed page.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageSource)) })

// topFindings stand above the charts, and so does every serious one. The rest follow the
// charts, so that 60 pools that grew do not bury them.
const topFindings = 6

// page is what page.html shows.
type page struct {
	Live, Running     bool
	Headline, Verdict string
	Blind             bool
	Caution           string
	Count             int
	Findings, More    []finding
	Notes             []string
	Total             totalChart
	Pools             []poolChart
	ShrinksTitle      string
	Shrinks           []shrinkRow
}

// WriteHTML writes the report as one page, which has no script and needs no other file. It has the
// findings, the total bytes, a chart for each pool, and the latest 50 shrinks. It returns w's error.
func (r *Recorder) WriteHTML(w io.Writer) error {
	return pageTemplate().Execute(w, r.report().sorted().page(false))
}

// ServeHTTP answers any request with the page of WriteHTML, and a script that renews it every
// second. Its cards stay in the order in which the pools were made, and it can be paused. It
// says when the manager or the Recorder has closed or the program has gone, and keeps the last
// report. The page has no password, so listen on loopback:
//
//	go func() { log.Print(http.ListenAndServe("localhost:8080", rec)) }()
func (r *Recorder) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	closed := r.managerClosed() // first, so that a page which says so has the last sample before it
	rep := r.report()
	rep.running = !closed && !rep.stopped
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_ = pageTemplate().Execute(w, rep.page(true)) // it fails only if the reader has gone
}

func (r *report) page(live bool) page {
	findings := r.findings()
	top, order := len(findings), r.tracks
	if !live {
		for top > topFindings && !findings[top-1].Kind.Serious() {
			top--
		}
		order = worstFirst(r.tracks, findings)
	}
	p := page{
		Live: live, Running: r.running, Headline: r.headline(), Verdict: r.verdict(), Blind: r.blind() != "",
		Count: len(findings), Findings: findings[:top], More: findings[top:], Caution: caution(findings),
		Notes: r.notes(), Total: r.totalChart(),
	}
	p.ShrinksTitle, p.Shrinks = r.shrinkList(maxShrinks)

	kinds := map[*track][]kind{}
	for _, f := range findings {
		kinds[f.pool] = append(kinds[f.pool], f.Kind)
	}
	for _, t := range order {
		p.Pools = append(p.Pools, r.poolChart(t, kinds[t], p.Total.frame))
	}
	return p
}

// worstFirst orders pools by their worst findings, and then come the sound ones.
func worstFirst(tracks []*track, findings []finding) []*track {
	place := map[*track]int{}
	for i, f := range slices.Backward(findings) {
		place[f.pool] = i - len(findings)
	}
	return slices.SortedStableFunc(slices.Values(tracks), func(a, b *track) int { return place[a] - place[b] })
}
