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
	"net/http/httptest"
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
			complaints = append(complaints, e.Entry.Text)
		case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled:
			complaints = append(complaints, fmt.Sprintf("%T", e))
		case *network.EventRequestWillBeSent:
			if e.Type != network.ResourceTypeDocument && !strings.HasPrefix(e.Request.URL, "data:") {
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
	const limit = card ? card.getBoundingClientRect() : {left: 0, right: document.documentElement.clientWidth}
	return box.left < limit.left - 1 || box.right > limit.right + 1 || e instanceof HTMLElement && e.scrollWidth > e.clientWidth + 1
}).map(e => e.outerHTML.slice(0, 80)).join("\n")`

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

func TestLivePageMovesOn(t *testing.T) {
	rec := play(t, events.Playing, shooter)
	server := httptest.NewServer(rec)
	t.Cleanup(server.Close)
	ctx := open(t)
	NoError(t, chromedp.Run(ctx, chromedp.Navigate(server.URL)))
	for samples := 900; samples < 903; samples++ {
		for headline := ""; !strings.Contains(headline, fmt.Sprint(samples, " samples")); {
			NoError(t, ctx.Err())
			// This fails while the page is reloading, so it is simply tried again.
			_ = chromedp.Run(ctx, chromedp.Evaluate(`document.getElementById("headline").textContent`, &headline))
		}
		rec.Sample()
	}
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
