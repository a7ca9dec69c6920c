package manager_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/pool"
)

type Arrow struct{ X, Y float64 }

// Room is one match on a server. One goroutine plays it.
type Room struct {
	manager *manager.Manager
	arrows  *pool.Pool[Arrow]
	stats   atomic.Pointer[[]pool.Stats] // for any goroutine to read
}

func NewRoom() (*Room, error) {
	// Without a Bus in the options, the manager has one of its own.
	r := &Room{manager: manager.New(manager.Options{SingleGoroutine: true})}
	var err error
	r.arrows, err = manager.CreatePool(r.manager, pool.Prototype[Arrow]{Name: "Arrow"}, pool.Config{Initial: 16, Max: 500})
	return r, err
}

func (r *Room) Frame(n int) {
	if ref, err := r.arrows.Get(); err == nil {
		ref.ReleaseAfter(time.Second)
	}
	r.manager.Tick(time.Second / 20)
	if n%20 == 0 { // once a second
		stats := r.manager.Stats()
		r.stats.Store(&stats)
	}
}

// Scrape adds up the rooms by pool name. Any goroutine may call it.
func Scrape(rooms []*Room) (active map[string]int) {
	active = map[string]int{}
	for _, r := range rooms {
		if stats := r.stats.Load(); stats != nil {
			for _, s := range *stats {
				active[s.Name] += s.Active
			}
		}
	}
	return active
}

func Example_rooms() {
	var rooms []*Room
	var playing sync.WaitGroup
	for range 3 {
		r, err := NewRoom()
		if err != nil {
			fmt.Println(err)
			break
		}
		rooms = append(rooms, r)
		playing.Add(1)
		go func() {
			defer playing.Done()
			defer r.manager.Close()
			for n := range 101 {
				r.Frame(n)
			}
		}()
	}
	Scrape(rooms) // safe while they play
	for _, r := range rooms {
		r.manager.Bus().Post(events.NewShrink("memory is low")) // and so is Post
	}
	playing.Wait()
	fmt.Println(Scrape(rooms))
	// Output: map[Arrow:57]
}
