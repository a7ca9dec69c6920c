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

// topFindings stand above the charts. The rest follow them, so that 60 pools do not bury them.
const topFindings = 6

// page is what page.html shows.
type page struct {
	Live               bool
	Headline, AllClear string
	Caution            string
	Count              int
	Findings, More     []finding
	Notes              []string
	Total              totalChart
	Pools              []poolChart
}

// WriteHTML writes the report as one page, which has no script and needs no other file. It
// has the findings, the total bytes, and a chart for each pool. It returns w's error.
func (r *Recorder) WriteHTML(w io.Writer) error { return pageTemplate().Execute(w, r.report().page()) }

// ServeHTTP answers any request with the page of WriteHTML, which then reloads itself every
// second. The page has no password, so listen on loopback:
//
//	go http.ListenAndServe("localhost:8080", rec)
func (r *Recorder) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	p := r.report().page()
	p.Live = true
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_ = pageTemplate().Execute(w, p) // it fails only if the reader has gone
}

func (r *report) page() page {
	findings := r.findings()
	top := min(len(findings), topFindings)
	p := page{
		Headline: r.headline(), AllClear: r.allClear(), Caution: r.caution(), Notes: r.notes(), Total: r.totalChart(),
		Count: len(findings), Findings: findings[:top], More: findings[top:],
	}

	// The pools come in the order of their worst findings, and then the sound ones.
	kinds, order := map[*track][]kind{}, []*track(nil)
	for _, f := range findings {
		if f.pool != nil && kinds[f.pool] == nil {
			order = append(order, f.pool)
		}
		kinds[f.pool] = append(kinds[f.pool], f.Kind)
	}
	sound := slices.DeleteFunc(slices.Clone(r.tracks), func(t *track) bool { return kinds[t] != nil })
	for _, t := range append(order, sound...) {
		p.Pools = append(p.Pools, r.poolChart(t, kinds[t], p.Total.Changes))
	}
	return p
}
