package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// userFile is a file that a flag or a command names. An empty path means that the flag was not given.
type userFile struct{ use, path string }

// distinct refuses to write a file that the demo knows as another kind.
func (f userFile) distinct(kind string, paths ...string) error {
	for _, path := range paths {
		if f.path != "" && path != "" && sameFile(f.path, path) {
			return fmt.Errorf("%s: %s is the %s; choose another name", f.use, f.path, kind)
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, _ := os.Stat(a) // nil for a file that is yet to be made
	infoB, _ := os.Stat(b)
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b || os.SameFile(infoA, infoB)
}

func (f userFile) exists() bool {
	_, err := os.Stat(f.path)
	return err == nil
}

func (f userFile) read(parse func(io.Reader) error) error {
	file, err := os.Open(f.path)
	if err != nil {
		return fmt.Errorf("%s: %w", f.use, err)
	}
	if err := errors.Join(parse(file), file.Close()); err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	return nil
}

// check fails now, and not after five minutes of play, if write is going to.
func (f userFile) check() error {
	if f.path == "" {
		return nil
	}
	tmp, _, err := f.createBeside()
	if err != nil {
		return err
	}
	return errors.Join(tmp.Close(), os.Remove(tmp.Name()))
}

// write is how the demo writes every file. It fills a new one and renames that over the old, so a
// failure leaves the old one whole. The libraries for this either ignore the umask or leave out Windows.
func (f userFile) write(fill func(io.Writer) error) error {
	if f.path == "" {
		return nil
	}
	tmp, target, err := f.createBeside()
	if err != nil {
		return err
	}
	if err = errors.Join(fill(tmp), tmp.Sync(), tmp.Close()); err == nil {
		err = os.Rename(tmp.Name(), target)
	}
	if err != nil {
		return fmt.Errorf("%s: cannot write %s: %w", f.use, f.path, errors.Join(err, os.Remove(tmp.Name())))
	}
	return nil
}

// createBeside makes a temporary file that can replace f, or the one that f links to. It has
// that file's permissions, or else what the umask leaves.
func (f userFile) createBeside() (tmp *os.File, target string, err error) {
	target = f.path
	if resolved, err := filepath.EvalSymlinks(f.path); err == nil {
		target = resolved
	}
	old, err := os.Stat(target)
	if err == nil {
		err = replaceable(target, old)
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		tmp, err = os.OpenFile(filepath.Join(filepath.Dir(target), ".demo-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s: cannot write %s: %w", f.use, f.path, cmp.Or(errors.Unwrap(err), err))
	}
	if old != nil {
		_ = tmp.Chmod(old.Mode().Perm()) // some file systems have no permissions to set
	}
	return tmp, target, nil
}

// replaceable asks what a rename would not.
func replaceable(path string, info fs.FileInfo) error {
	switch {
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}
