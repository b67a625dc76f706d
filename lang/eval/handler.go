package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A Handler is one way for a client to make the server run code.
type Handler struct {
	// Owner is the name of the tool, prompt or resource.
	Owner  string
	Module *Module
	// Span is where it is registered.
	Span model.Span
	// Function is the code that the SDK calls.
	Function *Value
	// Schema is the JSON Schema of the arguments, or nil. Enforced says that the SDK validates them.
	Schema   *model.Value
	Enforced bool
	// Hook marks one that is no tool, prompt or resource. It has no Owner, and counts as start-up code.
	Hook bool
	// Name, for a dispatcher, is the constant by which it tells this tool from the others.
	Name *Value
	// Call calls Function as the SDK would, with an object of all the arguments.
	Call func(arguments *Value) *Value

	// Behavior is the result. Rivals, for a probe with no Owner, are the
	// groups of names that the dispatcher told Name from.
	Behavior     *model.Behavior
	Alternatives [][]*Value
	// Matched is set where a dispatcher was seen to recognise Name.
	Matched bool

	isProbe bool
	started int32
	reads   []*value.Cell
}

// An invocation is the part of a run that only handlers have.
type invocation struct {
	of *Handler
	// arguments is the source of all the arguments.
	arguments *value.Source
	// request is that of an HTTP route, or nil.
	request *Value
	// own is the tool's own function, inside any wrappers.
	own *ir.Func
	// matched is set once a dispatcher has recognised the tool's name, and slice is the code for it.
	matched bool
	slice   model.Span
	lookups guard.Lookups
	cases   []checkedCase
	escaped map[escaped]bool
	// pinned keeps alive the values whose addresses its signatures hold.
	pinned []*Value
	// drained holds the cells of the server's lists that it took items from, and jobs counts the times that one had work waiting.
	drained []*value.Cell
	jobs    int
	// alternativesAt maps a function or table to its index in the handler's Rivals.
	alternativesAt map[any]int
}

// RunHandlers works out what each handler does. What one of them writes to the
// server's state is uncertain for all, so those that read it earlier run again.
// guard runs each, so that a fault in one need not stop the others.
func (m *Machine) RunHandlers(handlers []*Handler, guard func(model.Span, func())) {
	m.Sites()
	for i, h := range handlers {
		// Costly handlers must leave something for those after them.
		const shares = 4
		share := shares * (m.totalSteps() - m.steps) / (len(handlers) - i + shares - 1)
		guard(h.Span, func() {
			if !m.runHandler(h, min(share, handlerSteps)) && share >= handlerSteps {
				h.reads = nil // a second run would get no further
			}
		})
	}
	// Later rounds are for a flag that one tool sets only once another has set its own.
	const rounds = 4
	for round := range rounds {
		for _, h := range handlers {
			if slices.ContainsFunc(h.reads, func(cell *value.Cell) bool {
				return cell.ChangedBy >= h.started && (round == 0 || cell.V != nil && (cell.V.Hint == value.ABool || h.Hook && cell.V.HasArgument()))
			}) {
				guard(h.Span, func() { m.runAgain(h) })
			}
		}
	}
	for _, h := range handlers {
		h.reads = nil
	}
}

// runAgain keeps what a handler was first seen to do, where a second run does not get to its end.
func (m *Machine) runAgain(h *Handler) {
	first := *h
	if !m.runHandler(h, handlerSteps) {
		h.Behavior, h.Matched, h.Alternatives, h.reads = first.Behavior, first.Matched, first.Alternatives, nil
		h.Behavior.Resolved = false
	}
}

// Probe runs a dispatcher only to learn its Alternatives. Nothing is recorded, so
// the code that it takes for a name that no tool has is still left to the sweep.
func (m *Machine) Probe(h *Handler) {
	h.isProbe = true
	m.runHandler(h, handlerSteps)
}

func (m *Machine) runHandler(h *Handler, steps int) (finished bool) {
	own := Unwrap(h.Function.Choices()[0])
	h.Behavior = &model.Behavior{Span: h.Span, Language: h.Module.Code.Language.String(), Resolved: true}
	if own.Kind == value.Ref {
		h.Behavior.Span = own.Obj.Span
	}
	m.begin(Phase{Behavior: h.Behavior})
	m.Ledger.Scope = ledger.Scope{Owner: h.Owner, Handler: !h.Hook, Traces: true, Muted: h.isProbe}
	r := m.run
	r.handler, r.limit = true, min(m.steps+steps, m.totalSteps())
	r.invocation = invocation{of: h, arguments: &value.Source{}, own: codeOf(own)}
	h.started, h.reads, h.Alternatives = r.started, h.reads[:0], nil
	m.epoch = r.started

	all := &value.Taint{Source: r.arguments}
	if h.Enforced {
		all.Schema = h.Schema
	}
	finished = m.budgeted(h.Module, h.Behavior.Span, func() {
		if result := h.Call(&Value{Hint: value.AnObject, Taints: []*value.Taint{all}}); m.exit == running {
			m.Ledger.Result(result)
		}
		m.recordEnvironment()
	})
	m.commit()
	r.arguments.Retire()
	h.Behavior.Inputs = inputs(r.arguments, h.Schema, finished)
	if h.Enforced && h.Schema != nil && h.Schema.Get("additionalProperties") == nil {
		// Validation strips the keys that the schema lacks.
		h.Behavior.Inputs = slices.DeleteFunc(h.Behavior.Inputs, func(input model.Input) bool { return !input.Declared })
	}
	if h.Matched = r.matched; !r.slice.IsZero() {
		h.Behavior.Span = r.slice
	}
	return finished
}

// IsShared reports whether a cell outlives the call of the handler that is running.
func (m *Machine) IsShared(cell *value.Cell) bool { return m.run.handler && cell.Born < m.run.started }

// touch notes a change to a variable, field or list.
func (m *Machine) touch(cell *value.Cell) {
	if cell.Born < m.touched && !m.IsShared(cell) {
		m.touched = cell.Born
	}
}

// inWrapper reports whether control is outside the tool's own function.
func (m *Machine) inWrapper() bool { return m.run.own != nil && m.notes(m.run.own).active == 0 }

// read returns what a cell holds, and notes that a handler depends on it.
func (m *Machine) read(cell *value.Cell) *Value {
	v := cell.V
	if v != nil {
		m.steps += len(v.Parts) / sizePerStep
	}
	if !m.IsShared(cell) {
		if m.watching.worker != nil {
			m.watching.note(cell)
		}
		return v
	}
	if cell.ReadBy < m.run.reader {
		cell.ReadBy = m.clock
		m.run.of.reads = append(m.run.of.reads, cell)
	}
	if v != nil && v.Kind == value.None && v.Absence < value.IsMissing {
		return value.Unset
	}
	return v
}

// commit turns what a handler wrote into something that may or may not have happened.
func (m *Machine) commit() {
	for _, c := range m.undo(0) {
		old := c.cell.V
		if c.v != nil && slices.Contains(m.run.drained, c.cell) {
			c.v = c.v.Filter(func(item *Value) bool { return !m.isFinishedJob(item) })
		}
		if c.v == nil {
			continue
		}
		if old == nil && c.field {
			old = value.Missing
		}
		m.keepsArguments = m.keepsArguments || value.HoldsArgument(c.v)
		widened := m.widen(old, c.v)
		if widened != old && (old == nil || isSettled(old) || !old.HasArgument() && widened.HasArgument()) {
			c.cell.ChangedBy = m.run.started
		}
		c.cell.V = widened
	}
}

// isSettled reports whether a test of the value would take only one arm.
func isSettled(v *Value) bool {
	return v.IsConstant() && v.Kind != value.None || v.Kind == value.Ref || v == value.Missing
}

func (m *Machine) widen(old, written *Value) *Value {
	if old != nil && (old.Kind == value.Number || old.Kind == value.Bool) && value.Join(old, written) != old {
		counter := m.ExternalValue(model.FromState, "", m.Ledger.Behavior().Span).Copy()
		counter.Taints = value.MergeTaints(counter.Taints, written.Taints)
		if counter.Hint = value.ANumber; old.Kind == value.Bool {
			counter.Hint = value.ABool
		}
		return counter
	}
	// One object from each place in the code is enough to stand for all that it makes.
	fresh := written.Filter(func(choice *Value) bool {
		return choice.Kind != value.Ref || !slices.ContainsFunc(old.Choices(), func(known *Value) bool {
			return known.Kind == value.Ref && known.Obj.Span == choice.Obj.Span
		})
	})
	if fresh != nil {
		fresh = fresh.Map(func(choice *Value) *Value {
			if choice.Proof != nil {
				choice = choice.Copy()
				choice.Proof = nil
			}
			return choice
		})
	}
	return value.Join(old, fresh)
}

// noteComparison watches a dispatcher compare the tool's name with others.
func (m *Machine) noteComparison(x, y *Value, span model.Span) {
	if !m.isToolName(x) {
		x, y = y, x
	}
	if !m.isToolName(x) || y.Kind != value.Literal || y.Text == x.Text {
		return
	}
	var place any = m.call.stack
	if m.call.stack != nil {
		place = m.call.stack.Span
	}
	m.addAlternative(place, y)
	if y.Text.Value == x.Text.Value {
		m.run.matched = true
		if m.Ledger.Behavior().Span.Contains(span) {
			m.run.slice = span
		}
	}
}

// noteLookup watches a dispatcher look the tool's name up in a table.
func (m *Machine) noteLookup(table *value.Object, key *Value) {
	if !m.isToolName(key) {
		return
	}
	for i := 0; m.Ledger.Owner == "" && i < len(table.Fields); i++ {
		if field := table.Fields[i]; slices.ContainsFunc(field.V.Choices(), m.isRunnable) {
			m.addAlternative(table, field.Key.Or(value.OfString(field.Name, table.Span)))
		}
	}
	m.run.matched = m.run.matched || table.Get(key.Text.Value) != nil
}

func (m *Machine) isToolName(v *Value) bool {
	h := m.run.of
	return h != nil && h.Name != nil && v.Kind == value.Literal && v.Text == h.Name.Text
}

func (m *Machine) addAlternative(place any, name *Value) {
	h := m.run.of
	if h.Owner != "" {
		return
	}
	if m.run.alternativesAt == nil {
		m.run.alternativesAt = map[any]int{}
	}
	i, known := m.run.alternativesAt[place]
	if !known {
		i, m.run.alternativesAt[place] = len(h.Alternatives), len(h.Alternatives)
		h.Alternatives = append(h.Alternatives, nil)
	}
	h.Alternatives[i] = append(h.Alternatives[i], name)
}

// noteEntry takes the first function that gets the arguments, once the name has matched, for the tool's own.
func (m *Machine) noteEntry(fn *value.Object, args value.Args) {
	if r := m.run; r.matched && r.slice.IsZero() && slices.ContainsFunc(args.Values(), (*Value).HasArgument) {
		r.slice = fn.Span
	}
}

// isRunnable reports whether a table's entry is a function, or an object that has one.
func (m *Machine) isRunnable(v *Value) bool {
	if v.Is(value.Record) || v.Is(value.Dict) {
		return len(v.Obj.Bases) > 0 || slices.ContainsFunc(v.Obj.Fields, func(f *value.Field) bool { return f.V.Is(value.Function) })
	}
	return v.Is(value.Function)
}
