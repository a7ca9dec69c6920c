package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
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
	if err = errors.Join(err, f.Close()); err != nil {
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

func checkSavePath(path string) error {
	if path == "" {
		return nil
	}
	tmp, _, err := createBeside(path)
	if err != nil {
		return err
	}
	return errors.Join(tmp.Close(), os.Remove(tmp.Name()))
}

// saveSizes writes a new file and renames it over the old, so that a failure
// leaves the old one whole.
func saveSizes(path string, sizes manager.Sizes) error {
	if path == "" {
		return nil
	}
	var text bytes.Buffer
	if _, err := sizes.WriteTo(&text); err != nil {
		return err
	}
	tmp, target, err := createBeside(path)
	if err != nil {
		return err
	}
	_, err = text.WriteTo(tmp)
	if err = errors.Join(err, tmp.Sync(), tmp.Close()); err == nil {
		err = os.Rename(tmp.Name(), target)
	}
	if err != nil {
		return fmt.Errorf("-save-sizes: %w", errors.Join(err, os.Remove(tmp.Name())))
	}
	return nil
}

// createBeside makes a temporary file that can replace the one at path, or the
// one that it links to, and has the same permissions.
func createBeside(path string) (tmp *os.File, target string, err error) {
	target, mode := path, fs.FileMode(0o644)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	if info, err := os.Stat(target); err == nil {
		if !info.Mode().IsRegular() {
			return nil, "", fmt.Errorf("-save-sizes: %s is not a regular file", path)
		}
		mode = info.Mode().Perm()
	}
	if tmp, err = os.CreateTemp(filepath.Dir(target), ".sizes-*"); err != nil {
		return nil, "", fmt.Errorf("-save-sizes: cannot write %s: %w", path, errors.Unwrap(err))
	}
	_ = tmp.Chmod(mode) // some file systems have no permissions to set
	return tmp, target, nil
}
