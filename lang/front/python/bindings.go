package python

import "github.com/mcpaudit/mcpaudit/lang/front/syntax"

// declareLocals declares what a function's body binds, which is local from the first line on.
func (l lowerer) declareLocals(function syntax.Node) {
	var bound []string
	nonlocal := map[string]bool{}
	function.Walk(func(n syntax.Node) bool {
		if n.Kind() == syntax.GlobalStatement || n.Kind() == syntax.NonlocalStatement {
			for name := range n.Children() {
				nonlocal[identifier(name)] = true
				if n.Kind() == syntax.GlobalStatement {
					l.scope.DeclareGlobal(identifier(name))
				}
			}
		}
		return binds(n, func(name syntax.Node) { bound = append(bound, identifier(name)) })
	})
	for _, name := range bound {
		if !nonlocal[name] {
			l.scope.Declare(name)
		}
	}
}

// binds reports the names that n itself binds, and whether what lies inside it
// is of the same scope. A comprehension's is, because only ":=" binds there.
func binds(n syntax.Node, bind func(syntax.Node)) bool {
	switch n.Kind() {
	case syntax.Assignment, syntax.AugmentedAssignment, syntax.ForStatement:
		targetNames(n.Child(syntax.LeftField), bind)
	case syntax.NamedExpression, syntax.AsPatternTarget:
		targetNames(n.First(), bind)
	case syntax.TypeAliasStatement:
		targetNames(aliasTarget(n), bind)
	case syntax.ImportStatement, syntax.ImportFromStatement:
		for child := range n.Children() {
			if child.Field() == syntax.NameField {
				bind(importedAs(child))
			}
		}
	case syntax.CasePattern:
		captures(n, bind)
		return false
	case syntax.FunctionDeclaration, syntax.ClassDeclaration:
		bind(n.Child(syntax.NameField))
		return false
	case syntax.Lambda:
		return false
	}
	return true
}

func targetNames(target syntax.Node, bind func(syntax.Node)) {
	switch target.Kind() {
	case syntax.Identifier:
		bind(target)
	case syntax.List, syntax.TuplePattern, syntax.Spread, syntax.Parenthesized:
		for child := range target.Children() {
			targetNames(child, bind)
		}
	}
}

// captures reports the names that a pattern of a match statement binds.
func captures(pattern syntax.Node, bind func(syntax.Node)) {
	switch pattern.Kind() {
	case syntax.Identifier:
		bind(pattern)
		return
	case syntax.DottedName:
		if pattern.Count() > 1 {
			return
		}
	}
	// A class's name and a keyword come first, and bind nothing.
	skip := pattern.Kind() == syntax.ClassPattern || pattern.Kind() == syntax.KeywordPattern
	for child := range pattern.Children() {
		if !skip {
			captures(child, bind)
		}
		skip = false
	}
}
