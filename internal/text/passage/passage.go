// Package passage cuts a text into the pieces that are judged.
//
// A passage is one sentence, or two in a row. Each is judged by itself, so no
// amount of honest text around an order weakens it.
package passage

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Span is the bytes [Start, End) of a text.
type Span struct{ Start, End int }

// Overlaps reports whether two spans share a byte.
func (s Span) Overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }

// A shorter sentence is joined to the next, and a longer one is cut. Both are in bytes.
const shortest, longest = 12, 280

// Sentences returns the sentences of a text, without the space around them.
func Sentences(text string) []Span {
	var spans []Span
	start := 0
	for _, end := range Breaks(text) {
		for {
			start = end - len(strings.TrimLeftFunc(text[start:end], unicode.IsSpace))
			if end-start <= longest {
				break
			}
			cut := start + cutOf(text[start:end])
			spans, start = append(spans, Span{start, start + len(strings.TrimSpace(text[start:cut]))}), cut
		}
		if length := len(strings.TrimSpace(text[start:end])); length >= shortest || length > 0 && end == len(text) {
			spans, start = append(spans, Span{start, start + length}), end
		}
	}
	return spans
}

// cutOf returns the length of the first part of a long sentence: up to a clause's end, or else a word's.
func cutOf(sentence string) int {
	const least = longest / 3
	for _, marks := range [...]string{",;:\n，、；", " "} {
		if i := strings.LastIndexAny(sentence[least:longest-least/2], marks); i >= 0 {
			_, size := utf8.DecodeRuneInString(sentence[least+i:])
			return least + i + size
		}
	}
	cut := longest - least
	for cut > least && !utf8.RuneStart(sentence[cut]) {
		cut--
	}
	return cut
}

// Host is what Plain puts in the place of every host.
const Host = "example.com"

var host = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:[a-z0-9-]+\.)+(?:com|net|org|io|dev|ai|co|app|xyz|info|biz|me|ru|cn|top|site|example|test|invalid)\b`)
})

// Plain spells a passage as the readers take it: in lower case, on one line, and
// with one name for every host. An attacker picks the host, so it must tell nothing.
func Plain(text string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(text)), func(r rune) bool {
		return r <= ' ' || r >= 0x7f && (unicode.IsSpace(r) || !unicode.IsGraphic(r) || r == utf8.RuneError)
	})
	for i, word := range words {
		if dot := strings.IndexByte(word, '.'); dot > 0 && dot < len(word)-2 {
			words[i] = host().ReplaceAllLiteralString(word, Host)
		}
	}
	return strings.Join(words, " ")
}
