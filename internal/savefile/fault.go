package savefile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/gamepool/gamepool/internal/core"
	"github.com/gamepool/gamepool/internal/shape"
)

// fault is why a walk stopped. It gathers its path on the way out, so a walk that succeeds keeps none.
// The methods that add to it pass nil on.
type fault struct {
	why    string
	offset int        // of the value in the file
	steps  shape.Path // innermost first
	root   string
}

func faultf(offset int, format string, args ...any) *fault {
	return &fault{why: fmt.Sprintf(format, args...), offset: offset}
}

func (f *fault) in(step shape.Step) *fault {
	if f != nil {
		f.steps = append(f.steps, step)
	}
	return f
}

func (f *fault) inTracked(t core.Tracked) *fault {
	if f != nil {
		f.root = fmt.Sprintf("tracked value %q", t.Name)
	}
	return f
}

func (f *fault) inPool(p *core.Pool) *fault {
	if f != nil {
		f.root = fmt.Sprintf("pool %q", p.Name())
	}
	return f
}

func (f *fault) inUse(p *core.Pool, position int) *fault {
	if f != nil {
		f.root = fmt.Sprintf("pool %q, position %d", p.Name(), position)
		f.steps = append(f.steps, shape.Step{Field: &shape.Field{Name: p.Shape().Name()}})
	}
	return f
}

// place is the root and the path.
func (f *fault) place() string {
	if len(f.steps) == 0 {
		return f.root
	}
	path := slices.Clone(f.steps)
	slices.Reverse(path)
	return f.root + ", " + strings.TrimPrefix(path.String(), ".")
}

func (f *fault) String() string {
	if f.root == "" {
		return f.why
	}
	return f.place() + ": " + f.why
}

// quote makes any text fit for one line of a message.
func quote[Text string | []byte](text Text) string {
	const most = 60
	if len(text) > most {
		return strconv.Quote(string(text[:most])) + "..."
	}
	return strconv.Quote(string(text))
}

// keyStep is the step to a map's entry.
func keyStep(of *shape.Shape, key unsafe.Pointer) shape.Step {
	if of.Class == shape.String {
		return shape.Step{Key: quote(*(*string)(key))}
	}
	return shape.Step{Key: shape.KeyText(of.At(key))}
}
