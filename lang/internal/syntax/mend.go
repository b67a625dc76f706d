package syntax

import (
	"regexp"
	"sync"
)

// A respelling turns syntax that is newer than a grammar into the nearest that
// it knows: the pattern's one group becomes the replacement, padded with spaces.
// It may also match within a string or comment, so a group must never take in
// a quote, a slash or a line end; then it cannot hide code.
type respelling struct {
	pattern     *regexp.Regexp
	replacement string
}

var pythonRespellings = sync.OnceValue(func() []respelling {
	return []respelling{
		{regexp.MustCompile(`\b[rR]?([tT])[rR]?["']`), "f"}, // template strings
	}
})

var scriptRespellings = sync.OnceValue(func() []respelling {
	return []respelling{
		{regexp.MustCompile(`\bexport +type +(\* +(?:as +\w+ +)?)from\b`), "{}"},
		{regexp.MustCompile(`<\s*(typeof +import)\(\s*["'][\w@./:-]+["']\s*\)\s*>\(`), ""},
		{regexp.MustCompile(`\ba(b)stract\s*[?!]?\s*[:=;(]`), "_"}, // as the name of a member
		{regexp.MustCompile(`\b((?:await +)?using) +[\w$]+\s*(?:[=:]|of\b)`), "const"},
		{regexp.MustCompile(`["'] *(assert) *\{`), "with"}, // import attributes
	}
})

// mend respells source for the parser. It is tried only on a file that did not parse.
func mend(source string, grammar Grammar) string {
	respellings := scriptRespellings
	if grammar == Python {
		respellings = pythonRespellings
	}
	text := edit{source: source}
	for _, r := range respellings() {
		for _, match := range r.pattern.FindAllStringSubmatchIndex(source, -1) {
			start, end := match[2], match[3]
			for i := start; i < end; i++ {
				text.set(i, ' ')
			}
			copy(text.copy[start:end], r.replacement)
		}
	}
	return text.String()
}
