// Package browsertest opens inspect's page in Chromium. It is a module of its own, so that
// the library inherits nothing from it.
//
//	go test -C manager/inspect/browsertest . -screenshots FOLDER
package browsertest

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager/inspect"
)

var (
	screenshots = flag.String("screenshots", "", "keep a picture of each page in this `folder`")
	browser     = flag.String("browser", "chromium", "the `program` to start")
)

// open returns a tab. The test fails on anything in its console, and on any request for another file.
func open(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], // these add --no-sandbox for root alone
		chromedp.ExecPath(*browser), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	var mu sync.Mutex
	var complaints []string
	chromedp.ListenTarget(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *log.EventEntryAdded:
			if !strings.Contains(e.Entry.Text, "net::ERR_") { // the live page goes on asking for a game that has gone
				complaints = append(complaints, e.Entry.Text)
			}
		case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled:
			complaints = append(complaints, fmt.Sprintf("%T", e))
		case *network.EventRequestWillBeSent:
			if e.Request.URL != e.DocumentURL && !strings.HasPrefix(e.Request.URL, "data:") {
				complaints = append(complaints, "a request for "+e.Request.URL)
			}
		}
	})
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		Equal(t, "complaints", strings.Join(complaints, "\n"), "")
	})
	return ctx
}

func eval[V any](ctx context.Context, t *testing.T, script string) (value V) {
	t.Helper()
	NoError(t, chromedp.Run(ctx, chromedp.Evaluate(script, &value)))
	return value
}

// overflowing lists what reaches beyond the window or its own card.
const overflowing = `[...document.querySelectorAll("body, h1, h2, h3, p, li, .card, .tag, .plot, .plot text")].filter(e => {
	const box = e.getBoundingClientRect(), card = e.parentElement.closest(".card")
	if (box.width === 0) return false // it is hidden
	const limit = card ? card.getBoundingClientRect() : {left: 0, right: document.documentElement.clientWidth}
	return box.left < limit.left - 1 || box.right > limit.right + 1 || e instanceof HTMLElement && e.scrollWidth > e.clientWidth + 1
}).map(e => e.outerHTML.slice(0, 80)).join("\n")`

// unreadable lists the labels of a chart that overlap, and the names of phases that are cut off.
const unreadable = `[...document.querySelectorAll(".plot")].flatMap(plot => {
	const labels = [...plot.querySelectorAll("text")].map(e => [e.textContent, e.getBoundingClientRect()]).filter(([, box]) => box.width > 0)
	return labels.flatMap(([text, a], i) => labels.slice(0, i)
		.filter(([, b]) => a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom).map(([other]) => text + " is on " + other))
}).concat([...document.querySelectorAll(".phases b")].filter(e => {
	const box = e.getBoundingClientRect(), span = e.parentElement.getBoundingClientRect()
	return box.top < span.bottom - 1 && box.right > span.right + 1
}).map(e => e.textContent + " is cut off")).join("\n")`

func TestPageFitsAndKeepsNamesAsText(t *testing.T) {
	ctx := open(t)
	for name, c := range map[string]struct {
		pools []cast
		phase events.Phase
	}{
		"empty": {}, "sound": {pools: shooter[3:]}, "three": {pools: shooter[:3]}, "six": {pools: shooter}, "sixty": {pools: crowd(60)},
		"names": {awkwardNames, events.Phase(awkwardNames[1].name)},
	} {
		file := writePage(t, play(t, cmp.Or(c.phase, events.Playing), c.pools))
		for _, width := range []int64{1200, 360} {
			what := fmt.Sprint(name, "-", width)
			NoError(t, chromedp.Run(ctx, chromedp.EmulateViewport(width, 800), chromedp.Navigate("file://"+file)))
			screenshot(ctx, t, what)
			Equal(t, what+": overflow", eval[string](ctx, t, overflowing), "")
			Equal(t, what+": labels", eval[string](ctx, t, unreadable), "")
			Contains(t, eval[string](ctx, t, `document.querySelector(".key").innerText`), string(cmp.Or(c.phase, events.Playing)), "level-end")
			Equal(t, what+": scripts and images", eval[int](ctx, t, `document.querySelectorAll("script, img").length`), 0)
			Equal(t, what+": charts with something drawn",
				eval[int](ctx, t, `[...document.querySelectorAll(".pool .active")].filter(e => e.getBoundingClientRect().height > 5).length`), len(c.pools))
			Equal(t, what+": the first finding is in sight",
				eval[bool](ctx, t, `document.querySelector(".finding").getBoundingClientRect().bottom < innerHeight`), true)
			headings := eval[string](ctx, t, `[...document.querySelectorAll("h3")].map(e => e.textContent + "\n").join("")`)
			for _, p := range c.pools {
				Contains(t, headings, p.name+"\n")
			}
		}
	}
}

func TestShrinkCanBeFoundByItsTurn(t *testing.T) {
	ctx := open(t)
	NoError(t, chromedp.Run(ctx, chromedp.EmulateViewport(1200, 800), chromedp.Navigate("file://"+writePage(t, play(t, events.Playing, shooter)))))
	Equal(t, "the axis", eval[string](ctx, t, `[...document.querySelectorAll(".total .axis text")].map(e => e.textContent).join(" ")`),
		"turn 11 22 27 38 48 55 66 72")
	NoError(t, chromedp.Run(ctx, chromedp.Click(`a[href="#shrinks"]`, chromedp.ByQuery)))
	// The levels peak at 233, 465 and 600 bullets, and Initial is 200.
	Equal(t, "the rows in sight", eval[string](ctx, t,
		`[...document.querySelectorAll("#shrinks tr")].filter(e => e.getBoundingClientRect().bottom < innerHeight).map(e => e.innerText.trim()).join("\n")`),
		"When\tWhy\tObjects destroyed\nturn 24\tentered level-end\t33 of Bullet\nturn 48\tentered level-end\t265 of Bullet\nturn 72\tentered level-end\t400 of Bullet")
}

func writePage(t *testing.T, rec *inspect.Recorder) (path string) {
	f, err := os.Create(filepath.Join(t.TempDir(), "report.html"))
	NoError(t, err)
	NoError(t, rec.WriteHTML(f))
	NoError(t, f.Close())
	return f.Name()
}

func screenshot(ctx context.Context, t *testing.T, name string) {
	if *screenshots == "" {
		return
	}
	var png []byte
	NoError(t, chromedp.Run(ctx, chromedp.FullScreenshot(&png, 100)))
	NoError(t, os.WriteFile(filepath.Join(*screenshots, name+".png"), png, 0o600))
}
