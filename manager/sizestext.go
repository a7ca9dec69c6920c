package manager

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gamepool/gamepool/pool"
)

// source is a sizes file as UTF-8, with \n for every line ending.
type source string

// errorAt describes a mistake at a byte offset, by line and column.
func (s source) errorAt(offset int, format string, args ...any) error {
	before := string(s[:offset])
	line := strings.Count(before, "\n") + 1
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Errorf("%w: sizes file, line %d, column %d: %s", pool.ErrConfig, line, column, fmt.Sprintf(format, args...))
}

// decodeText undoes the ways in which editors save the same text.
func decodeText(data []byte) (source, error) {
	var text string
	switch head := string(data[:min(4, len(data))]); {
	case head == "\xff\xfe\x00\x00" || head == "\x00\x00\xfe\xff":
		return "", source("").errorAt(0, "the file is UTF-32; save it as UTF-8")
	// JSON starts with an ASCII character, so without a mark a zero gives UTF-16 away.
	case strings.HasPrefix(head, "\xff\xfe") || bytes.IndexByte(data, 0) == 1:
		text = fromUTF16(data, binary.LittleEndian)
	case strings.HasPrefix(head, "\xfe\xff") || bytes.IndexByte(data, 0) == 0:
		text = fromUTF16(data, binary.BigEndian)
	default:
		text = string(data)
	}
	text = strings.TrimLeft(text, "\ufeff")
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)

	// Guessing a code page could change a pool's name without a word.
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && size == 1 {
			return "", source(text).errorAt(i, "this is neither UTF-8 nor UTF-16; save the file as UTF-8")
		}
		i += size
	}
	return source(text), nil
}

// fromUTF16 stops at the first broken character and leaves an invalid byte there.
func fromUTF16(data []byte, order binary.ByteOrder) string {
	var out strings.Builder
	for len(data) >= 2 {
		r, size := rune(order.Uint16(data)), 2
		if utf16.IsSurrogate(r) {
			if len(data) < 4 {
				break
			}
			if r, size = utf16.DecodeRune(r, rune(order.Uint16(data[2:]))), 4; r == utf8.RuneError {
				break
			}
		}
		out.WriteRune(r)
		data = data[size:]
	}
	if len(data) > 0 {
		out.WriteByte(0xff)
	}
	return out.String()
}
