// Package finish runs a series of steps to its end even when user code inside
// a step panics or ends its goroutine.
package finish

// Run calls step until it returns false. A step must record its progress before
// it calls anything that can fail, or it will be repeated.
//
// After a fault the remaining steps run while the goroutine unwinds, so the
// first panic reaches the caller with its own stack trace. Later panics are
// dropped: nesting them would grow the stack with every step.
func Run(step func() bool) { run(step, false) }

// Each calls visit for every item, under the rules of Run.
func Each[E any](items []E, visit func(E)) {
	Run(func() bool {
		if len(items) == 0 {
			return false
		}
		item := items[0]
		items = items[1:]
		visit(item)
		return true
	})
}

func run(step func() bool, unwinding bool) {
	more := true
	defer func() {
		if more {
			run(step, true)
		}
	}()
	for more {
		if unwinding {
			more = muted(step)
		} else {
			more = step()
		}
	}
}

func muted(step func() bool) (more bool) {
	more = true
	defer func() { _ = recover() }()
	return step()
}
