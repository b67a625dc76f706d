// Package lower holds what the lowerings of Python and JavaScript share:
// operators, long chains and literals.
package lower

import (
	"slices"
	"strconv"

	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// maxChain is the most levels of IR that one chain of operators or of
// conditions becomes. Longer ones are reshaped, so that the IR stays shallow.
const maxChain = 48

// Binary lowers a binary expression and all those down its left side, with
// expr for their operands.
func Binary(n syntax.Node, expr func(syntax.Node) ir.Node) ir.Node {
	links := make([]syntax.Node, 0, 4)
	for ; n.Kind() == syntax.Binary; n = n.Child(syntax.LeftField) {
		links = append(links, n)
	}
	slices.Reverse(links)
	result := expr(n)
	if len(links) > maxChain {
		return longChain(result, links, expr)
	}
	for _, link := range links {
		result = Operation(link.Pos(), operator(link), result, expr(link.Child(syntax.RightField)))
	}
	return result
}

func operator(binary syntax.Node) string { return binary.Child(syntax.OperatorField).Text() }

// longChain balances the closing run of an associative operator. What comes
// before that run is kept exactly if it is short, and is otherwise Unknown.
func longChain(first ir.Node, links []syntax.Node, expr func(syntax.Node) ir.Node) ir.Node {
	operands := append(make([]ir.Node, 0, len(links)+1), first)
	for _, link := range links {
		operands = append(operands, expr(link.Child(syntax.RightField)))
	}
	last, head := operator(links[len(links)-1]), len(links)
	op, _ := binaryOp(last)
	for isAssociative(op) && head > 0 && operator(links[head-1]) == last {
		head--
	}
	if head > maxChain {
		first = &ir.Unknown{Pos: links[head-1].Pos(), Parts: slices.Clone(operands[:head+1])}
	} else {
		for i, link := range links[:head] {
			first = Operation(link.Pos(), operator(link), first, operands[i+1])
		}
	}
	operands[head] = first
	return Join(op, operands[head:])
}

func isAssociative(op ir.Op) bool {
	return op == ir.Add || op == ir.And || op == ir.Or || op == ir.Coalesce || op == ir.BitOr
}

// Join puts an associative operator between operands, as a balanced tree.
// There must be at least one.
func Join(op ir.Op, operands []ir.Node) ir.Node {
	if len(operands) == 1 {
		return operands[0]
	}
	half := (len(operands) + 1) / 2
	x, y := Join(op, operands[:half]), Join(op, operands[half:])
	return &ir.Binary{Pos: Between(x.Range(), y.Range()), Op: op, X: x, Y: y}
}

// Between returns the least position that covers both.
func Between(a, b ir.Pos) ir.Pos { return ir.Pos{Start: min(a.Start, b.Start), End: max(a.End, b.End)} }

// An Arm is one test of a chain of conditions, with the code that it guards.
type Arm struct {
	ir.Pos
	Test ir.Node
	Body []ir.Node
}

// Conditions lowers "if … else if … else". A long chain becomes a flat list of
// Ifs, each of which leaves a Labeled around them all.
func Conditions(arms []Arm, otherwise []ir.Node) []ir.Node {
	if len(arms) <= maxChain {
		for _, arm := range slices.Backward(arms) {
			otherwise = []ir.Node{&ir.If{Pos: arm.Pos, Test: arm.Test, Then: arm.Body, Else: otherwise}}
		}
		return otherwise
	}
	whole := &ir.Labeled{Pos: Between(arms[0].Pos, arms[len(arms)-1].Pos), Label: Unspellable("if", arms[0].Pos)}
	for _, arm := range arms {
		leave := &ir.Break{Pos: arm.Pos, Label: whole.Label}
		whole.Body = append(whole.Body, &ir.If{Pos: arm.Pos, Test: arm.Test, Then: append(arm.Body, leave)})
	}
	whole.Body = append(whole.Body, otherwise...)
	return []ir.Node{whole}
}

// Unspellable returns a name for the lowering's own use at pos, which no source can clash with.
func Unspellable(purpose string, pos ir.Pos) string {
	return purpose + "@" + strconv.Itoa(int(pos.Start))
}
