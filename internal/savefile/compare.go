package savefile

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// This file is for managertest.Replays.

// State returns bytes that are equal for two games if their checksums are.
func (s *Saver) State() (state []byte, err error) {
	err = s.holding(func() (err error) {
		state, err = s.file(true)
		return err
	})
	return state, err
}

// Difference is the first place in which two states of a game differ.
type Difference struct{ Place, Then, Now string }

// Compare returns nil if the game is in an earlier State.
func (s *Saver) Compare(then []byte) (d *Difference, err error) {
	err = s.holding(func() error {
		now, err := s.file(true)
		if err != nil || bytes.Equal(then, now) {
			return err
		}
		at := 0
		for then[at] == now[at] { // neither can be the start of the other
			at++
		}
		if bytes.IndexByte([]byte("0123456789.e"), then[at]) >= 0 && now[at-1] >= '0' && now[at-1] <= '9' {
			at-- // the number that ends here went on
		}
		f := s.locate(true, at)
		switch {
		case f == nil || f.offset > at:
			d = &Difference{"the set of pools and tracked values", "one", "another"}
		case f.why == inFrame:
			d = &Difference{f.place(), describeUses(then, f.offset, at), describeUses(now, f.offset, at)}
		default:
			d = &Difference{f.place(), valueAt(then, f.offset), valueAt(now, f.offset)}
		}
		return nil
	})
	return d, err
}

// inFrame is the why of a writer that stopped in a pool, and outside the fields of its uses.
const inFrame = "frame"

func valueAt(state []byte, offset int) string {
	value, _ := jsontext.NewDecoder(bytes.NewBuffer(state[offset:])).ReadValue()
	return shorten(value)
}

// describeUses counts those of the pool that starts at an offset, and gives the position and timer
// of the one that has the byte at, if one has.
func describeUses(state []byte, offset, at int) string {
	lines, _, _ := bytes.Cut(state[offset:], []byte("\n]"))
	text := fmt.Sprintf("a list of %d", bytes.Count(lines, []byte("\n")))
	start := bytes.LastIndexByte(state[:at], '\n') + 1
	if head, _, found := bytes.Cut(state[start:], []byte(`,"Fields":`)); found && head[0] == '{' && at <= start+len(head)+len(`,"`) {
		text += fmt.Sprintf(" with %s}", head)
	}
	return text
}
