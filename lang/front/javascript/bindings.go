package javascript

import (
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// patternNames reports the names that a pattern or parameter binds.
func patternNames(n syntax.Node, bind func(syntax.Node)) {
	switch n.Kind() {
	case syntax.Identifier, syntax.Undefined:
		bind(n)
	case syntax.AssignmentPattern, syntax.Spread, syntax.VariableDeclarator:
		patternNames(n.First(), bind)
	case syntax.PairPattern:
		patternNames(n.Child(syntax.ValueField), bind)
	case syntax.Parameter:
		patternNames(n.Child(syntax.PatternField), bind)
	case syntax.Array, syntax.ObjectPattern, syntax.Parameters, syntax.VariableDeclaration, syntax.LexicalDeclaration:
		for child := range n.Children() {
			patternNames(child, bind)
		}
	}
}

// declaredNames reports the names that a statement binds in the block around it.
func (l lowerer) declaredNames(n syntax.Node, bind func(syntax.Node)) {
	switch n.Kind() {
	case syntax.LexicalDeclaration:
		patternNames(n, bind)
	case syntax.FunctionDeclaration:
		if !l.sloppy {
			bind(n.Child(syntax.NameField))
		}
	case syntax.ClassDeclaration, syntax.EnumDeclaration:
		bind(n.Child(syntax.NameField))
	case syntax.Namespace, syntax.ImportAlias:
		bind(leftmost(n.First()))
	case syntax.Assignment:
		if isUsing(n) {
			patternNames(n.First(), bind)
		}
	case syntax.ExportStatement, syntax.ExpressionStatement, syntax.Await, syntax.SwitchCase, syntax.Error:
		l.blockNames(n, bind)
	}
}

func (l lowerer) blockNames(block syntax.Node, bind func(syntax.Node)) {
	for child := range block.Children() {
		l.declaredNames(child, bind)
	}
}

// isUsing recognises "using x = …", which the grammar reads as an assignment after a keyword.
func isUsing(assignment syntax.Node) bool {
	return assignment.First().Pos().Start > assignment.Pos().Start
}

func leftmost(n syntax.Node) syntax.Node {
	for n.Kind() == syntax.Member {
		n = n.First()
	}
	return n
}

// declareHoisted declares what a function's body makes visible throughout, however deep in blocks.
func (l lowerer) declareHoisted(body syntax.Node) {
	body.Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case syntax.VariableDeclaration:
			patternNames(n, l.declare)
		case syntax.ForInStatement:
			if n.Child(syntax.KindField).Text() == "var" {
				patternNames(n.Child(syntax.LeftField), l.declare)
			}
		case syntax.FunctionDeclaration:
			if l.sloppy {
				l.declare(n.Child(syntax.NameField))
			}
		case syntax.ExpressionStatement, syntax.LexicalDeclaration, syntax.ReturnStatement, syntax.Namespace:
			return false
		}
		return !makesClosure(n)
	})
	l.blockNames(body, l.declare)
}

func makesClosure(n syntax.Node) bool {
	switch n.Kind() {
	case syntax.Lambda, syntax.Function, syntax.FunctionDeclaration, syntax.Method, syntax.ClassBody:
		return true
	}
	return false
}

func hasClosure(n syntax.Node) (found bool) {
	n.Walk(func(inner syntax.Node) bool {
		found = found || makesClosure(inner)
		return !found
	})
	return found
}

// enter returns the context for the inside of n, in which names are declared.
// The new scope has a frame where there is none yet to keep the names in, or
// where each round of a loop must give its closures variables of their own.
func (l lowerer) enter(n syntax.Node, names []syntax.Node) lowerer {
	switch {
	case len(names) == 0:
		return l
	case !l.scope.InFrame() || l.inLoop && hasClosure(n):
		l = l.inFrame()
	default:
		l.scope = l.scope.Block()
	}
	for _, name := range names {
		l.declare(name)
	}
	return l
}

// slotsBeyond returns the size of the frame that enter made inside outer, or zero.
func (l lowerer) slotsBeyond(outer lowerer) int {
	if l.scope == outer.scope {
		return 0
	}
	return l.scope.Slots()
}

// beside returns the context for code that runs in the frame of inner, but sees only the names of l.
func (l lowerer) beside(inner lowerer) lowerer {
	if inner.slotsBeyond(l) > 0 {
		l.scope = inner.scope.Beside()
	}
	return l
}

// leave appends to body the code that was lowered in a context from enter.
func (l lowerer) leave(body []ir.Node, inner lowerer, n syntax.Node, code ...ir.Node) []ir.Node {
	if slots := inner.slotsBeyond(l); slots > 0 {
		return append(body, &ir.Block{Pos: n.Pos(), Slots: slots, Body: code})
	}
	if len(body) == 0 {
		return code
	}
	return append(body, code...)
}

// namesOf collects what a function such as patternNames reports.
func namesOf(n syntax.Node, report func(syntax.Node, func(syntax.Node))) (names []syntax.Node) {
	report(n, func(name syntax.Node) { names = append(names, name) })
	return names
}

// usesArguments reports whether a function, or an arrow function in it, names "arguments".
func usesArguments(function syntax.Node) (found bool) {
	function.Walk(func(n syntax.Node) bool {
		found = found || n.Kind() == syntax.Identifier && n.Field() != syntax.PropertyField && n.Text() == "arguments"
		return n.Kind() == syntax.Lambda || !makesClosure(n)
	})
	return found
}

// assigns reports whether code inside n may store to one of the names.
func assigns(n syntax.Node, names *ir.Scope) (found bool) {
	check := func(name syntax.Node) { found = found || names.Declares(identifier(name)) }
	n.Walk(func(inner syntax.Node) bool {
		switch inner.Kind() {
		case syntax.Assignment, syntax.AugmentedAssignment, syntax.Update, syntax.ForInStatement:
			patternNames(unwrap(inner.First()), check)
		}
		return !found
	})
	return found
}
