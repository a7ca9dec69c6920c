package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gamepool/gamepool/bench/internal/typical"
	"github.com/gamepool/gamepool/internal/particles"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

// settle runs the systems until their lists are shuffled, and proves that they do
// the same work.
func settle(systems ...particles.System) {
	for _, s := range systems {
		for range 200 {
			s.Frame()
		}
		if particles.Checksum(s) != particles.Checksum(systems[0]) {
			check(errors.New("the particle systems are in different states"))
		}
	}
	runtime.GC()
}

func frames(b *bench) {
	for _, n := range []int{300, 10_000, b.size(100_000)} {
		update, all := must(particles.NewPooled(n, particles.Update)), must(particles.NewPooled(n, particles.All))
		slice, partitioned := particles.NewSlice(n), particles.NewPartitioned(n)
		settle(update, all, slice, partitioned)
		name := " frame of " + commas(n) + onWasm()
		b.compareFrames("`Update`"+name+" / plain slice", update, slice)
		b.compareFrames("`All`"+name+" / plain slice", all, slice)
		if runtime.GOARCH != "wasm" {
			b.compareFrames("`Update`"+name+" / partitioned list", update, partitioned)
		}
	}
}

func onWasm() string {
	if runtime.GOARCH == "wasm" {
		return " on wasm"
	}
	return ""
}

func (b *bench) compareFrames(name string, ours, theirs particles.System) {
	b.compare(name, b.repeated(1, ours.Frame), b.repeated(1, theirs.Frame))
}

func timerFrames(b *bench) {
	for _, n := range []int{10_000, b.size(100_000)} {
		timed, counted := must(particles.NewPooled(n, particles.Timers)), must(particles.NewPooled(n, particles.All))
		settle(timed, counted)
		b.compareFrames("Frame of "+commas(n)+" that die by `ReleaseAfter` / by a counted life", timed, counted)
	}
}

// wasmFrames builds this program for wasm and has it run the frames under node.
func wasmFrames(b *bench) {
	if _, err := exec.LookPath("node"); err != nil {
		fmt.Println("| Frame on wasm | not run | node is not installed |")
		return
	}
	goroot := strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output())))
	dir := must(os.MkdirTemp("", "bench"))
	defer func() { check(os.RemoveAll(dir)) }()
	program := filepath.Join(dir, "bench.wasm")
	run := func(env []string, name string, args ...string) {
		cmd := exec.Command(name, args...)
		cmd.Env, cmd.Stdout, cmd.Stderr = env, os.Stdout, os.Stderr
		check(cmd.Run())
	}
	run(append(os.Environ(), "GOOS=js", "GOARCH=wasm"), "go", "build", "-o", program, ".")
	// A wasm program has only a few kilobytes for its arguments and environment.
	run([]string{"PATH=" + os.Getenv("PATH")}, "node", filepath.Join(goroot, "lib", "wasm", "wasm_exec_node.js"), program,
		"-only=typical,frame,sprites", fmt.Sprint("-rounds=", b.rounds), fmt.Sprint("-quick=", b.quick))
}

func steadyAllocations(*bench) {
	m, p := managed(manager.Options{TrimPerTick: 100, Budget: 1 << 30}, pool.Config{Initial: 1000})
	ring := &pooledRing{Pooled: must(particles.NewPooled(1000, particles.Timers))}
	play(ring)
	for _, c := range []struct {
		name  string
		frame func()
	}{
		{"Allocations in a steady frame, with `Tick`", must(particles.NewPooled(10_000, particles.Update)).Frame},
		{"The same in the typical game, with `Pairs`", typical.Paired(typical.Levels[0], typical.Setup{}).Frame},
		{"The same with `AppendTo`", typical.Listed(typical.Levels[0]).Frame},
		{"The same with `All` inside `All`", typical.Nested(typical.Levels[0]).Frame},
		{"The same with `All` and a timer on each", must(particles.NewPooled(10_000, particles.Timers)).Frame},
		{"The same with `InOrder`", must(particles.NewPooled(1000, particles.InOrder)).Frame},
		{"The same with timers and a rollback on each", func() { ring.restore(1); play(ring) }},
		{"The same by name, with timers and a budget", func() {
			for range 100 {
				must(manager.Get[object](m, "object")).ReleaseAfter(5 * frameTime)
			}
			for _, obj := range p.All() {
				obj.Life++
			}
			m.Tick(frameTime)
		}},
	} {
		const frames = 500
		for range frames {
			c.frame()
		}
		runtime.GC() // so that no collection is starting its workers meanwhile
		before := memStats().Mallocs
		for range frames {
			c.frame()
		}
		row(c.name, float64(memStats().Mallocs-before), "", fmt.Sprintf("in %d frames", frames))
	}
}
