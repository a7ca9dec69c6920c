package savegame_test

import (
	"strconv"
	"strings"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/savegame"
	"github.com/gamepool/gamepool/pool"
)

// rig is a manager with one pool, named Thing.
type rig[T any] struct {
	*savegame.Saver
	m      *manager.Manager
	things *pool.Pool[T]
}

func newRig[T any](t testing.TB, values ...T) rig[T] {
	t.Helper()
	return rigOf(t, pool.Prototype[T]{}, pool.Config{}, values...)
}

func rigOf[T any](t testing.TB, proto pool.Prototype[T], cfg pool.Config, values ...T) rig[T] {
	t.Helper()
	m := manager.New(manager.Options{})
	proto.Name = "Thing"
	r := rig[T]{savegame.New(m), m, create(t, m, proto, cfg)}
	for _, value := range values {
		r.add(t, value)
	}
	return r
}

func create[T any](t testing.TB, m *manager.Manager, proto pool.Prototype[T], cfg pool.Config) *pool.Pool[T] {
	t.Helper()
	p, err := manager.CreatePool(m, proto, cfg)
	NoError(t, err)
	return p
}

func (r rig[T]) add(t testing.TB, value T) pool.Ref[T] {
	t.Helper()
	ref := Get(t, r.things)
	*ref.Value() = value
	return ref
}

// all lists the objects, oldest first.
func (r rig[T]) all() (objects []*T) {
	for _, obj := range r.things.InOrder() {
		objects = append(objects, obj)
	}
	return objects
}

func write(t testing.TB, s *savegame.Saver) string {
	t.Helper()
	var file strings.Builder
	NoError(t, s.Write(&file))
	return file.String()
}

func read(t testing.TB, s *savegame.Saver, file string) {
	t.Helper()
	NoError(t, s.Read(strings.NewReader(file)))
}

func checksum(t testing.TB, s *savegame.Saver) uint64 {
	t.Helper()
	sum, err := s.Checksum()
	NoError(t, err)
	return sum
}

// fileOf returns a file with a Thing for each of fields.
func fileOf(fields ...string) string {
	for i := range fields {
		fields[i] = `{"At":` + strconv.Itoa(i) + `,"Fields":` + fields[i] + `}`
	}
	return fileWith(fields...)
}

func fileWith(uses ...string) string {
	return "{\"Version\":1,\n\"Tracked\":{\n},\n\"Pools\":{\n\"Thing\":[\n" + strings.Join(uses, ",\n") + "\n]\n}}\n"
}

func mustNotWrite(t testing.TB, s *savegame.Saver, words ...string) {
	t.Helper()
	var file strings.Builder
	ErrorIs(t, s.Write(&file), pool.ErrSnapshot, words...)
	Equal(t, "what a refused Write wrote", file.String(), "")
}

func mustNotRead(t testing.TB, s *savegame.Saver, file string, words ...string) {
	t.Helper()
	before := write(t, s)
	ErrorIs(t, s.Read(strings.NewReader(file)), savegame.ErrFile, words...)
	Equal(t, "the game after a refused Read", write(t, s), before)
}

// sameFiles shows the first line that differs.
func sameFiles(t testing.TB, what, got, want string) {
	t.Helper()
	a, b := strings.Split(got+"\nthe end", "\n"), strings.Split(want+"\nthe end", "\n")
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			t.Fatalf("%s, line %d:\n got %s\nwant %s", what, i+1, a[i], b[i])
		}
	}
}
