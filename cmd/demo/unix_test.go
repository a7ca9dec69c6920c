//go:build unix

package main

import (
	"bufio"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
)

func TestNewFileFollowsTheUmaskAndAnOldOneKeepsItsModeAndLink(t *testing.T) {
	t.Chdir(t.TempDir())
	mode := func(path string) fs.FileMode {
		piped(t, "-turns", "1", "-save-sizes", path)
		info, err := os.Stat(path)
		NoError(t, err)
		return info.Mode()
	}
	defer syscall.Umask(syscall.Umask(0o022))
	Equal(t, "under umask 022", mode("open"), 0o644)
	syscall.Umask(0o077)
	Equal(t, "under umask 077", mode("private"), 0o600)
	NoError(t, os.Symlink("open", "link"))
	Equal(t, "an old file", mode("link"), 0o644)
	target, err := os.Readlink("link")
	NoError(t, err)
	Equal(t, "the link", target, "open")
}

// The test runs itself again as the demo, whose signals only main can hear.
func TestSIGTERMEndsTheDemoAsCtrlCDoes(t *testing.T) {
	if os.Getenv("BE_THE_DEMO") != "" {
		os.Args = []string{"demo", "-serve", "0"}
		main()
	}
	demo := exec.Command(os.Args[0], "-test.run", t.Name())
	var out strings.Builder
	demo.Env, demo.Stdout = append(os.Environ(), "BE_THE_DEMO=1"), &out
	notices, err := demo.StderrPipe()
	NoError(t, err)
	NoError(t, demo.Start())
	_, err = bufio.NewReader(notices).ReadString('\n')
	NoError(t, err)
	NoError(t, demo.Process.Signal(syscall.SIGTERM))
	NoError(t, demo.Wait())
	Contains(t, out.String(), "(seed 1).", "size over time")
}
