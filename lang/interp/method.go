package interp

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A method is a call of a method that the language itself may provide.
type method struct {
	recv *Value
	name string
	args value.Args
	span model.Span
}

// A methodFunc implements one. It returns nil where it does not apply.
type methodFunc func(*Machine, *method) *Value

// arg returns a positional argument, and Undefined where there is none.
func (c *method) arg(i int) *Value { return c.args.At(i).Or(value.Undefined) }

// isCommonMethod reports whether strings or collections have a method of this name.
func isCommonMethod(name string) bool {
	return textMethod(name) != nil || collectionMethod(name) != nil
}

// builtinMethod runs a method of a string, collection, function or promise, or returns nil.
func (m *Machine) builtinMethod(c *method) *Value {
	recv := c.recv
	if recv.Kind == value.Ref {
		if view, ok := recv.Obj.Data.(superView); ok {
			return m.callInherited(view, c)
		}
		if recv.Obj.Kind != value.Dict && recv.Obj.Get(c.name) != nil {
			return nil
		}
	}
	if result := m.universalMethod(c); result != nil {
		return result
	}
	switch {
	case recv.Kind == value.Ref:
		return m.objectMethod(c)
	case c.name == "search" && c.arg(0).Is(value.Pattern) && recv.HasArgument():
		found := m.toBool(m.match(m.patternOf(c.arg(0)), recv, search, c.span))
		return measure(found, 0, found.Taints)
	case recv.Kind == value.None && recv.Absence != value.IsUnset && !m.Python():
		return value.Undefined
	case recv.Kind == value.Literal && recv.Name != nil && c.name == "read":
		return value.OfText(*recv.Text) // a shipped file
	case m.nameOf(recv).Child(c.name).Listed() && (recv.Name.Resolved() || !isCommonMethod(c.name)):
		return nil
	case recv.Kind != value.Unknown && recv.Kind != value.None:
		return m.applyText(c).Or(value.Derive(value.Anything, 0, append(c.args.Values(), recv)...))
	case recv.IsLibrary() && !holdsData(recv):
		return nil
	}
	return m.unknownMethod(c)
}

// holdsData reports whether a library's value was computed from outside data,
// and so is likelier a string or list than a client.
func holdsData(v *Value) bool {
	return v.Hint == value.AString || !isObject(v) && slices.ContainsFunc(v.Taints, func(t *value.Taint) bool {
		return t.Marks&value.Indirect == 0 && (t.Source.IsArgument() || t.Source.Origin.Kind != model.FromEnvironment)
	})
}

func (m *Machine) unknownMethod(c *method) *Value {
	asText, asCollection := textMethod(c.name), collectionMethod(c.name)
	for _, t := range c.recv.Taints {
		switch {
		case t.View != value.Whole || !t.Direct() || t.Source.Parent == nil || t.Source.Parent.Origin != nil:
		case asCollection == nil && asText != nil && c.name != "toString":
			t.Source.UsedAs = "string"
		case slices.Contains([]string{"append", "extend", "push", "map", "filter"}, c.name):
			t.Source.UsedAs = "array"
		}
	}
	if asText != nil && (asCollection == nil || c.recv.Hint == value.AString || m.Python() && c.name != "index" && c.name != "count") {
		return m.applyText(c)
	}
	// On a value that nothing is known of, these may as well be a client's calls.
	if asCollection == nil || len(c.recv.Taints) == 0 && slices.Contains([]string{"get", "set", "add", "delete", "update", "insert", "remove"}, c.name) {
		return nil
	}
	return asCollection(m, c)
}

func (m *Machine) objectMethod(c *method) *Value {
	switch c.recv.Obj.Kind {
	case value.List, value.Dict:
		if m.Python() && c.recv.Obj.Kind == value.List {
			c = asListMethod(c)
		}
		if run := collectionMethod(c.name); run != nil {
			return run(m, c)
		}
		return m.generatorMethod(c)
	case value.Pattern:
		return m.patternMethod(c)
	case value.Function:
		return m.functionMethod(c)
	case value.Record:
		if c.name == "hasOwnProperty" {
			return m.contains(c.recv, c.arg(0), c.span)
		}
		// An instance's __dict__ is the instance itself.
		if run := collectionMethod(c.name); run != nil && m.Python() && m.lookup(c.recv.Obj, c.recv, c.name, c.span, 0) == nil {
			return run(m, c)
		}
	default:
	}
	return nil
}

// universalMethod runs the methods of promises, which stand for their values,
// and of functions, which a library's value may be.
func (m *Machine) universalMethod(c *method) *Value {
	if m.Python() {
		return nil
	}
	switch c.name {
	case "then", "catch", "finally":
		if !c.arg(0).Is(value.Function) && !isAction(c.arg(0)) && c.name != "then" || c.recv.IsLibrary() && c.recv.Name.Module == "zod" {
			return c.recv
		}
		return m.settle(c)
	case "call", "apply", "bind":
		if c.recv.IsLibrary() && !c.recv.Name.Called && c.recv.Name.Text != "Reflect" || c.recv.Kind == value.Unknown && c.name == "bind" {
			return m.functionMethod(c)
		}
	}
	return nil
}

func (m *Machine) settle(c *method) *Value {
	failed := func(handler *Value) *Value {
		if !handler.Is(value.Function) && !isAction(handler) {
			return nil
		}
		return m.perhaps(func() *Value {
			m.catching++
			defer func() { m.catching-- }()
			return m.Call(handler, value.Positional(m.outside(model.FromError, "", c.span)), c.span).Present()
		})
	}
	switch {
	case c.name == "catch":
		return value.Join(c.recv, failed(c.arg(0)))
	case c.name == "finally":
		m.Call(c.arg(0), value.Args{}, c.span)
		return c.recv
	case c.arg(0).Absent():
		return c.recv
	}
	return value.Join(m.Call(c.arg(0), value.Positional(c.recv), c.span), failed(c.arg(1)))
}

func (m *Machine) functionMethod(c *method) *Value {
	fn := c.recv
	if fn.Is(value.Function) {
		fn = &Value{Kind: value.Ref, Obj: fn.Obj, Made: &value.Made{From: c.arg(0)}}
	}
	rest := value.Args{List: c.args.List[min(1, len(c.args.List)):], More: c.args.More}
	// Array.prototype.slice.call(x) and its kin are methods of x.
	borrowed := fn.IsLibrary() && fn.Made != nil && fn.Made.From.Name != nil && fn.Made.From.Name.Last == "prototype"
	switch c.name {
	case "apply":
		rest = value.Args{}
		m.spreadList(&rest, c.arg(1))
		fallthrough
	case "call":
		if borrowed {
			return m.callMethod(c.arg(0), fn.Name.Last, rest, c.span)
		}
		return m.Call(fn, rest, c.span)
	case "bind":
		return m.partial(fn, rest, c.span)
	}
	return nil
}

// partial returns a function with its first arguments supplied.
func (m *Machine) partial(fn *Value, fixed value.Args, span model.Span) *Value {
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

func (m *Machine) patternMethod(c *method) *Value {
	p := m.patternOf(c.recv)
	switch c.name {
	case "test":
		return m.toBool(m.match(p, c.arg(0), search, c.span))
	case "exec", "search":
		return m.match(p, c.arg(0), search, c.span)
	case "match":
		return m.match(p, c.arg(0), atStart, c.span)
	case "fullmatch":
		return m.match(p, c.arg(0), whole, c.span)
	case "sub":
		return m.replace(c.arg(1), c.recv, c.arg(0), true, c.span)
	}
	return m.piece(value.Derive(value.Anything, 0, c.args.Values()...), "#"+c.name)
}

func (m *Machine) generatorMethod(c *method) *Value {
	g, ok := c.recv.Obj.Data.(generator)
	if !ok || c.name != "next" {
		return nil
	}
	step := m.NewObject(value.Record, c.span)
	if result := g.result.Present(); result != nil || len(c.recv.Obj.Items) == 0 {
		return step.Put("done", value.True).Put("value", result.Or(value.Undefined)).Value()
	}
	return step.Put("done", value.AnyBool).Put("value", m.anyItem(c.recv)).Value()
}
