package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
)

func contents(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	NoError(t, err)
	return string(text)
}

func onlyFiles(t *testing.T, dir string, n int) {
	t.Helper()
	left, err := os.ReadDir(dir)
	NoError(t, err)
	Equal(t, "files left", len(left), n)
}

func TestSecondRunWithSavedSizesMakesNothingMidGame(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "sizes.json")
	Contains(t, piped(t, "-save-sizes", file).out, "grew by", "would have done")
	Equal(t, "the second run", regexp.MustCompile("grew|would have done|-save-sizes").FindString(piped(t, "-sizes", file).out), "")
	onlyFiles(t, dir, 1)
}

func TestSizesDoNotChangeTheBattle(t *testing.T) {
	t.Chdir(t.TempDir())
	var pools []string
	for name, most := range map[string]string{"Bat": "12", "CircleLight": "3", "Grunt": "12", "Missile": "12", "Scorch": "8", "Spark": "16"} {
		pools = append(pools, `"`+name+`": {"initial": `+most+`, "max": `+most+`}`)
	}
	NoError(t, os.WriteFile("sizes", []byte(`{"version": 1, "pools": {"Boss": {"initial": 0, "max": 1}, `+strings.Join(pools, ",")+`}}`), 0o600))
	for _, turns := range []string{"30", "0"} {
		piped(t, "-seed", "5", "-turns", turns, "-save", "default")
		piped(t, "-seed", "5", "-turns", turns, "-save", "sized", "-sizes", "sizes")
		Equal(t, "the game", contents(t, "sized"), contents(t, "default"))
	}
}

func TestPartOfAGameLeavesTunedSizesAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	const tuned = `{"version": 1, "pools": {"Rocket": {"initial": 16, "max": 16}}} // by hand`
	NoError(t, os.WriteFile("sizes", []byte(tuned), 0o600))
	Contains(t, piped(t, "-sizes", "sizes", "-turns", "40", "-save", "game").err, `no pool "Rocket"`)
	interrupted, ctrlC := context.WithCancel(t.Context())
	ctrlC()
	for _, o := range []outcome{
		runOn(interrupted, nil, "-save-sizes", "sizes"),
		runOn(t.Context(), strings.NewReader("quit\n"), "-save-sizes", "sizes"),
		runOn(t.Context(), strings.NewReader("wait\nwait\nquit\n"), "-save-sizes", "sizes"),
		runOn(t.Context(), strings.NewReader("quit\n"), "-save-sizes", "new"),
		piped(t, "-load", "game", "-save-sizes", "sizes"),
	} {
		Contains(t, o.err, "is left alone")
		Equal(t, "the file", contents(t, "sizes"), tuned)
	}
	onlyFiles(t, ".", 2)
	piped(t, "-save-sizes", "sizes")
	Contains(t, contents(t, "sizes"), "Missile")
}

func TestFailedWriteLeavesTheOldFileWhole(t *testing.T) {
	t.Chdir(t.TempDir())
	NoError(t, os.WriteFile("old", []byte("whole"), 0o600))
	ErrorIs(t, userFile{"save", "old"}.write(func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return io.ErrShortWrite
	}), io.ErrShortWrite, "cannot write old")
	Equal(t, "the file", contents(t, "old"), "whole")
	onlyFiles(t, ".", 1)
}

func TestReadOnlyFileIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	NoError(t, os.WriteFile("kept", []byte("mine"), 0o400))
	for _, flag := range []string{"-save-sizes", "-report", "-save"} {
		Contains(t, runOn(t.Context(), nil, flag, "kept").err, flag, "read-only")
	}
	Contains(t, runOn(t.Context(), strings.NewReader("save kept\n")).out, "read-only")
	Equal(t, "the file", contents(t, "kept"), "mine")
}

func TestSavedGameFinishesTheSameInAnotherRun(t *testing.T) {
	t.Chdir(t.TempDir())
	verdict := regexp.MustCompile(`(Victory|Defeat).*`)
	straight := piped(t, "-seed", "-7", "-save", "straight")
	piped(t, "-seed", "-7", "-turns", "25", "-save", "half")
	resumed := piped(t, "-load", "half", "-save", "resumed")
	Contains(t, verdict.FindString(resumed.out), verdict.FindString(straight.out), "(seed -7)")
	Equal(t, "the last state", contents(t, "resumed"), contents(t, "straight"))
}

func TestSaveAndLoadAreTyped(t *testing.T) {
	t.Chdir(t.TempDir())
	typed := func(lines string, args ...string) string {
		return runOn(t.Context(), strings.NewReader(lines), args...).out
	}
	const rest = "f\nw\na\nw\nw\n"
	Contains(t, typed("w\nf5\nc3\nSave My Game.json\n"+rest, "-seed", "1", "-save", "played"), `Saved to "My Game.json"`)
	Contains(t, typed("w\nload 'My Game.json'\n"+rest, "-seed", "2", "-save", "loaded"), "Loaded", "(seed 1)")
	Equal(t, "the game", contents(t, "loaded"), contents(t, "played"))
	Contains(t, typed("load played\nundo\n", "-seed", "2"), "Taken back: load.", "after 0 turns (seed 2)")

	whole := contents(t, "played")
	NoError(t, os.WriteFile("cut", []byte(whole[:len(whole)/2]), 0o600))
	NoError(t, os.WriteFile("edited", []byte(strings.Replace(whole, `"Wave":1`, `"Wave":9`, 1)), 0o600))
	out := typed("load cut\nload edited\nload \x1b[2Jnone\nload\nsave no/such\n", "-load", "played", "-save", "after")
	Contains(t, out, "cut short", "no wave 9", "[2Jnone", "load needs a file", "cannot write no/such")
	Equal(t, "a name steers the terminal", strings.Contains(out, "\x1b[2J"), false)
	Equal(t, "the game after all that", contents(t, "after"), whole)
}

func TestSaveAsksBeforeItReplacesAnotherKindOfFile(t *testing.T) {
	t.Chdir(t.TempDir())
	NoError(t, os.WriteFile("notes", []byte("mine"), 0o600))
	Contains(t, runOn(t.Context(), nil, "-save", "notes").err, "no saved game")
	Contains(t, runOn(t.Context(), strings.NewReader("save notes\nwait\nsave notes\n")).out, "no saved game")
	Equal(t, "the file", contents(t, "notes"), "mine")
	runOn(t.Context(), strings.NewReader("save notes\n\nsave notes\nwait\nsave notes\n"))
	Contains(t, contents(t, "notes"), `"turn":1`)
}
