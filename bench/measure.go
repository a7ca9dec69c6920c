package main

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/gamepool/gamepool/internal/particles"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// object is 64 bytes.
type object = particles.Particle

const frameTime = time.Second / 60

type bench struct {
	rounds int
	slice  time.Duration // how long one side runs in one round
	quick  bool
}

// size scales a large size down for a quick run.
func (b *bench) size(n int) int {
	if b.quick {
		return n / 100
	}
	return n
}

// A side measures itself once, and returns nanoseconds for each unit of work.
type side func() float64

// repeated is the side that calls work, which does so many units, for b.slice.
func (b *bench) repeated(units int, work func()) side {
	calls := 1
	run := func() time.Duration {
		return timed(func() {
			for range calls {
				work()
			}
		})
	}
	for run() < b.slice {
		calls *= 2
	}
	return func() float64 {
		work() // the other side has had the cache
		return float64(run()) / float64(calls*units)
	}
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// compare prints the median of ours / theirs over interleaved rounds.
func (b *bench) compare(name string, ours, theirs side) {
	ratios, a, z := make([]float64, b.rounds), make([]float64, b.rounds), make([]float64, b.rounds)
	for i := range ratios {
		if i%2 == 0 {
			a[i], z[i] = ours(), theirs()
		} else {
			z[i], a[i] = theirs(), ours()
		}
		ratios[i] = a[i] / z[i]
	}
	row(name, median(ratios), "", duration(median(a))+" / "+duration(median(z)))
}

func median(xs []float64) float64 { return slices.Sorted(slices.Values(xs))[len(xs)/2] }

func row(name string, result float64, unit, detail string) {
	fmt.Printf("| %s | %s%s | %s |\n", name, strconv.FormatFloat(rounded(result), 'f', -1, 64), unit, detail)
}

// rounded keeps three significant digits.
func rounded(x float64) float64 { return must(strconv.ParseFloat(fmt.Sprintf("%.3g", x), 64)) }

func duration(ns float64) string {
	switch {
	case ns >= 999.5e3:
		return fmt.Sprintf("%.3g ms", ns/1e6)
	case ns >= 999.5:
		return fmt.Sprintf("%.3g µs", ns/1e3)
	}
	return fmt.Sprintf("%.3g ns", ns)
}

func commas(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

func memStats() (m runtime.MemStats) {
	runtime.ReadMemStats(&m)
	return m
}

// liveHeap collects twice, because a sync.Pool's contents survive once.
func liveHeap() float64 {
	runtime.GC()
	runtime.GC()
	return float64(memStats().HeapAlloc)
}

// managed returns a pool without hooks, alone in its manager.
func managed(opts manager.Options, cfg pool.Config) (*manager.Manager, *pool.Pool[object]) {
	m := manager.New(opts)
	return m, must(manager.CreatePool(m, pool.Prototype[object]{Name: "object"}, cfg))
}

// fill returns n new uses.
func fill(p *pool.Pool[object], n int) []pool.Ref[object] {
	refs := make([]pool.Ref[object], n)
	for i := range refs {
		refs[i] = must(p.Get())
	}
	return refs
}
