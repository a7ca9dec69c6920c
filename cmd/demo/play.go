package main

import (
	"cmp"
	"context"
	"errors"
	"net"
	"strings"
	"time"

	"github.com/gamepool/gamepool/cmd/demo/internal/game"
	"github.com/gamepool/gamepool/manager"
)

// match is one game, played through a console.
type match struct {
	gameOptions
	console *console
	game    *game.Game
	watch   *watch
	url     string // of the live page, if there is one
	warned  string // the file that save has refused to replace, if that was the last command
	loaded  bool   // some of it came from a saved game
}

func playGame(ctx context.Context, args []string, c *console) error {
	opts, err := parseGameFlags(args, c)
	if err != nil {
		return err
	}
	sizes, err := loadSizes(opts.sizes)
	if err != nil {
		return usageError{err}
	}
	if err := opts.checkFiles(); err != nil {
		return usageError{err}
	}
	s := &match{gameOptions: opts, console: c}
	var port net.Listener
	if opts.serve != "" {
		port, s.url, err = listen(opts.serve)
		if err != nil {
			return usageError{err}
		}
		defer func() { _ = port.Close() }() // the server may have closed it already
	}

	manager.SetDefault(manager.New(manager.Options{Logger: opts.logger, SingleGoroutine: true, Debug: opts.debug}))
	m := manager.Default()
	defer m.Close()
	s.game, err = game.New(m, uint64(opts.seed))
	if err != nil {
		return err
	}
	if err := applySizes(m, sizes, opts.sizes, c); err != nil {
		return usageError{err}
	}

	if err := s.start(ctx); err != nil {
		return err
	}
	if port != nil {
		defer serve(port, s.watch.recorder)()
		c.warn("the live report is at %s", s.url)
	}
	if s.auto {
		s.playItself(ctx)
	} else {
		err = s.playTyped(ctx)
	}
	saveErr := userFile{"-save", opts.save}.write(s.game.Save) // whatever stopped the game
	if err := cmp.Or(err, s.summarise(), c.writeErr); err != nil {
		return errors.Join(err, saveErr)
	}
	if err := errors.Join(saveErr, s.writeSizes(), s.saveReport()); err != nil {
		return err
	}
	if paced := c.screen && !s.json; port != nil && !paced && ctx.Err() == nil { // or nobody could have opened the page
		m.Close()
		c.warn("the game is over, and its report stays at %s until you press Ctrl-C", s.url)
		<-ctx.Done()
	}
	return nil
}

func (s *match) start(ctx context.Context) error {
	if err := s.warm(ctx); err != nil {
		return err
	}
	s.watch = newWatch(s.game.Manager)
	defer s.watch.sample()
	if s.loaded = s.load != ""; !s.loaded {
		s.game.Start()
	} else if err := (userFile{"-load", s.load}).read(s.game.Resume); err != nil {
		return usageError{err}
	}
	return nil
}

func (s *match) warm(ctx context.Context) error {
	return s.game.Warm(func(done, total int) {
		switch c := s.console; {
		case s.json:
		case c.screen:
			c.progress("Loading", done, total)
			c.sleep(ctx, 30*time.Millisecond) // or it would be over before anyone saw it
		case done == total:
			c.printf("Loading %s %d/%d\n\n", bar(1, 40), done, total)
		}
	})
}

// finished reports whether the game has gone as far as it was meant to.
func (s *match) finished() bool {
	return s.game.Over() || s.turns > 0 && s.game.State.Turn() >= s.turns
}

func (s *match) running(ctx context.Context) bool { return !s.finished() && s.console.live(ctx) }

func (s *match) playItself(ctx context.Context) {
	for s.running(ctx) {
		s.game.AutoTurn()
		switch {
		case s.json:
		case s.console.screen:
			s.console.show(s.frame())
			s.console.sleep(ctx, 400*time.Millisecond)
		case s.game.State.Turn()%len(s.game.Heroes) == 0 || !s.running(ctx):
			s.console.show(s.frame())
		}
	}
}

func (s *match) playTyped(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	c, lines := s.console, s.console.lines(ctx)
	screen := append(s.frame(), s.hint())
	for s.running(ctx) {
		c.show(screen)
		c.printf("%s> ", s.game.Hero().Name)
		if c.writeErr != nil {
			break
		}
		line := "quit"
		select {
		case typed, open := <-lines:
			if typed.err != nil {
				return typed.err
			}
			if open {
				line = typed.text
			}
		case <-ctx.Done():
		}

		switch strings.ToLower(strings.TrimSpace(line)) {
		case "q", "quit", "exit":
			return nil
		case "h", "help", "?":
			screen = strings.Split(helpText, "\n")
		default:
			screen = s.do(line)
		}
	}
	return nil
}

// do carries out a command, and returns the next screen.
func (s *match) do(line string) []string {
	defer s.watch.sample() // for the live page: an undo or a load ends no turn
	c, warned := s.console, s.warned
	if strings.TrimSpace(line) != "" {
		s.warned = ""
	}
	if file, ok := fileCommand(line); ok {
		note, err := s.doFile(file, warned == file.path)
		if err != nil {
			return append(wrap(err.Error()), "", "Nothing has changed. Press Enter to go back.")
		}
		return append(s.frame(), c.paint(green, clip(note, screenWidth-1)))
	}
	if err := s.game.Do(line); err != nil && strings.TrimSpace(line) != "" {
		return append(s.frame(), c.paint(yellow, clip(err.Error(), screenWidth-1)))
	}
	return append(s.frame(), s.hint())
}

func (s *match) hint() string {
	if s.game.State.Turn() == 0 && !s.game.Moved {
		return "Type f5 and press Enter to move the Knight there. help lists the commands."
	}
	return s.console.paint(dim, "Type a cell to move. Then a(ttack), f(lare) or w(ait). Also: undo, save, help.")
}

const helpText = `Hold out against four waves. Your heroes take turns, then the enemies move.

  c4         move to a lit cell, once in a turn (also: move c4)
  attack     attack the nearest enemy, or name a cell: a h5
  flare      throw a flare at the nearest enemy, or name a cell: f h5
  wait       end the turn and heal 1
  shrink     fire a shrink event: pools destroy their idle objects above init
  undo       take back the last move, action or load; repeat it to go further
  save FILE  save the game; load FILE, or the flag -load, goes on from there
  quit       end with the summary, as Ctrl-C and Ctrl-D do

  K  Knight  strikes every enemy within one cell for 3
  A  Archer  shoots three arrows for 1 each, up to 7 cells
  M  Mage    blasts a cell up to 5 away and its neighbours for 2; it scorches

  g6 grunt (slow, hits for 3)   b2 bat (fast, 1)   o+ ogre (4)   digit: health
  :  a hero's light   ~ flare   > missile   * spark   x scorch (burns for 1)

In a flare's light, enemies take 1 more from each hit and deal half. A flare
burns for six turns. Flares and the hero's light share three CircleLights.
The gauges show each pool: █ active, ▒ idle, · room up to its max.
Press Enter to go back.`
