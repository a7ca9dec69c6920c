package savefile

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/gamepool/gamepool/internal/core"
	"github.com/gamepool/gamepool/internal/shape"
)

// This file finds memory that two owners reach. Read would give each a copy of its own, and
// the game would play on differently.

// memory is what a writer has passed.
type memory struct {
	claims []claim
	leads  bool           // some claim is not a pooled object's own
	fixed  bool           // the way here is from a tracked value, through fields and pointers alone
	open   map[place]bool // what leads further: true while the writer is inside it
}

// place is the contents of one slice, map or pointer.
type place struct {
	first unsafe.Pointer
	n     int
	of    *shape.Shape
}

type claim struct {
	shape.Extent
	role   role
	offset int // of the value in the file
}

type role uint8

const (
	pooled   role = iota // an object
	replaced             // Read puts its contents in new memory
	kept                 // Read fills it where it is
	named                // an asset
)

func (m *memory) claim(e shape.Extent, r role, offset int) {
	if e.From < e.To {
		m.claims, m.leads = append(m.claims, claim{e, r, offset}), m.leads || r != pooled
	}
}

func (m *memory) enterTracked(t core.Tracked, offset int) {
	m.fixed = true
	m.claim(shape.ExtentOf(t.At, t.Shape.Size), kept, offset)
}

// clash returns two claims that Read could not both honour.
func (m *memory) clash() (a, b claim, found bool) {
	if !m.leads {
		return a, b, false
	}
	slices.SortFunc(m.claims, func(a, b claim) int { return cmp.Or(cmp.Compare(a.From, b.From), a.offset-b.offset) })
	var furthest [named + 1]claim
	for _, b := range m.claims {
		for _, a := range furthest {
			harmless := max(a.role, b.role) == named && min(a.role, b.role) >= kept
			if a.To > b.From && !harmless {
				return a, b, true
			}
		}
		if b.To > furthest[b.role].To {
			furthest[b.role] = b
		}
	}
	return a, b, false
}

// twoOwners finds the paths by writing again, so that a Write which succeeds keeps none.
func (w *writer) twoOwners() *fault {
	a, b, found := w.memory.clash()
	if !found || w.loose {
		return nil
	}
	if b.role == pooled || a.role == named || a.role == b.role && a.offset > b.offset {
		a, b = b, a
	}
	f, other := w.locate(false, b.offset), w.locate(false, a.offset).place()
	switch {
	case a.role == pooled:
		f.why = "it leads into an object (" + other + "), and Read could not bring that link back; use a Ref, or an index"
	case b.role == named:
		f.why = "it is shared, but leads to memory that Read replaces (" + other + "); use an index, or tag both shared"
	default:
		f.why = "it leads to memory that has another owner (" + other + "), and Read would give each a copy; " +
			"clone it, or let one own it, or tag both shared and give it a Name"
	}
	return f
}
