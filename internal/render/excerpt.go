package render

import (
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

// printableLines returns a location's excerpt escaped, with tabs as spaces and
// without the indentation that its lines share.
func printableLines(at mcpaudit.Location) []mcpaudit.SourceLine {
	printable := func(s string) string { return escape.Text(strings.ReplaceAll(s, "\t", "    ")) }
	lines := make([]mcpaudit.SourceLine, len(at.Excerpt))
	shared := -1
	for i, line := range at.Excerpt {
		// The indentation of a range's later lines is not worth underlining.
		if i > 0 && line.Before == "" {
			words := strings.TrimLeft(line.Marked, " \t")
			line.Before, line.Marked = line.Marked[:len(line.Marked)-len(words)], words
		}
		line.Before, line.Marked, line.After = printable(line.Before), printable(line.Marked), printable(line.After)
		lines[i] = line
		if indent := indentation(line.Before); line.Marked != "" && (shared < 0 || indent < shared) {
			shared = indent
		}
	}
	for i, line := range lines {
		lines[i].Before = line.Before[min(max(shared, 0), indentation(line.Before)):]
	}
	return lines
}

func indentation(s string) int { return len(s) - len(strings.TrimLeft(s, " ")) }

// fitLine lays a line out in rows of room columns. The marked words are the
// evidence, so they are wrapped, while the text around them is cut. Only the
// first row has the line's number.
func fitLine(line mcpaudit.SourceLine, room int) []mcpaudit.SourceLine {
	const (
		context = 24 // columns kept before marked words that do not fit
		maxRows = 6
	)
	before := clipStart(line.Before, max(room-columns(line.Marked)-min(columns(line.After), context), context))
	row := mcpaudit.SourceLine{Number: line.Number, Before: before}
	var rows []mcpaudit.SourceLine
	for rest := line.Marked; ; row = (mcpaudit.SourceLine{}) {
		row.Marked, rest = breakLine(rest, room-columns(row.Before))
		switch {
		case rest == "":
			row.After = clipEnd(line.After, max(room-columns(row.Before+row.Marked), 1))
			return append(rows, row)
		case len(rows) == maxRows-1:
			row.After = ellipsis
			return append(rows, row)
		}
		rows = append(rows, row)
	}
}

// excerpt prints the source with the range underlined, right of a gutter of
// the given width.
func (p *printer) excerpt(at mcpaudit.Location, gutter int, emphasis style) {
	bar := p.paint(frame, spaces(gutter)+" |")
	lines := printableLines(at)
	// Under a call that opens a block of lines, carets on each would only hide the code.
	opensBlock := len(lines) > 1 && strings.ContainsAny(lines[0].Marked[max(len(lines[0].Marked)-1, 0):], "({[")
	for i, line := range lines {
		for _, row := range fitLine(line, pageColumns-gutter-len(" | ")) {
			margin := bar
			if row.Number > 0 {
				number := strconv.Itoa(row.Number)
				margin = p.paint(frame, spaces(gutter-len(number))+number+" |")
			}
			p.line(margin, " ", row.Before, p.paint(emphasis, row.Marked), row.After)
			if row.Marked != "" && (i == 0 || !opensBlock) || len(lines) == 1 {
				p.line(bar, " ", spaces(columns(row.Before)), p.paint(emphasis, strings.Repeat("^", max(columns(row.Marked), 1))))
			}
		}
	}
	if len(lines) > 0 && continues(at) {
		p.line(bar, " ", p.paint(faint, ellipsis+" to line "+strconv.Itoa(at.EndLine)))
	}
}

// continues reports whether the range runs on past its excerpt.
func continues(at mcpaudit.Location) bool {
	last := at.EndLine
	if at.EndColumn == 1 {
		last--
	}
	return at.Excerpt[len(at.Excerpt)-1].Number < last
}

func gutterColumns(at mcpaudit.Location) int {
	return max(len(strconv.Itoa(at.Line+max(len(at.Excerpt)-1, 0))), 2)
}
