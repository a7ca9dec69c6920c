package savefile

import (
	"bytes"
	"encoding/hex"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/gamepool/gamepool/internal/shape"
	"github.com/gamepool/gamepool/internal/store"
)

// This file reads values. A slice or map gets new memory, because the one that was there may be
// a part of the level. An owned pointer is filled where it points, because the game may hold it too.

func (r *reader) value(n node, s *shape.Shape, p unsafe.Pointer) *fault {
	switch class, kind := s.Class, r.kind(n); {
	case class == shape.Bool:
		if *(*bool)(p) = kind == 't'; kind != 't' && kind != 'f' {
			return r.want(n, "true or false")
		}
	case class <= shape.Float:
		if number, ok := r.number(n); !ok || !number.store(s, p) {
			return r.want(n, "a number that "+s.Type.Kind().String()+" holds exactly")
		}
	case class == shape.String:
		text, _, ok := r.bytes(n)
		if *(*string)(p) = string(text); !ok {
			return r.want(n, "a string")
		}
	case class == shape.Skipped: // a retired field
	case class == shape.Time || s.Private:
		return r.standard(n, s, p)
	case class == shape.Struct:
		return r.fields(n, s, p)
	case class == shape.Array:
		return r.array(n, s.Elem, p, s.Len)
	case kind == 'n':
		s.At(p).SetZero()
	case class == shape.Ref:
		return r.ref(n, s, (*store.Ref)(p))
	case class == shape.Interface && kind == '{':
		return r.held(n, s, p)
	case class == shape.Shared || class == shape.Interface:
		return r.shared(n, s, p)
	case class == shape.Pointer:
		return r.pointer(n, s, p)
	case kind != '[':
		return r.want(n, "a list")
	case class == shape.Map:
		return r.entries(n, s, p)
	default:
		count := r.count(n)
		if f := r.spend(n, s, count); f != nil {
			return f
		}
		s.At(p).Set(reflect.MakeSlice(s.Type, count, max(count, shape.Cap(p))))
		return r.array(n, s.Elem, shape.Target(p), count)
	}
	return nil
}

// spend comes before an allocation, because a short text may stand for a large item.
func (r *reader) spend(n node, s *shape.Shape, items int) *fault {
	if r.weight += weigh(s, items); r.weight > maxWeight(len(r.data)) {
		return r.faultf(n, "its items would take far more memory than a file of this length can fill")
	}
	return nil
}

func (r *reader) number(n node) (number, bool) {
	switch kind := r.kind(n); {
	case kind == '"':
		return parseNumber(string(r.text(n)), true)
	case kind == '-' || kind >= '0' && kind <= '9':
		raw := r.raw(n)
		return parseNumber(unsafe.String(&raw[0], len(raw)), false) // the file's bytes never change
	}
	return number{}, false
}

// bytes reads a string, or an object with the Hex of one.
func (r *reader) bytes(n node) (data []byte, isText, ok bool) {
	if r.kind(n) == '"' {
		return r.text(n), true, true
	}
	parts, f := r.pick(n, 1, "Hex")
	if f != nil || r.kind(parts[0]) != '"' {
		return nil, false, false
	}
	data, err := hex.AppendDecode(nil, r.text(parts[0]))
	return data, false, err == nil
}

func (r *reader) standard(n node, s *shape.Shape, p unsafe.Pointer) *fault {
	if only := wrapped(s); only != nil {
		return r.value(n, only.Shape, only.In(p))
	}
	fresh := s.New() // an unmarshaler may write to memory that copies of the old value share
	data, isText, ok := r.bytes(n)
	if !ok {
		return r.want(n, "a "+s.Type.String()+", as a string or its Hex")
	}
	if !unmarshal(marshaler(s, fresh), data, isText) {
		return r.faultf(n, "a %v cannot be read from %s", s.Type, quote(data))
	}
	s.At(p).Set(s.At(fresh))
	return nil
}

func (r *reader) fields(n node, s *shape.Shape, p unsafe.Pointer) *fault {
	if r.kind(n) != '{' {
		return r.want(n, "an object")
	}
	i := -1
	for name, value := range r.members(n) {
		if i++; i >= len(s.Fields) || s.Fields[i].Name != string(name) {
			var f *fault
			if i, f = r.findField(n, value, s); f != nil {
				return f
			}
		}
		field := &s.Fields[i]
		if f := r.value(value, field.Shape, field.In(p)); f != nil {
			return f.in(shape.Step{Field: field})
		}
	}
	return nil
}

// findField is for a member that is not in its usual place.
func (r *reader) findField(object, value node, s *shape.Shape) (int, *fault) {
	name := r.text(value - 1)
	has := func(f *shape.Field, name []byte) bool {
		return f.Name == string(name) || slices.ContainsFunc(f.Was, func(was string) bool { return was == string(name) })
	}
	for i := range s.Fields {
		field := &s.Fields[i]
		if !has(field, name) {
			continue
		}
		if field.Name != string(name) {
			for other, at := range r.members(object) {
				if at != value && has(field, other) {
					return 0, r.faultf(value, "%s and %s are both the field %s", quote(name), quote(other), field.Name)
				}
			}
		}
		return i, nil
	}
	return 0, r.faultf(value-1, "%v has no field %s; if that was renamed, tag the new one `pool:\"was=%s\"`, "+
		"and if it is retired, keep it as a struct{} tagged `pool:\"-\"`", s.Type, quote(name), strings.Trim(quote(name), `"`))
}

// array leaves the items that the file lacks as they are.
func (r *reader) array(n node, s *shape.Shape, first unsafe.Pointer, room int) *fault {
	if r.kind(n) != '[' {
		return r.want(n, "a list")
	}
	for i, item := range r.items(n) {
		if i == room {
			return r.faultf(item, "the list has %d items, and the game has room for %d", r.count(n), room)
		}
		if f := r.value(item, s, s.Index(first, i)); f != nil {
			return f.in(shape.Step{Item: i})
		}
	}
	return nil
}

func (r *reader) ref(n node, s *shape.Shape, ref *store.Ref) *fault {
	const what = `a Ref, such as "Orc#3", "ended 1" or null`
	if r.kind(n) != '"' {
		return r.want(n, what)
	}
	text := r.text(n)
	mark := bytes.LastIndexByte(text, '#')
	if mark < 0 {
		nth, isEnded := bytes.CutPrefix(text, []byte("ended "))
		if _, isNumber := parseDigits(string(nth)); !isEnded || !isNumber {
			return r.want(n, what)
		}
		if *ref = r.ended[string(nth)]; ref.IsZero() {
			*ref = r.newEnded()
			r.ended[string(nth)] = *ref
		}
		return nil
	}
	l := r.pools[string(text[:mark])]
	position, isNumber := parseDigits(string(text[mark+1:]))
	if l == nil || !isNumber || position >= uint64(l.Pool.Positions()) {
		return r.faultf(n, "the file has no use %s", quote(text))
	}
	i, found := l.index[int(position)]
	if to := s.RefTo(); !found {
		return r.faultf(n, "the file has no use %s", quote(text))
	} else if to != nil && to != l.Pool.Type() {
		return r.faultf(n, "%s is a %v, and the field is a Ref to a %v", quote(text), l.Pool.Type(), to)
	}
	*ref = l.Refs[i]
	return nil
}

func (r *reader) held(n node, s *shape.Shape, p unsafe.Pointer) *fault {
	parts, f := r.pick(n, 2, "Type", "Value")
	if f != nil {
		return f
	}
	if r.kind(parts[0]) != '"' {
		return r.want(parts[0], "the name of a type")
	}
	name := r.text(parts[0])
	t := r.names.types[string(name)]
	switch {
	case t == nil:
		return r.faultf(n, "the game has no type %s; give it that name with Saver.Type", quote(name))
	case !t.AssignableTo(s.Type):
		return r.faultf(n, "the type %s is %v, which is no %v", quote(name), t, s.Type)
	case s.Inside(t).Unsure():
		return r.faultf(n, "the type %s is %v, which needs a tag here", quote(name), t)
	}
	inside, v := s.Inside(t), s.At(p)
	held := inside.New()
	if !v.IsNil() && v.Elem().Type() == t {
		inside.At(held).Set(v.Elem())
	}
	f = r.value(parts[1], inside, held)
	v.Set(inside.At(held))
	return f
}

func (r *reader) shared(n node, s *shape.Shape, p unsafe.Pointer) *fault {
	const what = `the name of an asset, or a list of that and its bounds`
	var found naming
	name := n
	if r.kind(n) == '[' {
		if name, found.count = n+1, r.count(n)-1; found.count < 0 && s.Type.Kind() == reflect.Slice {
			s.At(p).Set(reflect.MakeSlice(s.Type, 0, 0))
			return nil
		}
		if found.count < 1 || found.count > len(found.bounds) || r.kind(name) != '"' {
			return r.want(n, what)
		}
		for i := range found.count {
			bound, ok := r.natural(name+1+node(i), 1<<31-1)
			if found.bounds[i] = int(bound); !ok {
				return r.want(n, what)
			}
		}
	}
	if r.kind(name) != '"' {
		return r.want(n, what)
	}
	if found.asset = r.names.byName[string(r.text(name))]; found.asset == nil {
		return r.faultf(n, "the game has no asset %s; give it that name with Saver.Name", quote(r.text(name)))
	}
	v := found.resolve(s.Type)
	switch {
	case v.IsValid():
		s.At(p).Set(v)
		return nil
	case found.count == 0:
		return r.faultf(n, "the asset %s is a %v, and the field is a %v", quote(found.name), found.value.Type(), s.Type)
	}
	return r.faultf(n, "the asset %s, a %v of length %d, has no %v at %v", quote(found.name), found.value.Type(), found.n, s.Type, found.bounds[:found.count])
}

func (r *reader) pointer(n node, s *shape.Shape, p unsafe.Pointer) *fault {
	if f := r.spend(n, s, 1); f != nil {
		return f
	}
	target := shape.Target(p)
	switch {
	case target == nil:
		target = s.Elem.New()
	case r.filled[target]: // it had two owners
		target = s.Elem.Box(s.Elem.At(target))
	default:
		r.filled[target] = true
	}
	*(*unsafe.Pointer)(p) = target
	if mayBeNull(s.Elem) {
		return r.array(n, s.Elem, target, 1)
	}
	return r.value(n, s.Elem, target)
}

func (r *reader) entries(n node, s *shape.Shape, p unsafe.Pointer) *fault {
	if f := r.spend(n, s, r.count(n)); f != nil {
		return f
	}
	m, key, elem := reflect.MakeMap(s.Type), s.Key.New(), s.Elem.New()
	k, e := s.Key.At(key), s.Elem.At(elem)
	for i, pair := range r.items(n) {
		if r.kind(pair) != '[' || r.count(pair) != 2 {
			return r.want(pair, "a list of a key and a value")
		}
		k.SetZero()
		e.SetZero()
		if f := r.value(pair+1, s.Key, key); f != nil {
			return f.in(shape.Step{Key: shape.OtherKey})
		}
		if s.Key.Class > shape.Ref && !k.Comparable() {
			return r.faultf(pair, "this cannot be the key of a map")
		}
		if f := r.value(r.next(pair+1), s.Elem, elem); f != nil {
			return f.in(keyStep(s.Key, key))
		}
		if m.SetMapIndex(k, e); m.Len() <= i {
			return r.faultf(pair, "a key is there twice").in(keyStep(s.Key, key))
		}
	}
	s.At(p).Set(m)
	return nil
}
