package pool

import (
	"reflect"
	"unsafe"
)

// resized returns s with length n. New elements are zero. When it does not grow
// and more than three quarters of the array would be unused, it moves to a
// smaller one.
func resized[E any](s []E, n int) []E {
	switch {
	case n > len(s):
		return append(s, make([]E, n-len(s))...)
	case n == 0:
		return nil
	case n < cap(s)/4:
		return append([]E(nil), s[:n]...)
	}
	return s[:n]
}

// lenWithoutNils is the length of s without its trailing nils.
func lenWithoutNils[E any](s []*E) int {
	n := len(s)
	for n > 0 && s[n-1] == nil {
		n--
	}
	return n
}

func sizeOf[E any]() int64 { return int64(unsafe.Sizeof(*(*E)(nil))) }

// bytesOf is the size of the array behind s.
func bytesOf[E any](s []E) int64 { return int64(cap(s)) * sizeOf[E]() }

// element indexes the array that starts at first. A block keeps that pointer and
// not a slice, because only a pointer can be read atomically.
func element[T any](first *T, i uint64) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(first), uintptr(i)*unsafe.Sizeof(*first)))
}

// rawBytes views obj's own memory.
func rawBytes[T any](obj *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(obj)), unsafe.Sizeof(*obj))
}

// hasPointers reports whether the garbage collector has to scan a t.
func hasPointers(t reflect.Type) bool {
	switch kind := t.Kind(); kind {
	case reflect.Array:
		return t.Len() > 0 && hasPointers(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if hasPointers(t.Field(i).Type) {
				return true
			}
		}
		return false
	default:
		return kind > reflect.Complex128 // the kinds up to here are numbers and bool
	}
}
