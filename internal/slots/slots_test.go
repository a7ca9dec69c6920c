package slots

import "testing"

func TestTableHoldsOnlyThePagesInUse(t *testing.T) {
	var table Table[int64]
	*table.Put(3, 4), *table.Put(64*1000, 64) = 7, 8
	if table.Len() != 2 || table.room != 68 || table.Has(2) || table.Has(64) || table.Has(64*1001) {
		t.Fatal("entries in between or beyond")
	}
	table.DropBlock(1000)
	table.DropBlock(5000)
	table.Shrink(0)
	if *table.At(3) != 7 || table.Len() != 1 || table.Bytes() > 100 {
		t.Fatalf("%d bytes after dropping the high page", table.Bytes())
	}
}

func TestShrinkKeepsRoomForTheFloorAndEveryEntry(t *testing.T) {
	var table Table[int64]
	for block := range 100 {
		table.Reserve(block, PerBlock)
	}
	*table.Put(64*50, PerBlock) = 9
	for _, c := range []struct{ keep, room int }{{2000, 6400}, {200, 256}, {0, 64}} {
		table.Shrink(c.keep)
		if table.room != c.room || *table.At(64 * 50) != 9 {
			t.Fatalf("room for %d after Shrink(%d), want %d", table.room, c.keep, c.room)
		}
	}
}
