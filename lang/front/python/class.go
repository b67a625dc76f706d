package python

import (
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

func (l lowerer) class(n syntax.Node) ir.Node {
	name, body := n.Child(syntax.NameField), n.Child(syntax.BodyField)
	class := &ir.Class{Pos: n.Pos(), Name: identifier(name), NamePos: name.Pos(), Doc: l.docstring(body)}
	for _, arg := range l.arguments(n.Child(syntax.SuperclassesField)) {
		if arg.Name != "" || arg.SpreadDict {
			class.Keywords = append(class.Keywords, arg)
		} else {
			class.Bases = append(class.Bases, arg.Value)
		}
	}
	inner := lowerer{scope: l.scope.Class()}
	class.Members = inner.members(make([]ir.Member, 0, body.Count()), body)
	class.Slots = inner.scope.Slots()
	return class
}

// members lowers a class body. A name is declared only once it is bound,
// because until then it means the variable outside.
func (l lowerer) members(members []ir.Member, parent syntax.Node) []ir.Member {
	for n := range parent.Children() {
		target, value := n.Child(syntax.LeftField), n.Child(syntax.RightField)
		switch kind := n.Kind(); {
		case kind == syntax.ExpressionStatement || kind == syntax.Error:
			members = l.members(members, n)
		case kind == syntax.FunctionDeclaration || kind == syntax.ClassDeclaration || kind == syntax.DecoratedDefinition:
			name, defined := l.definition(n)
			members = append(members, l.shared(n, name, defined))
		case kind == syntax.Assignment && target.Kind() == syntax.Identifier && value.Kind() != syntax.Assignment:
			members = append(members, l.field(n, target, value))
		case kind != syntax.String || n.Count() > 0:
			members = l.classStatement(members, n)
		}
	}
	return members
}

func (l lowerer) field(n, name, value syntax.Node) ir.Member {
	member := ir.Member{Pos: n.Pos(), Name: identifier(name)}
	annotation := l.annotation(n.Child(syntax.TypeField))
	if value.Exists() {
		member = l.shared(n, name, l.named(value, name))
	}
	member.Type = annotation
	return member
}

func (l lowerer) shared(n, name syntax.Node, value ir.Node) ir.Member {
	l.scope.Declare(identifier(name))
	return ir.Member{Pos: n.Pos(), Name: identifier(name), Value: value, Local: l.variable(name)}
}

// classStatement runs any other statement, and then makes members of the names that it bound.
func (l lowerer) classStatement(members []ir.Member, n syntax.Node) []ir.Member {
	var bound []syntax.Node
	visit := func(inner syntax.Node) bool {
		return binds(inner, func(name syntax.Node) {
			l.scope.Declare(identifier(name))
			bound = append(bound, name)
		})
	}
	if visit(n) {
		n.Walk(visit)
	}
	for _, statement := range l.statement(nil, n) {
		members = append(members, ir.Member{Pos: n.Pos(), Kind: ir.Statement, Value: statement})
	}
	for _, name := range bound {
		members = append(members, l.shared(name, name, l.variable(name)))
	}
	return members
}
