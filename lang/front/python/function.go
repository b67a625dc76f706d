package python

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// definition lowers a function or class, with its decorators applied.
func (l lowerer) definition(n syntax.Node) (name syntax.Node, value ir.Node) {
	decorators := n.FindAll(syntax.Decorator)
	if n.Kind() == syntax.DecoratedDefinition {
		n = n.Child(syntax.DefinitionField)
	}
	if n.Kind() == syntax.ClassDeclaration {
		value = l.class(n)
	} else {
		value = l.function(n)
	}
	for _, decorator := range slices.Backward(decorators) {
		pos, expression := decorator.Pos(), decorator.First()
		pos.End = max(expression.Pos().End, pos.Start) // without the line end
		value = lower.Decorate(pos, l.expr(expression), value)
	}
	return n.Child(syntax.NameField), value
}

// function lowers a def or a lambda.
func (l lowerer) function(n syntax.Node) ir.Node {
	if l.inLoop {
		if frozen := defaultVariables(n); len(frozen) > 0 {
			return l.freeze(n, frozen)
		}
	}
	return l.closure(n)
}

func (l lowerer) closure(n syntax.Node) *ir.Func {
	function := &ir.Func{Pos: n.Pos(), Lower: func() *ir.Code { return l.code(n) }}
	if n.Kind() == syntax.FunctionDeclaration {
		name, body := n.Child(syntax.NameField), n.Child(syntax.BodyField)
		function.Name, function.NamePos = identifier(name), name.Pos()
		function.Doc, function.Generator = l.docstring(body), yields(body)
	}
	return function
}

// defaultVariables returns the variables that defaults are taken from, as in "name=name" or "name=tool.name".
func defaultVariables(function syntax.Node) (variables []syntax.Node) {
	for parameter := range function.Child(syntax.ParametersField).Children() {
		value := parameter.Child(syntax.ValueField)
		for value.Kind() == syntax.Member || value.Kind() == syntax.Subscript {
			value = value.First()
		}
		if value.Kind() == syntax.Identifier {
			variables = append(variables, value)
		}
	}
	return variables
}

// freeze makes the function inside a call that copies variables. The IR
// evaluates a default at each call but Python does so once, and a loop that
// makes functions relies on that.
func (l lowerer) freeze(n syntax.Node, variables []syntax.Node) ir.Node {
	inner := lowerer{scope: l.scope.Frame()}
	call, code := &ir.Call{Pos: n.Pos()}, &ir.Code{}
	for _, variable := range variables {
		if name := identifier(variable); !inner.scope.Declares(name) {
			inner.scope.Declare(name)
			code.Params = append(code.Params, ir.Param{Pos: variable.Pos(), Name: name, Target: inner.variable(variable)})
			call.Args = append(call.Args, ir.Arg{Value: l.variable(variable)})
		}
	}
	code.Slots, code.Body = inner.scope.Slots(), []ir.Node{&ir.Return{Pos: n.Pos(), X: inner.closure(n)}}
	call.Fn = &ir.Func{Pos: ir.Pos{Start: n.Pos().Start, End: n.Pos().Start}, Lower: func() *ir.Code { return code }}
	return call
}

func yields(body syntax.Node) (found bool) {
	body.Walk(func(n syntax.Node) bool {
		kind := n.Kind()
		found = found || kind == syntax.Yield
		return kind != syntax.FunctionDeclaration && kind != syntax.Lambda
	})
	return found
}

func (l lowerer) docstring(body syntax.Node) *ir.Str {
	first := body.First()
	if first.Kind() != syntax.ExpressionStatement {
		return nil
	}
	literal := first.First()
	for literal.Kind() == syntax.Parenthesized {
		literal = literal.First()
	}
	// An f-string is no docstring, and lowering one here would repeat the work of the body.
	interpolated := false
	literal.Walk(func(n syntax.Node) bool {
		interpolated = interpolated || n.Kind() != syntax.String
		return !interpolated
	})
	if interpolated || literal.Kind() != syntax.String && literal.Kind() != syntax.ConcatenatedString {
		return nil
	}
	doc, _ := l.expr(literal).(*ir.Str)
	return doc
}

func (l lowerer) code(n syntax.Node) *ir.Code {
	header, inner := lowerer{scope: l.scope.Header()}, lowerer{scope: l.scope.Frame()}
	code := &ir.Code{
		Params:  inner.parameters(n.Child(syntax.ParametersField), header),
		Returns: header.annotation(n.Child(syntax.ReturnTypeField)),
	}
	inner.declareLocals(n)
	if body := n.Child(syntax.BodyField); n.Kind() == syntax.Lambda {
		code.Body = []ir.Node{&ir.Return{Pos: body.Pos(), X: inner.expr(body)}}
	} else {
		code.Body = inner.suite(n)
	}
	code.Slots = inner.scope.Slots()
	return code
}

// parameters declares the parameters in l, and lowers their types and defaults in header.
func (l lowerer) parameters(list syntax.Node, header lowerer) []ir.Param {
	params := make([]ir.Param, 0, list.Count())
	plain := ir.Positional
	for n := range list.Children() {
		name, kind := n, plain
		if n.Kind() == syntax.DefaultParameter || n.Kind() == syntax.TypedParameter {
			name = n.First()
		}
		switch name.Kind() {
		case syntax.KeywordSeparator:
			plain = ir.KeywordOnly
		case syntax.Spread:
			name, kind, plain = name.First(), ir.RestList, ir.KeywordOnly
		case syntax.DictSpread:
			name, kind = name.First(), ir.RestDict
		}
		if name.Kind() != syntax.Identifier {
			continue
		}
		l.scope.Declare(identifier(name))
		params = append(params, ir.Param{
			Pos: n.Pos(), Kind: kind, Name: identifier(name), Target: l.variable(name),
			Default: header.optional(n.Child(syntax.ValueField)), Type: header.annotation(n.Child(syntax.TypeField)),
		})
	}
	return params
}

// annotation lowers a type, which may be absent, and unquotes a dotted name.
func (l lowerer) annotation(n syntax.Node) ir.Node {
	const maxQuoted = 200 // bytes; it bounds the depth of the result
	node := l.optional(n)
	quoted, ok := node.(*ir.Str)
	if !ok || len(quoted.Text.Value) > maxQuoted || strings.ContainsFunc(quoted.Text.Value, isNotInDottedName) {
		return node
	}
	names := strings.Split(quoted.Text.Value, ".")
	if slices.Contains(names, "") {
		return node
	}
	node = l.scope.Resolve(names[0], quoted.Pos)
	for _, name := range names[1:] {
		node = &ir.Attr{Pos: quoted.Pos, X: node, Name: name}
	}
	return node
}

func isNotInDottedName(r rune) bool {
	return r != '.' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}
