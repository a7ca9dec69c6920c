package pool

import (
	"fmt"
	"hash/maphash"
	"reflect"
	"runtime"
	"strings"
)

// tracer remembers, for a Debug pool, where each slot's latest use began and
// ended.
type tracer struct {
	now    gameTime
	seed   maphash.Seed
	traces table[trace] // by slot; zero for an object that was never handed out
}

type trace struct {
	began, ended site
	since        gameTime
	released     bool
	sum          uint64 // of the object's bytes, if released
}

func newTracer() *tracer { return &tracer{seed: maphash.MakeSeed()} }

func (t *tracer) began(id slotID) {
	*t.traces.ensure(id) = trace{began: userSite(), since: t.now}
}

func (t *tracer) ended(id slotID, object []byte) {
	tr := t.traces.at(id)
	tr.ended, tr.released, tr.sum = userSite(), true, maphash.Bytes(t.seed, object)
}

func (t *tracer) forget(id slotID) {
	if tr := t.traces.find(id); tr != nil {
		*tr = trace{}
	}
}

// changed returns an idle object's last use if it was written to since.
func (t *tracer) changed(id slotID, object []byte) (trace, bool) {
	tr := t.traces.find(id)
	if tr == nil || !tr.released || tr.sum == maphash.Bytes(t.seed, object) {
		return trace{}, false
	}
	return *tr, true
}

type site struct {
	file string
	line int
}

func (s site) String() string { return fmt.Sprintf("%s:%d", s.file, s.line) }

// modulePrefix comes from the build, so that a fork recognises its own frames.
var modulePrefix = strings.TrimSuffix(reflect.TypeFor[site]().PkgPath(), "pool")

// userSite returns the nearest caller outside this library.
func userSite() site {
	var pcs [32]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	for {
		frame, more := frames.Next()
		if !more || !inLibrary(frame.Function) {
			return site{frame.File, frame.Line}
		}
	}
}

func inLibrary(function string) bool {
	if rest, ok := strings.CutPrefix(function, modulePrefix); ok {
		pkg, _, _ := strings.Cut(rest, ".")
		return pkg == "pool" || pkg == "manager" || pkg == "internal/finish"
	}
	return strings.HasPrefix(function, "runtime.")
}
