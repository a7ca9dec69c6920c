package core

import (
	"cmp"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/gamepool/gamepool/internal/slots"
)

// Reading is one loop's view of the roster.
type Reading struct {
	Uses []Ref // oldest first, with stale ones among them; only for reading
	of   *sheet
}

// ReadRoster returns every active use. They stay as they are until Done.
func (p *Pool) ReadRoster() Reading {
	p.lock()
	r := &p.roster
	r.refresh(&p.store)
	r.sheet.begun++
	reading := Reading{r.refs, r.sheet}
	p.unlock()
	return reading
}

// Done ends a reading, and takes no lock. If a panic skips it, the roster later moves to
// a new array once more than it had to.
func (r Reading) Done() { r.of.done.Add(1) }

// roster lists the uses from oldest to newest, for InOrder. It is brought up to date
// when a loop begins, so hand-outs and releases do nothing for it.
//
// Loops that overlap share its array. Appending does not disturb them. Any other change
// goes through sweep, which leaves the array to them if there are any.
type roster struct {
	refs  []Ref  // by stamp: every active use whose slot is not fresh, and some stale ones
	sheet *sheet // the readers of that array; nil until there is one
	seen  uint64 // store.last when it was last brought up to date; 0 after a Restore
	drops int    // blocks dropped since the last sweep, whose headers refs may keep alive
	store *store
}

// sheet counts the loops that read one array.
type sheet struct {
	begun uint32
	done  atomic.Uint32
}

func (r *roster) beingRead() bool { return r.sheet != nil && r.sheet.begun != r.sheet.done.Load() }

// refresh adds the uses that began, or came back, since the last time.
func (r *roster) refresh(s *store) {
	if stale := len(r.refs) - s.active; stale > s.active/8 && !r.beingRead() {
		r.sweep(cap(r.refs))
	}
	if r.seen != s.last {
		r.seen = s.last
		r.addFresh(s)
	}
	if r.sheet == nil {
		r.sheet = new(sheet)
	}
}

func (r *roster) addFresh(s *store) {
	fresh := 0
	for b := range s.activeBlocks {
		fresh += bits.OnesCount64(b.active & b.fresh)
	}
	if room := cap(r.refs); len(r.refs)+fresh > room {
		need := s.active   // dropping the stale uses may be enough
		if r.beingRead() { // grow, so that the same inner loop has room on the next frame
			need = min(len(r.refs)+fresh, 2*need+blockSlots)
		}
		if need > room {
			room = max(withSpare(need), room+room/4)
		}
		r.sweep(room)
	}
	known := len(r.refs)
	for b := range s.activeBlocks {
		for mask := b.active & b.fresh; mask != 0; mask &= mask - 1 {
			r.refs = append(r.refs, Ref{b, lowest(b, mask).stamp().load()})
		}
		b.fresh = 0
	}
	slices.SortFunc(r.refs[known:], func(a, b Ref) int { return cmp.Compare(a.stamp, b.stamp) })
	if known > 0 && fresh > 0 && r.refs[known].stamp <= r.refs[known-1].stamp {
		r.merge(known)
	}
}

// withSpare leaves room for stale uses. A list that fits exactly needs a sweep on every frame.
func withSpare(uses int) int { return uses + uses/16 }

// merge sorts in refs[known:], which has old uses that a Restore brought back. Some may
// be listed already. Sorting the whole list instead would double the time of a rollback.
func (r *roster) merge(known int) {
	total := len(r.refs)
	if r.beingRead() {
		r.refs, r.sheet = slices.Clone(r.refs), nil
	}
	r.refs = append(r.refs, r.refs[known:]...)
	added := r.refs[total:]
	for to, n := total-1, len(added); n > 0; to-- {
		if known > 0 && r.refs[known-1].stamp > added[n-1].stamp {
			known--
			r.refs[to] = r.refs[known]
		} else {
			n--
			r.refs[to] = added[n]
		}
	}
	clear(added)
	r.refs = slices.Compact(r.refs[:total])
}

// sweep drops the stale uses, and leaves the rest in an array of the given capacity.
func (r *roster) sweep(room int) {
	old, kept := r.refs, r.refs[:0]
	moved := room != cap(old) || r.beingRead()
	if moved {
		kept, r.sheet = make([]Ref, 0, room), nil
	}
	for _, ref := range old {
		if ref.current() {
			kept = append(kept, ref)
		}
	}
	if !moved {
		clear(old[len(kept):])
	}
	r.refs, r.drops = kept, 0
}

// DropBlock sweeps once the dropped headers could weigh a tenth as much as the list.
func (r *roster) DropBlock(int) {
	r.drops++
	if r.drops > len(r.refs)/512 && len(r.refs) > 0 {
		r.sweep(cap(r.refs))
	}
}

func (r *roster) Shrink(keep int) {
	keep = max(keep, r.store.active)
	if slots.TooLarge(cap(r.refs), keep) {
		r.sweep(withSpare(keep))
	}
}

func (r *roster) Bytes() int64 { return slots.BytesOf(r.refs) }
