package main

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/gamepool/gamepool/manager"
)

func loadSizes(path string) (sizes manager.Sizes, err error) {
	if path != "" {
		err = userFile{"-sizes", path}.read(func(r io.Reader) (err error) {
			sizes, err = manager.ReadSizes(r)
			return err
		})
	}
	return sizes, err
}

// applySizes also points out unknown names, because the log is off by default.
func applySizes(m *manager.Manager, sizes manager.Sizes, path string, c *console) error {
	known := slices.Sorted(maps.Keys(m.Advise()))
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		if !slices.Contains(known, name) {
			c.warn("%s: there is no pool %.60q; the pools are %q", path, name, known)
		}
	}
	if err := m.Apply(sizes); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// writeSizes keeps a tuned file from the lower sizes that a part of a game needs.
func (s *match) writeSizes() error {
	file := userFile{"-save-sizes", s.saveSizes}
	switch {
	case file.path == "":
	case s.watch.turns == 0:
		s.console.warn("%s: no turn was played, so %s is left alone", file.use, file.path)
	case file.exists() && (s.loaded || !s.finished()):
		s.console.warn("%s: the game was not played from start to end, so %s is left alone", file.use, file.path)
	default:
		return file.write(func(w io.Writer) error {
			_, err := s.game.Manager.Advise().WriteTo(w)
			return err
		})
	}
	return nil
}
