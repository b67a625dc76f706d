package syntax

import "strings"

// An edit is a copy of the source for the parser, made at the first change.
// Every byte keeps its offset, and lowering reads text from the original.
type edit struct {
	source string
	copy   []byte
}

func (e *edit) set(offset int, c byte) {
	if e.copy == nil {
		e.copy = []byte(e.source)
	}
	e.copy[offset] = c
}

func (e *edit) String() string {
	if e.copy == nil {
		return e.source
	}
	return string(e.copy)
}

// prepare returns the text that the parser is given in place of source.
func prepare(source string, grammar Grammar) string {
	marker := "//"
	if grammar == Python {
		marker = "#"
	}
	// The grammars take NUL for the end of the file, though JavaScript allows it in a string.
	return joinComments(mendLineEnds(strings.ReplaceAll(source, "\x00", " ")), marker)
}

// mendLineEnds turns a lone CR into LF. It ends a comment in the languages but
// not in the grammars, which would let a comment hide code.
func mendLineEnds(source string) string {
	text := edit{source: source}
	for i := 0; ; {
		next := strings.IndexByte(source[i:], '\r')
		if next < 0 {
			return text.String()
		}
		if i += next + 1; i == len(source) || source[i] != '\n' {
			text.set(i-1, '\n')
		}
	}
}

// joinComments makes one line of a long run of comment lines, because the
// grammars' scanners read the rest of a run again after each comment. Only line
// ends are blanked, so nothing is lost where the lines are really in a string.
func joinComments(source, marker string) string {
	const harmlessRun = 8
	text := edit{source: source}
	run, offset, previousEnd := 0, 0, 0
	for line := range strings.Lines(source) {
		indent := 0
		for indent < len(line) && line[indent] <= ' ' {
			indent++
		}
		switch {
		case strings.HasPrefix(line[indent:], marker):
			if run++; run > harmlessRun {
				for i := previousEnd; i < offset; i++ {
					text.set(i, ' ')
				}
			}
			previousEnd = offset + len(strings.TrimRight(line, "\r\n"))
		case indent < len(line):
			run = 0
		}
		offset += len(line)
	}
	return text.String()
}
