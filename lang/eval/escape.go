package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// An escaped is a function that was run because evaluation lost sight of it, with or without an argument of the tool.
type escaped struct {
	code         *ir.Func
	withArgument bool
}

// Escape notes that evaluation loses sight of some values: they go to a library,
// or into a call that is not followed. Whatever has them may call each function
// in them, so those run, with arguments that keep the origins of what escaped with them.
//
// A handler runs them at once, each only once, and start-up code when it has ended.
func (m *Machine) Escape(span model.Span, given value.Args, values ...*Value) {
	for _, v := range values {
		m.eachFunction(v, span, 3, func(fn *Value) {
			if !m.run.handler {
				m.Later(fn, given, span, false)
				return
			}
			key := escaped{codeOf(fn), slices.ContainsFunc(given.Values(), value.HoldsArgument)}
			if key.code == nil || !m.reachesSite(key.code) || m.run.escaped[key] || m.run.forces != nil && m.isBeyondSweep() {
				return
			}
			if m.run.escaped == nil {
				m.run.escaped = map[escaped]bool{}
			}
			m.run.escaped[key] = true
			m.Optionally(func() *Value { return m.callUnbounded(fn, given, span) })
		})
	}
}

// eachFunction visits the functions that can be reached from a value: inside
// containers, and the methods that a library's base class may call.
func (m *Machine) eachFunction(v *Value, span model.Span, depth int, visit func(fn *Value)) {
	for _, choice := range v.Choices() {
		switch o := choice.Obj; {
		case choice.Kind != value.Ref || !m.Spend(1):
		case o.Kind == value.Function:
			visit(choice)
		case o.Kind > value.List || depth == 0:
		case len(o.Bases) > 0 && o.Bases[0].Is(value.Class):
			m.eachOverride(choice, span, visit)
		default:
			for _, item := range o.Items {
				m.eachFunction(item, span, depth-1, visit)
			}
			for _, field := range o.Fields {
				m.eachFunction(field.V, span, depth-1, visit)
			}
			m.eachFunction(o.Rest.V, span, depth-1, visit)
		}
	}
}

// eachOverride visits the methods of an instance of a library's subclass that only the library can call, since no code
// names them. One that start-up has run is a step of the object's life, and is not run again.
func (m *Machine) eachOverride(instance *Value, span model.Span, visit func(fn *Value)) {
	if m.index == nil || len(ForeignBases(instance.Obj.Bases[0])) == 0 {
		return
	}
	for _, class := range Linearize(instance.Obj.Bases[0]) {
		for i := 0; class.Is(value.Class) && i < len(class.Obj.Fields); i++ {
			if field := class.Obj.Fields[i]; field.V.Is(value.Function) && !m.index.IsNamed(field.Name) && !m.Traits().isImplicit(field.Name) &&
				m.notes(codeOf(field.V)).enteredBy&ledger.ByStartup == 0 {
				visit(m.Attr(instance, field.Name, span))
			}
		}
	}
}

// callUnbounded calls a function even where it is already running as often as recursion is followed.
func (m *Machine) callUnbounded(fn *Value, args value.Args, span model.Span) *Value {
	if !HasCode(fn) {
		return m.Call(fn, args, span)
	}
	f := functionOf(fn)
	notes := m.notes(f.code)
	active, wrapping := f.active, notes.active
	f.active, notes.active = min(active, maxRecursion-1), min(wrapping, maxWrapping-1)
	defer func() { f.active, notes.active = active, wrapping }()
	return m.Call(fn, args, span)
}

// skipCall stands for a call that is not followed, since it recurses too far. Its
// constants may choose an arm that earlier calls did not take, so with an argument
// of the tool in it, the function escapes with those unknown.
func (m *Machine) skipCall(object *value.Object, this *Value, args value.Args, span model.Span) *Value {
	result := value.Derive(value.Anything, value.Uncertain, args.Values()...)
	if m.run.handler && m.run.forces == nil && result.HasArgument() && slices.ContainsFunc(args.Values(), (*Value).IsConstant) {
		m.Escape(span, mapArgs(args, func(v *Value) *Value {
			if v.IsConstant() {
				return value.Any
			}
			return v
		}), &Value{Kind: value.Ref, Obj: object, Made: &value.Made{From: this}})
	}
	return result
}

func mapArgs(args value.Args, change func(*Value) *Value) value.Args {
	args.List, args.Keywords = slices.Clone(args.List), slices.Clone(args.Keywords)
	for i, v := range args.List {
		args.List[i] = change(v)
	}
	for i, keyword := range args.Keywords {
		args.Keywords[i].Value = change(keyword.Value)
	}
	return args
}
