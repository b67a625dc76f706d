package golang

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

func (l lowerer) expr(node ast.Expr) ir.Node {
	l, ok := l.deeper(node)
	if !ok {
		return &ir.Unknown{Pos: l.pos(node)}
	}
	if chain, ok := node.(*ast.BinaryExpr); ok {
		return l.binary(chain)
	}
	pos := l.pos(node)
	if l.isType(node) {
		return primitive(pos, "type", semantics.Declared(l.typeOf(node), false))
	}
	switch e := node.(type) {
	case *ast.Ident:
		return l.identifier(e)
	case *ast.BasicLit:
		return l.basic(e)
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.SelectorExpr:
		base := ast.Unparen(e.X)
		if pointer, ok := base.(*ast.StarExpr); ok {
			base = pointer.X
		}
		return &ir.Attr{Pos: pos, X: l.expr(base), Name: e.Sel.Name}
	case *ast.IndexExpr:
		if item := l.item.standingFor(l, e); item != nil {
			return item
		}
		return &ir.Index{Pos: pos, X: l.expr(e.X), Key: l.expr(e.Index)}
	case *ast.IndexListExpr:
		return l.expr(e.X)
	case *ast.SliceExpr:
		if e.Low == nil && e.High == nil {
			return l.expr(e.X)
		}
		return &ir.Slice{Pos: pos, X: l.expr(e.X), Low: l.optional(e.Low), High: l.optional(e.High)}
	case *ast.CallExpr:
		return l.call(e)
	case *ast.CompositeLit:
		return l.composite(e, e.Type)
	case *ast.FuncLit:
		return l.literalFunction(e)
	case *ast.TypeAssertExpr:
		return passing("assert", semantics.Assert(l.typeOf(e.Type)), l.expr(e.X))
	case *ast.StarExpr:
		return passing("*", semantics.Dereference, l.expr(e.X))
	case *ast.UnaryExpr:
		return l.unary(e)
	}
	return &ir.Unknown{Pos: pos}
}

func (l lowerer) optional(e ast.Expr) ir.Node {
	if e == nil {
		return nil
	}
	return l.expr(e)
}

// value lowers an expression whose value is kept, and must not follow later changes to a struct in a variable.
func (l lowerer) value(e ast.Expr) ir.Node {
	if l.changed[nameOf(e)]&fieldStored != 0 {
		return passing("copy", semantics.Copy(false), l.expr(e))
	}
	return l.expr(e)
}

func (l lowerer) values(list []ast.Expr) []ir.Node {
	nodes := make([]ir.Node, len(list))
	for i, e := range list {
		nodes[i] = l.value(e)
	}
	return nodes
}

func (l lowerer) identifier(e *ast.Ident) ir.Node {
	pos := l.pos(e)
	if name := l.scope.Resolve(e.Name, pos); name.Slot != ir.Global {
		return name
	}
	switch e.Name {
	case "nil":
		return &ir.None{Pos: pos}
	case "true", "false":
		return &ir.Bool{Pos: pos, Value: e.Name == "true"}
	case "iota":
		return &ir.Number{Pos: pos, Value: float64(l.iota)}
	}
	return &ir.Name{Pos: pos, Name: l.globalName(e.Name), Slot: ir.Global}
}

func (l lowerer) globalName(name string) string {
	if path, imported := l.imports[name]; imported {
		return semantics.ImportName(path)
	}
	return name
}

// packageOf returns the path of the standard or other package from which an expression takes a name, or "".
func (l lowerer) packageOf(e ast.Expr) string {
	if selector, ok := e.(*ast.SelectorExpr); ok && !l.isLocal(nameOf(selector.X)) {
		return l.imports[nameOf(selector.X)]
	}
	return ""
}

func (l lowerer) unary(e *ast.UnaryExpr) ir.Node {
	switch e.Op {
	case token.ARROW:
		return primitive(l.pos(e), "receive", semantics.Receive, l.expr(e.X))
	case token.AND:
	default:
		return lower.Unary(l.pos(e), e.Op.String(), l.expr(e.X))
	}
	switch x := l.expr(e.X).(type) {
	case *ir.Name:
		return passing("&", semantics.AddressOf(x), x)
	case *ir.Attr:
		return primitive(l.pos(e), "&"+x.Name, semantics.AddressOfField(x.Name), x.X)
	default:
		return passing("&", semantics.AddressOf(nil), x)
	}
}

// binary balances a long run of one associative operator, so that the IR stays shallow.
func (l lowerer) binary(e *ast.BinaryExpr) ir.Node {
	const longest = 16
	if test := l.characterRange(e); test != nil {
		return test
	}
	if op, associative := map[token.Token]ir.Op{token.ADD: ir.Add, token.LAND: ir.And, token.LOR: ir.Or}[e.Op]; associative {
		run, first := []ast.Expr(nil), ast.Expr(e)
		for link, ok := e, true; ok && link.Op == e.Op; link, ok = first.(*ast.BinaryExpr) {
			run, first = append(run, link.Y), link.X
		}
		if run = append(run, first); len(run) > longest {
			slices.Reverse(run)
			return lower.Join(op, l.values(run))
		}
	}
	return l.operation(l.pos(e), e.Op, l.expr(e.X), l.expr(e.Y))
}

// operation makes a test of truth of a comparison with nil or "", as other languages spell it.
func (l lowerer) operation(pos ir.Pos, op token.Token, x, y ir.Node) ir.Node {
	if op == token.QUO { // It rounds for integers, which are not told from other numbers.
		return &ir.Binary{Pos: pos, X: x, Y: y}
	}
	if op != token.EQL && op != token.NEQ {
		return lower.Operation(pos, op.String(), x, y)
	}
	if isNode[*ir.None](x) {
		x, y = y, x
	}
	if text, ok := y.(*ir.Str); isNode[*ir.None](y) {
		x = passing("set", semantics.IsSet, x)
	} else if !ok || text.Text.Value != "" {
		return lower.Operation(pos, op.String(), x, y)
	}
	absent := &ir.Unary{Pos: pos, Op: ir.Not, X: x}
	if op == token.EQL {
		return absent
	}
	return &ir.Unary{Pos: pos, Op: ir.Not, X: absent}
}

func (l lowerer) call(e *ast.CallExpr) ir.Node {
	pos, builtin := l.pos(e), nameOf(e.Fun)
	if l.isLocal(builtin) {
		builtin = ""
	}
	switch {
	case len(e.Args) == 0:
	case l.isType(e.Fun):
		return passing("convert", semantics.Conversion(l.typeOf(e.Fun)), l.value(e.Args[0]))
	case is[*ast.StarExpr](ast.Unparen(e.Fun)) && nameOf(e.Args[0]) == "nil":
		return &ir.None{Pos: pos}
	case builtin == "append":
		return primitive(pos, builtin, semantics.Append(e.Ellipsis.IsValid(), semantics.Copied), l.values(e.Args)...)
	case builtin == "make":
		return primitive(pos, builtin, semantics.Make(l.typeOf(e.Args[0])), l.values(e.Args[1:])...)
	case builtin == "new":
		return passing("&", semantics.New, l.expr(e.Args[0]))
	case builtin == "panic":
		return &ir.Throw{Pos: pos, X: l.expr(e.Args[0])}
	}
	call := &ir.Call{Pos: pos, Fn: l.expr(e.Fun)}
	for i, arg := range l.values(e.Args) {
		call.Args = append(call.Args, ir.Arg{Value: arg, Spread: e.Ellipsis.IsValid() && i == len(e.Args)-1})
	}
	// In f(g()), each result of g is an argument.
	if len(e.Args) == 1 && !e.Ellipsis.IsValid() && builtin != "len" && isNode[*ir.Call](call.Args[0].Value) {
		call.Args[0] = ir.Arg{Value: passing("spread", semantics.Spread, call.Args[0].Value), Spread: true}
	}
	if generic, ok := e.Fun.(*ast.IndexExpr); ok && !l.isLocal(nameOf(generic.Index)) {
		if t := l.typeOf(generic.Index); t.Kind == semantics.Named || t.Kind == semantics.Struct {
			return passing("instance", semantics.Instance(t), call)
		}
	}
	return call
}
