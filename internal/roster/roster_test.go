package roster_test

import (
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/gamepool/gamepool/internal/roster"
	"github.com/gamepool/gamepool/internal/store"
	"github.com/gamepool/gamepool/internal/testutil"
)

func TestReadingsListTheUsesByAgeAndNeverChange(t *testing.T) {
	testutil.CheckModel(t, func(t *rapid.T) {
		var s store.Store
		list := roster.Of(&s)
		s = store.New(store.Config{Books: []store.Book{&list}, Kind: store.Kind{
			Type:  reflect.TypeFor[byte](),
			New:   func(n int) unsafe.Pointer { return unsafe.Pointer(&make([]byte, n)[0]) },
			Clear: func(unsafe.Pointer) {},
		}})
		var uses, saved, seen []store.Ref
		var image store.Image
		var open *roster.Reading
		t.Repeat(map[string]func(*rapid.T){
			"begin": func(t *rapid.T) {
				for range rapid.SampledFrom([]int{1, 3, 70}).Draw(t, "n") {
					at, idle := s.NextIdle()
					if idle {
						s.TakeIdle(at)
					} else {
						at = s.LowestEmpty()
						s.TakeEmpty(at)
					}
					uses = append(uses, s.Begin(at))
				}
			},
			"end": func(t *rapid.T) {
				every := rapid.Uint64Range(1, 5).Draw(t, "every")
				uses = slices.DeleteFunc(uses, func(use store.Ref) bool {
					if use.Number()%every == 0 {
						s.End(use.Slot())
						s.Remove(use.Slot())
					}
					return !use.Active()
				})
			},
			"shrink": func(*rapid.T) { s.Shrink(0) },
			"save":   func(*rapid.T) { s.Save(&image, false, false); saved = slices.Clone(uses) },
			"restore": func(*rapid.T) {
				for at := range image.Missing {
					s.TakeEmpty(at)
					s.PutIdle(at)
				}
				s.Restore(&image, false)
				list.Restored()
				uses = slices.Clone(saved)
			},
			"read": func(t *rapid.T) {
				if !list.UpToDate() {
					list.Refresh()
				}
				reading := list.Read()
				if got := slices.DeleteFunc(slices.Clone(reading.Uses), func(use store.Ref) bool { return !use.Active() }); !slices.Equal(got, uses) {
					t.Fatalf("got %v, want %v", got, uses)
				}
				if open != nil {
					open.Done()
				}
				if open, seen = &reading, slices.Clone(reading.Uses); rapid.Bool().Draw(t, "done") {
					open.Done()
					open = nil
				}
			},
			"": func(t *rapid.T) {
				if open != nil && !slices.Equal(open.Uses, seen) {
					t.Fatal("a reading changed under its loop")
				}
			},
		})
	})
}
