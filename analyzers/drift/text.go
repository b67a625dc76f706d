package drift

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// An edit is the one stretch of words in which two texts differ.
type edit struct {
	removed, added string
	// start is the offset of added in the new text.
	start int
}

func compareText(old, current string) edit {
	head := 0
	for head < min(len(old), len(current)) && old[head] == current[head] {
		head++
	}
	if !atBreak(old, head) || !atBreak(current, head) {
		head = strings.LastIndexAny(old[:head], " \n") + 1
	}
	tail := 0
	for tail < min(len(old), len(current))-head && old[len(old)-1-tail] == current[len(current)-1-tail] {
		tail++
	}
	for tail > 0 && (!atBreak(old, len(old)-tail) || !atBreak(current, len(current)-tail)) {
		tail--
	}
	added := current[head : len(current)-tail]
	indent := len(added) - len(strings.TrimLeft(added, " \n"))
	return edit{strings.Trim(old[head:len(old)-tail], " \n"), strings.Trim(added, " \n"), head + indent}
}

// atBreak reports whether an offset lies between words.
func atBreak(text string, offset int) bool {
	return offset == 0 || offset == len(text) || strings.ContainsAny(text[offset-1:offset+1], " \n")
}

// describe takes the verbs in the form that the sentence's subject needs.
func (e edit) describe(gains, loses, says string) string {
	// Two distant edits span much that is the same, which would push the second out of the quote.
	before, after := sentences(e.removed), sentences(e.added)
	removed, added := strings.Join(missing(before, after), " … "), strings.Join(missing(after, before), " … ")
	if removed == "" && added == "" {
		removed, added = e.removed, e.added // They changed places.
	}
	switch {
	case removed == "":
		return gains + " " + quote(added)
	case added == "":
		return loses + " " + quote(removed)
	}
	return says + " " + quote(added) + " in place of " + quote(removed)
}

func sentences(text string) []string {
	var all []string
	for line := range strings.Lines(text) {
		for sentence := range strings.SplitAfterSeq(line, ". ") {
			if sentence = oneLine(sentence); sentence != "" {
				all = append(all, sentence)
			}
		}
	}
	return all
}

// sameWords ignores indentation and line breaks, which a formatter changes.
func sameWords(a, b string) bool {
	return a == b || oneLine(a) == oneLine(b)
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) }), " ")
}

// longestQuote is in bytes. A longer text goes with its finding whole.
const longestQuote = 200

// quote is given text that is redacted as in a lock.
func quote(text string) string {
	return "`" + (*secret.Set)(nil).Shorten(oneLine(text), longestQuote) + "`"
}
