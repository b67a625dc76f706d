package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Find runs a test on each item until one has the wanted truth, and returns
// what hit gives for that item, or else miss. It is a loop that returns early.
func (m *Machine) Find(collection *Value, span model.Span, wanted bool, test func(item, index *Value) *Value, hit func(item, index *Value) *Value, miss *Value) *Value {
	m.clock++
	call := &activation{outer: m.call, stack: m.call.stack, depth: m.call.depth, started: m.clock, entered: m.path}
	m.call = call
	m.Each(collection, span, func(item, index *Value) {
		found := func() *Value { m.leave(hit(item, index)); return nil }
		if outcome := test(item, index); wanted {
			m.Branch(outcome, span, found, Nothing)
		} else {
			m.Branch(outcome, span, Nothing, found)
		}
	})
	if m.exit == running {
		m.leave(miss)
	}
	m.call = call.outer
	return m.resume(call)
}

// AnyMatches reports whether the test has the wanted truth for any item.
func (m *Machine) AnyMatches(collection *Value, span model.Span, wanted bool, test func(item, index *Value) *Value) *Value {
	var request []*value.Taint
	noted := func(item, index *Value) *Value {
		outcome := test(item, index)
		if !m.run.handler && outcome != nil && slices.ContainsFunc(outcome.Taints, isOfRequest) {
			request = value.MergeTaints(request, value.Shadows(outcome.Taints))
		}
		return outcome
	}
	found := m.descend(span, func() *Value {
		return m.Find(collection, span, wanted, noted, func(_, _ *Value) *Value { return value.True }, value.False)
	})
	// Outside a handler no verdict keeps its reasons, and a middleware's check is known by them.
	if len(request) > 0 && found != nil && found.Kind == value.Union {
		return value.Tainted(value.ABool, request)
	}
	return found
}
