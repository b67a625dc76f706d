package lower

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// Operation applies a binary operator, given as either language spells it.
func Operation(pos ir.Pos, operator string, x, y ir.Node) ir.Node {
	op, negated := binaryOp(operator)
	binary := &ir.Binary{Pos: pos, Op: op, X: x, Y: y}
	if negated {
		return &ir.Unary{Pos: pos, Op: ir.Not, X: binary}
	}
	return binary
}

// Update lowers "x op= y".
func Update(n syntax.Node, expr func(syntax.Node) ir.Node) ir.Node {
	target := expr(n.Child(syntax.LeftField))
	value := Operation(n.Pos(), strings.TrimSuffix(operator(n), "="), target, expr(n.Child(syntax.RightField)))
	return Assign(&ir.Assign{Pos: n.Pos(), Target: target, Value: value, Update: true})
}

// Assign returns assign, or an Unknown where broken source left it no valid target.
func Assign(assign *ir.Assign) ir.Node {
	switch assign.Target.(type) {
	case *ir.Name, *ir.Attr, *ir.Index, *ir.List, *ir.Dict:
		return assign
	}
	return &ir.Unknown{Pos: assign.Pos, Parts: []ir.Node{assign.Target, assign.Value}}
}

// Unary applies a prefix operator, given as either language spells it.
func Unary(pos ir.Pos, operator string, x ir.Node) ir.Node {
	op := ir.Other
	switch operator {
	case "!", "not":
		op = ir.Not
	case "-":
		if number, ok := x.(*ir.Number); ok {
			return &ir.Number{Pos: pos, Value: -number.Value}
		}
		op = ir.Negate
	case "+":
		op = ir.ToNumber
	case "typeof":
		op = ir.TypeOf
	}
	return &ir.Unary{Pos: pos, Op: op, X: x}
}

// Decorate applies a decorator, which stands at pos, to a function or class.
func Decorate(pos ir.Pos, decorator, value ir.Node) ir.Node {
	return &ir.Call{Pos: pos, Fn: decorator, Args: []ir.Arg{{Value: value}}, Decorator: true}
}

func binaryOp(operator string) (op ir.Op, negated bool) {
	switch operator {
	case "+":
		return ir.Add, false
	case "-":
		return ir.Subtract, false
	case "*":
		return ir.Multiply, false
	case "/":
		return ir.Divide, false
	case "%":
		return ir.Modulo, false
	case "**":
		return ir.Power, false
	case "|":
		return ir.BitOr, false
	case "&&", "and":
		return ir.And, false
	case "||", "or":
		return ir.Or, false
	case "??":
		return ir.Coalesce, false
	}
	return comparisonOp(operator)
}

func comparisonOp(operator string) (op ir.Op, negated bool) {
	switch operator {
	case "==", "===", "is":
		return ir.Equal, false
	case "!=", "!==", "<>", "is not":
		return ir.Equal, true
	case "<":
		return ir.Less, false
	case "<=":
		return ir.LessEqual, false
	case ">":
		return ir.Greater, false
	case ">=":
		return ir.GreaterEqual, false
	case "in":
		return ir.In, false
	case "not in":
		return ir.In, true
	case "instanceof":
		return ir.InstanceOf, false
	}
	return ir.Other, false
}
