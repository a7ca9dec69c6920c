package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"
)

// console is everything that the demo knows of the outside.
type console struct {
	in       io.Reader
	out, err io.Writer

	keyboard, screen bool // in and out are terminals
	colour           bool
	columns          func() int // of the screen; 0 if that is not known
	sleep            func(context.Context, time.Duration)

	writeErr error // the first failure to write to out
}

func newConsole() *console {
	screen := isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb" && enableEscapes(os.Stdout)
	return &console{
		in: os.Stdin, out: os.Stdout, err: os.Stderr,
		keyboard: isTerminal(os.Stdin), screen: screen,
		colour: screen && os.Getenv("NO_COLOR") == "",
		columns: func() int {
			width, _, _ := term.GetSize(int(os.Stdout.Fd()))
			return max(0, width)
		},
		sleep: func(ctx context.Context, d time.Duration) {
			select {
			case <-ctx.Done():
			case <-time.After(d):
			}
		},
	}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Write notes the first failure, so that what draws need not check each line.
func (c *console) Write(text []byte) (int, error) {
	if c.writeErr == nil {
		if _, err := c.out.Write(text); err != nil {
			c.writeErr = fmt.Errorf("cannot write the output: %w", err)
		}
	}
	if c.writeErr != nil {
		return 0, c.writeErr
	}
	return len(text), nil
}

func (c *console) printf(format string, args ...any) { _, _ = fmt.Fprintf(c, format, args...) }

// live reports whether there is still somebody to play for.
func (c *console) live(ctx context.Context) bool { return ctx.Err() == nil && c.writeErr == nil }

func (c *console) warn(format string, args ...any) {
	_, _ = fmt.Fprintf(c.err, "demo: "+format+"\n", args...) // nowhere is left to report to
}

func (c *console) printJSON(v any) error {
	enc := json.NewEncoder(c)
	enc.SetIndent("", "  ")
	return enc.Encode(v)
}

// show replaces the screen with lines, or in a pipe appends them.
func (c *console) show(lines []string) {
	if c.screen {
		if has := c.columns(); has > 0 && has < screenWidth { // last, where it stays in sight
			lines = append(slices.Clip(lines), c.paint(yellow, fmt.Sprintf("This terminal has %d columns. Widen it to %d.", has, screenWidth)))
		}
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

// typedLine is a line of input, or why there will be no more.
type typedLine struct {
	text string
	err  error
}

const maxLineBytes = bufio.MaxScanTokenSize

// lines delivers what is typed, until the input ends or ctx does.
func (c *console) lines(ctx context.Context) <-chan typedLine {
	lines := make(chan typedLine)
	send := func(line typedLine) bool {
		select {
		case lines <- line:
			return true
		case <-ctx.Done():
			return false
		}
	}
	go func() {
		defer close(lines)
		scanner := bufio.NewScanner(c.in)
		for scanner.Scan() && send(typedLine{text: scanner.Text()}) {
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			send(typedLine{err: fmt.Errorf("an input line is too long: %d KiB or more", maxLineBytes>>10)})
		} else if err != nil {
			send(typedLine{err: fmt.Errorf("cannot read the input: %w", err)})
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
