package interp

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Code can be checked as a syntax tree before it is run. A list of the classes
// that every node must be of is enough. A list of those that none may be of is not.

// nodeKey is the key of the source that stands for each node of an argument's syntax tree.
const nodeKey = "#node"

func isEachNode(t *value.Taint) bool { return t.Source.Key() == nodeKey }

func (m *Machine) transformSyntax(name string, site *Site) *Value {
	tree := site.arg(0)
	if !tree.HasArgument() || slices.ContainsFunc(tree.Taints, isEachNode) {
		return nil
	}
	node := m.piece(value.Derive(value.Anything, 0, tree), nodeKey)
	if name == "walk" {
		nodes := m.NewList(site.Span, node)
		nodes.Obj.Inexact = true
		return nodes
	}
	for _, hook := range [...]string{"visit", "generic_visit"} {
		own := m.pythonHook(site.Recv.Or(value.Any), hook, site.Span)
		// A fallback that always raises lets only the nodes with a method of their own pass.
		if own != nil && m.Validated(func() *Value { return m.Call(own, value.Positional(node), site.Span) }) == nil {
			m.Holds(m.nodeTest(node, site.Span))
		}
	}
	return nil
}

// nodeTest is the test that each node is of some classes. It returns nil for any other value.
func (m *Machine) nodeTest(v *Value, span model.Span) *Value {
	if !m.run.handler || !slices.ContainsFunc(v.Taints, isEachNode) {
		return nil
	}
	var listed, unlisted *value.Facts
	for _, t := range v.Taints {
		if isEachNode(t) {
			listed = listed.Add(t.Source.Parent, sufficient(model.ClassCode, span).AsTried())
			unlisted = unlisted.Add(t.Source.Parent, weak(model.ClassCode, model.Denylist, span))
		}
	}
	return verdict(&value.Proof{True: value.Outcome{Facts: listed}, False: value.Outcome{Facts: unlisted}}, v)
}
