package schema

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words splits a name or a sentence into lower-case words, at everything but
// letters and digits and at camel-case humps: "getHTTPProxy_url" gives get,
// http, proxy and url. An acronym keeps its plural, as in "imageURLs".
func Words(text string) []string { return AppendWords(nil, text) }

// AppendWords is Words for callers that bring their own room.
func AppendWords(words []string, text string) []string {
	start, previous := -1, rune(0)
	for i, r := range text {
		if start >= 0 && 'a' <= r && r <= 'z' {
			previous = r // the usual case
			continue
		}
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if start >= 0 && (!inWord || isHump(previous, r, text[i+utf8.RuneLen(r):])) {
			words = append(words, strings.ToLower(text[start:i]))
			start = -1
		}
		if inWord && start < 0 {
			start = i
		}
		previous = r
	}
	if start >= 0 {
		words = append(words, strings.ToLower(text[start:]))
	}
	return words
}

func isHump(previous, r rune, rest string) bool {
	if !unicode.IsUpper(r) {
		return false
	}
	if !unicode.IsUpper(previous) {
		return true
	}
	next, size := utf8.DecodeRuneInString(rest)
	after, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(next) && (next != 's' || unicode.IsLower(after))
}
