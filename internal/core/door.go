package core

// Door is embedded in pool.Pool and manager.Manager, and lets the library's other packages
// in. Its method has a private name, so it adds nothing to the API, and only Open can call it.
type Door[T any] struct{ inside T }

// DoorTo returns a door to inside.
func DoorTo[T any](inside T) Door[T] { return Door[T]{inside} }

func (d *Door[T]) open() T { return d.inside }

// Open returns what is behind a door: the *Pool of a pool, or the Game of a manager.
func Open[T any](face interface{ open() T }) T { return face.open() }

// Face is a *pool.Pool[T].
type Face interface{ open() *Pool }

// Game is a manager, as the tools beside it see it.
type Game interface {
	// Pools lists the open pools in the order of their creation.
	Pools() []*Pool
	// Watch has created called for each pool that is made until stop, with no lock held.
	Watch(created func(*Pool)) (stop func())
	// Hold lists all that is saved, until LetGo. It refuses as the manager's Save does.
	Hold() ([]*Pool, []Tracked, error)
	LetGo()
}
