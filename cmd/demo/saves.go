package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
)

// checkFiles refuses, before the game starts, the files that could not be written at its end.
func (o gameOptions) checkFiles() error {
	sizes, report, save := userFile{"-save-sizes", o.saveSizes}, userFile{"-report", o.report}, userFile{"-save", o.save}
	err := cmp.Or(
		sizes.check(), sizes.distinct("saved game", o.load),
		report.check(), report.distinct("sizes file", o.sizes, o.saveSizes), report.distinct("saved game", o.load),
		o.checkSave(save))
	if err != nil {
		return err
	}
	return save.foreign("choose another name")
}

// foreign refuses to save over a file that is no saved game, whole or damaged.
func (f userFile) foreign(remedy string) error {
	if !f.exists() {
		return nil
	}
	return f.read(func(r io.Reader) error {
		start, err := io.ReadAll(io.LimitReader(r, 1<<20))
		if err == nil && len(start) > 0 && !bytes.Contains(start, []byte(`"Tracked"`)) {
			return fmt.Errorf("it is no saved game, and %s would replace it; %s", f.use, remedy)
		}
		return err
	})
}

func (o gameOptions) checkSave(f userFile) error {
	return cmp.Or(f.check(), f.distinct("sizes file", o.sizes, o.saveSizes), f.distinct("report", o.report))
}

// fileCommand is `save FILE` or `load FILE`, if that is what was typed. The name may be in quotes.
func fileCommand(line string) (f userFile, ok bool) {
	verb, path, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(line, "\t", " ")), " ")
	f = userFile{strings.ToLower(verb), strings.TrimSpace(path)}
	if n := len(f.path); n >= 2 && f.path[0] == f.path[n-1] && strings.ContainsAny(f.path[:1], `"'`) {
		f.path = f.path[1 : n-1]
	}
	return f, f.use == "save" || f.use == "load"
}

// doFile returns what to tell the player.
func (s *match) doFile(f userFile, insisting bool) (string, error) {
	switch {
	case f.path == "":
		return "", fmt.Errorf("%s needs a file, as in: %[1]s game.json", f.use)
	case f.use == "save":
		if err := s.checkSave(f); err != nil {
			return "", err
		}
		if err := f.foreign("to do that, type the command again"); err != nil && !insisting {
			s.warned = f.path
			return "", err
		}
		return fmt.Sprintf("Saved to %q.", f.path), f.write(s.game.Save)
	}
	err := f.read(s.game.Load)
	s.loaded = s.loaded || err == nil
	return fmt.Sprintf("Loaded %q. undo takes that back.", f.path), err
}
