// The rules are tested through package pool, as a game meets them. The tests stand here so
// that they can also audit the core.
package core_test

import (
	"context"
	"iter"
	"runtime"
	"testing"

	"go.uber.org/goleak"

	"github.com/gamepool/gamepool/internal/core"
	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("runtime.handleEvent")) // wasm's event loop
}

type (
	things = pool.Pool[Thing]
	ref    = pool.Ref[Thing]
)

func audit(p core.Face, atRest bool) error { return core.Open(p).Audit(atRest) }
func waiting(p core.Face) int              { return core.Open(p).Waiting() }

func plainPool(t *testing.T, cfg pool.Config) *things {
	t.Helper()
	return NewPool(t, Plain("Thing"), cfg)
}

func ledgerPool(t *testing.T, cfg pool.Config) (*things, *Ledger) {
	t.Helper()
	l := new(Ledger)
	return NewPool(t, l.Prototype("Thing"), cfg), l
}

// everyPath runs a test through the fast paths and through the general one, with
// and without locking.
func everyPath(t *testing.T, cfg pool.Config, test func(t *testing.T, p *things)) {
	t.Helper()
	for _, path := range []string{"plain", "hooks", "single", "debug"} {
		t.Run(path, func(t *testing.T) {
			cfg, proto := cfg, Plain("Thing")
			cfg.SingleGoroutine, cfg.Debug = path == "single", path == "debug"
			if path == "hooks" {
				proto = new(Ledger).Prototype("Thing")
			}
			p := NewPool(t, proto, cfg)
			test(t, p)
			NoError(t, audit(p, true))
		})
	}
}

// loops are the two loops, which share their rules.
var loops = map[string]func(*things) iter.Seq2[ref, *Thing]{"All": (*things).All, "InOrder": (*things).InOrder}

func visited(loop iter.Seq2[ref, *Thing]) (refs []ref) {
	for r := range loop {
		refs = append(refs, r)
	}
	return refs
}

type waitResult struct {
	ref ref
	err error
}

// startWaiter returns once a new call of Wait is blocked.
func startWaiter(ctx context.Context, p *things) <-chan waitResult {
	result, before := make(chan waitResult, 1), waiting(p)
	go func() {
		r, err := p.Wait(ctx)
		result <- waitResult{r, err}
	}()
	for waiting(p) == before {
		runtime.Gosched()
	}
	return result
}
