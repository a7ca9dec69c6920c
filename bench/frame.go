package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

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
	for _, c := range []struct {
		n                  int
		slice, partitioned float64
	}{
		{300, noTarget, noTarget},
		{10_000, 1.3, 1.0},
		{b.size(100_000), 1.5, 0.4},
		{b.size(1_000_000), 1.5, 0.5},
	} {
		pooled, slice, partitioned := must(particles.NewPooled(c.n, false)), particles.NewSlice(c.n), particles.NewPartitioned(c.n)
		settle(pooled, slice, partitioned)
		ours, name := b.repeated(1, pooled.Frame), "Frame of "+commas(c.n)
		if runtime.GOARCH == "wasm" {
			b.compare(name+" on wasm / plain slice", noTarget, ours, b.repeated(1, slice.Frame))
			continue
		}
		b.compare(name+" / plain slice", c.slice, ours, b.repeated(1, slice.Frame))
		b.compare(name+" / partitioned list", c.partitioned, ours, b.repeated(1, partitioned.Frame))
	}
}

func inOrderFrame(b *bench) {
	pooled, naive := must(particles.NewPooled(1000, true)), particles.NewNaive(1000)
	settle(pooled, naive)
	b.compare("`InOrder` frame of 1,000 / unpooled `[]*T`", 1.6, b.repeated(1, pooled.Frame), b.repeated(1, naive.Frame))
}

// wasmFrames builds this program for wasm and has it run the frames under node.
func wasmFrames(b *bench) {
	if _, err := exec.LookPath("node"); err != nil {
		fmt.Println("| Frame on wasm | not run | | node is not installed |")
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
		"-only=frame", fmt.Sprint("-rounds=", b.rounds), fmt.Sprint("-quick=", b.quick))
}

func steadyAllocations(*bench) {
	m, p := managed(manager.Options{TrimPerTick: 100, Budget: 1 << 30}, pool.Config{Initial: 1000})
	for _, c := range []struct {
		name  string
		frame func()
	}{
		{"Allocations in a steady frame, with `Tick`", must(particles.NewPooled(10_000, false)).Frame},
		{"The same with `InOrder`", must(particles.NewPooled(1000, true)).Frame},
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
		row(c.name, float64(memStats().Mallocs-before), "", 0, fmt.Sprintf("in %d frames", frames))
	}
}

// sparseLoop shows that a loop does not pay for idle objects.
func sparseLoop(b *bench) {
	idle := b.size(1_000_000)
	loop := func(idle int, keep func(i int) bool) side {
		_, p := managed(manager.Options{}, pool.Config{})
		for i, ref := range fill(p, idle+100) {
			if !keep(i) {
				ref.Release()
			}
		}
		return b.repeated(1, func() { touchAll(p) })
	}
	alone := loop(0, func(int) bool { return true })
	name := "`All` over 100 active, with " + commas(idle) + " idle / with none"
	b.compare(name, 3, loop(idle, func(i int) bool { return i >= idle }), alone)
	b.compare("The same with each of the 100 in another block", noTarget, loop(idle, func(i int) bool { return i%(idle/100+1) == 0 }), alone)
}

func touchAll(p *pool.Pool[object]) {
	for _, obj := range p.All() {
		obj.Life++
	}
}
