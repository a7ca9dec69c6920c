//go:build !wasm

package pool

import "sync/atomic"

// stampCell holds a stamp that is written under the pool's lock and read
// without it.
type stampCell struct {
	_ [0]atomic.Uint64 // aligns v on 32-bit platforms
	v uint64
}

func (c *stampCell) load() uint64 { return atomic.LoadUint64(&c.v) }

// store skips the costly atomic write when no other goroutine can be reading.
func (c *stampCell) store(v uint64, shared bool) {
	if shared {
		atomic.StoreUint64(&c.v, v)
	} else {
		c.v = v
	}
}

// pointerCell holds a pointer under the same rule.
type pointerCell[T any] struct{ atomic.Pointer[T] }
