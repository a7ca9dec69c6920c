package pool

// Wasm has one thread and switches goroutines only at calls, so plain loads and
// stores are already atomic. The ones in sync/atomic are function calls there,
// which would cost more than the rest of a loop.

type stampCell struct{ v uint64 }

func (c *stampCell) load() uint64           { return c.v }
func (c *stampCell) store(v uint64, _ bool) { c.v = v }

type pointerCell[T any] struct{ p *T }

func (c *pointerCell[T]) Load() *T   { return c.p }
func (c *pointerCell[T]) Store(p *T) { c.p = p }
