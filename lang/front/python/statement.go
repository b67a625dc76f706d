package python

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

func (l lowerer) statements(body []ir.Node, parent syntax.Node) []ir.Node {
	for child := range parent.Children() {
		body = l.statement(body, child)
	}
	return body
}

// statement appends what n is lowered to.
func (l lowerer) statement(body []ir.Node, n syntax.Node) []ir.Node {
	switch n.Kind() {
	case syntax.Empty, syntax.GlobalStatement, syntax.NonlocalStatement:
		return body
	case syntax.ExpressionStatement, syntax.Block, syntax.Error:
		return l.statements(body, n)
	case syntax.Assignment:
		if !n.Child(syntax.RightField).Exists() { // only an annotation
			return l.effects(body, n.Child(syntax.TypeField))
		}
	case syntax.Throw:
		body = l.effects(body, n.Nth(1)) // the cause
	case syntax.ImportStatement:
		return l.imports(body, n)
	case syntax.IfStatement:
		return append(body, l.conditions(n)...)
	case syntax.MatchStatement:
		return l.match(body, n)
	case syntax.WithStatement:
		return l.with(body, n)
	case syntax.ElseClause, syntax.ElifClause, syntax.Catch, syntax.FinallyClause, syntax.CaseClause:
		return l.statements(body, n) // cut off from its statement by a syntax error
	}
	return append(body, l.single(n))
}

// effects appends an expression whose value is of no use, if it calls anything.
func (l lowerer) effects(body []ir.Node, n syntax.Node) []ir.Node {
	if isPlain(n) {
		return body
	}
	return append(body, l.expr(n))
}

// single lowers a statement that becomes one node.
func (l lowerer) single(n syntax.Node) ir.Node {
	switch n.Kind() {
	case syntax.FunctionDeclaration, syntax.ClassDeclaration, syntax.DecoratedDefinition:
		name, value := l.definition(n)
		return &ir.Assign{Pos: n.Pos(), Target: l.variable(name), Value: value}
	case syntax.ImportFromStatement:
		return l.importFrom(n)
	case syntax.ForStatement, syntax.WhileStatement:
		return l.loop(n)
	case syntax.TryStatement:
		return l.try(n)
	case syntax.ReturnStatement:
		return &ir.Return{Pos: n.Pos(), X: l.optional(n.First())}
	case syntax.Throw:
		return &ir.Throw{Pos: n.Pos(), X: l.optional(n.First())}
	case syntax.BreakStatement:
		return &ir.Break{Pos: n.Pos()}
	case syntax.ContinueStatement:
		return &ir.Continue{Pos: n.Pos()}
	case syntax.AssertStatement:
		failure := &ir.Call{Pos: n.Pos(), Fn: builtinName("AssertionError", n)}
		if message := n.Nth(1); message.Exists() {
			failure.Args = []ir.Arg{{Value: l.expr(message)}}
		}
		return &ir.If{Pos: n.Pos(), Test: l.expr(n.First()), Else: []ir.Node{&ir.Throw{Pos: n.Pos(), X: failure}}}
	case syntax.TypeAliasStatement:
		return lower.Assign(&ir.Assign{Pos: n.Pos(), Target: l.target(aliasTarget(n)), Value: l.expr(n.Nth(1))})
	case syntax.PrintStatement:
		return &ir.Call{Pos: n.Pos(), Fn: builtinName("print", n), Args: l.arguments(n)}
	case syntax.ExecStatement:
		return &ir.Call{Pos: n.Pos(), Fn: builtinName("exec", n), Args: l.arguments(n)}
	}
	return l.expr(n)
}

// aliasTarget returns the X of "type X[T] = …". The grammar also takes
// "type(x).y = …" for an alias, which then comes out as "x.y = …".
func aliasTarget(alias syntax.Node) syntax.Node {
	target := alias.First().First()
	if target.Kind() == syntax.GenericType {
		return target.First()
	}
	return target
}

func (l lowerer) conditions(n syntax.Node) []ir.Node {
	arm := func(clause syntax.Node) lower.Arm {
		return lower.Arm{
			Pos:  ir.Pos{Start: clause.Pos().Start, End: n.Pos().End},
			Test: l.expr(clause.Child(syntax.ConditionField)),
			Body: l.suite(clause),
		}
	}
	arms := []lower.Arm{arm(n)}
	for _, clause := range n.FindAll(syntax.ElifClause) {
		arms = append(arms, arm(clause))
	}
	return lower.Conditions(arms, l.suite(n.Find(syntax.ElseClause)))
}

// suite lowers the block of a clause, with what an error displaced from it.
func (l lowerer) suite(clause syntax.Node) []ir.Node {
	var body []ir.Node
	for child := range clause.Children() {
		if child.Kind() == syntax.Block || child.Kind() == syntax.Error {
			body = l.statements(body, child)
		}
	}
	return body
}

func (l lowerer) loop(n syntax.Node) ir.Node {
	l.inLoop = true
	body, otherwise := l.suite(n), l.suite(n.Find(syntax.ElseClause))
	if n.Kind() == syntax.WhileStatement {
		return &ir.While{Pos: n.Pos(), Test: l.expr(n.Child(syntax.ConditionField)), Body: body, Else: otherwise}
	}
	return &ir.ForEach{
		Pos: n.Pos(), Target: l.target(n.Child(syntax.LeftField)), X: l.expr(n.Child(syntax.RightField)),
		Body: body, Else: otherwise,
	}
}

func (l lowerer) try(n syntax.Node) ir.Node {
	try := &ir.Try{
		Pos: n.Pos(), Body: l.suite(n),
		Else: l.suite(n.Find(syntax.ElseClause)), Finally: l.suite(n.Find(syntax.FinallyClause)),
	}
	for _, clause := range n.FindAll(syntax.Catch) {
		catch := ir.Catch{Pos: clause.Pos(), Body: l.suite(clause)}
		if caught := clause.First(); caught.Kind() != syntax.Block && caught.Exists() {
			catch.Type, catch.Target = l.expr(caught), l.alias(caught)
		}
		try.Catches = append(try.Catches, catch)
	}
	return try
}

func (l lowerer) with(body []ir.Node, n syntax.Node) []ir.Node {
	suppresses := false
	for item := range n.Find(syntax.WithClause).Children() {
		suppresses = suppresses || strings.HasPrefix(strings.TrimPrefix(item.Text(), "contextlib."), "suppress(")
		var entered ir.Node = &ir.Enter{Pos: item.Pos(), X: l.expr(item.First())}
		if target := l.alias(item); target != nil {
			entered = lower.Assign(&ir.Assign{Pos: item.Pos(), Target: target, Value: entered})
		}
		body = append(body, entered)
	}
	if suppresses {
		return append(body, &ir.Try{Pos: n.Pos(), Body: l.suite(n), Catches: []ir.Catch{{Pos: n.Pos()}}})
	}
	return append(body, l.suite(n)...)
}

// alias returns the target of the "as" in n, or nil. The grammar may hang it
// on the last operand of the expression before it.
func (l lowerer) alias(n syntax.Node) (target ir.Node) {
	n.Walk(func(inner syntax.Node) bool {
		if inner.Kind() == syntax.AsPatternTarget && target == nil {
			target = l.target(inner.First())
		}
		return target == nil
	})
	return target
}
