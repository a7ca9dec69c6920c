// Package typical is an ordinary game: dozens of small pools, several loops over each,
// and nested loops for collisions. It is written once for each kind of storage, and all
// play the same seeded game, which a checksum proves.
package typical

// A Level gives the population of each pool. Shot pool i homes in on actor pool i and
// collides with it. The last actor pool but two also collides with itself. Actors are
// drawn oldest first.
type Level struct {
	Name                  string
	actors, shots, sparks []int
}

// Levels are the two sizes of game.
var Levels = []Level{
	{"20 pools of 5 to 2,000",
		[]int{100, 60, 30, 10, 5, 20, 150, 300}, []int{12, 40, 80, 150, 300}, []int{8, 25, 60, 200, 500, 1000, 2000}},
	{"40 pools of 5 to 60",
		[]int{30, 20, 12, 8, 5, 5, 6, 8, 10, 12, 15, 10, 25, 40}, []int{5, 10, 20, 30, 40, 8},
		[]int{5, 5, 6, 8, 8, 10, 10, 12, 12, 15, 15, 20, 20, 25, 30, 30, 40, 40, 50, 60}},
}

// The rules, which all sides share. None depends on the order of an unordered loop.

type body struct {
	x, y, vx, vy float32
	life         int32
	id           uint32
}

type spark struct { // 32 bytes
	body
	_ [8]byte
}

type actor struct { // 256 bytes
	body
	hits uint32
	name string
	_    [208]byte
}

func (b *body) move() (alive bool) {
	b.x += b.vx
	b.y += b.vy
	b.life--
	return b.life > 0
}

func (b *body) steer(to *body) {
	b.vx += float32((to.x - b.x) * 0.0005)
	b.vy += float32((to.y - b.y) * 0.0005)
}

func (b *body) touches(o *body) bool {
	dx, dy := b.x-o.x, b.y-o.y
	return float32(dx*dx)+float32(dy*dy) < 100
}

func hit(s *body, a *actor) {
	if s.touches(&a.body) {
		s.life = 0
		a.hits++
	}
}

// bump is called once for each pair of the crowd.
func bump(a, b *actor) {
	if a.touches(&b.body) {
		a.hits++
		b.hits++
	}
}

// spawner is the seeded source of one pool's objects.
type spawner struct {
	want, minLife int
	state         uint64
	id            uint32
}

func newSpawner(want, minLife, seed int) spawner {
	return spawner{want: want, minLife: minLife, state: uint64(minLife<<16 + seed)}
}

func (s *spawner) next() body {
	s.state += 0x9e3779b97f4a7c15
	r := (s.state ^ s.state>>30) * 0xbf58476d1ce4e5b9
	r = (r ^ r>>27) * 0x94d049bb133111eb
	r ^= r >> 31
	s.id++
	return body{float32(r & 1023), float32(r >> 10 & 1023), float32(int(r>>20&255)-128) / 128, float32(int(r>>28&255)-128) / 128,
		int32(s.minLife) + int32(r>>48*uint64(3*s.minLife)>>16), s.id}
}

const actorLife, shotLife, sparkLife = 150, 30, 30 // and up to four times that

const recent = 4 // a new shot's target is one of the last so many actors

type sprite struct {
	x, y float32
	id   uint32
}

// screen is a frame's sprites: those before ordered are in age order.
type screen struct {
	sprites []sprite
	ordered int
}

func (s *screen) put(b *body, tint uint32) {
	s.sprites = append(s.sprites, sprite{b.x, b.y, b.id + tint<<20})
}

func (s *screen) checksum() (sum uint64) {
	for i, sp := range s.sprites {
		if i < s.ordered {
			sum *= 31
		}
		sum += (uint64(int64(sp.x*64))*0x9e3779b97f4a7c15 ^ uint64(int64(sp.y*64))) * (2*uint64(sp.id) + 1)
	}
	return sum
}

type storage interface {
	update()
	spawn()
	collide()
	draw(*screen)
	tick()
}

// Game is one level on one kind of storage.
type Game struct {
	storage storage
	screen  screen
}

// Frame moves, spawns, collides and draws.
func (g *Game) Frame() {
	g.storage.update()
	g.storage.spawn()
	g.storage.collide()
	g.screen.sprites = g.screen.sprites[:0]
	g.storage.draw(&g.screen)
	g.storage.tick()
}

// Checksum sums up what the last frame drew.
func (g *Game) Checksum() uint64 { return g.screen.checksum() }
