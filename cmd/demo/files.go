package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// outFile is a file that a flag asks for. An empty path means that the flag was not given.
type outFile struct{ flag, path string }

// check fails now, and not after five minutes of play, if save is going to.
func (f outFile) check() error {
	if f.path == "" {
		return nil
	}
	tmp, _, err := f.createBeside()
	if err != nil {
		return err
	}
	return errors.Join(tmp.Close(), os.Remove(tmp.Name()))
}

// save writes a new file and renames it over the old, so that a failure leaves the old one whole.
func (f outFile) save(write func(io.Writer) error) error {
	if f.path == "" {
		return nil
	}
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return err
	}
	tmp, target, err := f.createBeside()
	if err != nil {
		return err
	}
	_, err = text.WriteTo(tmp)
	err = errors.Join(err, tmp.Sync(), tmp.Close())
	if err == nil {
		err = os.Rename(tmp.Name(), target)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.flag, errors.Join(err, os.Remove(tmp.Name())))
	}
	return nil
}

// createBeside makes a temporary file that can replace f, or the one that f links to, and
// has the same permissions.
func (f outFile) createBeside() (tmp *os.File, target string, err error) {
	target, mode := f.path, fs.FileMode(0o644)
	if resolved, err := filepath.EvalSymlinks(f.path); err == nil {
		target = resolved
	}
	switch info, err := os.Stat(target); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, "", f.cannotWrite(err)
	case !info.Mode().IsRegular():
		return nil, "", fmt.Errorf("%s: %s is not a regular file", f.flag, f.path)
	default:
		mode = info.Mode().Perm()
	}
	tmp, err = os.CreateTemp(filepath.Dir(target), ".demo-*")
	if err != nil {
		return nil, "", f.cannotWrite(err)
	}
	_ = tmp.Chmod(mode) // some file systems have no permissions to set
	return tmp, target, nil
}

func (f outFile) cannotWrite(cause error) error {
	return fmt.Errorf("%s: cannot write %s: %w", f.flag, f.path, errors.Unwrap(cause))
}
