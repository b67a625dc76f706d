package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A function is the Data of a function object: a closure, or Go code.
type function struct {
	code  *ir.Func
	frame *frame
	// native stands for a model's function, or for bind and partial.
	native func(args value.Args, span model.Span) *Value
	// wraps is the function whose name and signature this one shows, or nil.
	// fixed are the arguments that it supplies to that one.
	wraps *Value
	fixed value.Args
	// static marks a method that gets no receiver, and onClass one that gets the class.
	static, onClass bool
	active          int
	// ran is set once this closure has been called.
	ran bool
}

// functionNotes are what is known of all the closures of one piece of code.
type functionNotes struct {
	// repeats marks a worker, and defines code during which something was registered.
	entered, repeats, defines bool
	enteredBy                 ledger.Visit
	active                    int
	// latest is the closure made last during discovery.
	latest *value.Object
	// closure is the one that a sweep calls: the same, or else the first that any run made.
	closure *value.Object
	cost
}

// An activation is a call in progress, or a module being evaluated.
type activation struct {
	outer *activation
	stack *value.Step
	depth int
	// started is the clock, and entered the path, at the call.
	started int32
	entered path
	result  *Value
	exits   joining
	throws  int
	target  *target
	yields  *value.Object
	// forced marks the function that is being swept.
	forced bool
}

func functionOf(v *Value) *function {
	fn, _ := v.Obj.Data.(*function)
	return fn
}

func (m *Machine) notes(code *ir.Func) *functionNotes {
	notes := m.functions[code]
	if notes == nil {
		notes = &functionNotes{}
		m.functions[code] = notes
	}
	return notes
}

func (m *Machine) newFunction(code *ir.Func) *Value {
	object := m.NewObject(value.Function, m.Span(code.Pos))
	object.Data = &function{code: code, frame: m.frame}
	notes := m.notes(code)
	if notes.closure == nil && !m.Ledger.Muted || !m.run.handler {
		notes.closure = object
	}
	if !m.run.handler {
		if notes.latest == nil {
			m.Functions = append(m.Functions, object)
		}
		notes.latest = object
	}
	return object.Value()
}

// NewNative returns a function that runs Go code.
func (m *Machine) NewNative(span model.Span, run func(args value.Args, span model.Span) *Value) *Value {
	object := m.NewObject(value.Function, span)
	object.Data = &function{native: run}
	return object.Value()
}

func (m *Machine) evalCall(e *ir.Call) *Value {
	span := m.Span(e.Pos)
	if attr, ok := e.Fn.(*ir.Attr); ok && !e.New && !e.Decorator && !e.Tagged {
		recv := m.eval(attr.X)
		return m.CallMethod(recv, attr.Name, m.argumentsOf(e), span)
	}
	if _, ok := e.Fn.(*ir.Super); ok {
		return m.callSuper(m.argumentsOf(e), span)
	}
	callee := m.eval(e.Fn)
	site := value.Site{Args: m.argumentsOf(e), Span: span, Decorator: e.Decorator, Tagged: e.Tagged}
	return m.invoke(callee, site, e.New)
}

// Call calls any value. It never returns nil.
func (m *Machine) Call(callee *Value, args value.Args, span model.Span) *Value {
	return m.invoke(callee, value.Site{Args: args, Span: span}, false)
}

func (m *Machine) invoke(callee *Value, site value.Site, construct bool) *Value {
	if m.exit != running {
		return value.Any
	}
	if callee.Kind == value.Union {
		// What cannot be called would fail at run time, so it is not what happens.
		callable := callee.Filter(func(choice *Value) bool {
			return choice.Kind == value.Unknown || choice.Kind == value.Ref && (choice.Obj.Kind != value.Record || m.Traits().Call != "")
		})
		return m.eachOf(callable.Or(value.Any), func(choice *Value) *Value { return m.invoke(choice, site, construct) }).Or(value.Any)
	}
	switch {
	case callee.Is(value.Function) || callee.Is(value.Class):
		return m.invokeOwn(callee, site, construct)
	case callee.Kind == value.Unknown:
		outside := site // a copy, so that only this kind of call allocates
		outside.Callee, outside.Name = callee, m.LibraryName(callee)
		if made := callee.Made; made != nil && !made.Call && !made.Subscript {
			outside.Recv = made.From
		}
		if visits := m.frame.module.visits; !outside.Name.Resolved() && site.Span.File == m.frame.module.Code.File && site.Span.End < len(visits) {
			visits[site.Span.End] |= ledger.UnknownReceiver
		}
		return m.descend(site.Span, func() *Value { return m.callLibrary(&outside) })
	case callee.Kind == value.Ref:
		if hook := m.SpecialMethod(callee, m.Traits().Call, site.Span); hook != nil {
			return m.invoke(hook, site, false)
		}
		// A bundler wraps a library's function in an object that inherits from it.
		if len(callee.Obj.Bases) > 0 && callee.Obj.Bases[0].Kind == value.Unknown {
			return m.invoke(callee.Obj.Bases[0], site, construct)
		}
	case callee.Kind == value.None && callee.Absence != value.IsUnset && m.Traits().HasUndefined:
		return value.Any
	}
	return m.invoke(value.Any, site, construct)
}

func (m *Machine) invokeOwn(callee *Value, site value.Site, construct bool) *Value {
	if result := m.models.Invoke(callee, site.Args, site.Span); result != nil {
		return result
	}
	if !construct && callee.Is(value.Class) && m.Traits().TypesConvert {
		return site.Arg(0)
	}
	if construct || callee.Is(value.Class) {
		return m.construct(callee, site.Args, site.Span)
	}
	var this *Value
	if callee.Made != nil {
		this = callee.Made.From
	}
	result := m.CallFunction(callee.Obj, this, site.Args, site.Span)
	// A decorator that was lost track of must not take its function with it.
	if site.Decorator && result.Kind != value.Getter && !slices.ContainsFunc(result.Choices(), func(v *Value) bool { return v.Kind == value.Ref }) {
		return site.Args.At(0).Or(result)
	}
	return result
}

// CallMethod calls recv.name(args).
func (m *Machine) CallMethod(recv *Value, name string, args value.Args, span model.Span) *Value {
	if m.exit != running {
		return value.Any
	}
	m.runPatch(recv, name, args, span)
	if recv.Kind == value.Union {
		present := recv.Present().Or(value.Any)
		if present.Kind == value.Union {
			if result := m.builtinMethod(present, name, args, span); result != nil {
				return result
			}
		}
		if present.Kind == value.Union && !present.IsText() {
			return m.eachOf(present, func(choice *Value) *Value { return m.CallMethod(choice, name, args, span) }).Or(value.Any)
		}
		return present.Map(func(choice *Value) *Value { return m.CallMethod(choice, name, args, span) })
	}
	if result := m.builtinMethod(recv, name, args, span); result != nil {
		return result
	}
	if recv.Kind == value.None {
		recv = value.Any
	}
	callee := m.Attr(recv, name, span)
	// A function's members are often copied onto it in ways that are not followed, so a missing one is not known to be absent.
	if callee.Kind == value.None && (recv.Is(value.Function) || recv.IsConstant()) {
		callee = value.Any
	}
	if callee.Kind == value.Unknown && !callee.IsLibrary() || callee == value.Unset {
		callee = m.guessMethod(recv, name, span).Or(callee)
	}
	return m.invoke(callee, value.Site{Args: args, Span: span}, false)
}

// Recursion is followed twice, which shows each of its paths with what the outer call
// passes. The closures of one piece of code may wrap each other more often.
const maxRecursion, maxWrapping = 2, 6

// CallFunction runs a function of the program.
func (m *Machine) CallFunction(object *value.Object, this *Value, args value.Args, span model.Span) *Value {
	fn := functionOf(object.Value())
	if fn.native != nil {
		if this != nil && m.Traits().ExplicitReceiver {
			args.List = append([]*Value{this}, args.List...)
		}
		result := value.Any
		if m.depthLeft() {
			m.nested(func() { result = fn.native(args, span).Or(value.Any) })
		}
		return result
	}
	notes := m.notes(fn.code)
	if fn.active >= maxRecursion || notes.active >= maxWrapping || m.isBeyondSweep() {
		return m.skipCall(object, this, args, span)
	}
	if !m.depthLeft() {
		m.Ledger.Gap(model.GapLimit, span, "calls nest too deeply here to be followed")
		return value.Derive(value.Anything, value.Uncertain, args.Values()...)
	}
	if fn.active > 0 && m.run.handler {
		args = mapArgs(args, uncounted)
	}
	notes.entered, notes.enteredBy = true, notes.enteredBy|m.Ledger.Visit()
	m.Callees.NoteOwn(span, object.Span)
	m.noteEntry(object, args)
	fn.active++
	notes.active++
	var result *Value
	if c := (ownCall{object, this, args, span}); m.isForced() {
		result = m.callFromSweep(notes, c)
	} else {
		result = m.callUnlessStalled(notes, c)
	}
	fn.active--
	notes.active--
	return result
}

func (m *Machine) depthLeft() bool { return m.call.depth < MaxDepth && m.Spend(1) }

// nested counts Go code that may recurse as a level of calls.
func (m *Machine) nested(body func()) {
	call := m.call
	call.depth++
	body()
	call.depth--
}

// descend bounds the recursion that enters no function of the program, as
// through a list that holds itself. Go cannot recover from a full stack.
func (m *Machine) descend(span model.Span, body func() *Value) *Value {
	const maxDescents = 4 * MaxDepth
	r := m.run
	if r.descents >= maxDescents {
		m.Ledger.Gap(model.GapLimit, span, "values nest too deeply here to be followed")
		m.Spend(maxDescents)
		return value.Any
	}
	r.descents++
	result := body()
	r.descents--
	return result
}

// enter runs a closure's body in a new activation.
func (m *Machine) enter(fn *function, this *Value, args value.Args, span model.Span) *Value {
	code := fn.code.Code()
	fn.ran = true
	outerFrame := m.frame
	m.clock++
	call := m.spareCalls.take(activation{outer: m.call, stack: m.call.stack, depth: m.call.depth + 1, started: m.clock, entered: m.path})
	if !span.IsZero() {
		call.stack = &value.Step{Span: span, Message: fn.code.Name, Prev: call.stack}
	}
	m.frame, m.call = m.newFrame(fn.frame, code.Slots), call
	m.bindParameters(fn, code, this, args)
	if call.forced = m.run.forces != nil && m.run.forces.Code == fn.code && call.depth == 1; call.forced {
		m.forceHeader(code)
	}
	if fn.code.Generator {
		call.yields = m.NewObject(value.List, m.Span(fn.code.Pos))
	}
	if m.exec(code.Body); m.exit == running {
		m.leave(value.Undefined)
	}
	m.call = call.outer
	result := m.resume(call)
	m.spareCalls.give(call)
	if code.Returns != nil && !fn.code.Generator {
		result = m.typed(result, code.Returns)
	}
	m.frame = outerFrame
	return result
}

// resume goes on in the caller, with the paths on which the callee returned.
func (m *Machine) resume(call *activation) *Value {
	switch {
	case m.exit == aborted:
		return value.Any
	case call.exits.count > 0:
		m.path, m.exit = call.exits.path, running
		m.settleTest(call.result, call.entered.facts)
	case m.run.handler && call.throws > 0 && !m.isForced():
		m.exit = thrown
		m.call.throws++
	default:
		m.path, m.exit = call.entered, running
	}
	if call.yields != nil {
		call.yields.Data = generator{call.result}
		return call.yields.Value()
	}
	return call.result.Or(value.Any)
}

// A generator is the Data of the list of what a generator yielded.
type generator struct{ result *Value }

// builtinMethod runs a method that is not the receiver's own, or returns nil.
func (m *Machine) builtinMethod(recv *Value, name string, args value.Args, span model.Span) *Value {
	c := m.spareMethods.take(Method{Recv: recv, Name: name, Args: args, Span: span})
	defer m.spareMethods.give(c)
	if recv.Kind == value.Ref {
		if view, ok := recv.Obj.Data.(superView); ok {
			return m.callInherited(view, c)
		}
		if recv.Obj.Kind != value.Dict && recv.Obj.Get(name) != nil {
			return nil
		}
	}
	return m.Language().Method(m, c)
}

// IsActive reports whether a call of a closure is in progress.
func IsActive(fn *Value) bool { return functionOf(fn).active > 0 }

// HasCode reports whether a value is a closure of the program, as against a function of Go.
func HasCode(v *Value) bool { return v.Is(value.Function) && functionOf(v).code != nil }

// SetReceiver says what a method is given first: nothing if it is static, and else its class or its instance.
func SetReceiver(fn *Value, static, onClass bool) {
	functionOf(fn).static, functionOf(fn).onClass = static, onClass
}

// Generated returns what a generator returned, and whether a list is what one yielded.
func Generated(list *Value) (result *Value, is bool) {
	g, is := list.Obj.Data.(generator)
	return g.result, is
}

// A Method is a call of a method that the language itself may provide.
type Method struct {
	Recv *Value
	Name string
	Args value.Args
	Span model.Span
}

// Arg returns a positional argument, and Undefined where there is none.
func (c *Method) Arg(i int) *Value { return c.Args.At(i).Or(value.Undefined) }

// Partial returns a function with its first arguments supplied.
func (m *Machine) Partial(fn *Value, fixed value.Args, span model.Span) *Value {
	if fn.Kind != value.Ref && len(fixed.List)+len(fixed.Keywords) == 0 {
		return fn
	}
	bound := m.NewNative(span, func(args value.Args, at model.Span) *Value {
		args.List = slices.Concat(fixed.List, args.List)
		args.Keywords = slices.Concat(fixed.Keywords, args.Keywords)
		return m.Call(fn, args, at)
	})
	functionOf(bound).wraps, functionOf(bound).fixed = fn, fixed
	return bound
}

// Wrap makes a wrapper show the name and signature of what it wraps.
func Wrap(wrapper, wrapped *Value) *Value {
	if wrapper.Is(value.Function) && wrapped.Is(value.Function) && wrapper.Obj != wrapped.Obj {
		functionOf(wrapper).wraps = wrapped
		for _, field := range wrapped.Obj.Fields {
			wrapper.Obj.Put(field.Name, field.V)
		}
	}
	return wrapper
}
