package savefile

import (
	"math"
	"strconv"
	"unsafe"

	"github.com/gamepool/gamepool/internal/shape"
)

// This file is numbers, in memory and as text. Formatters keep a JSON number only as far as a
// float64 does, so what they would change is written in quotes.

// exact is where a float64 stops holding every integer.
const exact = 1 << 53

func intAt(p unsafe.Pointer, size uintptr) int64 {
	switch size {
	case 8:
		return *(*int64)(p)
	case 4:
		return int64(*(*int32)(p))
	case 2:
		return int64(*(*int16)(p))
	}
	return int64(*(*int8)(p))
}

func uintAt(p unsafe.Pointer, size uintptr) uint64 {
	return uint64(intAt(p, size)) & (math.MaxUint64 >> ((64 - 8*size) & 63))
}

func floatAt(p unsafe.Pointer, size uintptr) float64 {
	if size == 8 {
		return *(*float64)(p)
	}
	return float64(*(*float32)(p))
}

func setBits(p unsafe.Pointer, size uintptr, bits uint64) {
	switch size {
	case 8:
		*(*uint64)(p) = bits
	case 4:
		*(*uint32)(p) = uint32(bits)
	case 2:
		*(*uint16)(p) = uint16(bits)
	default:
		*(*uint8)(p) = uint8(bits)
	}
}

func appendInt(to []byte, v int64) []byte {
	if -exact < v && v < exact {
		return strconv.AppendInt(to, v, 10)
	}
	return append(strconv.AppendInt(append(to, '"'), v, 10), '"')
}

func appendUint(to []byte, v uint64) []byte {
	if v < exact {
		return strconv.AppendUint(to, v, 10)
	}
	return append(strconv.AppendUint(append(to, '"'), v, 10), '"')
}

// appendFloat gives a float32 all the digits of its value, so that it may become a float64.
func appendFloat(to []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case f == 0 && !math.Signbit(f), size >= 1e-6 && size < exact:
		return strconv.AppendFloat(to, f, 'f', -1, 64)
	case size > 0 && size <= math.MaxFloat64:
		return strconv.AppendFloat(to, f, 'e', -1, 64)
	}
	return append(strconv.AppendFloat(append(to, '"'), f, 'g', -1, 64), '"')
}

// number is one that was read. It has an integer's exact value beside the nearest float.
type number struct {
	float    float64
	rounded  bool // float is not the value that the text means
	integer  bool
	negative bool
	size     uint64 // of an integer
}

// parseNumber takes a JSON number, or with quoted the inside of a string.
func parseNumber(text string, quoted bool) (n number, ok bool) {
	digits := text
	if n.negative = text != "" && text[0] == '-'; n.negative {
		digits = text[1:]
	}
	if n.size, n.integer = parseDigits(digits); n.integer {
		n.float = float64(n.size)
		// A bare one may be a formatter's way to write a large float.
		n.rounded = quoted && (n.float >= 1<<64 || uint64(n.float) != n.size)
		if n.negative {
			n.float = -n.float
		}
		return n, !quoted || n.size >= exact || text == "-0"
	}
	if quoted && text != "NaN" && text != "+Inf" && text != "-Inf" {
		return n, false
	}
	f, err := strconv.ParseFloat(text, 64)
	if n.float, n.integer = f, f == math.Trunc(f) && math.Abs(f) < 1<<64; n.integer {
		n.size = uint64(math.Abs(f))
	}
	return n, err == nil
}

// parseDigits is ParseUint without the error, which would be an allocation for each fraction.
func parseDigits(text string) (uint64, bool) {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return 0, false
		}
	}
	v, err := strconv.ParseUint(text, 10, 64)
	return v, err == nil
}

// store sets the numeric value at p, if that can hold the number exactly.
func (n number) store(s *shape.Shape, p unsafe.Pointer) (fits bool) {
	bits, top := n.size, uint64(math.MaxUint64)>>(64-8*s.Size)
	switch {
	case s.Class == shape.Float && s.Size == 8:
		bits, fits = math.Float64bits(n.float), !n.rounded
	case s.Class == shape.Float:
		narrow := float32(n.float)
		bits, fits = uint64(math.Float32bits(narrow)), !n.rounded && (float64(narrow) == n.float || math.IsNaN(n.float))
	case s.Class == shape.Uint:
		fits = n.integer && n.size <= top && (!n.negative || n.size == 0)
	case n.negative:
		bits, fits = -n.size, n.integer && n.size <= top/2+1
	default:
		fits = n.integer && n.size <= top/2
	}
	if fits {
		setBits(p, s.Size, bits)
	}
	return fits
}
