package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Both languages run some of a program's code where no call is written: setters,
// operators, conversions, proxies. In a handler it is run for its effects, as
// something that may happen. The value of the expression is worked out without it.

// maybeCall calls a function, which may be nil, for its effects.
func (m *Machine) maybeCall(fn *Value, span model.Span, args ...*Value) {
	if fn != nil && m.run.handler {
		m.perhaps(func() *Value { return m.Call(fn, value.Positional(args...), span) })
	}
}

// isUnprompted reports whether a method is one that the language or a library calls with no
// argument of interest, wherever the object ends up.
func isUnprompted(name string) bool {
	switch name {
	case "__str__", "__repr__", "__format__", "__bool__", "__len__", "__hash__", "__iter__", "__next__", "__aiter__", "__anext__",
		"__await__", "__fspath__", "__del__", "toString", "toJSON", "valueOf", "then":
		return true
	}
	return strings.HasPrefix(name, symbolPrefix)
}

// symbolPrefix starts the name of a member whose key is a well-known symbol.
const symbolPrefix = "Symbol."

// runUnprompted runs such methods of an object that a handler has just made. owner is its class, or itself.
func (m *Machine) runUnprompted(object *Value, owner *value.Object, span model.Span) {
	for i := 0; m.run.handler && i < len(owner.Fields); i++ {
		field := owner.Fields[i]
		if !field.V.Is(value.Function) || !isUnprompted(field.Name) {
			continue
		}
		// Once is enough unless the object holds an argument, which keeps the instances of a parser's nodes cheap.
		if code := codeOf(field.V); code != nil && (!m.notes(code).entered || owner.Kind != value.Class || m.notes(code).idle == 0 && holdsArgument(object)) {
			m.maybeCall(m.bind(field.V, owner, object), span, value.Any)
		}
	}
}

func holdsArgument(object *Value) bool {
	return slices.ContainsFunc(object.Obj.Fields, func(field *value.Field) bool { return field.V != nil && field.V.HasArgument() })
}

// operatorMethods are the Python methods that an operator may call on either operand.
var operatorMethods = map[ir.Op][]string{
	ir.Add: {"__add__", "__radd__", "__iadd__"}, ir.Subtract: {"__sub__", "__rsub__"}, ir.Multiply: {"__mul__", "__rmul__"},
	ir.Divide: {"__truediv__", "__rtruediv__"}, ir.Modulo: {"__mod__", "__rmod__"}, ir.Power: {"__pow__", "__rpow__"},
	ir.BitOr: {"__or__", "__ror__"}, ir.Equal: {"__eq__", "__ne__"}, ir.In: {"__contains__"},
	ir.Less: {"__lt__", "__gt__"}, ir.Greater: {"__lt__", "__gt__"}, ir.LessEqual: {"__le__", "__ge__"}, ir.GreaterEqual: {"__le__", "__ge__"},
	ir.Other: {"__and__", "__rand__", "__xor__", "__rxor__", "__lshift__", "__rlshift__", "__rshift__", "__rrshift__", "__matmul__", "__rmatmul__", "__floordiv__"},
}

func (m *Machine) runOperator(op ir.Op, x, y *Value, span model.Span) {
	if !x.Is(value.Record) && !y.Is(value.Record) || !m.Python() || y.Kind == value.None {
		return
	}
	for _, name := range operatorMethods[op] {
		m.runSpecial(x, name, span, y)
		m.runSpecial(y, name, span, x)
	}
}

// runSpecial calls a special method of a Python instance, if the program defines it.
func (m *Machine) runSpecial(v *Value, name string, span model.Span, args ...*Value) {
	if m.run.handler && len(m.methods[name]) > 0 {
		m.maybeCall(m.pythonHook(v, name, span), span, args...)
	}
}

// runCreation runs what Python calls before __init__: the metaclass's __call__, and __new__.
func (m *Machine) runCreation(class *Value, args value.Args, span model.Span) {
	var meta *Value
	if given := classOf(class).keywords.Keyword("metaclass"); given.Is(value.Class) {
		meta = given.Obj.Get("__call__")
	}
	for _, hook := range [...]*Value{meta, class.Obj.Get("__new__")} {
		if hook.Is(value.Function) && m.run.handler && functionOf(hook).active == 0 {
			m.perhaps(func() *Value { return m.callFunction(hook.Obj, class, args, span) })
		}
	}
}

// noteSetter makes stores under a name look for a setter, which is kept in a member of its own.
func (m *Machine) noteSetter(member string) {
	if name, isSetter := strings.CutPrefix(member, ir.SetterPrefix); isSetter {
		m.setters[name] = true
	}
}

// runSetter runs the code that storing an attribute of one of the program's objects calls.
func (m *Machine) runSetter(target *Value, name string, v *Value, span model.Span) {
	if !m.run.handler || !target.Is(value.Record) {
		return
	}
	if m.setters[name] {
		m.maybeCall(m.lookup(target.Obj, target, ir.SetterPrefix+name, span, 0), span, v)
	}
	if m.Python() && v.HasArgument() {
		m.runSpecial(target, "__setattr__", span, value.OfString(name, span), v)
		if len(m.methods["__set__"]) > 0 && len(target.Obj.Bases) > 0 && target.Obj.Bases[0].Is(value.Class) {
			m.runSpecial(target.Obj.Bases[0].Obj.Get(name), "__set__", span, target, v)
		}
	} else if trap := m.trap(target, "set"); trap != nil {
		m.maybeCall(trap, span, value.Any, value.OfString(name, span), v)
	}
}

// propertyAccessor is Python's @name.setter or @name.deleter: the property, with that function as a further part.
func (m *Machine) propertyAccessor(property *Value, name string, span model.Span) *Value {
	return m.NewNative(span, func(args value.Args, _ model.Span) *Value {
		if name != "setter" || !args.At(0).Is(value.Function) {
			return property
		}
		return &Value{Kind: value.Getter, Parts: []*Value{property.Parts[0], args.At(0)}}
	})
}

// proxied is the Data of an object that a JavaScript Proxy stands before.
type proxied struct{ traps *value.Object }

// proxy returns what "new Proxy(target, traps)" stands for.
func (m *Machine) proxy(target, traps *Value, span model.Span) *Value {
	if !traps.Is(value.Record) {
		return target
	}
	if apply := traps.Obj.Get("apply"); apply != nil && target.Is(value.Function) {
		return wrap(m.NewNative(span, func(args value.Args, at model.Span) *Value {
			return m.Call(apply, value.Positional(target, value.Any, m.NewList(at, slices.Clone(args.List)...)), at)
		}), target)
	}
	if target.Is(value.Record) && target.Obj.Data == nil {
		target.Obj.Data = proxied{traps.Obj}
	}
	return target
}

// trap returns a proxy's function for an operation, or nil. Inside that function the object is its own target.
func (m *Machine) trap(v *Value, operation string) *Value {
	p, ok := v.Obj.Data.(proxied)
	if !ok || !m.run.handler {
		return nil
	}
	if fn := p.traps.Get(operation); fn.Is(value.Function) && functionOf(fn).active == 0 {
		return fn
	}
	return nil
}

// isAction reports whether a value, which may be nil, is a library's function that has an effect, such as os.system.
func isAction(v *Value) bool {
	if !v.IsLibrary() || v.Name.Called || len(v.Taints) > 0 || !v.Name.Listed() {
		return false
	}
	effect := v.Name.Row().Effect
	return effect != "" && effect != "none" && effect != "env"
}

// callAction calls a library's function that was handed to another library, as in Thread(target=os.system, args=…).
// Only the arguments of the tool are passed on: without one, nothing shows that it is called at all.
func (m *Machine) callAction(site *Site, position int) {
	given := site.Args.Values()
	args := m.forwarded(site.Args, position)
	if len(args.List) == 0 {
		args.List = slices.Clone(given[:position])
	}
	if len(args.List) == 1 && args.List[0].Is(value.List) {
		args.List, _ = m.Items(args.List[0])
	}
	if args.More = nil; slices.ContainsFunc(args.List, (*Value).HasArgument) {
		m.perhaps(func() *Value { return m.Call(given[position], args, site.Span) })
	}
}

// relay joins an EventEmitter's emit to the listeners of that event.
func (m *Machine) relay(site *Site) {
	const maxListeners = 8
	event, constant := site.arg(0).Str()
	known, fn := m.listeners[event], site.arg(1)
	switch last := site.Name.Last; {
	case !constant || len(site.Args.List) == 0:
	case last == "emit" && slices.ContainsFunc(site.Args.List, holdsTaint):
		for _, listener := range known {
			m.maybeCall(listener, site.Span, site.Args.List[1:]...)
		}
	case (last == "on" || last == "once" || last == "addListener") && !m.run.handler && len(known) < maxListeners && (fn.Is(value.Function) || isAction(fn)):
		m.listeners[event] = append(known, fn)
	}
}

func holdsTaint(v *Value) bool {
	return slices.ContainsFunc(value.DeepTaints(v), (*value.Taint).Direct)
}

// runAsThread runs the body of a Python class that derives from a thread or a process, which start() would.
func (m *Machine) runAsThread(class, instance *Value, span model.Span) {
	if m.run.handler && class.Obj.Get("run") != nil && slices.ContainsFunc(ForeignBases(class), func(base *Value) bool {
		return base.Name.Last == "Thread" || base.Name.Last == "Process"
	}) {
		m.runSpecial(instance, "run", span)
	}
}
