package core_test

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

func TestGetReleaseAndStaleUseAreLinearizable(t *testing.T) {
	const most = 3
	type call struct {
		name string
		ref  ref
	}
	type result struct {
		ok  bool
		ref ref
	}
	// The state is the active Refs; a zero one is room.
	step := func(active [most]ref, in call, out result) (bool, [most]ref) {
		at := slices.Index(active[:], in.ref)
		switch in.name {
		case "Get":
			if at < 0 || slices.Contains(active[:], out.ref) {
				return at < 0 && !out.ok, active
			}
			active[at] = out.ref
		case "Release", "Discard":
			if at >= 0 {
				active[at] = ref{}
			}
		}
		return out.ok == (at >= 0), active
	}

	for round := range uint64(150) {
		p := plainPool(t, pool.Config{Max: most})
		var h History[call, result]
		var passed [4]atomic.Pointer[ref] // how Refs get to other goroutines, and go stale there
		Together(4, func(worker int) {
			random := rand.New(rand.NewPCG(round, uint64(worker)))
			for range 40 {
				box := &passed[random.IntN(len(passed))]
				r := box.Load()
				if r == nil || random.IntN(3) == 0 {
					out := h.Do(call{name: "Get"}, func() result {
						r, err := p.Get()
						return result{ok: err == nil, ref: r}
					})
					if !out.ok {
						continue
					}
					r = box.Swap(&out.ref)
					if r == nil {
						continue
					}
				}
				i := random.IntN(4)
				try := []func() bool{r.Release, r.Discard, r.Active, func() bool { return r.Value() != nil }}[i]
				h.Do(call{[]string{"Release", "Discard", "Active", "Value"}[i], *r}, func() result { return result{ok: try()} })
			}
		})
		Linearizable(t, &h, step)
	}
}
