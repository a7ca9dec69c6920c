package ages

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gamepool/gamepool/internal/slots"
)

func TestListKeepsTheOrderOfPushing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	var list List
	var want []slots.ID
	for range 3000 {
		id := slots.ID(random.IntN(5) * 40)
		if at := slices.Index(want, id); at >= 0 {
			list.Remove(id)
			want = slices.Delete(want, at, at+1)
		} else {
			list.Push(id, slots.PerBlock)
			want = append(want, id)
		}
		list.ShrinkCopy(0)
		if !slices.Equal(slices.Collect(list.All), want) {
			t.Fatalf("got %v, want %v", slices.Collect(list.All), want)
		}
	}
}
