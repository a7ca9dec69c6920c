package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

type outcome struct {
	code     int
	out, err string
}

// runOn runs the demo in a pipe, or on a pretend terminal if there is a keyboard.
func runOn(ctx context.Context, keyboard io.Reader, args ...string) outcome {
	var out, err strings.Builder
	terminal := keyboard != nil
	code := run(ctx, args, &console{
		in: keyboard, out: &out, err: &err, keyboard: terminal, screen: terminal, colour: terminal,
		columns: func() int { return screenWidth },
		sleep:   func(context.Context, time.Duration) {},
	})
	return outcome{code, out.String(), err.String()}
}

func piped(t *testing.T, args ...string) outcome {
	t.Helper()
	o := runOn(t.Context(), nil, args...)
	Equal(t, "exit code, with "+o.err, o.code, 0)
	return o
}

func TestGamePlaysItselfInAPipe(t *testing.T) {
	o := piped(t)
	Contains(t, o.out, "Loading", "CircleLight grew", "refused", "shrank by 2: entered level-end", "size over time", "would have done", "-save-sizes")
	Equal(t, "escape codes or errors", strings.Contains(o.out, "\x1b") || o.err != "", false)
}

func TestOneSeedGivesOneOutput(t *testing.T) {
	for _, scenario := range [][]string{nil, {"missiles"}} {
		with := func(flags ...string) outcome { return piped(t, append(scenario, flags...)...) }
		logged := with("-seed", "7", "-log-level", "debug")
		Equal(t, "the same seed", with("-seed", "7").out, logged.out)
		Equal(t, "another seed", with("-seed", "8").out == logged.out, false)
		Contains(t, logged.err, "pool created", "pool grew", "pool closed")
	}
}

func TestJSONIsOnlyTheFinalStats(t *testing.T) {
	o := piped(t, "-json", "-debug", "-turns", "2")
	var stats []pool.Stats
	NoError(t, json.Unmarshal([]byte(o.out), &stats))
	Equal(t, "pools", len(stats), 7)
	Contains(t, o.err, "Leaks", "Grunt", "enemies.go:")
}

func TestBadFlagOrValueExitsWithTheCause(t *testing.T) {
	dir := t.TempDir()
	bad := filepath.Join(dir, "bad.json")
	NoError(t, os.WriteFile(bad, []byte(`{"version": 1, "pools": {"Scorch": {"initial": 1, "max": 0}}}`), 0o600))
	for cause, args := range map[string][]string{
		"-colour": {"-colour"}, "-seed": {"-seed", "x"}, "-turns": {"-turns", "-1"}, "-log-level": {"-log-level", "loud"},
		`"rockets"`: {"rockets"}, `"missiles"`: {"-auto", "missiles"}, "-count": {"particles", "-count", "0"},
		"-frames": {"missiles", "-frames", "1.5"}, "none.json": {"-sizes", filepath.Join(dir, "none.json")},
		"RecycleOldest": {"-sizes", bad}, "cannot write": {"-save-sizes", filepath.Join(dir, "no", "a.json")},
		"-delay": {"rollback", "-delay", "-1"}, "not a regular file": {"-save-sizes", dir},
		"-report: cannot write": {"-report", filepath.Join(dir, "no", "a.html")}, "is the sizes file": {"-report", bad, "-sizes", bad},
		"no saved game": {"-json", "-load", bad}, "its own seed": {"-load", bad, "-seed", "1"}, "-save: " + bad + " is the sizes": {"-save", bad, "-sizes", bad},
		"-serve": {"-serve", "99999"}, "host:port": {"-serve", "eighty"}, "not a directory": {"-report", filepath.Join(bad, "a.html")},
	} {
		o := runOn(t.Context(), nil, args...)
		Contains(t, o.err, cause)
		Equal(t, cause+": exit code and output", o.code == 2 && o.out == "", true)
	}
	Contains(t, piped(t, "-h").out, "-save-sizes")
}

func TestTypedGameEndsWithTheSummary(t *testing.T) {
	o := runOn(t.Context(), strings.NewReader("help\n\njump\nf5\nwait\n"), "-seed", "1")
	Contains(t, o.out, "Knight> ", "Press Enter", `"jump" is no command`, "Archer> ", "after 1 turn ")

	interrupted, ctrlC := context.WithCancel(t.Context())
	keyboard, typist := io.Pipe()
	go func() {
		_, _ = io.WriteString(typist, "help\n") // returns once the game is reading
		ctrlC()
	}()
	Contains(t, runOn(interrupted, keyboard).out, "Stopped in wave 1 after 0 turns")
	NoError(t, typist.Close())
}

func TestEveryScreenFits80By24(t *testing.T) {
	escapes := regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]")
	typed := "help\n" + strings.Repeat("x", 300) + "\nload no such" + strings.Repeat(" file", 40) + "\n" + strings.Repeat("f\na\nw\n", 100)
	for _, args := range [][]string{{"-seed", "1"}, {"-auto", "-debug"}, {"missiles"}, {"rollback", "-frames", "900"}, {"particles", "-count", "500", "-frames", "50"}} {
		screens := strings.Split(runOn(t.Context(), strings.NewReader(typed), args...).out, "\x1b[H")
		Equal(t, "something was drawn", len(screens) > 1, true)
		for _, screen := range screens {
			screen = escapes.ReplaceAllString(screen, "")
			summary := strings.Contains(screen, "size over time") // nothing is drawn over it, so it may scroll
			Equal(t, "too tall:\n"+screen, strings.Count(screen, "\n") > 22 && !summary, false)
			for _, line := range strings.FieldsFunc(screen, func(r rune) bool { return r == '\n' || r == '\r' }) {
				Equal(t, "too wide: "+line, utf8.RuneCountInString(line) >= 80, false)
			}
		}
	}
}

func TestFourParticleSystemsAgree(t *testing.T) {
	checksum := func(frames string) string {
		var results []particleResult
		NoError(t, json.Unmarshal([]byte(piped(t, "particles", "-json", "-count", "300", "-frames", frames).out), &results))
		Equal(t, "ways", len(results), 4)
		Equal(t, "the naive way allocates more", results[0].Allocations > results[3].Allocations, true)
		return results[3].Checksum
	}
	Equal(t, "a frame changes the checksum", checksum("200") == checksum("201"), false)
}

func TestFirstTurnShowsACommandThatWorks(t *testing.T) {
	for _, seed := range []string{"1", "2", "3"} {
		first := runOn(t.Context(), strings.NewReader(""), "-seed", seed).out
		command := regexp.MustCompile(`Type (\S+) and press Enter`).FindStringSubmatch(first)[1]
		Contains(t, runOn(t.Context(), strings.NewReader(command+"\n"), "-seed", seed).out, "Type a cell to move.")
	}
}

func TestCellMayComeBeforeItsCommand(t *testing.T) {
	typed := func(line string) string { return runOn(t.Context(), strings.NewReader(line+"\n"), "-seed", "1").out }
	Contains(t, typed("e5 f"), "throws a flare to e5")
	Equal(t, "attack", typed("e5 a"), typed("a e5"))
	Contains(t, typed("e5 e6"), "at most one cell")
	Contains(t, typed("e5 jump"), `"jump" is no command`)
}

func TestShrinkIsTyped(t *testing.T) {
	o := runOn(t.Context(), strings.NewReader("shrink\nf h5\n"+strings.Repeat("w\n", 7)+"s\n"), "-seed", "1")
	Contains(t, o.out, "no pool had objects to spare", "CircleLight shrank by 1: typed by hand", "after 8 turns", `"typed by hand" destroyed`)
}

func TestNarrowTerminalIsToldSo(t *testing.T) {
	for columns, told := range map[int]bool{0: false, 60: true, 80: false} {
		var out strings.Builder
		run(t.Context(), []string{"-turns", "1"}, &console{
			out: &out, screen: true, columns: func() int { return columns }, sleep: func(context.Context, time.Duration) {},
		})
		Equal(t, "told", strings.Contains(out.String(), "columns. Widen it to 80."), told)
	}
}

func TestSlowWayRunsOffTheScale(t *testing.T) {
	lines := drawParticles(new(console), particleOptions{}, []particleResult{{Name: "a", FrameNs: 10}, {Name: twoLists, FrameNs: 9000}, {Name: "b", FrameNs: 5}})
	Equal(t, "cells", [2]int{strings.Count(lines[2], "█"), strings.Count(lines[4], "█")}, [2]int{48, 24})
	Contains(t, lines[3], "█» 0.009 ms")
}

func TestReportIsWrittenAndLeavesTheJSONAlone(t *testing.T) {
	file := filepath.Join(t.TempDir(), "report.html")
	o := piped(t, "-json", "-report", file)
	Equal(t, "the JSON", o.out, piped(t, "-json").out)
	Contains(t, o.err, "the report is in "+file)
	page, err := os.ReadFile(file)
	NoError(t, err)
	Contains(t, string(page), "<h3>CircleLight</h3>", "entered level-end")
}

// fetch gets the page that a notice names.
func fetch(t *testing.T, notice string) string {
	t.Helper()
	response, err := http.Get(regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(notice))
	NoError(t, err)
	page, err := io.ReadAll(response.Body)
	NoError(t, errors.Join(err, response.Body.Close()))
	return string(page)
}

func TestLivePageIsServedOnLoopbackWhileOnePlays(t *testing.T) {
	keyboard, typist := io.Pipe()
	notices, stderr := io.Pipe()
	exit := make(chan int)
	go func() {
		exit <- run(t.Context(), []string{"-serve", "0"}, &console{
			in: keyboard, out: io.Discard, err: stderr, keyboard: true, screen: true,
			columns: func() int { return 0 }, sleep: func(context.Context, time.Duration) {},
		})
	}()
	notice, err := bufio.NewReader(notices).ReadString('\n')
	NoError(t, err)
	do := func(command string) { // the second empty line is read only once the command has been played
		_, err = io.WriteString(typist, command+"\n")
		for range 2 {
			NoError(t, err)
			_, err = io.WriteString(typist, "\n")
		}
	}
	before := fetch(t, notice)
	Contains(t, before, "Pause", "Grunt")
	Equal(t, "a pool is called unused before the first command", strings.Contains(before, "never used"), false)
	lights := regexp.MustCompile(`(?s)<h3>CircleLight</h3>.*?<b>(\d+)</b> active`)
	do("flare h5")
	Equal(t, "lights after a flare", lights.FindStringSubmatch(fetch(t, notice))[1], "2")
	do("undo")
	Equal(t, "lights after its undo", lights.FindStringSubmatch(fetch(t, notice))[1], "1")
	NoError(t, typist.Close())
	Equal(t, "exit code", <-exit, 0)
}

func TestLivePageOutlastsAGameInAPipe(t *testing.T) {
	ctx, ctrlC := context.WithCancel(t.Context())
	notices, stderr := io.Pipe()
	exit := make(chan int)
	go func() { exit <- run(ctx, []string{"-serve", "0"}, &console{out: io.Discard, err: stderr}) }()
	lines := bufio.NewScanner(notices)
	for lines.Scan() && !strings.Contains(lines.Text(), "until you press Ctrl-C") {
	}
	Contains(t, fetch(t, lines.Text()), "Grunt", "entered level-end")
	ctrlC()
	Equal(t, "exit code", <-exit, 0)
}

func TestUndoIsTyped(t *testing.T) {
	o := runOn(t.Context(), strings.NewReader("undo\nf5\nwait\nwait\nundo\nU\n"), "-seed", "1")
	Contains(t, o.out, "nothing to undo", "Mage> ", "Taken back: wait.", "after 0 turns")
}

func TestRollbackPeersAgreeAndOneSeedGivesOneOutput(t *testing.T) {
	o := piped(t, "rollback")
	Contains(t, o.out, "rollbacks, the deepest", "█", "all 240 frames match")
	Equal(t, "the same seed", piped(t, "rollback", "-seed", "1").out, o.out)

	result := func(args ...string) (r rollbackResult) {
		NoError(t, json.Unmarshal([]byte(piped(t, append([]string{"rollback", "-json", "-frames", "300"}, args...)...).out), &r))
		return r
	}
	late, prompt := result("-delay", "20"), result("-delay", "0")
	Equal(t, "only the late one rolls back", late.Peers[0].Deepest > 8 && prompt.Peers[0].Rollbacks == 0, true)
	Equal(t, "the end", late.Checksum == prompt.Checksum && late.Checksum != result("-seed", "2").Checksum, true)
	Equal(t, "a late joiner's end", result("-join", "100", "-frames", "200").Checksum, prompt.Checksum)

	o = runOn(t.Context(), nil, "rollback", "-stray", "7")
	Equal(t, "exit code", o.code, 1)
	Contains(t, o.err, "parted in frame 7", `peer 2: "state":{"Frame":7,"Score":[0,1]`)
}

// fullDisk takes a few writes and fails the rest.
type fullDisk struct{ writes int }

func (d *fullDisk) Write(text []byte) (int, error) {
	d.writes++
	if d.writes > 20 {
		return 0, errors.New("no space left")
	}
	return len(text), nil
}

func TestOutputThatCannotBeWrittenStopsTheDemo(t *testing.T) {
	const forEver = "2000000000"
	sizes := filepath.Join(t.TempDir(), "sizes.json")
	keyboard, typist := io.Pipe()
	go func() { _, _ = io.WriteString(typist, strings.Repeat("help\n", 30)) }() // and then never ends
	for _, args := range [][]string{
		{"-save-sizes", sizes}, {"-auto"}, {"missiles", "-frames", forEver}, {"rollback", "-frames", forEver}, {"particles", "-count", "10", "-frames", "400"},
	} {
		var err strings.Builder
		pauses := 0
		code := run(t.Context(), args, &console{
			in: keyboard, out: new(fullDisk), err: &err, keyboard: true, screen: true,
			columns: func() int { return 0 }, sleep: func(context.Context, time.Duration) { pauses++ },
		})
		Equal(t, "exit code", code, 1)
		AtMost(t, "frames", pauses, 21)
		Contains(t, err.String(), "cannot write the output", "no space left")
	}
	NoError(t, typist.Close())
	_, err := os.Stat(sizes)
	ErrorIs(t, err, os.ErrNotExist)
}

func TestInputThatCannotBeReadIsAnError(t *testing.T) {
	for cause, keyboard := range map[string]io.Reader{
		"too long":  strings.NewReader("wait\n" + strings.Repeat("x", maxLineBytes) + "\nwait\n"),
		"unplugged": iotest.ErrReader(errors.New("unplugged")),
	} {
		o := runOn(t.Context(), keyboard)
		Equal(t, "exit code", o.code, 1)
		Contains(t, o.err, cause)
	}
}

func TestDeviceThatIsNoTerminalIsNotTakenForOne(t *testing.T) {
	for _, name := range []string{os.DevNull, "/dev/zero"} {
		if f, err := os.Open(name); err == nil { // not every system has the second
			Equal(t, name, isTerminal(f), false)
			NoError(t, f.Close())
		}
	}
}
