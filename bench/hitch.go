package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

func shrinkHitch(b *bench) {
	n := b.size(1_000_000)
	worstTick := func(quota int) side {
		return func() float64 {
			m, p := managed(manager.Options{TrimPerTick: quota}, pool.Config{})
			must(p.SpawnN(n, nil))
			p.ReleaseAll()
			runtime.GC()
			m.Bus().Post(events.NewShrink("level ended"))
			var worst time.Duration
			for p.Stats().Idle > 0 {
				worst = max(worst, timed(func() { m.Tick(frameTime) }))
			}
			return float64(worst)
		}
	}
	b.compare(fmt.Sprintf("Worst tick of a shrink by %s, `TrimPerTick` %s / all at once", commas(n), commas(n/100)), worstTick(n/100), worstTick(0))
}

// In a run of waves, perFrame objects are spawned in each of the first frames of
// a wave, and each lives for waveLife frames.
const (
	waveCount, waveFrames, waveSpawnFrames = 8, 90, 30
	waveLife                               = 60
)

func waves(b *bench) {
	perFrame := b.size(3000)
	var collections [2][]float64
	worstFrame := func(who int, start func() (frame func(spawn int))) side {
		return func() float64 {
			frame := start()
			runtime.GC()
			before := memStats().NumGC
			var worst time.Duration
			for i := range waveCount * waveFrames {
				spawn := 0
				if i%waveFrames < waveSpawnFrames {
					spawn = perFrame
				}
				worst = max(worst, timed(func() { frame(spawn) }))
			}
			collections[who] = append(collections[who], float64(memStats().NumGC-before))
			return float64(worst)
		}
	}
	peak := perFrame * waveSpawnFrames
	b.compare(fmt.Sprintf("Worst frame in %d waves of %s / plain `new`", waveCount, commas(peak)),
		worstFrame(0, func() func(int) { return pooledWaves(peak) }),
		worstFrame(1, func() func(int) { return allocatedWaves(peak) }))
	row("Garbage collections in those waves", median(collections[0]), "", fmt.Sprintf("%.0f with `new`", median(collections[1])))
}

//go:noinline
func pooledWaves(peak int) func(spawn int) {
	m, p := managed(manager.Options{}, pool.Config{Initial: peak})
	return func(spawn int) {
		for ref, o := range p.All() {
			o.Life--
			if o.Life == 0 {
				ref.Release()
			}
		}
		must(p.SpawnN(spawn, func(_ int, o *object) { o.Life = waveLife }))
		m.Tick(frameTime)
	}
}

//go:noinline
func allocatedWaves(peak int) func(spawn int) {
	live := make([]*object, 0, peak)
	return func(spawn int) {
		kept := live[:0]
		for _, o := range live {
			o.Life--
			if o.Life > 0 {
				kept = append(kept, o)
			}
		}
		clear(live[len(kept):])
		for range spawn {
			kept = append(kept, &object{Life: waveLife})
		}
		live = kept
	}
}
