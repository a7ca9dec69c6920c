// Command demo shows gamepool at work.
//
//	demo            a turn-based game whose pools grow and shrink beside the board
//	demo missiles   a side-scroller that makes a missile only when none is idle
//	demo particles  one particle system stored four ways, and timed
//	demo rollback   two peers of a shooter that predict, roll back and must agree
//
// Each takes -h. The game's rules, and the code to copy from, are in
// internal/game.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(run(ctx, os.Args[1:], newConsole()))
}

// usageError is a bad flag or value, which exits with 2.
type usageError struct{ error }

func run(ctx context.Context, args []string, c *console) (exitCode int) {
	var err error
	switch {
	case len(args) == 0 || strings.HasPrefix(args[0], "-"):
		err = playGame(ctx, args, c)
	case args[0] == "missiles":
		err = runMissiles(ctx, args[1:], c)
	case args[0] == "particles":
		err = runParticles(ctx, args[1:], c)
	case args[0] == "rollback":
		err = runRollback(ctx, args[1:], c)
	default:
		err = usageError{fmt.Errorf("no scenario %q; try missiles, particles or rollback, or nothing for the game", args[0])}
	}
	if err == nil || errors.Is(err, flag.ErrHelp) {
		err = c.writeErr
	}
	if err == nil {
		return 0
	}
	c.warn("%v", err)
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}
