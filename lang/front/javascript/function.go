package javascript

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// function lowers a declaration, function expression, arrow function or method.
func (l lowerer) function(n syntax.Node) *ir.Func {
	function := &ir.Func{
		Pos: n.Pos(), Arrow: n.Kind() == syntax.Lambda, Generator: n.HasToken("*"),
		Lower: func() *ir.Code { return l.inFrame().code(n) },
	}
	if name := n.Child(syntax.NameField); name.Kind() != syntax.ComputedPropertyName {
		function.Name, function.NamePos = propertyName(name), name.Pos()
	}
	return function
}

// named lowers a value, and names a function or class after what it initialises.
func (l lowerer) named(value, name syntax.Node) ir.Node {
	node := l.expr(value)
	if kind := unwrap(value).Kind(); kind != syntax.Lambda && kind != syntax.Function && kind != syntax.Class {
		return node
	}
	if name.Kind() == syntax.Member {
		name = name.Nth(1)
	}
	if name.Kind() != syntax.Identifier && name.Kind() != syntax.String {
		return node
	}
	return withName(node, propertyName(name), name.Pos())
}

func withName(node ir.Node, name string, pos ir.Pos) ir.Node {
	if function, ok := node.(*ir.Func); ok && function.Name == "" {
		function.Name, function.NamePos = name, pos
	} else if class, ok := node.(*ir.Class); ok && class.Name == "" {
		class.Name, class.NamePos = name, pos
	}
	return node
}

// code lowers the inside of a function, in l's own frame.
func (l lowerer) code(n syntax.Node) *ir.Code {
	lone, list, body := n.Child(syntax.ParameterField), n.Child(syntax.ParametersField), n.Child(syntax.BodyField)
	patternNames(lone, l.declare)
	patternNames(list, l.declare)
	if body.Kind() == syntax.Block {
		l.declareHoisted(body)
	}
	code := &ir.Code{}
	if name := n.Child(syntax.NameField); n.Kind() == syntax.Function && name.Exists() {
		code.Self = l.implicit(identifier(name), name.Pos())
	}
	if n.Kind() != syntax.Lambda && usesArguments(n) {
		code.Arguments = l.implicit("arguments", n.Pos())
	}
	code.Params, code.Returns = l.parameters(lone, list), l.typeName(n.Child(syntax.ReturnTypeField))
	if body.Kind() == syntax.Block {
		code.Body = l.withProperties(l.statements(body), list)
	} else {
		code.Body = []ir.Node{&ir.Return{Pos: body.Pos(), X: l.expr(body)}}
	}
	code.Slots = l.scope.Slots()
	return code
}

// implicit declares a name that a call binds by itself. It returns nil if a variable hides it.
func (l lowerer) implicit(name string, pos ir.Pos) *ir.Name {
	if l.scope.Declares(name) {
		return nil
	}
	l.scope.Declare(name)
	return l.scope.Resolve(name, pos)
}

func (l lowerer) parameters(lone, list syntax.Node) []ir.Param {
	if lone.Exists() {
		return []ir.Param{l.parameter(lone)}
	}
	params := make([]ir.Param, 0, list.Count())
	for n := range list.Children() {
		// TypeScript's "this: T" takes no argument.
		if n.Kind() != syntax.Error && n.Child(syntax.PatternField).Kind() != syntax.This {
			params = append(params, l.parameter(n))
		}
	}
	return params
}

func (l lowerer) parameter(n syntax.Node) ir.Param {
	param, pattern := ir.Param{Pos: n.Pos()}, n
	switch n.Kind() {
	case syntax.Parameter:
		pattern = n.Child(syntax.PatternField)
		param.Default, param.Type = l.optional(n.Child(syntax.ValueField)), l.typeName(n.Child(syntax.TypeField))
	case syntax.AssignmentPattern:
		pattern, param.Default = n.First(), l.expr(n.Child(syntax.RightField))
	}
	if pattern.Kind() == syntax.Spread {
		pattern, param.Kind = pattern.First(), ir.RestList
	}
	if pattern.Kind() == syntax.Identifier {
		param.Name = identifier(pattern)
	}
	param.Target = l.target(pattern)
	return param
}

// withProperties adds to a constructor's body the assignments that TypeScript's
// "private x" parameters stand for. They follow the call of super.
func (l lowerer) withProperties(body []ir.Node, parameters syntax.Node) []ir.Node {
	var stores []ir.Node
	for n := range parameters.Children() {
		if n.Kind() == syntax.Parameter && (n.Find(syntax.Modifier).Exists() || n.HasToken("readonly")) {
			value := l.variable(n.Child(syntax.PatternField))
			field := &ir.Attr{Pos: value.Pos, X: &ir.This{Pos: value.Pos}, Name: value.Name}
			stores = append(stores, &ir.Assign{Pos: n.Pos(), Target: field, Value: value, Type: l.typeName(n.Child(syntax.TypeField))})
		}
	}
	if len(stores) == 0 {
		return body
	}
	return slices.Insert(body, slices.IndexFunc(body, callsSuper)+1, stores...)
}

func callsSuper(node ir.Node) bool {
	call, ok := node.(*ir.Call)
	if ok {
		_, ok = call.Fn.(*ir.Super)
	}
	return ok
}
