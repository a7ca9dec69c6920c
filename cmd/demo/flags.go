package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/gamepool/gamepool/examples/rollback/duel"
)

type gameOptions struct {
	seed              int64
	turns             int
	auto, json, debug bool
	sizes, saveSizes  string
	load, save        string
	report, serve     string
	logger            *zap.Logger
}

func parseGameFlags(args []string, c *console) (o gameOptions, err error) {
	f := newFlags("demo [missiles | particles | rollback]", c)
	f.Int64Var(&o.seed, "seed", 1, "the same `number` gives the same game; when you play, the default is random")
	f.count(&o.turns, "turns", 0, 0, math.MaxInt32, "stop when turn `N` is over; 0 plays to the end")
	f.BoolVar(&o.auto, "auto", false, "let the game play itself, as it does without a terminal")
	f.BoolVar(&o.json, "json", false, "play automatically and print only the final pool stats")
	f.BoolVar(&o.debug, "debug", false, "report at the end the objects that were never released")
	f.StringVar(&o.load, "load", "", "start from the saved game in `file`")
	f.StringVar(&o.save, "save", "", "when play stops, save the game to `file`")
	f.StringVar(&o.sizes, "sizes", "", "read pool sizes from `file`")
	f.StringVar(&o.saveSizes, "save-sizes", "", "write the sizes that this game needed to `file`; only a game that is played through replaces one")
	f.StringVar(&o.report, "report", "", "at the end, write a web page with a chart of each pool to `file`")
	f.StringVar(&o.serve, "serve", "", "show that page live at `address`, in a pipe until Ctrl-C; a bare port means loopback")
	f.logLevel(&o.logger)
	err = f.parse(args)

	o.auto = o.auto || o.json || !c.keyboard || !c.screen
	seeded := false
	f.Visit(func(given *flag.Flag) { seeded = seeded || given.Name == "seed" })
	if seeded && o.load != "" && err == nil {
		err = usageError{errors.New("a saved game has its own seed; give -seed or -load, not both")}
	}
	if !o.auto && !seeded {
		o.seed = rand.Int64N(100_000)
	}
	return o, err
}

type missileOptions struct {
	seed   int64
	frames int
	json   bool
	logger *zap.Logger
}

func parseMissileFlags(args []string, c *console) (o missileOptions, err error) {
	f := newFlags("demo missiles", c)
	f.Int64Var(&o.seed, "seed", 1, "the same `number` gives the same shots")
	f.count(&o.frames, "frames", 240, 1, math.MaxInt32, "run for `N` frames")
	f.BoolVar(&o.json, "json", false, "print only the final pool stats")
	f.logLevel(&o.logger)
	err = f.parse(args)
	return o, err
}

type particleOptions struct {
	count, frames int
	json          bool
}

func parseParticleFlags(args []string, c *console) (o particleOptions, err error) {
	f := newFlags("demo particles", c)
	f.count(&o.count, "count", 50_000, 1, 10_000_000, "keep `N` particles alive")
	f.count(&o.frames, "frames", 400, 1, math.MaxInt32, "run each way for `N` frames")
	f.BoolVar(&o.json, "json", false, "print only the results, as JSON")
	err = f.parse(args)
	return o, err
}

type rollbackOptions struct {
	seed          int64
	frames, delay int
	join, stray   int
	json          bool
}

func parseRollbackFlags(args []string, c *console) (o rollbackOptions, err error) {
	f := newFlags("demo rollback", c)
	f.Int64Var(&o.seed, "seed", 1, "the same `number` gives the same inputs and delays")
	f.count(&o.frames, "frames", 240, 1, math.MaxInt32-1_000_000, "play `N` frames")
	f.count(&o.join, "join", 0, 0, 1_000_000, "before those the host plays `N` frames alone, and sends the other peer a saved game")
	f.count(&o.stray, "stray", 0, 0, math.MaxInt32, "give peer 2 a point too many in frame `N`, to see how a desync is found")
	f.count(&o.delay, "delay", 8, 0, 600, fmt.Sprintf("an input reaches the other peer up to `N` frames late; a peer stalls when it is %d ahead", duel.Ahead))
	f.BoolVar(&o.json, "json", false, "print only the results, as JSON")
	err = f.parse(args)
	return o, err
}

type flags struct {
	*flag.FlagSet
	console *console
}

func newFlags(usage string, c *console) flags {
	set := flag.NewFlagSet(usage, flag.ContinueOnError)
	set.SetOutput(io.Discard) // the cause alone says more than a page of usage
	return flags{set, c}
}

func (f flags) count(n *int, name string, byDefault, least, most int, usage string) {
	*n = byDefault
	f.Func(name, fmt.Sprintf("%s (default %d)", usage, byDefault), func(text string) (err error) {
		*n, err = strconv.Atoi(text)
		if err != nil || *n < least || *n > most {
			return fmt.Errorf("use a whole number from %d to %d", least, most)
		}
		return nil
	})
}

func (f flags) logLevel(logger **zap.Logger) {
	f.Func("log-level", "log to standard error from this `level` up: debug, info, warn or error; on a terminal, add 2>demo.log", func(text string) error {
		level, err := zapcore.ParseLevel(text)
		if err != nil || text == "" {
			return errors.New("use debug, info, warn or error")
		}
		encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
		*logger = zap.New(zapcore.NewCore(encoder, zapcore.AddSync(f.console.err), level))
		return nil
	})
}

func (f flags) parse(args []string) error {
	switch err := f.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		var help strings.Builder
		f.SetOutput(&help)
		f.PrintDefaults()
		f.console.printf("Usage: %s [flags]\n%s", f.Name(), &help)
		return err
	case err != nil:
		return usageError{fmt.Errorf("%w (-h lists the flags)", err)}
	case f.NArg() > 0:
		return usageError{fmt.Errorf("unexpected %q; a scenario's name goes before its flags", f.Arg(0))}
	}
	return nil
}
