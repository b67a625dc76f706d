package interp

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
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
	// static and onClass are Python's staticmethod and classmethod.
	static, onClass bool
	active          int
	// ran is set once this closure has been called.
	ran bool
}

// functionNotes are what is known of all the closures of one piece of code.
type functionNotes struct {
	entered bool
	active  int
	// latest is the closure made last during discovery.
	latest *value.Object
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
	object := m.NewObject(value.Function, m.span(code.Pos))
	object.Data = &function{code: code, frame: m.frame}
	if !m.run.handler {
		notes := m.notes(code)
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
	span := m.span(e.Pos)
	if attr, ok := e.Fn.(*ir.Attr); ok && !e.New && !e.Decorator && !e.Tagged {
		recv := m.eval(attr.X)
		return m.callMethod(recv, attr.Name, m.evalArgs(e.Args), span)
	}
	if _, ok := e.Fn.(*ir.Super); ok && !m.Python() {
		return m.callSuper(m.evalArgs(e.Args), span)
	}
	callee := m.eval(e.Fn)
	site := Site{Args: m.evalArgs(e.Args), Span: span, Decorator: e.Decorator, Tagged: e.Tagged}
	return m.invoke(callee, site, e.New)
}

func (m *Machine) evalArgs(nodes []ir.Arg) value.Args {
	args := value.Args{List: make([]*Value, 0, len(nodes))}
	for i := range nodes {
		node := &nodes[i]
		v := m.eval(node.Value)
		switch {
		case node.Name != "":
			args.Keywords = append(args.Keywords, value.Keyword{Name: node.Name, Span: m.span(node.NamePos), Value: v})
		case node.Spread:
			m.spreadList(&args, v)
		case node.SpreadDict:
			m.spreadKeywords(&args, v)
		default:
			args.List = append(args.List, v)
		}
	}
	return args
}

func (m *Machine) spreadList(args *value.Args, v *Value) {
	items, certain := m.Items(v)
	args.List = append(args.List, items...)
	if certain < len(items) {
		args.More = items[len(items)-1]
	}
}

// AsKeywords returns the arguments of a call f(**v).
func (m *Machine) AsKeywords(v *Value) (args value.Args) {
	m.spreadKeywords(&args, v)
	return args
}

func (m *Machine) spreadKeywords(args *value.Args, v *Value) {
	all := m.NewObject(value.Dict, model.Span{})
	m.copyFields(all, v)
	for _, field := range all.Fields {
		keyword := value.Keyword{Name: field.Name, Value: field.V}
		if field.Key != nil && field.Key.Text != nil {
			keyword.Span = field.Key.Text.Span
		}
		args.Keywords = append(args.Keywords, keyword)
	}
	args.MoreKeywords = value.Join(args.MoreKeywords, value.JoinAll(all.Bases))
	if all.Rest.V != nil {
		args.MoreKeywords = value.Join(args.MoreKeywords, value.Derive(value.Anything, 0, all.Rest.V))
	}
}

// Call calls any value. It never returns nil.
func (m *Machine) Call(callee *Value, args value.Args, span model.Span) *Value {
	return m.invoke(callee, Site{Args: args, Span: span}, false)
}

func (m *Machine) invoke(callee *Value, site Site, construct bool) *Value {
	if m.exit != running {
		return value.Any
	}
	if callee.Kind == value.Union {
		// What cannot be called would fail at run time, so it is not what happens.
		callable := callee.Filter(func(choice *Value) bool {
			return choice.Kind == value.Unknown || choice.Kind == value.Ref && (choice.Obj.Kind != value.Record || m.Python())
		})
		return m.eachOf(callable.Or(value.Any), func(choice *Value) *Value { return m.invoke(choice, site, construct) }).Or(value.Any)
	}
	switch {
	case callee.Is(value.Function) || callee.Is(value.Class):
		return m.invokeOwn(callee, site, construct)
	case callee.Kind == value.Unknown:
		outside := site // a copy, so that only this kind of call allocates
		outside.Callee, outside.Name = callee, m.nameOf(callee)
		if made := callee.Made; made != nil && !made.Call && !made.Subscript {
			outside.Recv = made.From
		}
		return m.descend(site.Span, func() *Value { return m.callLibrary(&outside) })
	case callee.Kind == value.Ref:
		if hook := m.pythonHook(callee, "__call__", site.Span); hook != nil {
			return m.invoke(hook, site, false)
		}
		// A bundler wraps a library's function in an object that inherits from it.
		if len(callee.Obj.Bases) > 0 && callee.Obj.Bases[0].Kind == value.Unknown {
			return m.invoke(callee.Obj.Bases[0], site, construct)
		}
	case callee.Kind == value.None && callee.Absence != value.IsUnset && !m.Python():
		return value.Any
	}
	return m.invoke(value.Any, site, construct)
}

func (m *Machine) invokeOwn(callee *Value, site Site, construct bool) *Value {
	if result := m.models.Invoke(callee, site.Args, site.Span); result != nil {
		return result
	}
	if construct || callee.Is(value.Class) {
		return m.construct(callee, site.Args, site.Span)
	}
	var this *Value
	if callee.Made != nil {
		this = callee.Made.From
	}
	result := m.callFunction(callee.Obj, this, site.Args, site.Span)
	// A decorator that was lost track of must not take its function with it.
	if site.Decorator && result.Kind != value.Getter && !slices.ContainsFunc(result.Choices(), func(v *Value) bool { return v.Kind == value.Ref }) {
		return site.Args.At(0).Or(result)
	}
	return result
}

// callMethod calls recv.name(args).
func (m *Machine) callMethod(recv *Value, name string, args value.Args, span model.Span) *Value {
	if m.exit != running {
		return value.Any
	}
	if recv.Kind == value.Union {
		present := recv.Present().Or(value.Any)
		if m.isPromiseMethod(present, name) {
			// One run of the callback serves all that the promise may give.
			return m.universalMethod(&method{recv: present, name: name, args: args, span: span})
		}
		if present.Kind == value.Union && !present.IsText() {
			return m.eachOf(present, func(choice *Value) *Value { return m.callMethod(choice, name, args, span) }).Or(value.Any)
		}
		return present.Map(func(choice *Value) *Value { return m.callMethod(choice, name, args, span) })
	}
	c := m.spareMethods.take(method{recv: recv, name: name, args: args, span: span})
	result := m.builtinMethod(c)
	if m.spareMethods.give(c); result != nil {
		return result
	}
	if recv.Kind == value.None {
		recv = value.Any
	}
	callee := m.attribute(recv, name, span)
	// A function's members are often copied onto it in ways that are not followed, so a missing one is not known to be absent.
	if callee.Kind == value.None && recv.Is(value.Function) {
		callee = value.Any
	}
	if callee.Kind == value.Unknown && !callee.IsLibrary() || callee == value.Unset {
		callee = m.guessMethod(recv, name, span).Or(callee)
	}
	return m.invoke(callee, Site{Args: args, Span: span}, false)
}

func (m *Machine) isPromiseMethod(recv *Value, name string) bool {
	return (name == "then" || name == "catch" || name == "finally") && !m.Python() &&
		!slices.ContainsFunc(recv.Choices(), func(v *Value) bool { return v.Is(value.Record) && v.Obj.Get(name) != nil })
}

// callFunction runs a function of the program.
func (m *Machine) callFunction(object *value.Object, this *Value, args value.Args, span model.Span) *Value {
	fn := functionOf(object.Value())
	if fn.native != nil {
		if this != nil && m.Python() {
			args.List = append([]*Value{this}, args.List...)
		}
		result := value.Any
		if m.depthLeft() {
			m.nested(func() { result = fn.native(args, span).Or(value.Any) })
		}
		return result
	}
	notes := m.notes(fn.code)
	// Recursion is followed twice, which shows each of its paths with what the outer call passes.
	const maxRecursion, maxWrapping = 2, 6
	if fn.active >= maxRecursion || notes.active >= maxWrapping {
		return value.Derive(value.Anything, value.Uncertain, args.Values()...)
	}
	if !m.depthLeft() {
		m.gap(model.GapLimit, span, "calls nest too deeply here to be followed")
		return value.Derive(value.Anything, value.Uncertain, args.Values()...)
	}
	if fn.active > 0 && m.run.handler {
		args = uncounted(args)
	}
	notes.entered = true
	m.Callees.NoteOwn(span, object.Span)
	m.noteEntry(object, args)
	fn.active++
	notes.active++
	result := m.economically(notes, ownCall{object, this, args, span})
	fn.active--
	notes.active--
	return result
}

func (m *Machine) depthLeft() bool { return m.call.depth < maxDepth && m.spend(1) }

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
	const maxDescents = 4 * maxDepth
	r := m.run
	if r.descents >= maxDescents {
		m.gap(model.GapLimit, span, "values nest too deeply here to be followed")
		m.spend(maxDescents)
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
	if fn.code.Generator {
		call.yields = m.NewObject(value.List, m.span(fn.code.Pos))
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
	case m.run.handler && call.throws > 0:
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
