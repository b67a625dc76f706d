// Package calls resolves the names of library values, and finds their rows in
// the tables under rules/tables/calls.
package calls

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// maxSegments bounds a name, so that a chain of builder calls cannot grow it for ever.
const maxSegments = 14

// A Name is a resolved path such as "httpx.Client().get". Names are interned
// below a root, so equal names are one pointer. A root is not safe for
// concurrent use.
type Name struct {
	Text string
	// Last is the final segment, without the marks of calls.
	Last string
	// Module is the first segment, with its npm scope, and "?" for an unknown receiver.
	Module string
	// Imported is false for built-ins and for globals that nothing defines.
	Imported bool
	// Called is true where the name ends in a call, and Instance where it has one anywhere.
	Called, Instance bool
	// Defines marks a result that carries words for the model. Two that are made in different places stay apart.
	Defines bool
	// CapitalsExport is that of the language's traits. A name takes it from its root.
	CapitalsExport bool

	language      ir.Language
	parent        *Name
	segments      int
	children      map[string]*Name
	row           *Row
	looked, exact bool
	// taught is a root's: the rows of each policy, the highest authority first.
	taught []*index
}

// NewRoot returns the empty name of a language.
func NewRoot(language ir.Language) *Name { return &Name{language: language} }

// Child returns the name of an attribute.
func (n *Name) Child(segment string) *Name {
	if child, ok := n.children[segment]; ok {
		return child
	}
	if n.segments >= maxSegments {
		return n.first().Child("…").Call().Child(segment)
	}
	child := n.add(segment)
	child.Last = segment
	switch {
	case n.parent == nil:
		child.Text, child.Module = segment, segment
	case n.segments == 1 && strings.HasPrefix(n.Text, "@"):
		child.Text = n.Text + "." + segment
		child.Module = n.Text + "/" + segment
	default:
		child.Text = n.Text + "." + segment
	}
	return child
}

// Call returns the name of what a call of n gives.
func (n *Name) Call() *Name {
	if child, ok := n.children["()"]; ok {
		return child
	}
	if n.segments > maxSegments {
		return n
	}
	child := n.add("()")
	child.Text, child.Last, child.Called, child.Instance = n.Text+"()", n.Last, true, true
	return child
}

func (n *Name) add(key string) *Name {
	child := &Name{
		Module: n.Module, Imported: n.Imported, Instance: n.Instance, CapitalsExport: n.CapitalsExport,
		language: n.language, parent: n, segments: n.segments + 1,
	}
	if n.children == nil {
		n.children = map[string]*Name{}
	}
	n.children[key] = child
	return child
}

func (n *Name) first() *Name {
	for n.segments > 1 {
		n = n.parent
	}
	return n
}

// Parse returns the name with this text, below a root.
func (n *Name) Parse(text string) *Name {
	for segment := range strings.SplitSeq(text, ".") {
		bare := strings.TrimRight(segment, "()")
		n = n.Child(bare)
		for range (len(segment) - len(bare)) / len("()") {
			n = n.Call()
		}
	}
	return n
}

// Import returns the name of a module outside the tree, below a root.
func (n *Name) Import(specifier string) *Name {
	whole := specifier
	for _, prefix := range specifiers()[string(n.language)+"-schemes"] {
		specifier = strings.TrimPrefix(specifier, prefix)
	}
	specifier = withoutVersion(strings.TrimPrefix(specifier, "/"))
	if strings.Contains(specifier, "/") {
		for _, suffix := range specifiers()[string(n.language)+"-endings"] {
			specifier = strings.TrimSuffix(specifier, suffix)
		}
	}
	for segment := range strings.FieldsFuncSeq(specifier, func(r rune) bool { return r == '/' || r == '.' }) {
		if forks := specifiers()[string(n.language)+"-forks"]; n.parent == nil && slices.Index(forks, segment)%2 == 0 {
			segment = forks[slices.Index(forks, segment)+1]
		}
		n = n.Child(segment)
		n.Imported = true
	}
	if n.parent == nil {
		return n.Child("?")
	}
	if slices.Contains(specifiers()["whole-paths"], string(n.language)) && strings.Contains(whole, ".") {
		n.Module = whole
	}
	return n
}

// withoutVersion makes "@scope/name/a" of "@scope/name@1.2/a".
func withoutVersion(specifier string) string {
	at := strings.LastIndexByte(specifier, '@')
	if at <= 0 || specifier[at-1] == '/' {
		return specifier
	}
	if _, rest, found := strings.Cut(specifier[at:], "/"); found {
		return specifier[:at] + "/" + rest
	}
	return specifier[:at]
}

// Language returns the language whose tables apply.
func (n *Name) Language() ir.Language { return n.language }

// Resolved reports whether there is a name and it starts with a known module or global.
func (n *Name) Resolved() bool { return n != nil && n.Module != "?" }

// Row returns the row that fits the name best, or nil.
func (n *Name) Row() *Row {
	if !n.looked {
		n.row, n.exact = n.lookUp()
		n.looked = true
	}
	return n.row
}

// Listed reports whether a row spells out the name's last segment, as against
// covering it by a wildcard.
func (n *Name) Listed() bool { return n.Row() != nil && n.exact }

// Qualified is Parse for a name that starts with a module.
func (n *Name) Qualified(text string) *Name {
	module, _, _ := strings.Cut(text, ".")
	n.Import(strings.TrimSuffix(module, "()"))
	return n.Parse(text)
}

// Result returns the name of what a call of n gives, as its row may rename it.
func (n *Name) Result() *Name {
	if row := n.Row(); row != nil && row.Returns != "" {
		return n.first().parent.Qualified(row.Returns)
	}
	return n.Call()
}
