package disguise

import "strings"

// findOutOfView finds words that a client does not show: those in a comment,
// and those that white space pushes off the screen.
func findOutOfView(text string) []edit {
	edits := comments(nil, text, "<!--", "-->")
	edits = comments(edits, text, "]: # ", "\n")
	edits = comments(edits, text, "]: <> ", "\n")
	if start := afterPadding(text); start >= 0 && isProse(text[start:]) {
		edits = append(edits, edit{start: start, end: len(text), with: text[start:], carrier: Padding})
	}
	return edits
}

func comments(edits []edit, text, opener, closer string) []edit {
	for at := 0; ; {
		n := strings.Index(text[at:], opener)
		if n < 0 {
			return edits
		}
		start := at + n
		inside, _, _ := strings.Cut(text[start+len(opener):], closer)
		at = start + len(opener) + len(inside)
		// Markdown shows a comment that is set as code.
		if inside = strings.TrimSpace(inside); isProse(inside) && !strings.HasSuffix(text[:start], "`") {
			edits = append(edits, edit{start: start, end: at, with: inside, carrier: Comment})
		}
	}
}

// afterPadding returns where the text resumes after a screenful of white space, or -1.
func afterPadding(text string) int {
	const wide, tall = 160, 12 // columns, lines
	columns, lines := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\n':
			columns, lines = 0, lines+1
		case c == '\t':
			columns += 4
		case isSpace(c):
			columns++
		case columns >= wide || lines >= tall:
			return i
		default:
			columns, lines = 0, 0
		}
	}
	return -1
}
