package eval

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Languages run some of a program's code where no call is written: setters,
// operators, conversions, proxies. In a handler it is run for its effects, as
// something that may happen. The value of the expression is worked out without it.

// MaybeCall calls a function, which may be nil, for its effects.
func (m *Machine) MaybeCall(fn *Value, span model.Span, args ...*Value) {
	if fn != nil && m.run.handler {
		m.Optionally(func() *Value { return m.Call(fn, value.Positional(args...), span) })
	}
}

// isImplicit reports whether a method is one that the language or a library calls with no
// argument of interest, wherever the object ends up.
func (m *Machine) isImplicit(name string) bool {
	traits := m.Traits()
	return slices.Contains(traits.Implicit, name) || traits.ImplicitPrefix != "" && strings.HasPrefix(name, traits.ImplicitPrefix)
}

// runImplicit runs such methods of an object that a handler has just made. owner is its class, or itself.
func (m *Machine) runImplicit(object *Value, owner *value.Object, span model.Span) {
	for i := 0; m.run.handler && i < len(owner.Fields); i++ {
		field := owner.Fields[i]
		if !field.V.Is(value.Function) || !m.isImplicit(field.Name) {
			continue
		}
		// Once is enough unless the object holds an argument, which keeps the instances of a parser's nodes cheap.
		if code := codeOf(field.V); code != nil && (!m.notes(code).entered || owner.Kind != value.Class || m.notes(code).idle == 0 && holdsArgument(object)) {
			m.MaybeCall(m.bind(field.V, owner, object), span, value.Any)
		}
	}
}

func holdsArgument(object *Value) bool {
	return slices.ContainsFunc(object.Obj.Fields, func(field *value.Field) bool { return field.V != nil && field.V.HasArgument() })
}

func (m *Machine) runOperator(op ir.Op, x, y *Value, span model.Span) {
	if !x.Is(value.Record) && !y.Is(value.Record) || y.Kind == value.None {
		return
	}
	for _, name := range m.Traits().Operators[op] {
		m.RunSpecial(x, name, span, y)
		m.RunSpecial(y, name, span, x)
	}
}

// RunSpecial calls a special method of an instance, if the program defines it.
func (m *Machine) RunSpecial(v *Value, name string, span model.Span, args ...*Value) {
	if m.run.handler && len(m.methods[name]) > 0 {
		m.MaybeCall(m.SpecialMethod(v, name, span), span, args...)
	}
}

// NoteSetter makes stores under a name look for a setter, which is kept in a member of its own.
func (m *Machine) NoteSetter(member string) {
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
		m.MaybeCall(m.Lookup(target.Obj, target, ir.SetterPrefix+name, span, 0), span, v)
	}
	if trap := m.trap(target, "set"); trap != nil {
		m.MaybeCall(trap, span, value.Any, value.OfString(name, span), v)
	}
}

// proxied is the Data of an object that a proxy stands before.
type proxied struct{ traps *value.Object }

// Proxy returns a target with functions that intercept its uses.
func (m *Machine) Proxy(target, traps *Value, span model.Span) *Value {
	if !traps.Is(value.Record) {
		return target
	}
	if apply := traps.Obj.Get("apply"); apply != nil && target.Is(value.Function) {
		return Wrap(m.NewNative(span, func(args value.Args, at model.Span) *Value {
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
