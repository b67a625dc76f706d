package calls

import (
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// tables maps a language to a func() *index that loads its rows once.
var tables sync.Map

func indexOf(language ir.Language) *index {
	entry, known := tables.Load(language)
	if !known {
		entry, _ = tables.LoadOrStore(language, sync.OnceValue(func() *index { return load(language) }))
	}
	once, _ := entry.(func() *index)
	return once()
}

// specifiers says, by language, which parts of an import's specifier are not the library's name.
var specifiers = sync.OnceValue(func() map[string][]string { return table.Sections("engine/specifiers.txt") })

// An index files each pattern under its last segment, or under its first where
// the last has a wildcard, so that a name is tried against a handful of them.
type index struct {
	byLast, byFirst map[string][]pattern
	// byHead has all of them under their first segment.
	byHead func() map[string][]pattern
}

type pattern struct {
	glob string
	row  *Row
}

func load(language ir.Language) *index {
	found := &index{byLast: make(map[string][]pattern, 2048), byFirst: map[string][]pattern{}}
	for _, line := range table.Rows("calls/" + language.String()) {
		row := &Row{}
		for _, word := range line.Words {
			if strings.Contains(word, "=") {
				row.attributes = append(row.attributes, word)
				continue
			}
			for _, glob := range table.Expand(word) {
				found.add(pattern{glob, row})
			}
		}
	}
	found.byHead = sync.OnceValue(found.groupByHead)
	return found
}

func (x *index) add(p pattern) {
	if last := lastSegment(p.glob); !strings.Contains(last, "*") {
		x.byLast[last] = append(x.byLast[last], p)
		return
	}
	first := firstSegment(p.glob)
	if strings.Contains(first, "*") {
		first = "?"
	}
	x.byFirst[first] = append(x.byFirst[first], p)
}

func lastSegment(text string) string { return text[strings.LastIndexByte(text, '.')+1:] }

func firstSegment(text string) string {
	first, _, _ := strings.Cut(text, ".")
	return strings.TrimRight(first, "()")
}

func (x *index) find(name *Name) (best *Row, exact bool) {
	bestScore := -1
	for i, candidates := range [...][]pattern{x.byLast[lastSegment(name.Text)], x.byFirst[firstSegment(name.Text)], x.byFirst["?"]} {
		for _, p := range candidates {
			// Of two rows that fit equally, the one that says more wins.
			if score := p.score(name.Text); score > bestScore || score == bestScore && best != nil && len(p.row.attributes) > len(best.attributes) {
				best, exact, bestScore = p.row, i == 0, score
			}
		}
	}
	if best != nil {
		best.once.Do(best.parse)
	}
	return best, exact
}

// score is the count of literal characters that match, or -1. A row for any
// receiver loses to every row that names its module, and an exact one beats all.
func (p pattern) score(text string) int {
	const ownRow = 1000
	literal := len(p.glob) - strings.Count(p.glob, "*")
	if method, anyReceiver := strings.CutPrefix(p.glob, "?."); anyReceiver {
		if strings.Contains(text, ".") && match("**."+method, text) {
			return literal
		}
		return -1
	}
	if p.glob == text {
		return 2 * ownRow
	}
	if match(p.glob, text) {
		return ownRow + literal
	}
	return -1
}

// match applies a glob in which "*" stays within a segment and "**" does not.
func match(glob, text string) bool {
	star := strings.IndexByte(glob, '*')
	if star < 0 {
		return glob == text
	}
	head, rest := glob[:star], glob[star+1:]
	rest, deep := strings.CutPrefix(rest, "*")
	if deep {
		// "a.**.b" takes "a.b" and "a().b" too, and "a.**" takes "a".
		head = strings.TrimSuffix(head, ".")
	}
	text, ok := strings.CutPrefix(text, head)
	if !ok || deep && head != "" && text != "" && text[0] != '.' && text[0] != '(' {
		return false
	}
	for i := 0; i <= len(text); i++ {
		if match(rest, text[i:]) {
			return true
		}
		if !deep && i < len(text) && text[i] == '.' {
			break
		}
	}
	return false
}
