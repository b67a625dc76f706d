package eval

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Repeats remembers a function of start-up code that runs again, or only, after tools have been called.
func (m *Machine) Repeats(fn *Value, args value.Args, span model.Span) {
	const maxTimers = 16
	if m.run.handler || m.Ledger.Muted || len(m.timers) == maxTimers || ModuleOf(fn) == nil {
		return
	}
	m.timers = append(m.timers, callback{fn: fn, args: args, span: span})
}

// RunTimers runs those functions on the state that the handlers may have left,
// to see what becomes of the arguments that were kept there.
func (m *Machine) RunTimers(startup *model.Behavior) {
	for _, timer := range m.timers {
		m.Do(ModuleOf(timer.fn), timer.span, Phase{Behavior: startup, Deferred: true}, func() {
			m.Ledger.Traces = true
			m.Call(timer.fn, timer.args, timer.span)
		})
	}
}
