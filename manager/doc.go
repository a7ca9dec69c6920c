// Package manager keeps a game's pools under their prototypes' names, shrinks
// them when the game says so, and logs what they do.
//
// # By task
//
//   - Get a manager: [Default], the singleton, which [SetDefault] configures, or [New].
//   - Make and find pools: [CreatePool], [Lookup], [Manager.Remove].
//   - Take an object by name: [Get], [Manager.GetObject].
//   - Run a loading screen: [Manager.Warm].
//   - Once a frame: [Manager.Tick].
//   - End a level: [Manager.ReleaseAll], then an [events.Shrink] on [Manager.Bus].
//   - Rewind: [Manager.Save], [Manager.Restore], [Snapshot], and [Track] for the score
//     and the like. Package savegame writes saved games, and makes checksums.
//   - Size pools from measured play: [Manager.Advise], [Sizes.WriteTo],
//     [ReadSizes], [Manager.Apply], [Manager.ResetPeaks].
//   - Look inside: [Manager.Stats], [Manager.Leaks], Options.Logger. Package inspect
//     draws a report, and package managertest has checks for a game's tests.
//
// Pools outlive scenes. A scene that wants its own makes a manager on the shared
// bus and closes it when it ends. A server gives each room a manager and a bus of its own.
//
// A manager is safe for concurrent use unless Options.SingleGoroutine is set. It
// holds no lock while a hook, an event handler or the logger runs, and visits
// its pools in the order of their creation.
//
// # The log
//
//	Debug  a hand-out made a pool grow
//	Info   a pool was created, shrunk (with the event's ID and reason) or closed
//	Warn   a pool's 1st, 2nd, 4th, 8th... refusal; a Budget that cannot be met;
//	       at Close, applied sizes that no pool claimed
//
// A disabled level costs no allocation.
package manager
