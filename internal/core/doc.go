// Package core is every rule of a pool, for objects of any type. It is compiled once,
// where generic code would be compiled again for each type that a game pools.
//
// Package pool is its typed face, and documents the rules. An exported method here
// does what the one of the same name there says, and takes the lock itself.
//
// An object is an unsafe.Pointer to a T. Every one comes from its pool's own Kind.New,
// and goes only to that pool's hooks and typed face, so none is ever seen as another type.
package core
