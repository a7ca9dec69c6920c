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
//   - A pool refused calls at its Max.
//   - A shrink gave a name that no pool of this manager has.
//   - A shrink left a pool above Initial because its objects were still active. This is said
//     only if none was idle, and never of a pool that has recycled.
//   - A pool grew: by how many in each phase, and which Initial would have done. That is its
//     peak. If the peak is within Initial, the remedy is Warm, or fewer Discards.
//   - A pool holds objects and was never used.
//
// Notes follow, which need no action: how many objects the shrinks of each reason destroyed,
// and which pools have not been back at Initial since a shrink.
//
// # What it can see
//
// It uses only the manager's Stats and the events on its bus, so:
//
//   - Warming is not growth. Nor is the filling of a Lazy pool, in the sample in which
//     it reaches a new Initial, because that looks the same. In a pool that was full a
//     moment ago, a Warm that replaces discarded objects may pass for growth.
//   - Growth belongs to the last PhaseChanged heard before the sample. Rewinds are not seen.
//   - Only this manager's names count. On a shared bus, equal names are not told apart.
//   - A NoShrink pool looks like any other that a shrink left above Initial.
//   - A pool is its name, as of its last sample. So call Sample before you close one, and
//     again before another takes its name.
//
// # Memory
//
// A Recorder takes about 4 KB for each pool, and at most 1 MB more, however long the game
// runs. A chart has 240 columns. When they are full, neighbours are merged and keep the
// higher value, so no spike is lost.
//
// It keeps the latest 64 pools that closed, 32 unknown names, and 32 phases and 32 reasons,
// beyond which the rest are added up. It keeps 200 bytes of a phase, reason or unknown name.
// A Shrunk is matched to any of the latest 1,024 shrinks, and up to 256 events for pools
// that no sample has had yet wait for the next.
package inspect
