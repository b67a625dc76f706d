package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/project"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A run is one stretch of evaluation, and what is recorded of it.
type run struct {
	baseline
	// handler is false during discovery, where no argument can be traced.
	handler bool
	// deferred marks the effects as a callback's.
	deferred bool
	// started is the clock at its start, and limit the step count at which it ends.
	started int32
	limit   int
	// clockRead is where the time was last read, at the count of steps clockStep.
	clockRead model.Span
	clockStep int
	// imports, links and descents count how deeply these nest.
	imports, links, descents int
	stall                    stall

	invocation
	sweep
}

// A baseline is where a run, or a call that is being summarised, began.
type baseline struct {
	// catchesBefore and catchingBefore are the machine's counts then.
	catchesBefore, catchingBefore int
	// reader stamps the cells that have been noted as read.
	reader int32
}

// A callback is a function that start-up code handed to a library.
type callback struct {
	fn    *Value
	args  value.Args
	span  model.Span
	muted bool
	// early marks a program's entry point, as against a route or an event's listener.
	early bool
}

// A Phase says how to record a stretch of discovery.
type Phase struct {
	// Behavior receives the effects.
	Behavior *model.Behavior
	// Muted drops the effects, and Quiet the gaps too.
	Muted, Quiet bool
	Deferred     bool
}

// Start evaluates a file with all that it imports, and then the callbacks that it leaves.
func (m *Machine) Start(file string, phase Phase) *Module {
	if m.begin(phase); phase.Quiet {
		m.run.limit = min(m.steps+quietSteps, m.run.limit)
	}
	module := m.load(project.Module{File: file})
	m.exit = running
	m.drain()
	return module
}

func (m *Machine) begin(phase Phase) {
	m.clock++
	m.Ledger.Open(phase.Behavior, ledger.Scope{Quiet: phase.Quiet, Muted: phase.Muted || phase.Quiet})
	m.run = &run{baseline: baseline{reader: m.clock}, deferred: phase.Deferred, started: m.clock, limit: min(m.steps+startSteps, m.totalSteps())}
	m.limit, m.epoch, m.trail, m.exit, m.nesting = m.run.limit, 0, m.trail[:0], running, 0
}

// Inspect runs Go code that looks at values and calls nothing, with a fresh budget.
func (m *Machine) Inspect(body func()) {
	m.begin(Phase{Behavior: &model.Behavior{}, Quiet: true})
	body()
}

// Do runs Go code that calls into the program, as part of discovery, in the
// language of a module. It reports whether the budget was enough.
func (m *Machine) Do(module *Module, span model.Span, phase Phase, body func()) bool {
	m.begin(phase)
	finished := m.budgeted(module, span, body)
	m.drain()
	return finished
}

func (m *Machine) budgeted(module *Module, span model.Span, body func()) (finished bool) {
	m.limit = min(m.steps+statementSteps, m.run.limit)
	m.within(module, body)
	if finished = m.exit != aborted; !finished {
		m.Ledger.Gap(model.GapLimit, span, "this code took too many steps to be followed to its end")
	}
	m.exit = running
	return finished
}

// drain runs the waiting callbacks, each piece of code once.
func (m *Machine) drain() {
	deferred, muted := m.run.deferred, m.Ledger.Muted
	for i := 0; i < len(m.pending); i++ { //nolint:intrange // the list grows meanwhile
		next := m.pending[i]
		if code := codeOf(next.fn); code == nil || m.notes(code).entered {
			m.Repeats(next.fn, next.args, next.span, nil)
			continue
		}
		m.run.deferred, m.Ledger.Muted = deferred || !next.early, next.muted
		m.budgeted(ModuleOf(next.fn), next.fn.Obj.Span, func() {
			m.Repeats(next.fn, next.args, next.span, func() { m.Optionally(func() *Value { return m.Call(next.fn, next.args, next.span) }) })
		})
	}
	m.pending = m.pending[:0]
	m.run.deferred, m.Ledger.Muted = deferred, muted
}

// Later has a function called once the code that is running has ended.
func (m *Machine) Later(fn *Value, args value.Args, span model.Span, early bool) {
	const maxPending = 20_000 // Any further ones are left to the sweep.
	if !m.run.handler && fn.Is(value.Function) && len(m.pending) < maxPending {
		m.pending = append(m.pending, callback{fn, args, span, m.Ledger.Muted, early})
	}
}

func codeOf(v *Value) *ir.Func {
	for depth := 0; v.Is(value.Function) && depth < MaxDepth; depth++ {
		fn := functionOf(v)
		if fn.code != nil {
			return fn.code
		}
		v = fn.wraps
	}
	return nil
}

// ModuleOf returns the module in which a function or class was written, or nil.
func ModuleOf(v *Value) *Module {
	if c := classOf(v); c != nil {
		return c.frame.module
	}
	for depth := 0; v.Is(value.Function) && depth < MaxDepth; depth++ {
		fn := functionOf(v)
		if fn.frame != nil {
			return fn.frame.module
		}
		v = fn.wraps
	}
	return nil
}

// Module returns the module whose code is running.
func (m *Machine) Module() *Module { return m.frame.module }

// InHandler reports whether a handler is running, as against discovery.
func (m *Machine) InHandler() bool { return m.run.handler }

// Stack returns the calls in progress, innermost first.
func (m *Machine) Stack() *value.Step { return m.call.stack }

// Entered reports whether a function's code has been run.
func (m *Machine) Entered(fn *value.Object) bool {
	code := codeOf(fn.Value())
	return code == nil || m.notes(code).entered
}

// OwnerOf returns the class of which a function is a method, or nil.
func OwnerOf(fn *value.Object) *Value {
	if f := functionOf(fn.Value()); f.frame != nil && f.frame.isClass {
		return f.frame.home.Value()
	}
	return nil
}

// Enter calls a function that nothing was seen to call, with unknown arguments.
// A method is called on an instance of its class.
func (m *Machine) Enter(fn *value.Object, phase Phase) {
	code := codeOf(fn.Value())
	m.Do(ModuleOf(fn.Value()), fn.Span, phase, func() {
		class := OwnerOf(m.notes(code).latest)
		if class != nil && code.Name == m.Traits().Constructor {
			m.construct(class, m.UnknownArgs(m.Setting(fn.Span)), fn.Span)
		} else if callee := m.Callable(fn); !m.notes(code).entered {
			m.Call(callee, m.UnknownArgs(m.Setting(fn.Span)), model.Span{})
		}
	})
	m.notes(code).entered = true
}

// Callable returns the latest closure of a function's code. A method is bound to an instance of its class.
func (m *Machine) Callable(fn *value.Object) *Value {
	code := codeOf(fn.Value())
	latest := m.notes(code).latest
	class := OwnerOf(latest)
	if class == nil {
		return latest.Value()
	}
	instance := m.someInstance(class, fn.Span)
	if method := m.Attr(instance, code.Name, fn.Span); codeOf(Unwrap(method)) == code {
		return method
	}
	return &Value{Kind: value.Ref, Obj: latest, Made: &value.Made{From: instance}}
}

// Bound returns a function as it is, and a method, with any wrappers, bound to an instance of its class.
func (m *Machine) Bound(fn *Value) *Value {
	if !fn.Is(value.Function) || fn.Made != nil || Unwrap(fn).Made != nil || functionOf(fn).static {
		return fn
	}
	class := OwnerOf(Unwrap(fn).Obj)
	if class == nil {
		return fn
	}
	return &Value{Kind: value.Ref, Obj: fn.Obj, Made: &value.Made{From: m.someInstance(class, fn.Obj.Span)}}
}

func (m *Machine) someInstance(class *Value, span model.Span) *Value {
	if instance := classOf(class).example; instance != nil {
		return instance
	}
	return m.construct(class, m.UnknownArgs(m.Setting(span)), span)
}

// Setting returns an unknown value that the operator supplies.
func (m *Machine) Setting(span model.Span) *Value {
	return value.Tainted(value.Anything, value.Shadows(m.ExternalValue(model.FromEnvironment, placeholderName, span).Taints))
}

const placeholderName = "options"

// IsPlaceholder reports whether a value comes from nothing but the results of Setting.
func IsPlaceholder(v *Value) bool {
	return len(v.Taints) > 0 && !slices.ContainsFunc(v.Taints, func(t *value.Taint) bool {
		origin := t.Source.Origin
		return origin == nil || origin.Kind != model.FromEnvironment || origin.Name != placeholderName
	})
}

// Forget drops a function from the waiting callbacks: it is a handler, and is run as one.
func (m *Machine) Forget(fn *Value) {
	for i := range m.pending {
		if fn != nil && m.pending[i].fn.Obj == fn.Obj {
			m.pending[i].fn = value.Any
		}
	}
}

// Deferred reports whether start-up code is running that only a framework's callback reaches.
func (m *Machine) Deferred() bool { return m.run.deferred }

// Trial runs body with no facts and no records, and returns what it proves by not raising.
func (m *Machine) Trial(body func() *Value) *value.Facts {
	facts, muted := m.facts, m.Ledger.Muted
	m.facts, m.Ledger.Muted = nil, true
	m.Validated(body)
	proved := m.facts
	m.facts, m.Ledger.Muted = facts, muted
	return proved
}

// Lookups returns what the running handler has looked up lately.
func (m *Machine) Lookups() *guard.Lookups { return &m.run.lookups }
