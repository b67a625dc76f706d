package javascript

import (
	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// statements lowers the children of parent, whose names are declared already.
func (l lowerer) statements(parent syntax.Node) []ir.Node {
	return l.inOrder(l.functions(make([]ir.Node, 0, parent.Count()), parent), parent)
}

// functions appends the function declarations among the children of parent.
func (l lowerer) functions(body []ir.Node, parent syntax.Node) []ir.Node {
	for n := range parent.Children() {
		switch n.Kind() {
		case syntax.FunctionDeclaration:
			body = append(body, &ir.Assign{Pos: n.Pos(), Target: l.variable(n.Child(syntax.NameField)), Value: l.function(n)})
		case syntax.ExportStatement, syntax.SwitchCase, syntax.LabeledStatement, syntax.Error:
			body = l.functions(body, n)
		}
	}
	return body
}

// inOrder appends the children of parent that are not hoisted.
func (l lowerer) inOrder(body []ir.Node, parent syntax.Node) []ir.Node {
	for n := range parent.Children() {
		body = l.statement(body, n)
	}
	return body
}

func (l lowerer) statement(body []ir.Node, n syntax.Node) []ir.Node {
	switch n.Kind() {
	case syntax.Absent, syntax.Empty, syntax.TypeOnly, syntax.FunctionDeclaration, syntax.ImportStatement:
		return body
	case syntax.ExpressionStatement, syntax.Sequence, syntax.Error, syntax.SwitchCase, syntax.ElseClause:
		return l.inOrder(body, n)
	case syntax.VariableDeclaration, syntax.LexicalDeclaration:
		return l.declarations(body, n)
	case syntax.Block:
		inner := l.enter(n, namesOf(n, l.blockNames))
		return l.leave(body, inner, n, inner.statements(n)...)
	case syntax.ExportStatement:
		return l.exported(body, n)
	case syntax.IfStatement:
		return append(body, l.conditions(n)...)
	case syntax.ForStatement:
		return l.forLoop(body, n)
	case syntax.SwitchStatement:
		return l.switchStatement(body, n)
	case syntax.TryStatement:
		return l.try(body, n)
	case syntax.WithStatement:
		return l.statement(append(body, l.expr(n.First())), n.Child(syntax.BodyField))
	}
	return append(body, l.single(n))
}

// single lowers a statement that becomes one node.
func (l lowerer) single(n syntax.Node) ir.Node {
	switch n.Kind() {
	case syntax.ClassDeclaration:
		return &ir.Assign{Pos: n.Pos(), Target: l.variable(n.Child(syntax.NameField)), Value: l.class(n)}
	case syntax.EnumDeclaration:
		return l.enum(n)
	case syntax.Namespace:
		return l.namespace(n)
	case syntax.ImportAlias:
		return &ir.Assign{Pos: n.Pos(), Target: l.variable(n.First()), Value: l.expr(n.Nth(1))}
	case syntax.ForInStatement:
		return l.forEach(n)
	case syntax.WhileStatement, syntax.DoStatement:
		l.inLoop = true
		return &ir.While{
			Pos: n.Pos(), Test: l.expr(n.Child(syntax.ConditionField)),
			Body: l.branch(n.Child(syntax.BodyField)), BodyFirst: n.Kind() == syntax.DoStatement,
		}
	case syntax.ReturnStatement:
		return &ir.Return{Pos: n.Pos(), X: l.optional(n.First())}
	case syntax.Throw:
		return &ir.Throw{Pos: n.Pos(), X: l.expr(n.First())}
	case syntax.BreakStatement:
		return &ir.Break{Pos: n.Pos(), Label: identifier(n.First())}
	case syntax.ContinueStatement:
		return &ir.Continue{Pos: n.Pos()}
	case syntax.LabeledStatement:
		return &ir.Labeled{Pos: n.Pos(), Label: identifier(n.First()), Body: l.statement(nil, n.Child(syntax.BodyField))}
	case syntax.Update:
		return l.step(n)
	}
	return l.expr(n)
}

// branch lowers the one statement that a condition or loop governs.
func (l lowerer) branch(n syntax.Node) []ir.Node {
	if n.Kind() == syntax.FunctionDeclaration {
		return []ir.Node{&ir.Assign{Pos: n.Pos(), Target: l.variable(n.Child(syntax.NameField)), Value: l.function(n)}}
	}
	return l.statement(nil, n)
}

func (l lowerer) declarations(body []ir.Node, n syntax.Node) []ir.Node {
	for declarator := range n.Children() {
		if declarator.Kind() != syntax.VariableDeclarator {
			body = l.statement(body, declarator)
			continue
		}
		target, value := declarator.First(), declarator.Child(syntax.ValueField)
		if !value.Exists() && n.Kind() == syntax.VariableDeclaration {
			continue
		}
		assign := &ir.Assign{Pos: declarator.Pos(), Target: l.target(target), Type: l.typeName(declarator.Child(syntax.TypeField))}
		if value.Exists() {
			assign.Value = l.named(value, target)
		} else {
			assign.Value = undefined(declarator.Pos())
		}
		body = append(body, lower.Assign(assign))
	}
	return body
}

func (l lowerer) conditions(n syntax.Node) []ir.Node {
	var arms []lower.Arm
	for ; n.Kind() == syntax.IfStatement; n = n.Child(syntax.AlternativeField).First() {
		arms = append(arms, lower.Arm{
			Pos: n.Pos(), Test: l.expr(n.Child(syntax.ConditionField)), Body: l.branch(n.Child(syntax.ConsequenceField)),
		})
	}
	return lower.Conditions(arms, l.branch(n))
}

func (l lowerer) forLoop(body []ir.Node, n syntax.Node) []ir.Node {
	initializer := n.Child(syntax.InitializerField)
	counters := namesOf(initializer, l.declaredNames)
	inner := l.enter(n, counters)
	code := inner.statement(nil, initializer)
	inner.inLoop = true
	loop := &ir.While{
		Pos: n.Pos(), Test: inner.optional(n.Child(syntax.ConditionField).First()),
		Body: inner.round(n.Child(syntax.BodyField), counters), Post: inner.statement(nil, n.Child(syntax.IncrementField)),
	}
	return l.leave(body, inner, n, append(code, loop)...)
}

// round lowers the body of a for loop. Closures in it see the counters as they
// were in their own round, so it works on copies, unless it changes them.
func (l lowerer) round(n syntax.Node, counters []syntax.Node) []ir.Node {
	if len(counters) == 0 || !hasClosure(n) || assigns(n, l.scope) {
		return l.branch(n)
	}
	inner := l.enter(n, counters)
	var code []ir.Node
	for _, counter := range counters {
		code = append(code, &ir.Assign{Pos: counter.Pos(), Target: inner.variable(counter), Value: l.beside(inner).variable(counter)})
	}
	return l.leave(nil, inner, n, inner.statement(code, n)...)
}

func (l lowerer) forEach(n syntax.Node) ir.Node {
	target := n.Child(syntax.LeftField)
	loop := &ir.ForEach{Pos: n.Pos(), X: l.expr(n.Child(syntax.RightField)), Keys: n.Child(syntax.OperatorField).Text() == "in"}
	l.inLoop = true
	inner := l
	if kind := n.Child(syntax.KindField); kind.Exists() && kind.Text() != "var" {
		inner = l.enter(n, namesOf(target, patternNames))
	}
	loop.Target, loop.Body = inner.target(target), inner.branch(n.Child(syntax.BodyField))
	loop.Slots = inner.slotsBeyond(l)
	return loop
}

func (l lowerer) switchStatement(body []ir.Node, n syntax.Node) []ir.Node {
	cases := n.Child(syntax.BodyField)
	inner := l.enter(cases, namesOf(cases, l.blockNames))
	choice := &ir.Switch{Pos: n.Pos(), Subject: l.beside(inner).expr(n.Child(syntax.ValueField)), Cases: make([]ir.Case, 0, cases.Count())}
	code := inner.functions(nil, cases)
	for clause := range cases.Children() {
		if clause.Kind() != syntax.SwitchCase {
			code = inner.statement(code, clause)
			continue
		}
		arm := ir.Case{Pos: clause.Pos(), Test: inner.optional(clause.Child(syntax.ValueField))}
		for child := range clause.Children() {
			if child.Field() != syntax.ValueField {
				arm.Body = inner.statement(arm.Body, child)
			}
		}
		choice.Cases = append(choice.Cases, arm)
	}
	return l.leave(body, inner, n, append(code, choice)...)
}

func (l lowerer) try(body []ir.Node, n syntax.Node) []ir.Node {
	handler := n.Child(syntax.HandlerField)
	parameter := handler.Child(syntax.ParameterField)
	// A Catch has no frame, so one that its parameter needs goes around the whole Try.
	inner := l.enter(handler, namesOf(parameter, patternNames))
	outer := l.beside(inner)
	try := &ir.Try{
		Pos: n.Pos(), Body: outer.branch(n.Child(syntax.BodyField)),
		Finally: outer.branch(n.Child(syntax.FinalizerField).Child(syntax.BodyField)),
	}
	if handler.Exists() {
		try.Catches = []ir.Catch{{Pos: handler.Pos(), Body: inner.branch(handler.Child(syntax.BodyField))}}
		if parameter.Exists() {
			try.Catches[0].Target = inner.target(parameter)
		}
	}
	return l.leave(body, inner, n, try)
}
