package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

var (
	raw         = lower.Dialect{Special: "\r", DropsCR: true}
	interpreted = lower.Dialect{Special: "\\\r", Escape: func(rest string) (string, int) {
		if strings.HasPrefix(rest, `\'`) {
			return "'", len(`\'`)
		}
		code, multibyte, tail, err := strconv.UnquoteChar(rest, '"')
		switch {
		case err != nil:
			return "", 0
		case multibyte:
			return string(code), len(rest) - len(tail)
		}
		return string([]byte{byte(code)}), len(rest) - len(tail)
	}}
)

// basic lowers a literal. A character is a string of one, as a piece of a string is.
func (l lowerer) basic(e *ast.BasicLit) ir.Node {
	if e.Kind == token.STRING || e.Kind == token.CHAR {
		return l.stringOf(e)
	}
	number := &ir.Number{Pos: l.pos(e)}
	if integer, err := strconv.ParseInt(e.Value, 0, 64); err == nil {
		number.Value = float64(integer)
	} else {
		number.Value, _ = strconv.ParseFloat(e.Value, 64)
	}
	return number
}

func (l lowerer) stringOf(e *ast.BasicLit) *ir.Str {
	whole := l.span(l.pos(e))
	inside, dialect := whole, interpreted
	inside.Start = min(whole.Start+1, whole.End)
	inside.End = max(whole.End-1, inside.Start)
	if strings.HasPrefix(e.Value, "`") {
		dialect = raw
	}
	return lower.Str(dialect.Decode(inside), whole)
}

// characterRange lowers "c >= 'a' && c <= 'z'" to a test for one of those characters, and its opposite likewise. It returns nil for any other test.
func (l lowerer) characterRange(e *ast.BinaryExpr) ir.Node {
	if e.Op != token.LAND && e.Op != token.LOR {
		return nil
	}
	lower, upper := token.GEQ, token.LEQ
	if e.Op == token.LOR {
		lower, upper = token.LSS, token.GTR
	}
	subject, low := l.bound(e.X, lower)
	other, high := l.bound(e.Y, upper)
	if subject == nil || other == nil || l.text(subject) != l.text(other) {
		return nil
	}
	alphabet := &ir.Str{Pos: l.pos(e.Y)}
	for c := int(low); c <= int(high); c++ {
		alphabet.Text.Value += string(rune(c))
	}
	var test ir.Node = &ir.Binary{Pos: l.pos(e), Op: ir.In, X: l.expr(subject), Y: alphabet}
	if e.Op == token.LOR {
		test = &ir.Unary{Pos: l.pos(e), Op: ir.Not, X: test}
	}
	return test
}

var mirrored = map[token.Token]token.Token{token.GEQ: token.LEQ, token.LEQ: token.GEQ, token.LSS: token.GTR, token.GTR: token.LSS}

// bound returns what a test compares with an ASCII character by an operator, or nil.
func (l lowerer) bound(e ast.Expr, op token.Token) (subject ast.Expr, limit byte) {
	test, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok || test.Op != op && test.Op != mirrored[op] {
		return nil, 0
	}
	subject, other := test.X, test.Y
	if test.Op != op {
		subject, other = other, subject
	}
	if character, ok := other.(*ast.BasicLit); ok && character.Kind == token.CHAR && len(character.Value) == len("'a'") {
		return subject, character.Value[1]
	}
	return nil, 0
}

// composite lowers a literal of a type, which is nil where the literal around it hides it behind a name.
func (l lowerer) composite(e *ast.CompositeLit, written ast.Expr) ir.Node {
	pos := l.pos(e)
	switch t := written.(type) {
	case *ast.StarExpr:
		return passing("&", semantics.AddressOf(nil), l.composite(e, t.X))
	case *ast.ArrayType:
		return l.list(e, t.Elt)
	case *ast.MapType:
		return l.table(e, t.Key, t.Value)
	}
	if slices.ContainsFunc(e.Elts, func(element ast.Expr) bool {
		pair, ok := element.(*ast.KeyValueExpr)
		return ok && (!is[*ast.Ident](pair.Key))
	}) {
		return l.table(e, nil, nil)
	}
	call := &ir.Call{Pos: pos, New: true}
	for _, element := range e.Elts {
		arg := ir.Arg{}
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			arg.Name, arg.NamePos, element = nameOf(pair.Key), l.pos(pair.Key), pair.Value
		}
		arg.Value = l.element(element, nil)
		call.Args = append(call.Args, arg)
	}
	if written != nil && !l.isType(written) {
		call.Fn = l.expr(written)
		return passing("composite", semantics.Composite, call)
	}
	var names []string
	var operands []ir.Node
	for _, arg := range call.Args {
		names, operands = append(names, arg.Name), append(operands, arg.Value)
	}
	return primitive(pos, "literal", semantics.Literal(l.typeOf(written), names), operands...)
}

func (l lowerer) element(e, written ast.Expr) ir.Node {
	if literal, ok := e.(*ast.CompositeLit); ok && literal.Type == nil {
		if l, ok := l.deeper(e); ok {
			return l.composite(literal, written)
		}
	}
	return l.value(e)
}

func (l lowerer) list(e *ast.CompositeLit, element ast.Expr) ir.Node {
	list := &ir.List{Pos: l.pos(e)}
	for _, item := range e.Elts {
		if pair, ok := item.(*ast.KeyValueExpr); ok {
			item = pair.Value
		}
		list.Items = append(list.Items, l.element(item, element))
	}
	return list
}

func (l lowerer) table(e *ast.CompositeLit, key, element ast.Expr) ir.Node {
	table := &ir.Dict{Pos: l.pos(e)}
	for _, item := range e.Elts {
		if pair, ok := item.(*ast.KeyValueExpr); ok {
			table.Entries = append(table.Entries, ir.Entry{Key: l.element(pair.Key, key), Value: l.element(pair.Value, element)})
		}
	}
	return table
}
