// Package inspect shows what a game's pools did. It answers two questions: what should
// Initial be, and why did memory not come back?
//
//	rec := inspect.Record(m)
//	for playing {
//		update()
//		m.Tick(dt)
//		rec.Sample()
//	}
//	rec.WriteText(os.Stdout) // or rec.WriteHTML(file)
//
// A [Recorder] is also an http.Handler, for watching while you play. The package starts no
// goroutine and opens no port: serving it is up to the game.
//
// # Findings
//
// A report says what to do, worst first. A well-sized game has none of these:
//
//   - A pool keeps climbing: it has reached ten new highs, and has uses left from all through
//     its play. It is told to look for a leak, and gets no sizes until that is mended.
//   - A pool refused calls at its Max.
//   - A shrink gave a name that no pool of this manager has.
//   - A shrink came before the release, in the same frame, and so found nothing idle.
//   - A shrink left a pool above Initial because its objects were still active. That is no
//     fault with NoShrink, LongLived, RecycleOldest or timers, for EveryTurns, or while Paused.
//   - A pool grew, as Stats.Grown counts. The remedy is a higher Initial, Warm or fewer Discards.
//   - A pool holds objects and was never used. The live page waits for the game's end to say so.
//
// Advice is for a pool's present Initial and Max. What it did under other sizes is a note, which
// needs no action. A report without pools, samples or uses says so, and is not all clear.
//
// # Limits
//
//   - A turn is the last TurnEnded that was heard, so after a Restore it is stale until the next.
//     Growth belongs to the last PhaseChanged.
//   - Only this manager's names count. On a shared bus, equal names are not told apart.
//   - A pool is its name: one that is closed and made again goes on in the same chart.
//   - Making a pool with Reset or OnDestroy smaller while it is in use can leave gaps. The
//     report advises Warm for those only once its Initial is enough.
//
// # Memory
//
// A Recorder takes about 6 KB for each pool, however long the game runs. A chart has 240
// columns. When they are full, neighbours are merged and keep the higher value, so no spike is lost.
//
// It keeps the latest 50 shrinks and 64 closed pools, 32 unknown names, and 32 phases and 32
// reasons, beyond which the rest are added up. It keeps 200 bytes of a phase, reason or unknown name.
package inspect
