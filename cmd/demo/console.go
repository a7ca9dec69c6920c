package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
)

// console is everything that the demo knows of the outside.
type console struct {
	in       io.Reader
	out, err io.Writer

	keyboard, screen bool // in and out are terminals
	colour           bool
	sleep            func(context.Context, time.Duration)

	writeErr error // the first failure to write to out
}

func newConsole() *console {
	screen := isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb"
	return &console{
		in: os.Stdin, out: os.Stdout, err: os.Stderr,
		keyboard: isTerminal(os.Stdin), screen: screen,
		colour: screen && os.Getenv("NO_COLOR") == "",
		sleep: func(ctx context.Context, d time.Duration) {
			select {
			case <-ctx.Done():
			case <-time.After(d):
			}
		},
	}
}

// isTerminal settles for any character device but the null one, which saves a
// dependency.
func isTerminal(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(info, null)
}

func (c *console) printf(format string, args ...any) {
	if _, err := fmt.Fprintf(c.out, format, args...); c.writeErr == nil {
		c.writeErr = err
	}
}

func (c *console) warn(format string, args ...any) {
	_, _ = fmt.Fprintf(c.err, "demo: "+format+"\n", args...) // nowhere is left to report to
}

func (c *console) printJSON(v any) error {
	enc := json.NewEncoder(c.out)
	enc.SetIndent("", "  ")
	return enc.Encode(v)
}

// show replaces the screen with lines, or in a pipe appends them.
func (c *console) show(lines []string) {
	if c.screen {
		c.printf("\x1b[H%s\x1b[K\n\x1b[J", strings.Join(lines, "\x1b[K\n"))
		return
	}
	for _, line := range lines {
		c.printf("%s\n", strings.TrimRight(line, " "))
	}
	c.printf("\n")
}

// progress redraws a bar in place. A pipe gets nothing.
func (c *console) progress(label string, done, total int) {
	if c.screen {
		c.printf("\r%-12s %s %d/%d\x1b[K", label, bar(float64(done)/float64(total), 40), done, total)
	}
}

// lines delivers what is typed, until the input ends or ctx does.
func (c *console) lines(ctx context.Context) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(c.in); scanner.Scan(); {
			select {
			case lines <- scanner.Text():
			case <-ctx.Done():
				return
			}
		}
	}()
	return lines
}

// style is an ANSI colour code.
type style string

const (
	dim     style = "90"
	red     style = "1;31"
	green   style = "32"
	yellow  style = "33"
	magenta style = "35"
	cyan    style = "1;36"
	reverse style = "1;7;36"
)

func (c *console) paint(s style, text string) string {
	if !c.colour || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// bar is width characters, of which a share is filled: at least one unless it is 0.
func bar(share float64, width int) string {
	filled := 0
	if share > 0 {
		filled = max(1, min(width, int(share*float64(width)+0.5)))
	}
	return strings.Repeat("█", filled) + strings.Repeat("·", width-filled)
}
