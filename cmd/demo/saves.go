package main

import (
	"cmp"
	"fmt"
	"strings"
)

// checkFiles refuses, before the game starts, the files that could not be written at its end.
func (o gameOptions) checkFiles() error {
	sizes, report := userFile{"-save-sizes", o.saveSizes}, userFile{"-report", o.report}
	return cmp.Or(
		sizes.check(), sizes.distinct("saved game", o.load),
		report.check(), report.distinct("sizes file", o.sizes, o.saveSizes), report.distinct("saved game", o.load),
		o.checkSave(userFile{"-save", o.save}))
}

func (o gameOptions) checkSave(f userFile) error {
	return cmp.Or(f.check(), f.distinct("sizes file", o.sizes, o.saveSizes), f.distinct("report", o.report))
}

// fileCommand is `save FILE` or `load FILE`, if that is what was typed. The name may be in quotes.
func fileCommand(line string) (f userFile, ok bool) {
	verb, path, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(line, "\t", " ")), " ")
	f = userFile{strings.ToLower(verb), strings.TrimSpace(path)}
	if n := len(f.path); n >= 2 && f.path[0] == f.path[n-1] && strings.Contains(`"'`, f.path[:1]) {
		f.path = f.path[1 : n-1]
	}
	return f, f.use == "save" || f.use == "load"
}

// doFile returns what to tell the player.
func (s *match) doFile(f userFile) (string, error) {
	switch {
	case f.path == "":
		return "", fmt.Errorf("%s needs a file, as in: %[1]s game.json", f.use)
	case f.use == "save":
		if err := s.checkSave(f); err != nil {
			return "", err
		}
		return fmt.Sprintf("Saved to %q.", f.path), f.write(s.game.Save)
	}
	err := f.read(s.game.Load)
	s.loaded = s.loaded || err == nil
	return fmt.Sprintf("Loaded %q. undo takes that back.", f.path), err
}
