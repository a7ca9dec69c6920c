package savefile

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gamepool/gamepool/internal/shape"
)

// names is what files call assets and types. Where several fit, the first counts, in an order
// that depends on the names alone: those given to Name, the tracked values, and the Values.
type names struct {
	byName   map[string]*asset
	byPlace  map[unsafe.Pointer][]*asset
	lists    map[reflect.Type][]*asset // the slices, by the type of their items
	types    map[string]reflect.Type
	typeName map[reflect.Type]string
}

type asset struct {
	name  string
	hash  uint64 // of the name
	value reflect.Value
	first unsafe.Pointer
	n     int
	from  *book // whose Value holds it, or nil
}

// builtInTypes need no Type. Their names are part of the format.
func builtInTypes() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, example := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0),
		float32(0), float64(0), complex64(0), complex128(0), new(rand.PCG), new(rand.ChaCha8), new(rand.Rand),
	} {
		types[reflect.TypeOf(example).String()] = reflect.TypeOf(example)
	}
	return types
}

func (s *Saver) listNames() *names {
	x := &names{
		byName: map[string]*asset{}, byPlace: map[unsafe.Pointer][]*asset{}, lists: map[reflect.Type][]*asset{},
		types: maps.Clone(s.types), typeName: map[reflect.Type]string{},
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(s.types))) {
		x.typeName[s.types[name]] = name
	}
	for _, name := range slices.Sorted(maps.Keys(s.assets)) {
		x.add(name, s.assets[name], nil)
	}
	for _, t := range s.tracked {
		x.add("tracked "+t.Name, t.Shape.At(t.At).Addr(), nil)
	}
	for _, b := range s.books {
		x.addValue(b)
	}
	return x
}

// addValue names what a prototype's Value shares, by its path there.
func (x *names) addValue(b *book) {
	type found struct {
		paths []string
		value reflect.Value
	}
	var all []found
	b.pool.Shape().Walk(b.pool.Value(), func(path shape.Path, s *shape.Shape, p unsafe.Pointer) bool {
		if s.Class == shape.Shared && shape.Target(p) != nil {
			all = append(all, found{spellings("Value of "+b.pool.Name(), path), s.At(p)})
		}
		return s.Class != shape.Skipped
	})
	all = slices.DeleteFunc(all, func(f found) bool { return f.paths == nil })
	slices.SortFunc(all, func(a, b found) int { return slices.Compare(a.paths, b.paths) }) // a map is walked in any order
	for _, f := range all {
		for _, name := range f.paths {
			x.add(name, f.value, b)
		}
	}
}

// spellings returns a path, and then what it was before its fields were renamed. It is nil if
// the path goes through a key that has no text.
func spellings(root string, path shape.Path) []string {
	all := []string{root}
	for _, step := range path {
		if step.Key == shape.OtherKey {
			return nil
		}
		var longer []string
		for _, start := range all {
			longer = append(longer, start+step.String())
			for i := 0; step.Field != nil && i < len(step.Field.Was); i++ {
				longer = append(longer, start+"."+step.Field.Was[i])
			}
		}
		all = longer
	}
	return all
}

func (x *names) add(name string, v reflect.Value, from *book) {
	if x.byName[name] != nil {
		return
	}
	of := shape.Of(v.Type())
	a := &asset{name: name, hash: mixText(seed, name), value: v, from: from}
	a.first, a.n = of.Items(of.Box(v)) // reflect would not tell two closures of one func apart
	x.byName[name], x.byPlace[a.first] = a, append(x.byPlace[a.first], a)
	if v.Kind() == reflect.Slice && v.Type().Elem().Size() > 0 {
		x.lists[v.Type().Elem()] = append(x.lists[v.Type().Elem()], a)
	}
}

// naming is what a file calls a shared value: an asset, or with one bound the address of its
// item, or with two or three a part of it. The asset is nil if there is no name.
type naming struct {
	*asset
	bounds [3]int
	count  int
}

// find names the Shared value at p, which is not nil. The Value of the object's own pool comes before
// other Values, so that two kinds which share an image today may have one each tomorrow.
func (x *names) find(of *shape.Shape, p unsafe.Pointer, own *book) (found naming) {
	better := func(a *asset) bool {
		return found.asset == nil || found.from != nil && found.from != own && a.from == own
	}
	first, n := of.Items(p)
	kind := of.Type.Kind()
	if kind == reflect.Slice && shape.Cap(p) == 0 { // its address means nothing
		return found
	}
	for _, a := range x.byPlace[first] {
		if t := a.value.Type(); a.n == n && better(a) && (t == of.Type || t.AssignableTo(of.Type)) {
			found.asset = a
		}
	}
	if found.asset != nil || len(x.lists) == 0 || kind != reflect.Slice && kind != reflect.Pointer {
		return found
	}
	size := of.Type.Elem().Size()
	for _, a := range x.lists[of.Type.Elem()] {
		offset := uintptr(first) - uintptr(a.first) // huge if it lies before
		from := int(offset / size)
		switch {
		case offset >= uintptr(a.n)*size || offset%size != 0 || from+n > a.n || !better(a):
		case kind == reflect.Pointer:
			found = naming{a, [3]int{from}, 1}
		case from+shape.Cap(p) < a.n: // without that bound, an append after Read would write to the asset
			found = naming{a, [3]int{from, from + n, from + shape.Cap(p)}, 3}
		default:
			found = naming{a, [3]int{from, from + n}, 2}
		}
	}
	return found
}

// resolve undoes find for a field of type t. It is the zero Value if the bounds or the types do not fit.
func (n naming) resolve(t reflect.Type) reflect.Value {
	v, b := n.value, n.bounds
	if n.count == 0 {
		if !v.Type().AssignableTo(t) {
			return reflect.Value{}
		}
		return v
	}
	switch {
	case v.Kind() != reflect.Slice || !slices.IsSorted(b[:n.count]) || b[0] >= n.n || b[n.count-1] > n.n:
		return reflect.Value{}
	case n.count == 1:
		v = v.Index(b[0]).Addr()
	case n.count == 2:
		v = v.Slice(b[0], b[1])
	default:
		v = v.Slice3(b[0], b[1], b[2])
	}
	switch {
	case v.Type().AssignableTo(t):
		return v
	case v.Kind() == t.Kind() && v.Type().Elem() == t.Elem(): // two named types of list
		return v.Convert(t)
	}
	return reflect.Value{}
}

// natural is the type that resolve gives an interface.
func (n naming) natural() reflect.Type {
	if n.count == 1 {
		return reflect.PointerTo(n.value.Type().Elem())
	}
	return n.value.Type()
}
