package javascript

import (
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

func (l lowerer) module(root syntax.Node) []ir.Node {
	body := make([]ir.Node, 0, root.Count())
	// "var x" with no value is hoisted. Without this, x would be taken for a built-in.
	topLevel(root, syntax.VariableDeclaration, func(n syntax.Node) {
		for declarator := range n.Children() {
			if name := declarator.First(); name.Kind() == syntax.Identifier && !declarator.Child(syntax.ValueField).Exists() && !isModuleName(name.Text()) {
				body = append(body, &ir.Assign{Pos: declarator.Pos(), Target: l.variable(name), Value: undefined(declarator.Pos())})
			}
		}
	})
	body = l.functions(body, root)
	topLevel(root, syntax.ExportStatement, func(n syntax.Node) { body = l.exports(body, n) })
	topLevel(root, syntax.ImportStatement, func(n syntax.Node) { body = l.imports(body, n) })
	return l.inOrder(body, root)
}

// isModuleName reports whether CommonJS has given a name its value, which "var" leaves as it is.
func isModuleName(name string) bool {
	return name == "require" || name == "module" || name == "exports"
}

// topLevel visits the statements of a kind, those within syntax errors too.
func topLevel(root syntax.Node, kind syntax.Kind, visit func(syntax.Node)) {
	root.Walk(func(n syntax.Node) bool {
		if n.Kind() == kind {
			visit(n)
		}
		return n.Kind() == syntax.Error
	})
}

func isTypeOnly(n syntax.Node) bool { return n.HasToken("type") || n.HasToken("typeof") }

func (l lowerer) imports(body []ir.Node, n syntax.Node) []ir.Node {
	if isTypeOnly(n) {
		return body
	}
	if clause := n.Find(syntax.ImportRequireClause); clause.Exists() {
		specifier := ir.Arg{Value: l.expr(clause.Child(syntax.SourceField))}
		required := &ir.Call{Pos: clause.Pos(), Fn: global("require", clause.Pos()), Args: []ir.Arg{specifier}}
		return append(body, &ir.Assign{Pos: n.Pos(), Target: l.variable(clause.First()), Value: required})
	}
	load := &ir.Import{Pos: n.Pos(), Module: propertyName(n.Child(syntax.SourceField))}
	for clause := range n.Find(syntax.ImportClause).Children() {
		switch clause.Kind() {
		case syntax.Identifier:
			load.Names = append(load.Names, ir.Binding{Name: "default", Local: l.variable(clause)})
		case syntax.NamespaceImport:
			load.Names = append(load.Names, ir.Binding{Local: l.variable(clause.First())})
		case syntax.NamedImports:
			specifiers(clause, func(name, alias syntax.Node) {
				load.Names = append(load.Names, ir.Binding{Name: propertyName(name), Local: l.variable(alias)})
			})
		}
	}
	return append(body, load)
}

// specifiers visits the entries of "{a, b as c}" that are not types.
func specifiers(list syntax.Node, visit func(name, alias syntax.Node)) {
	for specifier := range list.Children() {
		if specifier.Kind() != syntax.Specifier || isTypeOnly(specifier) {
			continue
		}
		name, alias := specifier.Child(syntax.NameField), specifier.Child(syntax.AliasField)
		if !alias.Exists() {
			alias = name
		}
		visit(name, alias)
	}
}

// exports appends the Exports of a statement; exported lowers the code in it.
func (l lowerer) exports(body []ir.Node, n syntax.Node) []ir.Node {
	from := propertyName(n.Child(syntax.SourceField))
	export := func(name, local string) {
		body = append(body, &ir.Export{Pos: n.Pos(), Name: name, Local: local, From: from})
	}
	declaration := n.Child(syntax.DeclarationField)
	switch {
	case isTypeOnly(n):
	case n.Child(syntax.ValueField).Exists():
		export("default", "default")
	case n.HasToken("default"):
		l.exportedNames(declaration, func(name syntax.Node) { export("default", identifier(name)) })
	case declaration.Exists():
		l.exportedNames(declaration, func(name syntax.Node) { export(identifier(name), identifier(name)) })
	case n.HasToken("*"):
		export("", "")
	case n.Find(syntax.NamespaceExport).Exists():
		var name syntax.Node
		for name = range n.Find(syntax.NamespaceExport).All() { // the last, which may be the token "default"
			continue
		}
		export(propertyName(name), "")
	default:
		specifiers(n.Find(syntax.ExportClause), func(name, alias syntax.Node) { export(propertyName(alias), propertyName(name)) })
	}
	return body
}

func (l lowerer) exportedNames(declaration syntax.Node, bind func(syntax.Node)) {
	if declaration.Kind() == syntax.VariableDeclaration {
		patternNames(declaration, bind)
	}
	l.declaredNames(declaration, bind)
}

func (l lowerer) exported(body []ir.Node, n syntax.Node) []ir.Node {
	declaration, value := n.Child(syntax.DeclarationField), n.Child(syntax.ValueField)
	switch {
	case declaration.Kind() == syntax.ClassDeclaration:
		class := l.decorate(n.FindAll(syntax.Decorator), l.class(declaration))
		return append(body, &ir.Assign{Pos: n.Pos(), Target: l.variable(declaration.Child(syntax.NameField)), Value: class})
	case value.Exists():
		lowered := l.decorate(n.FindAll(syntax.Decorator), withName(l.expr(value), "default", n.Pos()))
		return append(body, &ir.Assign{Pos: n.Pos(), Target: global("default", n.Pos()), Value: lowered})
	case n.HasToken("="):
		exports := &ir.Attr{Pos: n.Pos(), X: global("module", n.Pos()), Name: "exports"}
		return append(body, &ir.Assign{Pos: n.Pos(), Target: exports, Value: l.expr(n.First())})
	}
	return l.statement(body, declaration)
}
