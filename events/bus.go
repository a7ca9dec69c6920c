package events

import (
	"container/list"
	"fmt"
	"reflect"
	"sync"

	"github.com/gamepool/gamepool/internal/finish"
)

// Bus delivers each event to the handlers of its exact type. The zero Bus is ready.
type Bus struct {
	mu     sync.Mutex // guards all below, and is never held while a handler runs
	topics map[reflect.Type]*topic

	queue   list.List // posted and not yet taken by a Flush; a list holds no memory beyond those
	flushed uint64    // events ever taken from the queue
}

// NewBus returns a bus without subscribers.
func NewBus() *Bus { return new(Bus) }

// Subscribe calls handler for every later event of exactly type E: a *E is
// another type. A Publish that is under way does not reach a new handler.
//
// The result cancels the subscription, and may be called again. The handler is
// then skipped even by a Publish under way, though a call that another goroutine
// has already begun is not waited for.
//
// Subscribe panics if handler is nil, or if E is an interface type, which no
// event has.
func Subscribe[E any](b *Bus, handler func(E)) (unsubscribe func()) {
	kind := reflect.TypeFor[E]()
	if kind.Kind() == reflect.Interface {
		panic(fmt.Sprintf("gamepool: Subscribe to the interface type %v would never fire; subscribe to each concrete type", kind))
	}
	if handler == nil {
		panic(fmt.Sprintf("gamepool: Subscribe to %v with a nil handler; pass a function", kind))
	}
	sub := newSubscriber(func(event any) { handler(event.(E)) })

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.topics == nil {
		b.topics = map[reflect.Type]*topic{}
	}
	t := b.topics[kind]
	if t == nil {
		t = newTopic(kind.String())
		b.topics[kind] = t
	}
	t.add(sub)

	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if sub.cancel() && t.noteCancelled() == 0 {
			delete(b.topics, kind)
		}
	}
}

// Publish runs the handlers of event's exact type before it returns. An event
// that nobody subscribed to, nil included, is dropped.
//
// If a handler of A publishes B, or flushes it, the subscribers after that handler hear
// B before A. To keep the order, use Post in a handler.
func (b *Bus) Publish(event any) {
	finish.Each(b.audience(event), func(s *subscriber) { s.deliver(event) })
}

func (b *Bus) audience(event any) []*subscriber {
	b.mu.Lock()
	defer b.mu.Unlock()
	if t := b.topics[reflect.TypeOf(event)]; t != nil {
		return t.audience()
	}
	return nil
}

// Post queues event for the next Flush. It is how another goroutine reaches
// handlers that must run on the game loop's. The queue has no limit.
func (b *Bus) Post(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.queue.PushBack(event)
}

// Flush publishes what was queued before this call, in order. What a handler
// posts waits for the next Flush. A panic does not stop the rest.
func (b *Bus) Flush() {
	end, waiting := b.posted()
	if !waiting {
		return
	}
	// Events are taken one at a time, so that a Flush inside a handler carries on
	// in order instead of jumping ahead.
	finish.Run(func() bool {
		event, ok := b.take(end)
		if ok {
			b.Publish(event)
		}
		return ok
	})
}

// posted counts the events ever posted, and reports whether any are still queued.
func (b *Bus) posted() (count uint64, waiting bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.flushed + uint64(b.queue.Len()), b.queue.Len() > 0
}

func (b *Bus) take(end uint64) (event any, ok bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.flushed >= end {
		return nil, false
	}
	b.flushed++
	return b.queue.Remove(b.queue.Front()), true
}
