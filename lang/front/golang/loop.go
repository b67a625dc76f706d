package golang

import (
	"go/ast"
	"go/token"

	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// inRound returns the context of one round, and whether that has a frame: a closure must keep the variables of its own round.
func (l lowerer) inRound(body *ast.BlockStmt) (lowerer, bool) {
	if l.leave = nil; !contains(body, is[*ast.FuncLit]) {
		return l.inBlock(), false
	}
	l.scope = l.scope.Frame()
	l.temporary("round", l.pos(body)) // A frame of no slots is not made.
	return l, true
}

// round lowers a loop's body. A continue with the loop's label leaves it.
func (l lowerer) round(body *ast.BlockStmt, label string) []ir.Node {
	if l.function.jumps[label] == token.ILLEGAL {
		return l.block(body.List)
	}
	return []ir.Node{&ir.Labeled{Pos: l.pos(body), Label: "continue " + label, Body: l.block(body.List)}}
}

func (l lowerer) forLoop(s *ast.ForStmt, label string) []ir.Node {
	start := l.statement(s.Init, "")
	loop := &ir.While{Pos: l.pos(s), Test: l.optional(s.Cond), Post: l.statement(s.Post, "")}
	inner, framed := l.inRound(s.Body)
	if loop.Body = inner.round(s.Body, label); framed {
		loop.Body = []ir.Node{&ir.Block{Pos: before(l.pos(s.Body)), Body: loop.Body, Slots: inner.scope.Slots()}}
	}
	return append(start, loop)
}

// A rangedItem is the variable that stands for items[i] in "for i := range items".
// The index of an item that may be absent is not known, and would pick any of them.
type rangedItem struct {
	items, index, name string
	// isStale is set once the element has been assigned to.
	isStale bool
}

func (r *rangedItem) standingFor(l lowerer, e *ast.IndexExpr) ir.Node {
	if r == nil || r.isStale || nameOf(e.Index) != r.index || l.text(e.X) != r.items {
		return nil
	}
	return l.scope.Resolve(r.name, l.pos(e))
}

func (l lowerer) rangeLoop(s *ast.RangeStmt, label string) ir.Node {
	loop, declares := &ir.ForEach{Pos: l.pos(s)}, s.Tok == token.DEFINE
	collection := l.expr(s.X)
	inner, framed := l.inRound(s.Body)
	variable := func(e ast.Expr) ir.Node {
		if e == nil || nameOf(e) == "_" {
			return nil
		} else if is[*ast.Ident](e) && l.changed[nameOf(e)] == 0 {
			return inner.target(e, declares)
		}
		own := inner.temporary("item", l.pos(e))
		loop.Body = append(loop.Body, inner.store(l.pos(e), e, own, declares))
		return own
	}
	key, item := variable(s.Key), variable(s.Value)
	if key != nil && item == nil && declares {
		ranged := &rangedItem{items: l.text(s.X), index: nameOf(s.Key)}
		if contains(s.Body, func(n ast.Node) bool { e, ok := n.(*ast.IndexExpr); return ok && ranged.standingFor(l, e) != nil }) {
			own := inner.temporary("item", l.pos(s))
			item, ranged.name, inner.item = own, own.Name, ranged
		}
	}
	switch {
	case key != nil && item != nil:
		loop.Target = &ir.List{Pos: before(loop.Pos), Items: []ir.Node{key, item}}
		loop.X = passing("pairs", semantics.Pairs, collection)
	case item != nil:
		loop.Target, loop.X = item, passing("items", semantics.Items, collection)
	case key != nil:
		loop.Target, loop.X = key, passing("keys", semantics.Keys, collection)
	default:
		loop.Target, loop.X = inner.temporary("item", loop.Pos), passing("keys", semantics.Keys, collection)
	}
	if loop.Body = append(loop.Body, inner.round(s.Body, label)...); framed {
		loop.Slots = inner.scope.Slots()
	}
	return loop
}
