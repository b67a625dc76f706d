package eval

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Promise runs an executor, and returns all that it may resolve to. A promise stands for
// its value, so the code that follows has what was proved on the way to fulfilling it.
func (m *Machine) Promise(executor *Value, span model.Span) *Value {
	var result *Value
	var fulfilled joining
	var unrejected *value.Facts
	entered := m.conditions
	resolve := m.NewNative(span, func(args value.Args, _ model.Span) *Value {
		result = value.Join(result, m.facts.Apply(args.At(0)))
		fulfilled.add(m.path)
		return value.Undefined
	})
	reject := m.NewNative(span, func(value.Args, model.Span) *Value {
		// The first call settles it, even where the executor goes on to resolve.
		if c := m.conditions; fulfilled.count == 0 && c != nil && c.outer == entered {
			unrejected = unrejected.And(m.outcome(c.test, !c.holds).Facts)
		}
		return value.Undefined
	})
	m.Call(executor, value.Positional(resolve, reject), span)
	if m.run.handler && m.exit == running {
		m.facts = m.facts.And(fulfilled.facts.Proved()).And(unrejected.Proved())
	}
	return unrejected.Apply(result.Or(value.Any))
}

// Rejected is a promise that has failed, which is as good as throwing to a handler that waits for it.
func (m *Machine) Rejected(reason *Value, span model.Span) *Value {
	if !m.run.handler || m.conditions == m.call.entered.conditions {
		return nil
	}
	if m.tries == 0 {
		m.Ledger.Thrown(reason, span)
	}
	m.Throw()
	return value.Undefined
}
