package golang

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// An exit is the label by which a break leaves a switch or a select.
type exit struct {
	label  string
	isUsed bool
}

func (l lowerer) conditions(s *ast.IfStmt) []ir.Node {
	body := l.statement(s.Init, "")
	if fallback := l.fallback(s); fallback != nil {
		return append(body, fallback)
	}
	var arms []lower.Arm
	for {
		arms = append(arms, lower.Arm{Pos: l.pos(s.Body), Test: l.expr(s.Cond), Body: l.knowing(s.Cond, token.NEQ).block(s.Body.List)})
		next, continues := s.Else.(*ast.IfStmt)
		if !continues || next.Init != nil {
			return append(body, lower.Conditions(arms, l.knowing(s.Cond, token.EQL).statement(s.Else, ""))...)
		}
		s = next
	}
}

// knowing returns the context of an arm in which a variable is not nil, if the test compares one with nil by the operator.
func (l lowerer) knowing(test ast.Expr, op token.Token) lowerer {
	e, ok := ast.Unparen(test).(*ast.BinaryExpr)
	switch {
	case ok && e.Op == token.LAND && op == token.NEQ:
		return l.knowing(e.X, op)
	case ok && e.Op == op && nameOf(e.Y) == "nil":
		l.failed = new(nameOf(e.X))
	}
	return l
}

// fallback lowers `if x == "" { x = y }` to `x = x || y`, by which a setting gets its default. It returns nil for any other statement.
func (l lowerer) fallback(s *ast.IfStmt) ir.Node {
	test, ok := s.Cond.(*ast.BinaryExpr)
	if !ok || test.Op != token.EQL || l.text(test.Y) != `""` || s.Else != nil || len(s.Body.List) != 1 {
		return nil
	}
	store, ok := s.Body.List[0].(*ast.AssignStmt)
	if !ok || store.Tok != token.ASSIGN || len(store.Lhs) != 1 || len(store.Rhs) != 1 || l.text(store.Lhs[0]) != l.text(test.X) {
		return nil
	}
	either := &ir.Binary{Pos: l.pos(s), Op: ir.Or, X: l.expr(test.X), Y: l.expr(store.Rhs[0])}
	return l.storeAsIs(l.pos(store), store.Lhs[0], either, false)
}

// cases lowers the clauses of a switch to a chain of tests. Test lowers one label, and enter begins a clause.
func (l lowerer) cases(block *ast.BlockStmt, test func(ast.Expr) ir.Node, enter func(lowerer, *ast.CaseClause) []ir.Node) []ir.Node {
	const maxFallen = 64 // statements that a clause takes over from those after it
	l.leave = &exit{label: lower.Unspellable("switch", l.pos(block))}
	var arms []lower.Arm
	var otherwise, next []ir.Node
	for _, statement := range slices.Backward(block.List) {
		clause, ok := statement.(*ast.CaseClause)
		if !ok {
			continue
		}
		inner := l.inBlock()
		body := append(enter(inner, clause), inner.statements(clause.Body)...)
		if fallsThrough(clause) {
			body = append(body, next[:min(len(next), maxFallen)]...)
		}
		if next = slices.Clip(body); clause.List == nil {
			otherwise = next
			continue
		}
		var tests []ir.Node
		for _, label := range clause.List {
			tests = append(tests, test(label))
		}
		arms = append(arms, lower.Arm{Pos: l.pos(clause), Test: lower.Join(ir.Or, tests), Body: next})
	}
	slices.Reverse(arms)
	return l.leavable(block, lower.Conditions(arms, otherwise))
}

func fallsThrough(clause *ast.CaseClause) bool {
	if len(clause.Body) == 0 {
		return false
	}
	last, ok := clause.Body[len(clause.Body)-1].(*ast.BranchStmt)
	return ok && last.Tok == token.FALLTHROUGH
}

func (l lowerer) leavable(block *ast.BlockStmt, body []ir.Node) []ir.Node {
	if !l.leave.isUsed {
		return body
	}
	return []ir.Node{&ir.Labeled{Pos: l.pos(block), Label: l.leave.label, Body: body}}
}

func (l lowerer) switchOf(s *ast.SwitchStmt) []ir.Node {
	body, test := l.statement(s.Init, ""), l.expr
	if s.Tag != nil {
		subject := l.temporary("subject", l.pos(s))
		body = append(body, assign(subject.Pos, subject, l.expr(s.Tag)))
		test = func(label ast.Expr) ir.Node { return l.operation(l.pos(label), token.EQL, subject, l.expr(label)) }
	}
	return append(body, l.cases(s.Body, test, func(lowerer, *ast.CaseClause) []ir.Node { return nil })...)
}

func (l lowerer) typeSwitch(s *ast.TypeSwitchStmt) []ir.Node {
	body := l.statement(s.Init, "")
	var name, guard ast.Expr
	switch header := s.Assign.(type) {
	case *ast.AssignStmt:
		name, guard = header.Lhs[0], header.Rhs[0]
	case *ast.ExprStmt:
		guard = header.X
	}
	assertion, ok := guard.(*ast.TypeAssertExpr)
	if !ok {
		return body
	}
	subject := l.temporary("subject", l.pos(s))
	test := func(label ast.Expr) ir.Node {
		if nameOf(label) == "nil" {
			return l.operation(l.pos(label), token.EQL, subject, l.expr(label))
		}
		return primitive(l.pos(label), "is", semantics.Is(l.typeOf(label)), subject)
	}
	enter := func(inner lowerer, clause *ast.CaseClause) []ir.Node {
		var v ir.Node = subject
		if name == nil {
			return nil
		} else if len(clause.List) == 1 {
			v = passing("assert", semantics.Assert(l.typeOf(clause.List[0])), subject)
		}
		return []ir.Node{inner.store(before(l.pos(clause)), name, v, true)}
	}
	return append(append(body, assign(subject.Pos, subject, l.expr(assertion.X))), l.cases(s.Body, test, enter)...)
}

// selectOf takes any of the clauses.
func (l lowerer) selectOf(s *ast.SelectStmt) []ir.Node {
	l.leave = &exit{label: lower.Unspellable("select", l.pos(s))}
	var arms []lower.Arm
	for _, statement := range s.Body.List {
		if clause, ok := statement.(*ast.CommClause); ok {
			inner, pos := l.inBlock(), l.pos(clause)
			arms = append(arms, lower.Arm{Pos: pos, Test: &ir.Unknown{Pos: before(pos)}, Body: append(inner.statement(clause.Comm, ""), inner.statements(clause.Body)...)})
		}
	}
	if len(arms) == 0 {
		return nil
	}
	return l.leavable(s.Body, lower.Conditions(arms[:len(arms)-1], arms[len(arms)-1].Body))
}
