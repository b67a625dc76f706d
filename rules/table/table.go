// Package table reads the format that the knowledge tables under rules/tables share.
//
// A table is lines of words. "#" at the start of a line or after a space opens
// a comment, "[name]" on a line of its own opens a section, and an indented
// line continues the row above it.
package table

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/rules"
)

// A Row is one entry of a table.
type Row struct {
	Section string
	Words   []string
}

// Rows returns the rows of the named table. Callers keep the result in a
// sync.OnceValue, so that a run reads only the tables that it needs.
func Rows(name string) []Row {
	var rows []Row
	section := ""
	for line := range strings.Lines(rules.Table(name)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		line, _, _ = strings.Cut(line, " #")
		words := strings.Fields(line)
		switch {
		case len(words) == 0:
		case len(words) == 1 && line[0] == '[' && strings.HasSuffix(words[0], "]"):
			section = strings.Trim(words[0], "[]")
		case (line[0] == ' ' || line[0] == '\t') && len(rows) > 0:
			last := &rows[len(rows)-1]
			last.Words = append(last.Words, words...)
		default:
			rows = append(rows, Row{section, words})
		}
	}
	return rows
}

// Sections returns all the words of each section, with braces expanded.
func Sections(name string) map[string][]string {
	sections := map[string][]string{}
	for _, row := range Rows(name) {
		for _, word := range row.Words {
			sections[row.Section] = append(sections[row.Section], Expand(word)...)
		}
	}
	return sections
}

// Expand multiplies out braces, which do not nest: "a{b,c}{,d}" gives ab, abd, ac and acd.
func Expand(word string) []string {
	head, rest, opened := strings.Cut(word, "{")
	choices, tail, closed := strings.Cut(rest, "}")
	if !opened || !closed {
		return []string{word}
	}
	var words []string
	tails := Expand(tail)
	for choice := range strings.SplitSeq(choices, ",") {
		for _, tail := range tails {
			words = append(words, head+choice+tail)
		}
	}
	return words
}
