package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/gamepool/gamepool/internal/particles"
)

// particleResult is one way's measurements, and a row of the -json output.
type particleResult struct {
	Name          string
	FrameNs       int64 // mean
	WorstFrameNs  int64
	Allocations   uint64 // during the frames
	PeakHeapBytes int64  // garbage included; sampled between batches of frames
	Checksum      string // of the final state
}

const twoLists = "two lists"

func runParticles(ctx context.Context, args []string, c *console) error {
	opts, err := parseParticleFlags(args, c)
	if err != nil {
		return err
	}
	list := func(build func(int) particles.System) func(int) (particles.System, error) {
		return func(n int) (particles.System, error) { return build(n), nil }
	}
	var results []particleResult
	for _, way := range []struct {
		name  string
		build func(n int) (particles.System, error)
	}{
		{"naive", list(particles.NewNaive)},
		{twoLists, list(particles.NewTwoLists)},
		{"partitioned", list(particles.NewPartitioned)},
		{"gamepool", func(n int) (particles.System, error) { return particles.NewPooled(n, particles.Update) }},
	} {
		result, err := measureParticles(ctx, opts, way.build, func(done int) error {
			if !opts.json {
				c.progress(way.name, done, opts.frames)
			}
			return c.writeErr
		})
		if err != nil {
			return err
		}
		result.Name = way.name
		results = append(results, result)
		if result.Checksum != results[0].Checksum {
			return fmt.Errorf("%s ended in state %s, but %s in %s", way.name, result.Checksum, results[0].Name, results[0].Checksum)
		}
	}
	if opts.json {
		return c.printJSON(results)
	}
	c.show(drawParticles(c, opts, results))
	return nil
}

func measureParticles(ctx context.Context, opts particleOptions, build func(int) (particles.System, error), progress func(done int) error) (r particleResult, err error) {
	var empty, before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&empty)
	system, err := build(opts.count)
	if err != nil {
		return r, err
	}

	// Frames run in batches, so that what progress allocates is not counted.
	var total time.Duration
	for done := 0; done < opts.frames; {
		if err := progress(done); err != nil {
			return r, err
		}
		runtime.ReadMemStats(&before)
		for end := done + max(1, opts.frames/40); done < min(end, opts.frames); done++ {
			if ctx.Err() != nil {
				return r, errors.New("interrupted")
			}
			start := time.Now()
			system.Frame()
			took := time.Since(start)
			total, r.WorstFrameNs = total+took, max(r.WorstFrameNs, int64(took))
		}
		runtime.ReadMemStats(&after)
		r.Allocations += after.Mallocs - before.Mallocs
		r.PeakHeapBytes = max(r.PeakHeapBytes, int64(after.HeapAlloc)-int64(empty.HeapAlloc))
	}
	r.FrameNs = int64(total) / int64(opts.frames)
	r.Checksum = fmt.Sprintf("%016x", particles.Checksum(system))
	return r, nil
}

func drawParticles(c *console, opts particleOptions, results []particleResult) []string {
	lines := []string{fmt.Sprintf("%d particles, %d frames. All four ended in the same state (%.8s).", opts.count, opts.frames, results[0].Checksum)}
	for _, chart := range []struct {
		title, format string
		offScale      string // the way that would flatten the other bars
		value         func(particleResult) float64
	}{
		{"Time per frame", "%.3f ms", twoLists, func(r particleResult) float64 { return float64(r.FrameNs) / 1e6 }},
		{"Worst frame", "%.3f ms", twoLists, func(r particleResult) float64 { return float64(r.WorstFrameNs) / 1e6 }},
		{"Allocations", "%.0f", "", func(r particleResult) float64 { return float64(r.Allocations) }},
		{"Peak memory", "%.2f MB", "", func(r particleResult) float64 { return float64(r.PeakHeapBytes) / 1e6 }},
	} {
		top := 0.0
		for _, r := range results {
			if r.Name != chart.offScale {
				top = max(top, chart.value(r))
			}
		}
		lines = append(lines, chart.title)
		for _, r := range results {
			value, end := chart.value(r), " "
			if value > top {
				end = "»"
			}
			lines = append(lines, fmt.Sprintf("  %-12s%s "+chart.format, r.Name, c.paint(green, bar(min(1, value/top), 48)+end), value))
		}
	}
	return lines
}
