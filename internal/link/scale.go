package link

import (
	"math"
	"math/bits"
	"sync"
	"sync/atomic"
)

// Scale is the total weight of a manager's pools. Each pool reports its own changes,
// so the budget is never out of date, and asking costs the same for any number of pools.
type Scale struct {
	Limit int64 // fixed

	mu     sync.Mutex // taken last of all locks
	hi, lo uint64     // the sum, which 64 bits might not hold
	total  atomic.Int64
}

// Change replaces one pool's weight. Neither may be negative.
func (s *Scale) Change(from, to int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	sum, carry := bits.Add64(s.lo, uint64(to), 0)
	rest, borrow := bits.Sub64(sum, uint64(from), 0)
	s.hi, s.lo = s.hi+carry-borrow, rest
	if s.hi > 0 {
		rest = math.MaxInt64
	}
	s.total.Store(int64(min(rest, math.MaxInt64)))
}

// Total returns the sum, or the largest int64 if it is above that.
func (s *Scale) Total() int64 { return s.total.Load() }

// Over reports whether the pools weigh more than the limit.
func (s *Scale) Over() bool { return s.Total() > s.Limit }
