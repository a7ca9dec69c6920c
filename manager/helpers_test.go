package manager_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m,
		goleak.IgnoreAnyFunction("runtime.handleEvent"), // wasm's event loop
		goleak.IgnoreAnyFunction("os/signal.loop"))      // started by go test -fuzz
}

const frame = time.Second / 50

type things = pool.Pool[Thing]

func newManager(t *testing.T, opts manager.Options) *manager.Manager {
	m := manager.New(opts)
	t.Cleanup(m.Close)
	return m
}

func create[T any](t *testing.T, m *manager.Manager, proto pool.Prototype[T], cfg pool.Config) *pool.Pool[T] {
	t.Helper()
	p, err := manager.CreatePool(m, proto, cfg)
	NoError(t, err)
	return p
}

// spiked returns a new pool that holds n idle objects.
func spiked(t *testing.T, m *manager.Manager, name string, cfg pool.Config, n int) *things {
	t.Helper()
	p := create(t, m, Plain(name), cfg)
	Spike(t, p, n)
	return p
}

func errorOf[V any](_ V, err error) error { return err }

func newLog() (*zap.Logger, *observer.ObservedLogs) {
	core, logs := observer.New(zap.DebugLevel)
	return zap.New(core), logs
}

// lines prints each entry as its level, message and fields.
func lines(logs *observer.ObservedLogs) string {
	var out strings.Builder
	for _, e := range logs.All() {
		fmt.Fprintln(&out, e.Level, e.Message, e.ContextMap())
	}
	return out.String()
}
