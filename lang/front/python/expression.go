package python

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

func (l lowerer) expr(n syntax.Node) ir.Node {
	switch n.Kind() {
	case syntax.Identifier:
		return l.variable(n)
	case syntax.String, syntax.ConcatenatedString:
		return lower.Template(n, l.stringParts(nil, n))
	case syntax.Number:
		return lower.Number(n)
	case syntax.True, syntax.False:
		return &ir.Bool{Pos: n.Pos(), Value: n.Kind() == syntax.True}
	case syntax.Null:
		return &ir.None{Pos: n.Pos()}
	case syntax.Ellipsis:
		return builtinName("Ellipsis", n)
	case syntax.Parenthesized, syntax.Await, syntax.Type, syntax.AsPattern, syntax.Spread:
		return l.expr(n.First())
	case syntax.Member:
		return &ir.Attr{Pos: n.Pos(), X: l.expr(n.First()), Name: identifier(n.Nth(1))}
	case syntax.Subscript, syntax.GenericType:
		return l.subscript(n)
	case syntax.Call:
		return l.call(n)
	case syntax.List:
		return &ir.List{Pos: n.Pos(), Items: l.items(n, lowerer.expr)}
	case syntax.Object:
		return l.dict(n)
	case syntax.Comprehension:
		return l.comprehension(n)
	case syntax.Lambda:
		return l.function(n)
	}
	return l.operation(n)
}

func (l lowerer) operation(n syntax.Node) ir.Node {
	switch n.Kind() {
	case syntax.Binary:
		return lower.Binary(n, l.expr)
	case syntax.UnionType:
		return lower.Operation(n.Pos(), "|", l.expr(n.First()), l.expr(n.Nth(1)))
	case syntax.Unary:
		return lower.Unary(n.Pos(), n.Find(syntax.Token).Text(), l.expr(n.First()))
	case syntax.Comparison:
		return l.comparison(n)
	case syntax.Conditional:
		return l.conditional(n)
	case syntax.Assignment:
		return l.assignment(n)
	case syntax.AugmentedAssignment:
		return lower.Update(n, l.expr)
	case syntax.NamedExpression:
		return l.assign(n, n.First(), n.Nth(1))
	case syntax.Yield:
		return &ir.Yield{Pos: n.Pos(), X: l.optional(n.First()), Each: n.HasToken("from")}
	}
	unknown := &ir.Unknown{Pos: n.Pos()}
	for child := range n.Children() {
		unknown.Parts = append(unknown.Parts, l.expr(child))
	}
	return unknown
}

func (l lowerer) assignment(n syntax.Node) ir.Node {
	node := l.assign(n, n.Child(syntax.LeftField), n.Child(syntax.RightField))
	if assign, ok := node.(*ir.Assign); ok {
		assign.Type = l.annotation(n.Child(syntax.TypeField))
	}
	return node
}

func (l lowerer) assign(whole, target, value syntax.Node) ir.Node {
	assign := &ir.Assign{Pos: whole.Pos(), Target: l.target(target), Value: l.named(value, target)}
	// The IR stores to no slice: "x[:] = y" replaces x, and any other adds to it.
	if slice, ok := assign.Target.(*ir.Slice); ok {
		if slice.Low != nil || slice.High != nil || slice.Step != nil {
			extend := &ir.Attr{Pos: slice.Pos, X: slice.X, Name: "extend"}
			return &ir.Seq{Pos: assign.Pos, Items: []ir.Node{slice, &ir.Call{Pos: assign.Pos, Fn: extend, Args: []ir.Arg{{Value: assign.Value}}}}}
		}
		assign.Target = slice.X
	}
	return lower.Assign(assign)
}

// named lowers a value, and names a lambda after what it initialises.
func (l lowerer) named(value, name syntax.Node) ir.Node {
	node := l.expr(value)
	if function, ok := node.(*ir.Func); ok && name.Kind() == syntax.Identifier {
		function.Name, function.NamePos = identifier(name), name.Pos()
	}
	return node
}

func (l lowerer) target(n syntax.Node) ir.Node {
	switch n.Kind() {
	case syntax.TuplePattern:
		if !n.HasToken(",") && n.Count() == 1 {
			return l.target(n.First())
		}
		fallthrough
	case syntax.List:
		return &ir.List{Pos: n.Pos(), Items: l.items(n, lowerer.target)}
	case syntax.Spread:
		return l.target(n.First())
	}
	return l.expr(n)
}

// starred goes by the text, because the grammar may read "*a.b" as "(*a).b".
func starred(n syntax.Node) bool { return strings.HasPrefix(n.Text(), "*") }

func (l lowerer) items(n syntax.Node, each func(lowerer, syntax.Node) ir.Node) []ir.Node {
	items := make([]ir.Node, 0, n.Count())
	for child := range n.Children() {
		item := each(l, child)
		if starred(child) {
			item = &ir.Spread{Pos: child.Pos(), X: item}
		}
		items = append(items, item)
	}
	return items
}

func (l lowerer) dict(n syntax.Node) ir.Node {
	dict := &ir.Dict{Pos: n.Pos(), Entries: make([]ir.Entry, 0, n.Count())}
	for child := range n.Children() {
		if child.Kind() == syntax.Pair {
			dict.Entries = append(dict.Entries, ir.Entry{Key: l.expr(child.First()), Value: l.expr(child.Nth(1))})
		} else {
			dict.Entries = append(dict.Entries, ir.Entry{Value: l.expr(child.First())})
		}
	}
	return dict
}

func (l lowerer) subscript(n syntax.Node) ir.Node {
	x := l.expr(n.First())
	if only := n.Nth(1); only.Kind() == syntax.Slice && n.Count() == 2 {
		return l.slice(n.Pos(), x, only)
	}
	var keys []ir.Node
	for child := range n.Children() {
		if child.Field() == syntax.SubscriptField {
			keys = append(keys, l.expr(child))
		} else if child.Kind() == syntax.TypeParameter {
			keys = l.items(child, lowerer.expr)
		}
	}
	index := &ir.Index{Pos: n.Pos(), X: x, Key: &ir.List{Pos: n.Pos(), Items: keys}}
	if len(keys) == 1 {
		if _, spread := keys[0].(*ir.Spread); !spread {
			index.Key = keys[0]
		}
	}
	return index
}

func (l lowerer) slice(pos ir.Pos, x ir.Node, n syntax.Node) ir.Node {
	var bounds [3]ir.Node
	i := 0
	for child := range n.All() {
		if child.Kind() == syntax.Token {
			i = min(i+1, len(bounds)-1)
		} else {
			bounds[i] = l.expr(child)
		}
	}
	return &ir.Slice{Pos: pos, X: x, Low: bounds[0], High: bounds[1], Step: bounds[2]}
}

func (l lowerer) call(n syntax.Node) ir.Node {
	function, arguments := n.Child(syntax.FunctionField), n.Child(syntax.ArgumentsField)
	if function.Text() == "super" && arguments.Kind() == syntax.Arguments && isPlain(arguments) {
		return &ir.Super{Pos: n.Pos()}
	}
	call := &ir.Call{Pos: n.Pos(), Fn: l.expr(function)}
	if arguments.Kind() == syntax.Arguments {
		call.Args = l.arguments(arguments)
	} else {
		call.Args = []ir.Arg{{Value: l.expr(arguments)}}
	}
	return call
}

// isPlain reports whether n calls nothing, so that dropping it hides nothing.
func isPlain(n syntax.Node) bool {
	plain := n.Kind() != syntax.Call
	n.Walk(func(inner syntax.Node) bool {
		plain = plain && (inner.Kind() != syntax.Call || inner.First().Text() == "type")
		return plain
	})
	return plain
}

func (l lowerer) arguments(n syntax.Node) []ir.Arg {
	args := make([]ir.Arg, 0, n.Count())
	for child := range n.Children() {
		switch child.Kind() {
		case syntax.KeywordArgument:
			name := child.First()
			args = append(args, ir.Arg{Name: identifier(name), NamePos: name.Pos(), Value: l.expr(child.Nth(1))})
		case syntax.DictSpread:
			args = append(args, ir.Arg{Value: l.expr(child.First()), SpreadDict: true})
		default:
			args = append(args, ir.Arg{Value: l.expr(child), Spread: starred(child)})
		}
	}
	return args
}

func (l lowerer) comparison(n syntax.Node) ir.Node {
	var tests []ir.Node
	var left ir.Node
	operator := ""
	for child := range n.All() {
		if child.Kind() == syntax.Token {
			operator = comparisonOperator(child.Text())
			continue
		}
		right := l.expr(child)
		if left != nil {
			tests = append(tests, lower.Operation(n.Pos(), operator, left, right))
		}
		left = right
	}
	if len(tests) == 0 {
		return &ir.Unknown{Pos: n.Pos()}
	}
	return lower.Join(ir.And, tests)
}

// comparisonOperator evens out the white space within an operator of two words.
func comparisonOperator(text string) string {
	switch {
	case strings.HasPrefix(text, "not"):
		return "not in"
	case strings.HasSuffix(text, "not"):
		return "is not"
	}
	return text
}

func (l lowerer) conditional(n syntax.Node) ir.Node {
	then := n.First()
	cond := &ir.Cond{Pos: n.Pos(), Test: l.expr(n.Nth(1)), Else: l.expr(n.Nth(2))}
	if then.Kind() != syntax.NamedExpression {
		cond.Then = l.expr(then)
		return cond
	}
	// The grammar binds ":=" too tightly in "x := a if b else c".
	cond.Then = l.expr(then.Nth(1))
	return &ir.Assign{Pos: n.Pos(), Target: l.variable(then.First()), Value: cond}
}

func (l lowerer) comprehension(n syntax.Node) ir.Node {
	inner := lowerer{scope: l.scope.Frame(), inLoop: true}
	for _, clause := range n.FindAll(syntax.ForInClause) {
		targetNames(clause.First(), func(name syntax.Node) { inner.scope.Declare(identifier(name)) })
	}
	collect := &ir.Collect{Pos: n.Pos(), Slots: inner.scope.Slots()}
	body, source := &collect.Body, l.in(l.scope.Header())
	for clause := range n.Children() {
		switch clause.Kind() {
		case syntax.ForInClause:
			loop := &ir.ForEach{Pos: clause.Pos(), Target: inner.target(clause.First()), X: source.expr(clause.Nth(1))}
			*body, body, source = []ir.Node{loop}, &loop.Body, inner
		case syntax.IfClause:
			filter := &ir.If{Pos: clause.Pos(), Test: inner.expr(clause.First())}
			*body, body = []ir.Node{filter}, &filter.Then
		}
	}
	item := n.Child(syntax.BodyField)
	yield := &ir.Yield{Pos: item.Pos()}
	if collect.Pairs = item.Kind() == syntax.Pair; collect.Pairs {
		yield.X = &ir.List{Pos: item.Pos(), Items: inner.items(item, lowerer.expr)}
	} else {
		yield.X = inner.expr(item)
	}
	*body = []ir.Node{yield}
	return collect
}
