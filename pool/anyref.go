package pool

import (
	"time"

	"github.com/google/uuid"
)

// AnyRef is a Ref without its type, for lists of mixed kinds and for objects
// that are asked for by name alone. It is comparable, and goes stale with the
// Ref. The zero AnyRef acts as a stale one.
type AnyRef struct {
	b     anyBlock
	stamp uint64
}

// Value returns the object as a *T, or an untyped nil once the use has ended.
func (r AnyRef) Value() any {
	if r.b == nil {
		return nil
	}
	return r.b.value(r.stamp)
}

// Active is [Ref.Active].
func (r AnyRef) Active() bool { return r.Value() != nil }

// Release is [Ref.Release].
func (r AnyRef) Release() bool { return r.b != nil && r.b.release(r.stamp) }

// ReleaseAfter is [Ref.ReleaseAfter].
func (r AnyRef) ReleaseAfter(d time.Duration) bool { return r.b != nil && r.b.releaseAfter(r.stamp, d) }

// Discard is [Ref.Discard].
func (r AnyRef) Discard() bool { return r.b != nil && r.b.discard(r.stamp) }

// ID is [Ref.ID].
func (r AnyRef) ID() uuid.UUID {
	if r.b == nil {
		return uuid.Nil
	}
	return r.b.id(r.stamp)
}

type anyBlock interface {
	value(stamp uint64) any
	release(stamp uint64) bool
	releaseAfter(stamp uint64, d time.Duration) bool
	discard(stamp uint64) bool
	id(stamp uint64) uuid.UUID
}

// typedBlock is a single pointer, so an interface holds it without allocating.
// A whole Ref would not fit.
type typedBlock[T any] struct{ b *block[T] }

func (t typedBlock[T]) value(stamp uint64) any {
	if obj := (Ref[T]{t.b, stamp}).Value(); obj != nil {
		return obj
	}
	return nil
}

func (t typedBlock[T]) release(stamp uint64) bool { return Ref[T]{t.b, stamp}.Release() }
func (t typedBlock[T]) discard(stamp uint64) bool { return Ref[T]{t.b, stamp}.Discard() }
func (t typedBlock[T]) id(stamp uint64) uuid.UUID { return Ref[T]{t.b, stamp}.ID() }

func (t typedBlock[T]) releaseAfter(stamp uint64, d time.Duration) bool {
	return Ref[T]{t.b, stamp}.ReleaseAfter(d)
}
