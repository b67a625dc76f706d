package javascript

import (
	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// typeName returns the plain or dotted name in a type, or nil.
func (l lowerer) typeName(n syntax.Node) ir.Node {
	switch n.Kind() {
	case syntax.Identifier, syntax.Member:
		return l.expr(n)
	case syntax.TypeAnnotation:
		return l.typeName(n.First())
	case syntax.GenericType:
		if n.First().Text() == "Promise" {
			return l.typeName(n.Find(syntax.TypeArguments).First())
		}
		return l.typeName(n.First())
	case syntax.UnionType:
		if a, b := n.First(), n.Nth(1); isNullish(b) {
			return l.typeName(a)
		} else if isNullish(a) {
			return l.typeName(b)
		}
	}
	return nil
}

func isNullish(n syntax.Node) bool {
	return !n.Exists() || n.Text() == "null" || n.Text() == "undefined"
}

// enum lowers an enum to a Dict. A member may repeat an earlier one by name.
func (l lowerer) enum(n syntax.Node) ir.Node {
	name := n.Child(syntax.NameField)
	dict := &ir.Dict{Pos: n.Pos()}
	earlier := map[string]ir.Node{}
	var next ir.Node = &ir.Number{Pos: n.Pos()}
	for member := range n.Child(syntax.BodyField).Children() {
		key, value := member, next
		if member.Kind() == syntax.EnumAssignment {
			key = member.First()
			initializer := member.Child(syntax.ValueField)
			if value = earlier[initializer.Text()]; value == nil {
				value = l.expr(initializer)
			}
		}
		next = &ir.Unknown{Pos: member.Pos()}
		switch constant := value.(type) {
		case *ir.Number:
			next = &ir.Number{Pos: member.Pos(), Value: constant.Value + 1}
			earlier[key.Text()], earlier[name.Text()+"."+key.Text()] = value, value
		case *ir.Str:
			earlier[key.Text()], earlier[name.Text()+"."+key.Text()] = value, value
		}
		dict.Entries = append(dict.Entries, ir.Entry{Key: l.key(key), Value: value})
	}
	return &ir.Assign{Pos: n.Pos(), Target: l.variable(name), Value: dict}
}

// namespace lowers a namespace as the compiler does: its body runs in a frame
// of its own, and stores what it exports in an object that may exist already.
func (l lowerer) namespace(n syntax.Node) ir.Node {
	name, body := n.Child(syntax.NameField), n.Child(syntax.BodyField)
	if leftmost(name).Kind() != syntax.Identifier {
		return &ir.Unknown{Pos: n.Pos()}
	}
	inner := l.inFrame()
	self := inner.implicit(lower.Unspellable("namespace", n.Pos()), name.Pos())
	inner.declareHoisted(body)
	code := []ir.Node{&ir.Assign{Pos: name.Pos(), Target: self, Value: l.beside(inner).ensureObject(name)}}
	publish := func(statement syntax.Node) {
		l.exportedNames(statement.Child(syntax.DeclarationField), func(local syntax.Node) {
			field := &ir.Attr{Pos: local.Pos(), X: self, Name: identifier(local)}
			code = append(code, &ir.Assign{Pos: local.Pos(), Target: field, Value: inner.variable(local)})
		})
	}
	code = inner.functions(code, body)
	for statement := range body.Children() {
		code = inner.statement(code, statement)
		publish(statement)
	}
	return &ir.Block{Pos: n.Pos(), Slots: inner.scope.Slots(), Body: code}
}

// ensureObject lowers a dotted name a.b as "(a ??= {}).b ??= {}".
func (l lowerer) ensureObject(name syntax.Node) ir.Node {
	place := l.expr(name)
	ensure := &ir.Assign{Pos: name.Pos(), Target: place, Value: lower.Operation(name.Pos(), "??", place, &ir.Dict{Pos: name.Pos()})}
	if name.Kind() == syntax.Member {
		return &ir.Seq{Pos: name.Pos(), Items: []ir.Node{l.ensureObject(name.First()), lower.Assign(ensure)}}
	}
	return lower.Assign(ensure)
}
