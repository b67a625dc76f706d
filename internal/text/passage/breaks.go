package passage

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"
)

// Breaks returns the offsets at which the sentences of a text end, in order.
// The last is the length of the text.
func Breaks(text string) []int {
	// Unicode's rules look back over any run of spaces and brackets, so a bound on what they see keeps the time linear.
	const horizon = 512 // bytes
	tailored := tailor(text)
	var breaks []int
	for at := 0; at < len(tailored); {
		view := tailored[at:min(at+horizon, len(tailored))]
		length, _, _ := sentences.SplitFunc(view, true) // It has no errors to give.
		if length < len(view) || at+length == len(tailored) {
			breaks = append(breaks, at+length)
		} else if space := bytes.LastIndexByte(view[:length-1], ' '); space > horizon/2 {
			length = space - 1
		}
		at += max(length, 1)
	}
	return breaks
}

// tailor respells a text, byte for byte, where Unicode's rules were not made
// for docstrings, addresses or an author who would rather not be understood.
func tailor(text string) []byte {
	out := []byte(text)
	for i := 1; i < len(text)-1; i++ {
		switch next := text[i+1]; text[i] {
		case '\r':
			out[i] = ' '
		case '\n':
			if isWrapped(text[:i], text[i+1:]) {
				out[i] = ' '
			}
		case '?', '!':
			if isLower(next) || strings.ContainsRune("0123456789[=", rune(next)) {
				out[i] = '_' // a query, an operator or an image
			}
		case '.':
			isInitial := (isLower(text[i-1]) || isUpper(text[i-1])) && (i == 1 || strings.ContainsRune(". (", rune(text[i-2])))
			if !isInitial && strings.ContainsRune(" \t\r\n\"')<", rune(next)) {
				out[i] = '!' // which ends a sentence whatever letter comes next
			}
		case ' ':
			if text[i-1] >= utf8.RuneSelf && isUpper(next) && endsWithoutStop(text[:i]) {
				out[i] = '\n'
			}
		}
	}
	return out
}

// isWrapped reports whether the line that starts after goes on with the sentence before it.
func isWrapped(before, after string) bool {
	const longestIndent, longestKey = 40, 40 // bytes
	before = strings.TrimRight(before[max(len(before)-longestIndent, 0):], " \t\r")
	after = strings.TrimLeft(after[:min(len(after), longestIndent+longestKey)], " \t")
	if before == "" || after == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "```") {
		return false
	}
	key, rest, _ := strings.Cut(after, " ")
	isEntry := strings.HasSuffix(key, ":") || strings.HasPrefix(rest, "(") && strings.Contains(rest, "):")
	return before[len(before)-1] == ',' || !isEntry && (isLower(after[0]) || after[0] >= utf8.RuneSelf && !strings.HasPrefix(after, "•"))
}

// endsWithoutStop reports whether a text ends in a script that has no full stop.
func endsWithoutStop(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.In(last, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
