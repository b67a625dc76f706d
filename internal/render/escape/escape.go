// Package escape makes audited text safe to show. The text is hostile: it must
// not steer a terminal, reorder a line, hide words or plant markup.
package escape

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// maxSpelled is how many hidden characters in a row are named one by one.
	maxSpelled = 3
	// maxMarks is how many combining marks one letter may carry. A taller
	// stack is drawn over the lines around it.
	maxMarks = 4
)

// Text returns s with every control, bidirectional and invisible character
// replaced by its name, such as <U+202E>. The result is a single line.
func Text(s string) string {
	if isPlainASCII(s) {
		return s
	}
	var out strings.Builder
	var run []rune
	marks := 0
	for _, r := range s {
		if unicode.In(r, unicode.Mn, unicode.Me) {
			marks++
		} else {
			marks = 0
		}
		if isHidden(r) || marks > maxMarks {
			run = append(run, r)
			continue
		}
		spell(&out, run)
		run = run[:0]
		out.WriteRune(r)
	}
	spell(&out, run)
	return out.String()
}

// Prose is Text for sentences: line breaks and indentation become single spaces.
func Prose(s string) string {
	words := strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' || r == '\r' })
	return Text(strings.Join(words, " "))
}

// JSON returns an equivalent JSON document with no hidden character left raw.
// encoding/json escapes only the C0 controls and the line separators.
func JSON(document []byte) []byte {
	var out []byte
	copied := 0
	for i := 0; i < len(document); i++ {
		if document[i] <= '~' {
			continue
		}
		r, size := utf8.DecodeRune(document[i:])
		if isHidden(r) {
			out = append(out, document[copied:i]...)
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
			copied = i + size
		}
		i += size - 1
	}
	if out == nil {
		return document
	}
	return append(out, document[copied:]...)
}

func isPlainASCII(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

func isHidden(r rune) bool {
	const blankBraille = 0x2800
	if r < utf8.RuneSelf {
		return r < ' ' || r > '~'
	}
	return !unicode.IsGraphic(r) || r == blankBraille ||
		unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// spell names a run of hidden characters. A long one is counted instead, since
// a smuggled sentence would otherwise fill the screen.
func spell(out *strings.Builder, run []rune) {
	if len(run) > maxSpelled {
		fmt.Fprintf(out, "<%U and %d more hidden>", run[0], len(run)-1)
		return
	}
	for _, r := range run {
		fmt.Fprintf(out, "<%U>", r)
	}
}
