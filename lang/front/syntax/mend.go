package syntax

import (
	"regexp"
	"strings"
	"sync"
)

// A respelling turns syntax that is newer than a grammar into the nearest that
// it knows: the pattern's one group becomes the replacement, padded with spaces.
// It may also match within a string or comment, so a group must never take in
// a lone quote, a comment's end or a line end; then it cannot hide code.
type respelling struct {
	pattern     *regexp.Regexp
	replacement string
}

var pythonRespellings = sync.OnceValue(func() []respelling {
	return []respelling{
		{regexp.MustCompile(`\b[rR]?([tT])[rR]?["']`), "f"}, // template strings
		{regexp.MustCompile(`\bexcept +[\w.]+ *(,) *[\w.]+ *,`), "|"},
		{regexp.MustCompile(`\b(lazy) +(?:import|from) +[\w.]`), "0;"},
	}
})

var scriptRespellings = sync.OnceValue(func() []respelling {
	return []respelling{
		{regexp.MustCompile(`\bexport +type +(\* +(?:as +\w+ +)?)from\b`), "{}"},
		{regexp.MustCompile(`<\s*(typeof +import)\(\s*["'][\w@./:-]+["']\s*\)\s*>\(`), ""},
		// A type of another module. The quotes go as a pair, and what they hold can call nothing.
		{regexp.MustCompile(`\b(import\((?:"[\w@./:-]+"|'[\w@./:-]+')\))\.[A-Z]`), "_"},
		{regexp.MustCompile(`\b(a)(?:bstract|ccessor)\s*[?!]?\s*[:=;(.]`), "_"}, // as plain names
		{regexp.MustCompile(`[\w ](&)[\w ]`), "|"},                              // in the text of JSX
		{regexp.MustCompile(`\b((?:await +)?using) +[\w$]+\s*(?:[=:]|of\b)`), "const"},
		{regexp.MustCompile(`["'] *(assert) *\{`), "with"}, // import attributes
	}
})

// mend respells source for the parser. It is tried only on a file that did not parse.
func mend(source string, grammar Grammar) string {
	text, respellings := edit{source: source}, scriptRespellings
	if grammar == Python {
		respellings = pythonRespellings
		joinBracketedLines(&text)
	}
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

// joinBracketedLines blanks the line ends within brackets, where Python's
// grammar takes a line that is indented too little for the end of a block.
// A line with "#" is left alone, so a misjudged string cannot lengthen a comment.
func joinBracketedLines(text *edit) {
	source, depth, lineStart := text.source, 0, 0
	for i := 0; i < len(source); i++ {
		switch source[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		case '"', '\'':
			i = endOfString(source, i)
		case '#':
			for i+1 < len(source) && source[i+1] != '\n' {
				i++
			}
		case '\n':
			if depth > 0 && !strings.ContainsAny(source[lineStart:i], `#\`) {
				text.set(i, ' ')
				if source[i-1] == '\r' {
					text.set(i-1, ' ')
				}
			}
			lineStart = i + 1
		}
	}
}

// endOfString returns the offset of the last byte of the Python string that opens at start.
func endOfString(source string, start int) int {
	quote := source[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(source[start:], triple) {
		quote = triple
	}
	for i := start + len(quote); i < len(source); i++ {
		if source[i] == '\\' {
			i++
		} else if strings.HasPrefix(source[i:], quote) {
			return i + len(quote) - 1
		}
	}
	return len(source)
}
