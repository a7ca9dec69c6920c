package manager_test

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

func TestCreateLookupAndRemoveAreLinearizable(t *testing.T) {
	type call struct {
		op   string
		name int
		pool *things // the one to Close
	}
	type result struct {
		pool *things
		err  error
	}
	names := [...]string{"a", "b"}
	step := func(pools [len(names)]*things, in call, out result) (bool, [len(names)]*things) {
		current := pools[in.name]
		switch {
		case in.op == "Close":
			if current == in.pool {
				pools[in.name] = nil
			}
			return true, pools
		case in.op == "Create" && current != nil:
			return errors.Is(out.err, manager.ErrExists), pools
		case in.op == "Create":
			pools[in.name] = out.pool
		case current == nil:
			return errors.Is(out.err, manager.ErrNotFound), pools
		case in.op == "Lookup":
			return out.pool == current, pools
		default:
			pools[in.name] = nil
		}
		return out.err == nil, pools
	}

	for round := range uint64(100) {
		m, l := manager.New(manager.Options{}), new(Ledger)
		l.During = func(Hook, *Thing) error { runtime.Gosched(); return nil } // widens every race
		var h History[call, result]
		Together(4, func(worker int) {
			random := rand.New(rand.NewPCG(round, uint64(worker)))
			for range 25 {
				in := call{op: []string{"Create", "Create", "Lookup", "Remove"}[random.IntN(4)], name: random.IntN(len(names))}
				out := h.Do(in, func() (out result) {
					switch in.op {
					case "Create":
						out.pool, out.err = manager.CreatePool(m, l.Prototype(names[in.name]), pool.Config{Initial: 1})
					case "Lookup":
						out.pool, out.err = manager.Lookup[Thing](m, names[in.name])
					default:
						out.err = m.Remove(names[in.name])
					}
					return out
				})
				if out.pool != nil && random.IntN(3) == 0 {
					h.Do(call{"Close", in.name, out.pool}, func() result { out.pool.Close(); return result{} })
				}
			}
		})
		Linearizable(t, &h, step)
		m.Close()
		l.Check(t, 0)
	}
}
