package golang

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

func (l lowerer) block(list []ast.Stmt) []ir.Node { return l.inBlock().statements(list) }

// statements lowers a list in l's own scope. What is deferred runs at the end of the list.
//
// A goto leaves a Labeled: forwards one around all that stands before its label,
// and backwards one around all that follows it, as if the next round came to nothing new.
func (l lowerer) statements(list []ast.Stmt) []ir.Node {
	var body, deferred []ir.Node
	var labels []*ast.Ident
	for _, statement := range list {
		for labeled, ok := statement.(*ast.LabeledStmt); ok && l.function.jumps[labeled.Label.Name] == token.GOTO; labeled, ok = labeled.Stmt.(*ast.LabeledStmt) {
			if l, ok = l.deeper(labeled); ok {
				body, labels = []ir.Node{&ir.Labeled{Pos: before(l.pos(labeled)), Label: "goto " + labeled.Label.Name, Body: body}}, append(labels, labeled.Label)
			}
		}
		switch s := statement.(type) {
		case *ast.DeferStmt:
			deferred = append(deferred, l.expr(s.Call))
		case *ast.GoStmt:
			// It may wait for what the function sends later, and so runs again at the end.
			if pos, run := before(l.pos(s)), l.goroutine(s); l.function.sends {
				body, deferred = append(body, primitive(pos, "go early", semantics.GoEarly, run)), append(deferred, primitive(pos, "go", semantics.Go, run))
			} else {
				body = append(body, primitive(pos, "go", semantics.Go, run))
			}
		case *ast.DeclStmt:
			body = l.declaration(body, s)
		default:
			body = append(body, l.statement(statement, "")...)
		}
	}
	for _, label := range labels {
		body = []ir.Node{&ir.Labeled{Pos: before(l.pos(label)), Label: "goto " + label.Name, Body: body}}
	}
	if deferred == nil {
		return body
	}
	slices.Reverse(deferred)
	return []ir.Node{&ir.Try{Pos: before(l.pos(list[0])), Body: body, Finally: deferred}}
}

func (l lowerer) goroutine(s *ast.GoStmt) ir.Node {
	l.scope, l.item = l.scope.Frame(), nil
	body := []ir.Node{l.expr(s.Call)}
	return closure(l.pos(s), &ir.Code{Body: body, Slots: l.scope.Slots()})
}

// declaration adds the types that it declares to l.
func (l *lowerer) declaration(body []ir.Node, s *ast.DeclStmt) []ir.Node {
	d, ok := s.Decl.(*ast.GenDecl)
	if !ok {
		return body
	}
	for _, spec := range d.Specs {
		if t, ok := spec.(*ast.TypeSpec); ok {
			declared := &semantics.Type{} // It may refer to itself.
			l.types = &localType{l.types, t.Name.Name, declared}
			*declared = *l.withTypeParameters(t.TypeParams).typeOf(t.Type)
		}
	}
	l.eachValue(d, func(l lowerer, s *ast.ValueSpec) {
		for i, v := range l.initialValues(&body, s) {
			body = append(body, l.store(l.pos(s), s.Names[i], v, true))
		}
	})
	return body
}

// initialValues returns a value for each name of a declaration, and adds to body what must run first.
func (l lowerer) initialValues(body *[]ir.Node, s *ast.ValueSpec) []ir.Node {
	values := make([]ir.Node, len(s.Names))
	switch {
	case len(s.Values) == 0:
		for i, name := range s.Names {
			values[i] = zero(l.pos(name), l.typeOf(s.Type))
		}
	case len(s.Values) == len(s.Names):
		values = l.values(s.Values)
		for i := 0; s.Type != nil && i < len(values); i++ {
			values[i] = passing("as", semantics.As(l.typeOf(s.Type)), values[i])
		}
	default:
		for i, name := range s.Names {
			values[i] = l.temporary("result", l.pos(name))
		}
		*body = append(*body, assign(l.pos(s), &ir.List{Pos: before(l.pos(s)), Items: slices.Clone(values)}, l.several(s.Values[0], len(values))))
	}
	return values
}

// statement lowers one that may be nil, and that has a label or "".
func (l lowerer) statement(node ast.Stmt, label string) []ir.Node {
	if node == nil {
		return nil
	}
	l, ok := l.deeper(node)
	if !ok {
		return nil
	}
	switch s := node.(type) {
	case *ast.ExprStmt:
		return []ir.Node{l.expr(s.X)}
	case *ast.AssignStmt:
		return l.assignment(s)
	case *ast.IncDecStmt:
		op := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		return []ir.Node{l.update(l.pos(s), s.X, op, &ir.Number{Pos: before(l.pos(s)), Value: 1})}
	case *ast.ReturnStmt:
		return []ir.Node{l.returnOf(s)}
	case *ast.SendStmt:
		return []ir.Node{primitive(l.pos(s), "send", semantics.Send, l.expr(s.Chan), l.value(s.Value))}
	case *ast.BlockStmt:
		return l.block(s.List)
	case *ast.IfStmt:
		return l.inBlock().conditions(s)
	case *ast.ForStmt:
		return l.inBlock().forLoop(s, label)
	case *ast.RangeStmt:
		return []ir.Node{l.rangeLoop(s, label)}
	case *ast.SwitchStmt:
		return l.inBlock().switchOf(s)
	case *ast.TypeSwitchStmt:
		return l.inBlock().typeSwitch(s)
	case *ast.SelectStmt:
		return l.selectOf(s)
	case *ast.LabeledStmt:
		return []ir.Node{&ir.Labeled{Pos: l.pos(s), Label: s.Label.Name, Body: l.statement(s.Stmt, s.Label.Name)}}
	case *ast.BranchStmt:
		return l.jump(s)
	case *ast.DeferStmt, *ast.GoStmt, *ast.DeclStmt:
		return l.statements([]ast.Stmt{s})
	}
	return nil
}

func (l lowerer) jump(s *ast.BranchStmt) []ir.Node {
	jump := &ir.Break{Pos: l.pos(s)}
	switch {
	case s.Tok == token.FALLTHROUGH:
		return nil
	case s.Label != nil && s.Tok == token.BREAK:
		jump.Label = s.Label.Name
	case s.Label != nil:
		jump.Label = s.Tok.String() + " " + s.Label.Name
	case s.Tok == token.CONTINUE:
		return []ir.Node{&ir.Continue{Pos: jump.Pos}}
	case l.leave != nil:
		jump.Label, l.leave.isUsed = l.leave.label, true
	}
	return []ir.Node{jump}
}

// appendCall returns the call of append that is the one value of an assignment, or nil.
func appendCall(s *ast.AssignStmt) *ast.CallExpr {
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 && s.Tok == token.ASSIGN {
		if call, ok := s.Rhs[0].(*ast.CallExpr); ok && nameOf(call.Fun) == "append" && len(call.Args) > 0 {
			return call
		}
	}
	return nil
}

func (l lowerer) assignment(s *ast.AssignStmt) []ir.Node {
	pos, declares := l.pos(s), s.Tok == token.DEFINE
	switch call := appendCall(s); {
	case len(s.Lhs) == 0 || len(s.Rhs) == 0:
		return nil
	case s.Tok != token.ASSIGN && !declares:
		return []ir.Node{l.update(pos, s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, l.expr(s.Rhs[0]))}
	case call != nil && !l.isLocal("append") && l.text(call.Args[0]) == l.text(s.Lhs[0]):
		how := semantics.InPlace
		if l.isLocal(nameOf(s.Lhs[0])) {
			how = semantics.InLocal
		}
		return []ir.Node{l.storeAsIs(pos, s.Lhs[0], primitive(l.pos(call), "append", semantics.Append(call.Ellipsis.IsValid(), how), l.values(call.Args)...), false)}
	case len(s.Lhs) == 1:
		return []ir.Node{l.store(pos, s.Lhs[0], l.value(s.Rhs[0]), declares)}
	}
	var all ir.Node
	if len(s.Rhs) == 1 {
		all = l.several(s.Rhs[0], len(s.Lhs))
	} else {
		all = &ir.List{Pos: l.between(s.Rhs[0].Pos(), s.End()), Items: l.values(s.Rhs)}
	}
	targets := &ir.List{Pos: l.between(s.Pos(), s.TokPos)}
	body := []ir.Node{assign(pos, targets, all)}
	for _, e := range s.Lhs {
		var target ir.Node
		switch name := nameOf(e); {
		case name == "_":
		case name != "" && l.changed[name] == 0:
			target = l.target(e, declares)
		default:
			target = l.temporary("result", l.pos(e))
			body = append(body, l.store(l.pos(e), e, target, declares))
		}
		targets.Items = append(targets.Items, target)
	}
	return body
}

// several lowers an expression that has some results to a list of them.
func (l lowerer) several(node ast.Expr, count int) ir.Node {
	switch e := ast.Unparen(node).(type) {
	case *ast.IndexExpr:
		return primitive(l.pos(e), "lookup", semantics.Lookup, l.expr(e.X), l.expr(e.Index))
	case *ast.TypeAssertExpr:
		return passing("try", semantics.TryAssert(l.typeOf(e.Type)), l.expr(e.X))
	}
	return passing("unpack", semantics.Unpack(count), l.expr(node))
}

func (l lowerer) update(pos ir.Pos, target ast.Expr, op token.Token, operand ir.Node) ir.Node {
	old := l.expr(target)
	value := l.operation(pos, op, old, operand)
	if is[*ast.StarExpr](ast.Unparen(target)) || l.item != nil && is[*ast.IndexExpr](target) {
		return l.storeAsIs(pos, target, value, false)
	}
	return lower.Assign(&ir.Assign{Pos: pos, Target: old, Value: value, Update: true})
}

// store gives a variable that is changed in place a copy of the value.
func (l lowerer) store(pos ir.Pos, target ast.Expr, value ir.Node, declares bool) ir.Node {
	if how := l.changed[nameOf(target)]; how != 0 && !isNode[*ir.List](value) {
		value = passing("copy", semantics.Copy(how&appendedTo != 0), value)
	}
	return l.storeAsIs(pos, target, value, declares)
}

func (l lowerer) storeAsIs(pos ir.Pos, target ast.Expr, value ir.Node, declares bool) ir.Node {
	if pointer, ok := ast.Unparen(target).(*ast.StarExpr); ok {
		return primitive(pos, "store", semantics.Store, l.expr(pointer.X), value)
	}
	if nameOf(target) == "_" {
		return value
	}
	return assign(pos, l.target(target, declares), value)
}

func (l lowerer) target(e ast.Expr, declares bool) ir.Node {
	name, isName := e.(*ast.Ident)
	if isName && l.failed != nil && *l.failed == name.Name {
		*l.failed = ""
	}
	if isName && declares {
		return l.declare(name)
	}
	if element, ok := e.(*ast.IndexExpr); ok {
		if l.item != nil && l.item.standingFor(l, element) != nil {
			l.item.isStale = true
		}
		return &ir.Index{Pos: l.pos(e), X: l.expr(element.X), Key: l.expr(element.Index)}
	}
	return l.expr(e)
}
