package javascript

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

func (l lowerer) class(n syntax.Node) ir.Node {
	name, body := n.Child(syntax.NameField), n.Child(syntax.BodyField)
	class := &ir.Class{Pos: n.Pos(), Name: identifier(name), NamePos: name.Pos(), Members: make([]ir.Member, 0, body.Count())}
	base := n.Find(syntax.ClassHeritage).First()
	if base.Kind() == syntax.ExtendsClause {
		base = base.First()
	}
	if base.Exists() && base.Kind() != syntax.TypeOnly {
		class.Bases = []ir.Node{l.expr(base)}
	}
	inner := l.inFrame()
	if name.Exists() {
		class.Self = inner.implicit(class.Name, name.Pos())
	}
	// TypeScript's grammar puts a method's decorators before it, and the others inside.
	var decorators []syntax.Node
	for child := range body.Children() {
		if child.Kind() == syntax.Decorator {
			decorators = append(decorators, child)
			continue
		}
		if member, ok := inner.classMember(child); ok {
			member.Value = inner.decorate(append(decorators, child.FindAll(syntax.Decorator)...), member.Value)
			class.Members = append(class.Members, member)
		}
		decorators = nil
	}
	class.Slots = inner.scope.Slots()
	return l.decorate(n.FindAll(syntax.Decorator), class)
}

func (l lowerer) decorate(decorators []syntax.Node, value ir.Node) ir.Node {
	for _, decorator := range slices.Backward(decorators) {
		value = lower.Decorate(decorator.Pos(), l.expr(decorator.First()), value)
	}
	return value
}

// classMember returns false for what does not exist at run time.
func (l lowerer) classMember(n syntax.Node) (ir.Member, bool) {
	member, name := ir.Member{Pos: n.Pos()}, n.Child(syntax.NameField)
	if !name.Exists() {
		name = n.Child(syntax.PropertyField)
	}
	switch value := n.Child(syntax.ValueField); {
	case n.Kind() == syntax.TypeOnly || n.HasToken("declare") || n.HasToken("abstract"):
		return member, false
	case n.Kind() == syntax.Method:
		member.Kind, member.Value = methodKind(n), l.function(n)
	case n.Kind() == syntax.FieldDefinition:
		member.Kind, member.Value, member.Type = ir.Instance, undefined(n.Pos()), l.typeName(n.Child(syntax.TypeField))
		if value.Exists() {
			member.Value = l.named(value, name)
		}
		if n.HasToken("static") {
			member.Kind = ir.Static
		}
	case n.Kind() == syntax.ClassStaticBlock:
		l.scope = l.scope.Block()
		l.declareHoisted(n.First())
		return ir.Member{Pos: n.Pos(), Kind: ir.Statement, Value: &ir.Block{Pos: n.Pos(), Body: l.statements(n.First())}}, true
	default:
		return ir.Member{Pos: n.Pos(), Kind: ir.Statement, Value: l.expr(n)}, true
	}
	if name.Kind() == syntax.ComputedPropertyName {
		member.Key = l.key(name)
		return member, !n.HasToken("set")
	}
	if member.Name = propertyName(name); n.HasToken("set") {
		member.Name = ir.SetterPrefix + member.Name
	}
	return member, true
}

// methodKind gives Getter for a static getter too.
func methodKind(method syntax.Node) ir.MemberKind {
	switch {
	// Before a line end, "static get" is one token.
	case method.HasToken("get") || strings.Contains(method.Find(syntax.Token).Text(), "get"):
		return ir.Getter
	case method.HasToken("static"):
		return ir.Static
	}
	return ir.Shared
}
