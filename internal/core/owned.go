package core

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/gamepool/gamepool/internal/shape"
)

// This file applies package shape's plan to a prototype. It needs no lock.

// plan is how a pool makes and copies its objects. It is fixed.
type plan struct {
	shape   *shape.Shape
	fresh   Hook                          // makes an object what a hand-out starts as, without a Reset
	copy    func(dst, src unsafe.Pointer) // for snapshots; nil if = will do
	refusal bool                          // Save has to refuse
}

// makePlan refuses wrong tags, and a Value whose slices or maps every hand-out would share.
func makePlan(t reflect.Type, proto *Prototype) (plan, error) {
	s := shape.Of(t)
	value, faults := shape.NewTemplate(s, proto.Value)
	if faults != nil {
		const postscript = "\nA pointer in Value that has no tag is shared by all hand-outs."
		return plan{}, fmt.Errorf("%w: pool %q:%v%s", ErrConfig, proto.Name, faults, shape.Legend+postscript)
	}
	pl, assign, custom := plan{shape: s, fresh: proto.Assign, copy: proto.Copy}, proto.Assign, proto.Copy
	if value.Clones() {
		pl.fresh = func(obj unsafe.Pointer) { assign(obj); value.Own(obj) }
	}
	switch {
	case custom != nil && value.Lends():
		pl.copy = func(dst, src unsafe.Pointer) { value.Disown(dst); custom(dst, src) }
	case custom == nil && proto.OnCreate != nil && s.Skips():
		pl.copy = s.CopyState
	}
	pl.refusal = custom == nil && (s.Unsure() || hookFaults(s, proto) != nil)
	return pl, nil
}

// hookFaults lists what a prototype's hooks may build or free, and its tags do not account for.
func hookFaults(s *shape.Shape, proto *Prototype) (faults shape.Faults) {
	if proto.Reset != nil {
		faults = s.Unclaimed(s.Name())
	}
	if proto.OnDestroy != nil && (proto.OnCreate == nil || !s.Skips()) {
		faults = append(faults, "with OnDestroy, a plain copy would bring back what has been freed: build that in OnCreate, and tag its field -")
	}
	if proto.OnDestroy != nil {
		faults = append(faults, s.SkipsOutside(s.Name())...)
	}
	return faults
}

// Shape returns the plan for T.
func (p *Pool) Shape() *shape.Shape { return p.plan.shape }

// Value returns the prototype's Value, for reading only.
func (p *Pool) Value() unsafe.Pointer { return p.proto.Value }

// TypesOf returns the T of each pool.
func TypesOf(pools []*Pool) (types []reflect.Type) {
	for _, p := range pools {
		types = append(types, p.Type())
	}
	return types
}

// pooledTypes is those of the pool's manager, or else its own.
func (p *Pool) pooledTypes() []reflect.Type {
	if p.observer == nil {
		return []reflect.Type{p.Type()}
	}
	return TypesOf(p.observer.Siblings())
}

// Untagged takes the lock, and lists the fields that need a tag: those of T, and of what the
// objects' interfaces hold.
func (p *Pool) Untagged() shape.Faults {
	s, pooled := p.plan.shape, p.pooledTypes()
	faults := s.Untagged(s.Name(), pooled)
	if s.Open() {
		held := map[string]bool{}
		p.eachObject(func(obj unsafe.Pointer) {
			for _, fault := range s.UntaggedIn(obj, s.Name(), pooled) {
				held[fault] = true
			}
		})
		faults = append(faults, slices.Sorted(maps.Keys(held))...)
	}
	return faults
}

// Untagged is that of a pool, and lists locks too: a game may well hold those around Save and Restore.
func (t Tracked) Untagged(pools []*Pool) shape.Faults {
	root, pooled := t.Shape.Name(), TypesOf(pools)
	return slices.Concat(t.Shape.Untagged(root, pooled), t.Shape.UntaggedIn(t.At, root, pooled), t.Shape.Privates(root, lockFault))
}

func lockFault(s *shape.Shape) string {
	if s.Type == reflect.TypeFor[sync.Mutex]() || s.Type == reflect.TypeFor[sync.RWMutex]() {
		return "is a lock, which Restore must not rewind: tag it -"
	}
	return ""
}

// Refusals gathers the faults of several pools and tracked values into one refusal.
type Refusals struct{ text string }

// Add notes the faults of a pool or a tracked value, if it has any.
func (e *Refusals) Add(what, name string, faults shape.Faults) {
	if faults != nil {
		e.text += fmt.Sprintf("%s %q:%v", what, name, faults)
	}
}

// AddTracked notes those of the tracked values.
func (e *Refusals) AddTracked(tracked []Tracked, pools []*Pool) {
	for _, t := range tracked {
		e.Add("tracked value", t.Name, t.Untagged(pools))
	}
}

// Err is nil if there were none.
func (e *Refusals) Err(postscript string) error {
	if e.text == "" {
		return nil
	}
	return fmt.Errorf("%w: %s%s%s", ErrSnapshot, e.text, shape.Legend, postscript)
}
