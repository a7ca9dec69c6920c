// Command bench measures gamepool against its peers and prints one Markdown table.
// Every timed figure is a ratio: the median over rounds in which the two sides
// take turns, so that a noisy machine slows both alike. No figure is asserted.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"
)

// group is a set of rows that share their set-up.
type group struct {
	name string
	run  func(*bench)
}

var groups = []group{
	{"typical", typicalGame},
	{"frame", frames},
	{"sprites", spriteFrames},
	{"timers", timerFrames},
	{"workers", workers},
	{"inorder", inOrder},
	{"wasm", wasmFrames},
	{"burst", bursts},
	{"peers", peerBursts},
	{"contention", contention},
	{"debug", debugCost},
	{"rewind", rewind},
	{"owned", owned},
	{"savegame", savedGames},
	{"allocs", steadyAllocations},
	{"memory", memory},
	{"sparse", sparseLoop},
	{"scaling", scaling},
	{"hitch", shrinkHitch},
	{"waves", waves},
}

func main() {
	log.SetFlags(0)
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = g.name
	}
	quick := flag.Bool("quick", false, "one short round at a hundredth of the large sizes, to check that everything runs")
	rounds := flag.Int("rounds", 21, "rounds for each ratio")
	only := flag.String("only", strings.Join(names, ","), "comma-separated `groups` to run")
	profile := flag.String("cpuprofile", "", "write a CPU profile to `file`")
	flag.Parse()

	wanted := strings.Split(*only, ",")
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			log.Fatalf("bench: no group %q; the groups are %s", name, strings.Join(names, ", "))
		}
	}
	if *rounds < 1 {
		log.Fatalf("bench: -rounds is %d; use 1 or more", *rounds)
	}
	b := &bench{rounds: *rounds, slice: 25 * time.Millisecond, quick: *quick}
	if *quick {
		b.rounds, b.slice = 1, time.Millisecond
	}
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}

	if runtime.GOARCH != "wasm" { // there, the rows join the table of the parent process
		fmt.Printf("%s %s/%s, %s, %d CPUs, %d rounds\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, processor(), runtime.NumCPU(), b.rounds)
		fmt.Println("| Measure | Result | Detail |\n|---|---|---|")
	}
	for _, g := range groups {
		if slices.Contains(wanted, g.name) {
			g.run(b)
		}
	}
}

// processor matters because the price of a lock differs between makes.
func processor() string {
	return fmt.Sprintf("%s (family %d, model %d)", cpuid.CPU.BrandName, cpuid.CPU.Family, cpuid.CPU.Model)
}

func check(err error) {
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func must[V any](v V, err error) V {
	check(err)
	return v
}
