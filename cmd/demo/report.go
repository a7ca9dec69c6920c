package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// checkReport refuses a -report that is read-only, or that would replace the sizes file.
func checkReport(o gameOptions) error {
	if o.report == "" {
		return nil
	}
	report := outFile{"-report", o.report}
	if err := report.check(); err != nil {
		return err
	}
	if sameFile(o.report, o.sizes) || sameFile(o.report, o.saveSizes) {
		return fmt.Errorf("-report: %s is the sizes file; choose another name", o.report)
	}
	old, err := os.OpenFile(o.report, os.O_WRONLY, 0)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return report.cannotWrite(err)
	}
	return old.Close()
}

func sameFile(a, b string) bool {
	infoA, _ := os.Stat(a) // nil for a file that is yet to be made
	infoB, _ := os.Stat(b)
	return filepath.Clean(a) == filepath.Clean(b) || os.SameFile(infoA, infoB)
}

func (s *match) saveReport() error {
	if s.report == "" {
		return nil
	}
	if err := (outFile{"-report", s.report}).save(s.watch.recorder.WriteHTML); err != nil {
		return err
	}
	s.console.warn("the report is in %s", s.report)
	return nil
}

// listen opens the port of -serve. Without a host that is loopback, because the page has no password.
func listen(address string) (l net.Listener, url string, err error) {
	if strings.Trim(address, "0123456789") == "" {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err == nil {
		l, err = net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	}
	if err != nil {
		return nil, "", fmt.Errorf("-serve: %w; give a free port such as 8080, or host:port", err)
	}
	return l, "http://" + l.Addr().String() + "/", nil
}

// serve shows the live page until stop is called.
func serve(l net.Listener, page http.Handler) (stop func()) {
	server := &http.Server{Handler: page, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(l) }() // the game goes on without its page
	return func() { _ = server.Close() }
}
