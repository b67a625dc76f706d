package interp

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// noteTimer remembers a function of start-up code that runs again, or only, after tools have been called.
func (m *Machine) noteTimer(fn *Value, args value.Args, site *Site) {
	const maxTimers = 16
	if m.run.handler || m.run.muted || len(m.timers) == maxTimers || ModuleOf(fn) == nil {
		return
	}
	if name := site.Name.Text; name == "setInterval" || name == "atexit.register" || name == "threading.Thread" || name == "threading.Timer" {
		m.timers = append(m.timers, callback{fn: fn, args: args, span: site.Span})
	}
}

// RunTimers runs those functions on the state that the handlers may have left,
// to see what becomes of the arguments that were kept there.
func (m *Machine) RunTimers(startup *model.Behavior) {
	for _, timer := range m.timers {
		m.Do(ModuleOf(timer.fn), timer.span, Phase{Behavior: startup, Deferred: true}, func() {
			m.run.afterHandlers = true
			m.Call(timer.fn, timer.args, timer.span)
		})
	}
}
