package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Repeats remembers a function that start-up code handed to a library, which may call it after tools have been called.
func (m *Machine) Repeats(fn *Value, args value.Args, span model.Span) {
	code := codeOf(fn)
	if m.run.handler || m.Ledger.Muted || code == nil || ModuleOf(fn) == nil || m.notes(code).repeats {
		return
	}
	// What answers a request is a way in of its own.
	if !slices.ContainsFunc(args.Values(), func(v *Value) bool { return value.HasOrigin(v, model.FromRequest) }) {
		m.notes(code).repeats, m.workers = true, append(m.workers, callback{fn: fn, args: args, span: span})
	}
}

// RunWorkers runs those functions as handlers, on the state that the tools may
// have left, and adds to start-up code what they do with the arguments that were kept there.
func (m *Machine) RunWorkers(startup *model.Behavior, guard func(model.Span, func())) {
	var workers []*Handler
	for _, w := range m.workers {
		if m.keepsArguments && !m.notes(codeOf(w.fn)).defines {
			call := func(*Value) *Value { return m.Call(w.fn, w.args, w.span) }
			workers = append(workers, &Handler{Module: ModuleOf(w.fn), Span: w.span, Function: w.fn, Call: call, Hook: true})
		}
	}
	m.RunHandlers(workers, guard)
	isKept := func(flow model.Flow) bool { return flow.IsArgument() }
	for _, h := range workers {
		for _, sink := range h.Behavior.Sinks {
			sink.Call.Deferred, startup.Sinks = true, append(startup.Sinks, sink)
		}
		for _, effect := range h.Behavior.Effects {
			if effect.Kind != model.Opaque && (slices.ContainsFunc(effect.Target.Flows, isKept) || slices.ContainsFunc(effect.Payload.Flows, isKept)) {
				effect.Call.Deferred, startup.Effects = true, append(startup.Effects, effect)
			}
		}
	}
}
