// Package events is a typed event bus, and a game state that tells pools when
// to shrink.
//
//   - Send and receive: [NewBus], [Subscribe], [Bus.Publish].
//   - Send from another goroutine to the game loop: [Bus.Post], [Bus.Flush].
//   - Trim pools: [NewShrink], answered by [Shrunk].
//   - Do so when a level ends, or every few turns: [NewGameState].
//
// Everything is safe for concurrent use. Handlers run in subscription order on
// the publisher's goroutine, with no lock held, so they may publish, subscribe
// and unsubscribe. If one panics the others still run, and the first panic then
// reaches the caller.
//
// The bus is for a few events a frame. Publish allocates and uses reflection, so
// do not publish once for each particle.
package events
