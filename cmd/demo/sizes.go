package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/gamepool/gamepool/manager"
)

// An empty path means that the flag was not given.

func loadSizes(path string) (manager.Sizes, error) {
	if path == "" {
		return manager.Sizes{}, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("-sizes: %w", err)
	}
	sizes, err := manager.ReadSizes(f)
	if err := errors.Join(err, f.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return sizes, nil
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

func saveSizes(path string, sizes manager.Sizes) error {
	return outFile{"-save-sizes", path}.save(func(w io.Writer) error {
		_, err := sizes.WriteTo(w)
		return err
	})
}
