package browsertest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gamepool/gamepool/events"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/inspect"
	"github.com/gamepool/gamepool/pool"
)

// watched is a running game, and a tab on its live page.
type watched struct {
	t      *testing.T
	ctx    context.Context
	m      *manager.Manager
	rec    *inspect.Recorder
	pools  []*pool.Pool[Thing]
	server *httptest.Server
	asked  chan struct{} // takes a value when the page asks for a report
}

func watch(t *testing.T, width int64) *watched {
	w := &watched{t: t, m: manager.New(manager.Options{}), asked: make(chan struct{})}
	t.Cleanup(w.m.Close)
	w.rec = inspect.Record(w.m)
	for i := range 24 {
		w.add(fmt.Sprint("Pool ", i))
	}
	w.rec.Sample()
	w.server = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		select {
		case w.asked <- struct{}{}:
		default:
		}
		w.rec.ServeHTTP(out, in)
	}))
	t.Cleanup(w.server.Close)
	w.ctx = open(t)
	NoError(t, chromedp.Run(w.ctx, chromedp.EmulateViewport(width, 800), chromedp.Navigate(w.server.URL)))
	w.await("status", "Live")
	return w
}

func (w *watched) add(name string) {
	p, err := manager.CreatePool(w.m, Plain(name), pool.Config{Initial: 2, Max: 2000})
	NoError(w.t, err)
	w.pools = append(w.pools, p)
}

// await returns once the element with that id has the words.
func (w *watched) await(id, words string) {
	w.t.Helper()
	has := fmt.Sprintf(`document.getElementById(%q).textContent.includes(%q)`, id, words)
	if err := chromedp.Run(w.ctx, chromedp.Poll(has, nil, chromedp.WithPollingMutation())); err != nil {
		w.t.Fatalf("%s never said %q: %v", id, words, err)
	}
}

// awaitRenewal returns once the page has dealt with a report that is newer than the call.
func (w *watched) awaitRenewal() {
	for range 2 { // it asks again only when it is done
		select {
		case <-w.asked:
		case <-w.ctx.Done():
			w.t.Fatal("the page has stopped asking")
		}
	}
}

func (w *watched) text(id string) string {
	return eval[string](w.ctx, w.t, fmt.Sprintf(`document.getElementById(%q).textContent`, id))
}

// places says how far the page is scrolled, and where in the window the first 24 cards are.
const places = `scrollY + " " + [...document.querySelectorAll(".pool")].slice(0, 24).map(e => {
	const box = e.getBoundingClientRect()
	return e.querySelector("h3").textContent + " at " + box.left + "," + box.top
})`

func TestLivePageHoldsStill(t *testing.T) {
	for _, width := range []int64{1200, 360} {
		w := watch(t, width)
		Equal(t, "scrolled to", eval[int](w.ctx, t, `scrollTo(0, 700), scrollY`), 700)
		before := eval[string](w.ctx, t, places)

		events.NewGameState(w.m.Bus(), events.ShrinkOn{}).Enter(events.Playing)
		for i, p := range w.pools[12:] {
			_, _ = p.SpawnN(300*i, nil) // some are refused
		}
		w.add("A late pool")
		w.m.Bus().Publish(events.NewShrink("level ended"))
		w.rec.Sample()
		w.await("headline", "2 samples")
		Contains(t, w.text("findings"), "refused", "still active", "grew")
		Equal(t, "places", eval[string](w.ctx, t, places), before)

		Equal(t, "findings scrolled to", eval[int](w.ctx, t, `document.getElementById("findings").scrollTop = 150`), 150)
		_, _ = w.pools[23].Get()
		w.rec.Sample()
		w.await("findings", "refused 2 calls")
		Equal(t, "findings scrolled to", eval[int](w.ctx, t, `document.getElementById("findings").scrollTop`), 150)
		Equal(t, "overflow", eval[string](w.ctx, t, overflowing), "")
		screenshot(w.ctx, t, fmt.Sprint("live-", width))
	}
}

func TestLivePageCanBePaused(t *testing.T) {
	w := watch(t, 1200)
	NoError(t, chromedp.Run(w.ctx, chromedp.Click("#pause", chromedp.ByQuery)))
	w.await("status", "Paused")
	w.rec.Sample()
	w.awaitRenewal()
	Contains(t, w.text("headline"), "1 sample:")

	w.server.Close()
	w.await("status", "Resume to see its last report")
	NoError(t, chromedp.Run(w.ctx, chromedp.Click("#pause", chromedp.ByQuery)))
	w.await("headline", "2 samples")
}

func TestLivePageSaysThatTheGameHasEndedAndKeepsItsReport(t *testing.T) {
	for words, end := range map[string]func(*watched){
		"closed": func(w *watched) { w.m.Close() },
		"gone":   func(w *watched) { w.server.Close() },
	} {
		w := watch(t, 1200)
		Spike(t, w.pools[0], 7)
		w.rec.Sample()
		w.await("findings", "grew by 5")
		eval[int](w.ctx, t, `scrollTo(0, 700), scrollY`)
		before := eval[string](w.ctx, t, places)

		end(w)
		w.await("status", "The game has "+words)
		Contains(t, w.text("findings"), "grew by 5")
		Equal(t, "places", eval[string](w.ctx, t, places), before)
		Equal(t, "the status is in sight", eval[bool](w.ctx, t, `document.getElementById("status").getBoundingClientRect().top >= 0`), true)
		screenshot(w.ctx, t, "live-"+words)
	}
}
