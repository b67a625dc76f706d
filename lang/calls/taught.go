package calls

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// Teach gives a root the rows of its language, which are in the order of their
// ranks. It must come before any name below the root is looked up.
func (n *Name) Teach(rows []model.LibraryRow) {
	rank := 0
	for _, taught := range rows {
		if taught.Language != n.language.String() {
			continue
		}
		if len(n.taught) == 0 || taught.Rank != rank {
			x := &index{byLast: map[string][]pattern{}, byFirst: map[string][]pattern{}}
			x.byHead = sync.OnceValue(x.groupByHead)
			n.taught, rank = append(n.taught, x), taught.Rank
		}
		row := &Row{Taught: true, attributes: taught.Attributes}
		row.once.Do(row.parse)
		row.Returns = n.withoutScheme(row.Returns)
		for _, glob := range taught.Names {
			n.taught[len(n.taught)-1].add(pattern{n.withoutScheme(glob), row})
		}
	}
}

// withoutScheme spells a policy's name as Import does.
func (n *Name) withoutScheme(text string) string {
	for _, prefix := range specifiers()[n.language.String()+"-schemes"] {
		text = strings.TrimPrefix(text, strings.ReplaceAll(prefix, "/", "."))
	}
	return text
}

func (n *Name) root() *Name {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

// lookUp finds a name's row. A taught one fills a gap in the tables, and so does a later policy's in an earlier one's.
func (n *Name) lookUp() (*Row, bool) {
	own, ownIsExact := indexOf(n.language).find(n)
	for _, x := range n.root().taught {
		if row, exact := x.find(n); row != nil {
			if own == nil || exact && isGuess(own, n) {
				return row, exact
			}
			break
		}
	}
	return own, ownIsExact
}

// isGuess reports whether a row only takes a method for harmless by its name, whatever the receiver.
func isGuess(row *Row, name *Name) bool {
	inModule := func(p pattern) bool { return !strings.HasPrefix(p.glob, "?.") && p.score(name.Text) >= 0 }
	x := indexOf(name.language)
	candidates := slices.Concat(x.byLast[lastSegment(name.Text)], x.byFirst[firstSegment(name.Text)], x.byFirst["?"])
	return !row.IsSensitive() && !slices.ContainsFunc(candidates, inModule)
}

// Overruled returns the names of a row for which the tables or an earlier policy have one already.
func Overruled(row model.LibraryRow, all []model.LibraryRow) []string {
	root := NewRoot(ir.Language(row.Language))
	root.Teach(slices.DeleteFunc(slices.Clone(all), func(other model.LibraryRow) bool { return other.Rank >= row.Rank }))
	return slices.DeleteFunc(slices.Clone(row.Names), func(text string) bool {
		name := root.Parse(root.withoutScheme(text))
		known := name.Row()
		return known == nil || !known.Taught && !strings.Contains(name.Last, "*") && isGuess(known, name)
	})
}

// Role returns what a policy says that a call does in a framework, or "". The decorator that a call returns has its role too.
func (n *Name) Role() string {
	if row := n.Row(); row != nil && row.Role != "" {
		return row.Role
	}
	if n.Called && !n.parent.Called && n.parent.Role() != "server" {
		return n.parent.Role()
	}
	return ""
}

// HasRole reports whether a name, or one that it is reached through, has a role that matches.
func (n *Name) HasRole(matches func(role string) bool) bool {
	if len(n.root().taught) == 0 {
		return false
	}
	for ; n.parent != nil; n = n.parent {
		if role := n.Role(); role != "" && matches(role) {
			return true
		}
	}
	return false
}
