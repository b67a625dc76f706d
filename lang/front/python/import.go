package python

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

func (l lowerer) imports(body []ir.Node, n syntax.Node) []ir.Node {
	for item := range n.Children() {
		if item.Field() != syntax.NameField {
			continue
		}
		module, local := importedName(item), l.variable(importedAs(item))
		if item.Kind() == syntax.DottedName && module != local.Name {
			body = append(body, &ir.Import{Pos: n.Pos(), Module: module})
			module = local.Name
		}
		body = append(body, &ir.Import{Pos: n.Pos(), Module: module, Names: []ir.Binding{{Local: local}}})
	}
	return body
}

func (l lowerer) importFrom(n syntax.Node) ir.Node {
	from := &ir.Import{
		Pos:    n.Pos(),
		Module: dotted(n.Child(syntax.ModuleNameField)),
		Star:   n.Find(syntax.WildcardImport).Exists(),
	}
	for item := range n.Children() {
		if item.Field() == syntax.NameField {
			from.Names = append(from.Names, ir.Binding{Name: importedName(item), Local: l.variable(importedAs(item))})
		}
	}
	return from
}

func importedName(item syntax.Node) string {
	if item.Kind() == syntax.AliasedImport {
		item = item.First()
	}
	return dotted(item)
}

// importedAs returns the name that one item of an import binds.
func importedAs(item syntax.Node) syntax.Node {
	if item.Kind() == syntax.AliasedImport {
		return item.Child(syntax.AliasField)
	}
	return item.First()
}

// dotted returns a module's name without the white space that may surround its dots.
func dotted(n syntax.Node) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || r == '\\' {
			return -1
		}
		return r
	}, identifier(n))
}
