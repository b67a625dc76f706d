package interp

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/internal/value"
)

// cost is what one function's calls have taken in the current run.
type cost struct {
	run   int32
	steps int
	calls []pastCall
}

type pastCall struct {
	fn           *value.Object
	this, result *Value
	args         []*Value
}

// remembering skips a call that repeats an earlier one of this run, once the
// function has proved costly. Its effects were recorded the first time. A call
// that takes an argument of the tool is always made, for the checks in it.
func (m *Machine) remembering(notes *functionNotes, fn *value.Object, this *Value, args value.Args, call func() *Value) *Value {
	const handlerCostly, discoveryCostly, maxPast = 300, 20_000, 16
	if notes.run != m.run.started {
		notes.cost = cost{run: m.run.started, calls: notes.calls[:0]}
	}
	costly := notes.steps > discoveryCostly || m.run.handler && notes.steps > handlerCostly
	var given []*Value
	if costly {
		given = args.Values()
		for _, past := range notes.calls {
			if past.fn == fn && past.this == this && slices.EqualFunc(past.args, given, interchangeable) {
				return past.result
			}
		}
	}
	before := m.steps
	result := call()
	notes.steps += m.steps - before
	if costly && m.exit == running && len(notes.calls) < maxPast && !slices.ContainsFunc(given, (*Value).HasArgument) {
		notes.calls = append(notes.calls, pastCall{fn, this, result, given})
	}
	return result
}

func interchangeable(a, b *Value) bool {
	if a == b {
		return true
	}
	if a.Kind == value.Unknown && b.Kind == value.Unknown {
		return !a.IsLibrary() && !b.IsLibrary() && a.Usual == b.Usual && slices.Equal(a.Taints, b.Taints)
	}
	equal, certain := same(a, b)
	return equal && certain
}
