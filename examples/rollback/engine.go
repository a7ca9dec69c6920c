package main

import "maps"

// Engine stands in for a game engine: the side that does not rewind.
type Engine struct {
	Sprites map[*Sprite]bool
	Speaker func(Sound)

	played map[Sound]bool // in the frames that may still be played again
}

// Sprite is a node of the engine's scene.
type Sprite struct{ Visible bool }

// Sound is named by what a replay gives again. A Ref or an ID would be new each time.
type Sound struct {
	Frame, Player int
	Name          string
}

// NewEngine returns an engine with an empty scene.
func NewEngine(speaker func(Sound)) *Engine {
	return &Engine{Sprites: map[*Sprite]bool{}, Speaker: speaker, played: map[Sound]bool{}}
}

// NewSprite adds a hidden sprite to the scene.
func (e *Engine) NewSprite() *Sprite {
	s := new(Sprite)
	e.Sprites[s] = true
	return s
}

// Free takes a sprite out of the scene.
func (e *Engine) Free(s *Sprite) { delete(e.Sprites, s) }

// PlayOnce plays a sound the first time that it happens, in a new frame or in a replay.
func (e *Engine) PlayOnce(s Sound) {
	if !e.played[s] {
		e.played[s] = true
		e.Speaker(s)
	}
}

// Forget drops the sounds of the frames that can no longer be played again.
func (e *Engine) Forget(before int) {
	maps.DeleteFunc(e.played, func(s Sound, _ bool) bool { return s.Frame < before })
}
