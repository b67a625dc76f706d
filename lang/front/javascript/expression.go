package javascript

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

func (l lowerer) optional(n syntax.Node) ir.Node {
	if !n.Exists() {
		return nil
	}
	return l.expr(n)
}

// unwrap looks through what does not change a value: parentheses, await and casts.
func unwrap(n syntax.Node) syntax.Node {
	for n.Kind() == syntax.Parenthesized || n.Kind() == syntax.Await || n.Kind() == syntax.Cast {
		inner := n.First()
		if inner.Kind() == syntax.TypeArguments { // <T>x
			inner = n.Nth(1)
		}
		n = inner
	}
	return n
}

func (l lowerer) expr(n syntax.Node) ir.Node {
	switch n = unwrap(n); n.Kind() {
	case syntax.Identifier:
		return l.variable(n)
	case syntax.Member:
		return l.member(n)
	case syntax.Call, syntax.New:
		return l.call(n)
	case syntax.Subscript:
		return &ir.Index{Pos: n.Pos(), X: l.expr(n.First()), Key: l.expr(n.Child(syntax.IndexField))}
	case syntax.TemplateString:
		return lower.Template(n, dialect().Interpolate(nil, n, inside(n), func(parts []ir.Node, hole syntax.Node) []ir.Node {
			return append(parts, l.expr(hole.First()))
		}))
	case syntax.Array:
		return l.array(n, lowerer.expr)
	case syntax.Object:
		return l.object(n)
	case syntax.Lambda, syntax.Function:
		return l.function(n)
	case syntax.Class:
		return l.class(n)
	}
	if constant := literal(n); constant != nil {
		return constant
	}
	return l.operation(n)
}

func (l lowerer) operation(n syntax.Node) ir.Node {
	switch n.Kind() {
	case syntax.Binary:
		return lower.Binary(n, l.expr)
	case syntax.Unary:
		return l.unary(n)
	case syntax.Conditional:
		return &ir.Cond{Pos: n.Pos(), Test: l.expr(n.First()), Then: l.expr(n.Nth(1)), Else: l.expr(n.Nth(2))}
	case syntax.Assignment:
		target := n.Child(syntax.LeftField)
		return lower.Assign(&ir.Assign{Pos: n.Pos(), Target: l.target(target), Value: l.named(n.Child(syntax.RightField), target)})
	case syntax.AugmentedAssignment:
		return lower.Update(n, l.expr)
	case syntax.Update:
		return l.update(n)
	case syntax.Sequence:
		return &ir.Seq{Pos: n.Pos(), Items: l.each(n)}
	case syntax.Yield:
		return &ir.Yield{Pos: n.Pos(), X: l.optional(n.First()), Each: n.HasToken("*")}
	case syntax.Spread: // in JSX
		return l.expr(n.First())
	case syntax.JSX:
		return &ir.Unknown{Pos: n.Pos(), Parts: l.embedded(n)}
	}
	return &ir.Unknown{Pos: n.Pos(), Parts: l.each(n)}
}

func (l lowerer) each(n syntax.Node) []ir.Node {
	items := make([]ir.Node, 0, n.Count())
	for child := range n.Children() {
		items = append(items, l.expr(child))
	}
	return items
}

// embedded returns the code between the braces of some JSX.
func (l lowerer) embedded(element syntax.Node) (parts []ir.Node) {
	element.Walk(func(n syntax.Node) bool {
		if n.Kind() == syntax.JSX && strings.HasPrefix(strings.TrimSpace(n.Text()), "{") {
			parts = append(parts, l.each(n)...)
			return false
		}
		return true
	})
	return parts
}

func (l lowerer) member(n syntax.Node) ir.Node {
	object := n.First()
	if object.Kind() == syntax.Import {
		return global("import.meta", n.Pos())
	}
	return &ir.Attr{Pos: n.Pos(), X: l.expr(object), Name: identifier(n.Nth(1))}
}

func (l lowerer) unary(n syntax.Node) ir.Node {
	operator, x := n.Child(syntax.OperatorField).Text(), l.expr(n.First())
	switch operator {
	case "void":
		if _, constant := x.(*ir.Number); constant {
			return undefined(n.Pos())
		}
		return &ir.Seq{Pos: n.Pos(), Items: []ir.Node{x, undefined(n.Pos())}}
	case "delete":
		return &ir.Unknown{Pos: n.Pos(), Parts: []ir.Node{x}}
	case "!":
		if number, constant := x.(*ir.Number); constant { // how minifiers write true and false
			return &ir.Bool{Pos: n.Pos(), Value: number.Value == 0}
		}
	}
	return lower.Unary(n.Pos(), operator, x)
}

// step lowers ++ or -- to an Assign, whose value is the new one.
func (l lowerer) step(n syntax.Node) ir.Node {
	target := l.expr(n.First())
	return lower.Assign(&ir.Assign{Pos: n.Pos(), Target: target, Value: stepped(n, target, 1), Update: true})
}

// update is step for where the value is used, which for "x++" is the old one.
func (l lowerer) update(n syntax.Node) ir.Node {
	if n.Child(syntax.OperatorField).Pos().Start == n.Pos().Start {
		return l.step(n)
	}
	return stepped(n, l.step(n), -1)
}

func stepped(update syntax.Node, x ir.Node, by float64) ir.Node {
	op := ir.Add
	if update.HasToken("--") {
		op = ir.Subtract
	}
	return &ir.Binary{Pos: update.Pos(), Op: op, X: x, Y: &ir.Number{Pos: update.Pos(), Value: by}}
}

func (l lowerer) call(n syntax.Node) ir.Node {
	function, arguments := n.First(), n.Child(syntax.ArgumentsField)
	if function.Kind() == syntax.Import {
		return l.load(n, arguments)
	}
	call := &ir.Call{Pos: n.Pos(), Fn: l.expr(function), New: n.Kind() == syntax.New}
	if call.Tagged = arguments.Kind() == syntax.TemplateString; call.Tagged {
		call.Args = l.tagged(arguments)
		return call
	}
	call.Args = make([]ir.Arg, 0, arguments.Count())
	for argument := range arguments.Children() {
		spread := argument.Kind() == syntax.Spread
		if spread {
			argument = argument.First()
		}
		call.Args = append(call.Args, ir.Arg{Value: l.expr(argument), Spread: spread})
	}
	return call
}

func (l lowerer) load(call, arguments syntax.Node) ir.Node {
	load := &ir.Load{Pos: call.Pos(), Specifier: l.expr(arguments.First())}
	if options := arguments.Nth(1); options.Exists() {
		return &ir.Seq{Pos: call.Pos(), Items: []ir.Node{l.expr(options), load}}
	}
	return load
}

// tagged returns the arguments that a template gives its tag: the texts, then the values between them.
func (l lowerer) tagged(template syntax.Node) []ir.Arg {
	texts := &ir.List{Pos: template.Pos()}
	args := []ir.Arg{{Value: texts}}
	// A tag counts on one text more than values, so empty texts are made up.
	fill := func(parts []ir.Node) []ir.Node {
		if len(parts) < len(args) {
			return append(parts, lower.Word(template, ""))
		}
		return parts
	}
	texts.Items = dialect().Interpolate(nil, template, inside(template), func(parts []ir.Node, hole syntax.Node) []ir.Node {
		parts = fill(parts)
		args = append(args, ir.Arg{Value: l.expr(hole.First())})
		return parts
	})
	texts.Items = fill(texts.Items)
	return args
}

// array lowers an array, or with lowerer.target for each, an array pattern.
func (l lowerer) array(n syntax.Node, each func(lowerer, syntax.Node) ir.Node) *ir.List {
	list := &ir.List{Pos: n.Pos(), Items: make([]ir.Node, 0, n.Count())}
	commas := 0
	for child := range n.All() {
		switch child.Kind() {
		case syntax.Token, syntax.Missing:
			if child.Text() != "," {
				continue
			}
			if commas++; len(list.Items) < commas {
				list.Items = append(list.Items, undefined(child.Pos()))
			}
		case syntax.Spread:
			list.Items = append(list.Items, &ir.Spread{Pos: child.Pos(), X: each(l, child.First())})
		default:
			list.Items = append(list.Items, each(l, child))
		}
	}
	return list
}

func (l lowerer) object(n syntax.Node) ir.Node {
	dict := &ir.Dict{Pos: n.Pos(), Entries: make([]ir.Entry, 0, n.Count())}
	for child := range n.Children() {
		var entry ir.Entry
		switch child.Kind() {
		case syntax.Pair:
			key := child.Child(syntax.KeyField)
			entry = ir.Entry{Key: l.key(key), Value: l.named(child.Child(syntax.ValueField), key)}
		case syntax.Identifier:
			entry = ir.Entry{Key: l.key(child), Value: l.variable(child)}
		case syntax.Method:
			entry = ir.Entry{Key: l.key(child.Child(syntax.NameField)), Value: l.function(child), Getter: child.HasToken("get")}
			if name := child.Child(syntax.NameField); child.HasToken("set") {
				entry.Key = lower.Word(name, ir.SetterPrefix+propertyName(name))
			}
		case syntax.Spread:
			entry.Value = l.expr(child.First())
		default:
			entry.Value = l.expr(child)
		}
		dict.Entries = append(dict.Entries, entry)
	}
	return dict
}

func (l lowerer) key(n syntax.Node) ir.Node {
	switch n.Kind() {
	case syntax.ComputedPropertyName:
		return l.expr(n.First())
	case syntax.String:
		return stringLiteral(n)
	}
	return lower.Word(n, propertyName(n))
}

func (l lowerer) target(n syntax.Node) ir.Node {
	switch n = unwrap(n); n.Kind() {
	case syntax.Array:
		list := l.array(n, lowerer.target)
		for i, item := range list.Items {
			if _, skipped := item.(*ir.None); skipped {
				list.Items[i] = nil
			}
		}
		return list
	case syntax.ObjectPattern:
		return l.objectPattern(n)
	case syntax.Undefined: // old libraries name a parameter so
		return l.variable(n)
	case syntax.AssignmentPattern:
		return &ir.Default{Pos: n.Pos(), Target: l.target(n.First()), Value: l.named(n.Child(syntax.RightField), n.First())}
	}
	return l.expr(n)
}

func (l lowerer) objectPattern(n syntax.Node) ir.Node {
	dict := &ir.Dict{Pos: n.Pos(), Entries: make([]ir.Entry, 0, n.Count())}
	for child := range n.Children() {
		switch child.Kind() {
		case syntax.Identifier:
			dict.Entries = append(dict.Entries, ir.Entry{Key: l.key(child), Value: l.variable(child)})
		case syntax.AssignmentPattern:
			dict.Entries = append(dict.Entries, ir.Entry{Key: l.key(child.First()), Value: l.target(child)})
		case syntax.PairPattern:
			dict.Entries = append(dict.Entries, ir.Entry{Key: l.key(child.First()), Value: l.target(child.Child(syntax.ValueField))})
		case syntax.Spread:
			dict.Entries = append(dict.Entries, ir.Entry{Value: l.target(child.First())})
		}
	}
	return dict
}
