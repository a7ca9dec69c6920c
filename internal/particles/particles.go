// Package particles is one particle system, stored in several ways. The demo and
// the benchmarks both time it.
//
// A frame steps every live particle, ends those whose life is over, and spawns as
// many again. Every System does exactly that work and reaches the same state.
package particles

import "math"

// Particle is 64 bytes and holds no pointer.
type Particle struct {
	X, Y, Z    float64
	VX, VY, VZ float64
	Serial     uint64
	Life       int32 // frames left
	Color      uint32
}

const (
	minLife, maxLife = 30, 120
	gravity          = 0.0027
)

// Step moves p by one frame and reports whether it is still alive.
func (p *Particle) Step() bool {
	p.X += p.VX
	p.Y += p.VY
	p.Z += p.VZ
	p.VY -= gravity
	p.Life--
	return p.Life > 0
}

// Emitter makes particles from their serial number alone, so the order in which
// a System stores or visits them cannot change the outcome.
type Emitter struct{ serial uint64 }

// Emit makes p the next particle.
func (e *Emitter) Emit(p *Particle) {
	e.serial++
	r := mix(e.serial)
	p.X, p.Y, p.Z = 0, 0, 0
	p.VX, p.VY, p.VZ = float64(int8(r))/128, float64(int8(r>>8))/128, float64(int8(r>>16))/128
	p.Serial = e.serial
	p.Life = minLife + int32(r>>32*(maxLife-minLife+1)>>32)
	p.Color = uint32(r)
}

// mix scatters the bits of x.
func mix(x uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	x *= golden
	x = (x ^ x>>32) * golden
	return x ^ x>>29
}

// System is a fixed number of live particles.
type System interface {
	// Frame advances the system by one frame.
	Frame()
	// Each visits the live particles in any order.
	Each(visit func(*Particle))
}

// Checksum digests the live particles, whatever their order.
func Checksum(s System) (sum uint64) {
	s.Each(func(p *Particle) {
		h := mix(p.Serial ^ uint64(p.Life)<<40)
		for _, f := range [...]float64{p.X, p.Y, p.Z, p.VX, p.VY, p.VZ} {
			h = mix(h ^ math.Float64bits(f))
		}
		sum += h
	})
	return sum
}
