package store

import (
	"cmp"
	"maps"
	"slices"
	"unsafe"
)

// This file is for saved games, which know a use only by its position.

// Positions is how many a saved game may have. It keeps the list of blocks within 8 MiB, and needs no lock.
func (s *Store) Positions() int { return s.layout.fullBlock << 20 }

// Places returns the slots at some positions, and an Image that has a use in each. That has no
// stamps or objects, so it is only for Missing, Whole and Spares.
func (s *Store) Places(positions []int) ([]Slot, Image) {
	places, needed := make([]Slot, len(positions)), map[int]Run{}
	for n, position := range positions {
		index, i := s.layout.find(position)
		run := needed[index]
		if run.Block == nil {
			run.Block = s.header(index)
			if run.Block.saved = true; run.Block.array.load() == nil {
				s.remember(run.Block)
			}
		}
		places[n] = Slot{run.Block, i}
		run.Mask |= places[n].bit()
		needed[index] = run
	}
	img := Image{blocks: make([]savedBlock, len(needed))}
	for n, index := range slices.Sorted(maps.Keys(needed)) {
		img.blocks[n].b, img.blocks[n].active = needed[index].Block, needed[index].Mask
	}
	return places, img
}

// Ended returns a function that makes Refs which differ from all others, and are never active.
func Ended(owner unsafe.Pointer) func() Ref {
	last := Ref{b: &block{owner: owner}}
	return func() Ref {
		last.stamp += blockSlots
		return last
	}
}

// Compare sorts Refs so that equal ones are neighbours.
func Compare(a, b Ref) int {
	return cmp.Or(cmp.Compare(a.stamp, b.stamp), cmp.Compare(uintptr(unsafe.Pointer(a.b)), uintptr(unsafe.Pointer(b.b))))
}
