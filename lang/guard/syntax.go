package guard

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Code can be checked as a syntax tree before it is run. A list of the classes
// that every node must be of is enough. A list of those that none may be of is not.

// NodeKey is the key of the source that stands for each node of an argument's syntax tree.
const NodeKey = "#node"

// IsEachNode reports whether a taint stands for each node of an argument's syntax tree.
func IsEachNode(t *value.Taint) bool { return t.Source.Key() == NodeKey }

// NodeTest is the test that each node is of some classes. It returns nil for any other value.
func (p Prover) NodeTest(v *Value, span model.Span) *Value {
	if !p.Tracing || !slices.ContainsFunc(v.Taints, IsEachNode) {
		return nil
	}
	var listed, unlisted *value.Facts
	for _, t := range v.Taints {
		if IsEachNode(t) {
			listed = listed.Add(t.Source.Parent, Sufficient(model.ClassCode, span).AsTried())
			unlisted = unlisted.Add(t.Source.Parent, Weak(model.ClassCode, model.Denylist, span))
		}
	}
	return value.Verdict(&value.Proof{True: value.Outcome{Facts: listed}, False: value.Outcome{Facts: unlisted}}, v)
}
