package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/index"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A worker is a function that start-up code handed to a library, which may call it after tools have been called.
type worker struct {
	callback
	// reads are the cells that it read at start-up. They are nil where it was not seen to run as a callback.
	reads []*value.Cell
}

// Repeats runs start-up's first call of such a function, which may be nil, and notes what it reads.
func (m *Machine) Repeats(fn *Value, args value.Args, span model.Span, first func()) {
	code := codeOf(fn)
	// What answers a request is a way in of its own.
	isRoute := slices.ContainsFunc(args.Values(), func(v *Value) bool { return value.HasOrigin(v, model.FromRequest) })
	outer := m.watching
	if !m.run.handler && !m.Ledger.Muted && code != nil && ModuleOf(fn) != nil && !m.notes(code).repeats && !isRoute {
		w := &worker{callback: callback{fn: fn, args: args, span: span}}
		m.notes(code).repeats, m.workers = true, append(m.workers, w)
		if m.clock++; first != nil {
			w.reads, m.watching = []*value.Cell{}, watch{w, m.clock}
		}
	}
	if first != nil {
		first()
	}
	m.watching = outer
}

// A watch notes what a worker reads of the cells that are older than its call.
type watch struct {
	worker *worker
	since  int32
}

func (w watch) note(cell *value.Cell) {
	if cell.Born < w.since && cell.ReadBy < w.since {
		cell.ReadBy, w.worker.reads = w.since, append(w.worker.reads, cell)
	}
}

// hasWork reports whether a handler has left an argument where the worker looks.
// Where that is not known, it goes by whether the function itself has a site.
func (m *Machine) hasWork(w *worker) bool {
	if f := m.Sites().Of(codeOf(w.fn)); w.reads == nil && f != nil {
		return slices.ContainsFunc(f.Points, func(p index.Point) bool { return p.Kind == index.Site })
	}
	return slices.ContainsFunc(w.reads, func(cell *value.Cell) bool {
		return cell.V != nil && value.HoldsArgument(cell.V)
	})
}

// RunWorkers runs those functions as handlers, on the state that the tools may
// have left, and adds to start-up code what they do with the arguments that were kept there.
func (m *Machine) RunWorkers(startup *model.Behavior, guard func(model.Span, func())) {
	var workers []*Handler
	// One worker may leave work for another.
	for waiting, ran := m.workers, -1; m.keepsArguments && ran < len(workers); {
		ran = len(workers)
		waiting = slices.DeleteFunc(waiting, func(w *worker) bool {
			if m.notes(codeOf(w.fn)).defines || !m.hasWork(w) {
				return false
			}
			call := func(*Value) *Value { return m.Call(w.fn, w.args, w.span) }
			workers = append(workers, &Handler{Module: ModuleOf(w.fn), Span: w.span, Function: w.fn, Call: call, Hook: true})
			return true
		})
		m.RunHandlers(workers[ran:], guard)
	}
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
