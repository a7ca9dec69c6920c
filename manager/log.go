package manager

import (
	"math/bits"

	"go.uber.org/zap"
)

// logger is every line that the manager writes. Each asks Check first, so that a
// disabled level builds no fields. Call it with no lock held: a zap core is user
// code.
type logger struct{ zap *zap.Logger }

func (l logger) created(p *member) {
	if line := l.zap.Check(zap.InfoLevel, "pool created"); line != nil {
		s := p.pool.Stats()
		line.Write(zap.String("pool", p.name), zap.Int("initial", s.Initial), zap.Int("max", s.Max))
	}
}

func (l logger) grew(name string, size int) {
	if line := l.zap.Check(zap.DebugLevel, "pool grew"); line != nil {
		line.Write(zap.String("pool", name), zap.Int("size", size))
	}
}

// refused logs at powers of two, so a pool that is full every frame cannot flood
// the log.
func (l logger) refused(p *member, nth uint64) {
	if bits.OnesCount64(nth) != 1 {
		return
	}
	if line := l.zap.Check(zap.WarnLevel, "pool exhausted"); line != nil {
		line.Write(zap.String("pool", p.name), zap.Uint64("refused", nth), zap.Int("max", p.pool.Stats().Max))
	}
}

func (l logger) shrunk(name string, trim *pendingTrim) {
	if line := l.zap.Check(zap.InfoLevel, "pool shrunk"); line != nil {
		line.Write(zap.String("pool", name), zap.Int("destroyed", trim.destroyed),
			zap.String("event", trim.cause.String()), zap.String("reason", trim.reason))
	}
}

func (l logger) closed(p *member) {
	if line := l.zap.Check(zap.InfoLevel, "pool closed"); line != nil {
		s := p.pool.Stats()
		line.Write(zap.String("pool", p.name), zap.Int("peak", s.Peak), zap.Uint64("gets", s.Gets), zap.Uint64("created", s.Created))
	}
}

func (l logger) overBudget(bytes, budget int64) {
	if line := l.zap.Check(zap.WarnLevel, "budget cannot be met"); line != nil {
		line.Write(zap.Int64("bytes", bytes), zap.Int64("budget", budget))
	}
}

func (l logger) unclaimed(name string) {
	if line := l.zap.Check(zap.WarnLevel, "size was applied, but no pool had its name"); line != nil {
		line.Write(zap.String("pool", name))
	}
}
