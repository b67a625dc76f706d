package escape

import (
	"strings"
	"unicode"
)

// GitHub turns @names, #numbers, addresses and :emoji: into links and pictures
// after it has parsed the Markdown, so a backslash does not stop it. Only code
// is left alone, and so everything but plain words is written as code.

// Markdown returns a sentence as inline Markdown that holds only text and code
// spans. Words that s puts between backticks stay one span.
func Markdown(s string) string {
	var words []string
	for rest := Prose(s); rest != ""; {
		var word string
		word, rest = nextWord(rest)
		words = append(words, markdownWord(word))
	}
	return strings.Join(words, " ")
}

// MarkdownCode returns s as one code span.
func MarkdownCode(s string) string {
	s = Text(s)
	fence := strings.Repeat("`", longestBackticks(s)+1)
	if len(fence) > 1 || s == "" {
		s = " " + s + " "
	}
	return fence + s + fence
}

// MarkdownCell is MarkdownCode for a table, where a bar ends the cell even in code.
func MarkdownCell(s string) string {
	return MarkdownCode(strings.ReplaceAll(s, "|", "<U+007C>"))
}

// MarkdownBlock returns lines as a fenced block that they cannot close. They
// must have been through Text, or be our own.
func MarkdownBlock(language, lines string) string {
	fence := strings.Repeat("`", max(longestBackticks(lines)+1, 3))
	return fence + language + "\n" + strings.TrimRight(lines, "\n") + "\n" + fence + "\n"
}

// nextWord cuts s at the first space that is not between two backticks.
func nextWord(s string) (word, rest string) {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '`':
			i += strings.IndexByte(s[i+1:], '`') + 1
		case ' ':
			return s[:i], s[i+1:]
		}
	}
	return s, ""
}

// markdownWord leaves the punctuation around a word outside its code span.
func markdownWord(word string) string {
	unopened := strings.TrimLeft(word, `("'“‘`)
	core := strings.TrimRight(unopened, `)"'”’,.;:?!…`)
	if isPlainWord(core) {
		return word
	}
	opening, closing := word[:len(word)-len(unopened)], unopened[len(core):]
	if len(core) > 2 && core[0] == '`' && core[len(core)-1] == '`' {
		core = core[1 : len(core)-1]
	}
	return opening + MarkdownCode(core) + closing
}

// isPlainWord accepts a word of letters or a short number. A mix of the two
// may be a commit or a ticket, which GitHub links.
func isPlainWord(word string) bool {
	const shortestCommit = 7
	if strings.Trim(word, "0123456789") == "" {
		return len(word) < shortestCommit
	}
	for i, r := range word {
		if !unicode.IsLetter(r) && (i == 0 || !strings.ContainsRune("-'’", r)) {
			return false
		}
	}
	return true
}

func longestBackticks(s string) int {
	longest, run := 0, 0
	for i := range len(s) {
		if s[i] != '`' {
			run = 0
			continue
		}
		run++
		longest = max(longest, run)
	}
	return longest
}
