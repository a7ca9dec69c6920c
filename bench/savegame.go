package main

import (
	"bytes"
	"encoding/json"
	"math"
	"runtime"
	"testing"

	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/savegame"
	"github.com/gamepool/gamepool/pool"
)

// The hand-written hashes mix as Checksum does, with one multiplication for a word.
func mix(sum, v uint64) uint64 {
	sum = (sum ^ v) * 0x9e3779b97f4a7c15
	return sum ^ sum>>32
}

func (s *stats) hash(sum uint64) uint64 {
	sum = mix(mix(sum, math.Float64bits(s.X)), math.Float64bits(s.Y))
	sum = mix(mix(sum, math.Float64bits(s.VX)), math.Float64bits(s.VY))
	sum = mix(mix(mix(sum, uint64(s.HP)), uint64(s.Kind)), uint64(s.Turn))
	if s.Awake {
		return mix(sum, 1)
	}
	return mix(sum, 0)
}

func (s *stats) vary(n int) {
	*s = stats{float64(n) * 1.1, float64(n) / 7, 0.5, -2, n, n % 4, 12, n%3 == 0}
}

func savedGames(b *bench) {
	compareSaved(b, "plain fields", stats{}, (*stats).vary, func(p *pool.Pool[stats]) (sum uint64) {
		for _, s := range p.All() {
			sum = s.hash(sum)
		}
		return sum
	})
	compareSaved(b, "a slice of 8", newWalker(), (*walker).vary, func(p *pool.Pool[walker]) (sum uint64) {
		for _, w := range p.All() {
			sum = mix(w.hash(sum), uint64(len(w.Path)))
			for _, n := range w.Path {
				sum = mix(sum, uint64(n))
			}
		}
		return sum
	})
	compareSaved(b, "a map of 4", newLooter(), (*looter).vary, func(p *pool.Pool[looter]) (sum uint64) {
		for _, l := range p.All() {
			all := uint64(0)
			for key, n := range l.Loot {
				word := uint64(len(key))
				for i := range len(key) {
					word = word<<8 | uint64(key[i])
				}
				all += mix(mix(1, word), uint64(n))
			}
			sum = mix(l.hash(sum), all)
		}
		return sum
	})

	small, large := newSaved(newWalker(), (*walker).vary, b.size(10_000)), newSaved(newWalker(), (*walker).vary, b.size(100_000))
	b.compare("`Read` of 100,000 with a slice / of 10,000, for each object", b.repeated(large.pool.Len(), large.read), b.repeated(small.pool.Len(), small.read))
	for _, s := range []*saved[walker]{small, large} {
		runtime.GC()
		before := memStats().TotalAlloc
		s.read()
		row("Bytes that `Read` of "+commas(s.pool.Len())+" allocates, for each byte of the file", float64(memStats().TotalAlloc-before)/float64(len(s.file)), "", "")
	}
}

// saved is a full pool and its file.
type saved[T any] struct {
	*savegame.Saver
	pool *pool.Pool[T]
	file []byte
}

func newSaved[T any](value T, vary func(*T, int), n int) *saved[T] {
	m := manager.New(manager.Options{})
	s := &saved[T]{Saver: savegame.New(m), pool: must(manager.CreatePool(m, pool.Prototype[T]{Name: "owner", Value: value}, pool.Config{Initial: n}))}
	must(s.pool.SpawnN(n, func(i int, obj *T) { vary(obj, i) }))
	var file bytes.Buffer
	check(s.Write(&file))
	s.file = file.Bytes()
	return s
}

func (s *saved[T]) read() { check(s.Read(bytes.NewReader(s.file))) }

// compareSaved gives encoding/json a plain slice of the same objects, and no pool to keep.
func compareSaved[T any](b *bench, what string, value T, vary func(*T, int), hash func(*pool.Pool[T]) uint64) {
	s := newSaved(value, vary, owners)
	var list []T
	for _, obj := range s.pool.All() {
		list = append(list, pool.Clone(*obj))
	}
	var out bytes.Buffer
	encoded := must(json.Marshal(list))
	sum := func() { must(s.Checksum()) }
	b.compare("`Checksum` of 1,000 with "+what+" / a hand-written hash", b.repeated(1, sum), b.repeated(1, func() { hash(s.pool) }))
	row("Allocations in that `Checksum`", testing.AllocsPerRun(20, sum), "", "")
	b.compare("`Write` of the same / `encoding/json`",
		b.repeated(1, func() { out.Reset(); check(s.Write(&out)) }),
		b.repeated(1, func() { out.Reset(); check(json.NewEncoder(&out).Encode(list)) }))
	b.compare("`Read` of the same / `encoding/json`", b.repeated(1, s.read), b.repeated(1, func() {
		into := make([]T, 0, owners)
		check(json.Unmarshal(encoded, &into))
	}))
}
