package shape

import (
	"slices"
	"strconv"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// mostValues bounds the assignments of one variable, and the returns of one function, that are kept.
const mostValues = 16

// testOps are the operators that have an Op of their own.
var testOps = map[ir.Op]model.Op{
	ir.Not: model.OpNot, ir.TypeOf: model.OpTypeTest,
	ir.And: model.OpAnd, ir.Or: model.OpOr, ir.Coalesce: model.OpOr, ir.Equal: model.OpEqual, ir.In: model.OpIn, ir.InstanceOf: model.OpTypeTest,
	ir.Less: model.OpLess, ir.LessEqual: model.OpLess, ir.Greater: model.OpLess, ir.GreaterEqual: model.OpLess,
}

// expr returns the model of a node, and nil for nil.
func (p *program) expr(n *node) *model.Expr {
	if n == nil {
		return nil
	}
	if n.expr == nil {
		n.expr = p.build(n)
	}
	return n.expr
}

func (p *program) exprs(nodes []*node) []*model.Expr {
	all := make([]*model.Expr, len(nodes))
	for i, n := range nodes {
		all[i] = p.expr(n)
	}
	return all
}

func (p *program) build(n *node) *model.Expr {
	op, name, parts := model.OpOther, "", n.children
	switch e := n.Node.(type) {
	case *ir.Name:
		return p.variable(n.variable, e.Name)
	case *ir.Call:
		return p.call(n, e)
	case *ir.Dict:
		return p.object(n, e)
	case *ir.Func:
		return &model.Expr{Op: model.OpFunction, Label: e.Name, Operands: p.lastStatements(parts), Values: p.returns(n, nil)}
	case *ir.Assign:
		if e.Update { // "++count" is as good as "count"
			return p.expr(parts[0])
		}
	case *ir.Primitive:
		if e.Passes {
			return p.expr(parts[0])
		}
	case *ir.Enter:
		return p.expr(parts[0])
	case *ir.None:
		op = model.OpNull
	case *ir.Bool:
		op, name = model.OpBool, strconv.FormatBool(e.Value)
	case *ir.Number:
		op, name = model.OpNumber, strconv.FormatFloat(e.Value, 'f', -1, 64)
	case *ir.Str:
		op, name = model.OpString, e.Text.Value
	case *ir.Regex:
		op, name = model.OpString, e.Pattern
	case *ir.This:
		op = model.OpVariable
	case *ir.Attr, *ir.Index:
		if op, name = model.OpField, fieldName(e); name != model.AnyKey {
			parts = parts[:1]
		}
	case *ir.Slice:
		if op, name = model.OpCall, "?.slice"; isNegative(e.Step) {
			name = "?.reverse"
		}
	case *ir.Unary:
		op = testOps[e.Op]
	case *ir.Binary:
		switch op = testOps[e.Op]; {
		case e.Op == ir.Greater || e.Op == ir.GreaterEqual:
			parts = []*node{parts[1], parts[0]}
		case e.Op == ir.Subtract:
			op, name = model.OpArithmetic, "-"
		case op == model.OpOther:
			op = model.OpArithmetic
		}
	case *ir.Class:
		parts = parts[:len(e.Bases)]
	case *ir.Return:
		op = model.OpReturn
	case *ir.Throw:
		op = model.OpThrow
	case *ir.Break:
		op = model.OpBreak
	}
	return &model.Expr{Op: op, Name: name, Operands: p.exprs(parts)}
}

func isNegative(number ir.Node) bool {
	switch e := number.(type) {
	case *ir.Unary:
		return e.Op == ir.Negate
	case *ir.Number:
		return e.Value < 0
	}
	return false
}

// fieldName returns the member or key that a node takes, and "" if it takes none.
func fieldName(access ir.Node) string {
	switch e := access.(type) {
	case *ir.Attr:
		return e.Name
	case *ir.Index:
		return keyName(e.Key)
	}
	return ""
}

func keyName(key ir.Node) string {
	if text, constant := key.(*ir.Str); constant {
		return text.Text.Value
	}
	return model.AnyKey
}

func entry(name string, value *model.Expr) *model.Expr {
	return &model.Expr{Op: model.OpEntry, Name: name, Operands: []*model.Expr{value}}
}

func (p *program) object(n *node, dict *ir.Dict) *model.Expr {
	object, rest := &model.Expr{}, n.children
	for _, e := range dict.Entries {
		if e.Key == nil {
			object.Operands, rest = append(object.Operands, p.expr(rest[0])), rest[1:]
		} else {
			object.Operands, rest = append(object.Operands, entry(keyName(e.Key), p.expr(rest[1]))), rest[2:]
		}
	}
	return object
}

func (p *program) call(n *node, e *ir.Call) *model.Expr {
	callee := n.children[0]
	if is[*ir.Attr](callee) {
		callee = callee.children[0]
	}
	call := &model.Expr{Op: model.OpCall, Name: p.calleeName(n), Operands: []*model.Expr{p.expr(callee)}}
	for i, arg := range e.Args {
		value := p.expr(n.children[i+1])
		if arg.Name != "" {
			value = entry(arg.Name, value)
		}
		call.Operands = append(call.Operands, value)
	}
	if function := p.ownCallee(n); function != nil {
		p.pending = append(p.pending, func() { call.Label, call.Values = p.expr(function).Label, p.expr(function).Values })
	}
	return call
}

func (n *node) span() model.Span {
	return model.Span{File: n.file, Start: int(n.Range().Start), End: int(n.Range().End)}
}

// ownCallee returns the function of the program that a call calls, or nil. One
// that is only called back, by a library or by a method such as "map", does not count.
func (p *program) ownCallee(call *node) *node {
	if !is[*ir.Call](call) || p.callees.library[call.span()] != "" {
		return nil
	}
	function := p.innermost(p.callees.own[call.span()])
	if !is[*ir.Func](function) || slices.Contains(call.children[1:], function) {
		return nil
	}
	return function
}

// calleeName is "" for the program's own function, and for an unknown one in a variable.
func (p *program) calleeName(call *node) string {
	callee := call.children[0]
	if name := p.callees.library[call.span()]; name != "" {
		return name
	}
	if p.ownCallee(call) != nil {
		return ""
	}
	switch e := callee.Node.(type) {
	case *ir.Attr:
		return "?." + e.Name
	case *ir.Name:
		if callee.variable.isBuiltin() {
			return e.Name
		}
	}
	return ""
}

func (v *variable) isBuiltin() bool { return v.isGlobal && !v.isImported && len(v.writes) == 0 }

func (p *program) variable(v *variable, name string) *model.Expr {
	switch {
	case v.expr != nil:
	case v.isBuiltin():
		v.expr = &model.Expr{Op: model.OpBuiltin, Name: name}
	default:
		v.expr = &model.Expr{Op: model.OpVariable, Label: name}
		p.pending = append(p.pending, func() { p.fillVariable(v) })
	}
	return v.expr
}

func (p *program) fillVariable(v *variable) {
	for _, write := range v.writes[:min(len(v.writes), mostValues)] {
		if value := p.assigned(write); value != nil {
			v.expr.Values = append(v.expr.Values, value)
		}
	}
	for _, read := range v.reads {
		member := read.parent
		if v.isGlobal || len(v.expr.Operands) == mostValues || fieldName(member.Node) == "" || member.children[0] != read {
			continue
		}
		if is[*ir.Call](member.parent) && member.parent.role == statement && member.parent.children[0] == member {
			v.expr.Operands = append(v.expr.Operands, p.expr(member.parent))
		} else if member.role == target && is[*ir.Assign](member.parent) {
			v.expr.Operands = append(v.expr.Operands, entry(fieldName(member.Node), p.expr(member.parent.children[1])))
		}
	}
}

// assigned returns what a target, or a part of a pattern, is given. It is nil for a parameter.
func (p *program) assigned(n *node) *model.Expr {
	field := func(name string, of *model.Expr) *model.Expr {
		if of == nil {
			of = &model.Expr{Op: model.OpVariable}
		}
		return &model.Expr{Op: model.OpField, Name: name, Operands: []*model.Expr{of}}
	}
	switch parent := n.parent; parent.Node.(type) {
	case *ir.Assign:
		return p.expr(parent.children[1])
	case *ir.ForEach:
		return field(model.AnyKey, p.expr(parent.children[0]))
	case *ir.Default, *ir.Spread:
		return p.assigned(parent)
	case *ir.List, *ir.Dict:
		return field(n.patternKey(), p.assigned(parent))
	}
	return nil
}

// patternKey returns the key by which a pattern takes this part.
func (n *node) patternKey() string {
	if dict, ok := n.parent.Node.(*ir.Dict); ok {
		if i := slices.IndexFunc(dict.Entries, func(e ir.Entry) bool { return e.Value == n.Node }); i >= 0 {
			return keyName(dict.Entries[i].Key)
		}
	}
	return model.AnyKey
}

// returns adds what the statements below a node return.
func (p *program) returns(n *node, values []*model.Expr) []*model.Expr {
	for _, child := range n.children {
		switch {
		case child.role != statement || is[*ir.Func](child) || len(values) == mostValues:
		case is[*ir.Return](child):
			values = append(values, p.exprs(child.children)...)
		default:
			values = p.returns(child, values)
		}
	}
	return values
}

// lastStatements returns the few simple statements that a body ends with.
func (p *program) lastStatements(body []*node) []*model.Expr {
	const few = 3
	var last []*model.Expr
	for _, n := range body[max(len(body)-few, 0):] {
		switch n.Node.(type) {
		case *ir.Block:
			last = append(last, p.lastStatements(n.children)...)
		case *ir.Call, *ir.Assign, *ir.Seq, *ir.Return, *ir.Throw:
			last = append(last, p.expr(n))
		}
	}
	return last
}

// arms returns how the arms of the statement or expression with this test end.
func (p *program) arms(test *node) []*model.Expr {
	if test == nil {
		return nil
	}
	arms := test.parent.children[1:]
	switch choice := test.parent.Node.(type) {
	case *ir.If:
		return append(p.lastStatements(arms[:len(choice.Then)]), p.lastStatements(arms[len(choice.Then):])...)
	case *ir.Cond:
		return p.exprs(arms)
	}
	return nil
}

// test returns what a condition tests. That of a loop points at the whole loop, and that of a case at its label.
func (p *program) test(n *node) *model.Expr {
	if n == nil {
		return nil
	}
	if loop, ok := n.Node.(*ir.While); ok {
		return p.expr(n.child(loop.Test))
	}
	if is[*ir.Switch](n.parent) && n.role == operand {
		return &model.Expr{Op: model.OpEqual, Operands: []*model.Expr{p.expr(n.parent.children[0]), p.expr(n)}}
	}
	return p.expr(n)
}

// testsAround returns the tests that decide whether a node is evaluated, within its function.
func (p *program) testsAround(n *node) (tests []*model.Expr) {
	for ; n != nil && n.parent != nil && !is[*ir.Func](n); n = n.parent {
		and, _ := n.parent.Node.(*ir.Binary)
		if first := n.parent.children[0]; first != n && (is[*ir.If](n.parent) || is[*ir.Cond](n.parent) || and != nil && and.Op == ir.And) {
			tests = append(tests, p.expr(first))
		}
	}
	return tests
}
