package main

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"
)

func (s *match) saveReport() error {
	if s.report == "" {
		return nil
	}
	if err := (userFile{"-report", s.report}).write(s.watch.recorder.WriteHTML); err != nil {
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
