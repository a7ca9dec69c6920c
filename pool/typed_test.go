package pool_test

import (
	"fmt"
	"reflect"
	"testing"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

// The pool's promises are tested in internal/core, which has the rules.

func TestNothingConvertsToThatOfAnotherType(t *testing.T) {
	type (
		a = struct {
			N int `json:"a"`
		}
		b = struct {
			N int `json:"b"`
		}
	)
	for _, pair := range [][2]any{
		{pool.Ref[a]{}, pool.Ref[b]{}},
		{pool.Ref[int]{}, pool.Ref[*int]{}},
		{pool.AnyRef{}, pool.Ref[a]{}},
		{pool.Snapshot[a]{}, pool.Snapshot[b]{}},
		{new(pool.Pool[a]), new(pool.Pool[b])},
	} {
		from, to := reflect.TypeOf(pair[0]), reflect.TypeOf(pair[1])
		Equal(t, fmt.Sprint(from, " converts to ", to), from.ConvertibleTo(to), false)
	}
}
