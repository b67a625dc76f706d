package python

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/builtin"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/library"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Language is Python, as the evaluator needs it.
var Language eval.Language = language{}

type language struct{}

var traits = eval.Traits{
	EmptyIsFalse: true, IteratesKeys: true, ExplicitReceiver: true, ExtendsInPlace: true, ForwardsArguments: true,
	PrefersText: true, ReplacesAll: true, FormatReadsAttributes: true,
	TypeModule: "typing", URLType: "urllib.parse.ParseResult()", BaseException: "Exception",
	Special: eval.Special{
		SpecialPrefix: "__", Constructor: "__init__", Subclassed: "__init_subclass__", Name: "__name__", Doc: "__doc__", Signature: "__signature__",
		Call: "__call__", MissingAttribute: "__getattr__", Index: "__getitem__", SetIndex: "__setitem__",
		Text:     []string{"__str__", "__repr__"},
		Contexts: [][2]string{{"__enter__", "__exit__"}, {"__aenter__", "__aexit__"}},
		Implicit: []string{
			"__str__", "__repr__", "__format__", "__bool__", "__len__", "__hash__", "__iter__", "__next__", "__aiter__", "__anext__",
			"__await__", "__fspath__", "__del__",
		},
		Own: []string{"__name__", "__qualname__", "__doc__", "__class__"},
		Operators: map[ir.Op][]string{
			ir.Add: {"__add__", "__radd__", "__iadd__"}, ir.Subtract: {"__sub__", "__rsub__"}, ir.Multiply: {"__mul__", "__rmul__"},
			ir.Divide: {"__truediv__", "__rtruediv__"}, ir.Modulo: {"__mod__", "__rmod__"}, ir.Power: {"__pow__", "__rpow__"},
			ir.BitOr: {"__or__", "__ror__"}, ir.Equal: {"__eq__", "__ne__"}, ir.In: {"__contains__"},
			ir.Less: {"__lt__", "__gt__"}, ir.Greater: {"__lt__", "__gt__"}, ir.LessEqual: {"__le__", "__ge__"}, ir.GreaterEqual: {"__le__", "__ge__"},
			ir.Other: {"__and__", "__rand__", "__xor__", "__rxor__", "__lshift__", "__rlshift__", "__rshift__", "__rrshift__", "__matmul__", "__rmatmul__", "__floordiv__"},
		},
	},
}

func (language) Traits() *eval.Traits { return &traits }

func (language) Exports(module *eval.Module) *value.Value { return module.Globals.Value() }

// Imported leaves a link only for a name that a cycle of imports has not defined yet.
func (language) Imported(m *eval.Machine, module *value.Value, name string, span model.Span) *value.Value {
	if module.Kind != value.Ref {
		return nil
	}
	return m.FindInModule(module.Obj, name, span)
}

func (language) Builtin(_ *eval.Machine, name string, _ model.Span) *value.Value {
	if name == "__name__" {
		return value.AnyString
	}
	return nil
}

func (language) Attribute(m *eval.Machine, v *value.Value, name string, span model.Span) *value.Value {
	switch {
	case v.Kind == value.Getter:
		return propertyAccessor(m, v, name, span)
	case v.Kind == value.Ref:
		return objectAttribute(m, v, name, span)
	case v.IsLibrary() && v.Name.Imported && !v.Name.Instance:
		if name == "__call__" || name == "__dict__" {
			return v
		}
		if eval.IsListed("reachable-modules", name) && eval.IsListed("importing-modules", v.Name.Module) {
			return m.Library(name)
		}
	case name == "value" && (v.Hint == value.AString || v.Kind != value.Unknown && v.Name == nil):
		return v // An enum's member stands for its value.
	}
	return nil
}

func objectAttribute(m *eval.Machine, v *value.Value, name string, span model.Span) *value.Value {
	switch {
	case name == "__name__" || name == "__qualname__":
		return m.NameOf(v)
	case name == "__doc__":
		return m.DocOf(v).Or(value.Null)
	case name == "__subclasses__" && v.Is(value.Class):
		return m.NewNative(span, func(_ value.Args, at model.Span) *value.Value {
			var children []*value.Value
			for _, class := range m.Classes {
				if slices.ContainsFunc(class.Bases, func(base *value.Value) bool { return base.Obj == v.Obj }) {
					children = append(children, class.Value())
				}
			}
			m.Charge(len(m.Classes) / 8)
			return m.NewList(at, children...)
		})
	case name == "__dict__" && v.Is(value.Record):
		return v
	case name == "__class__" && v.Is(value.Record) && len(v.Obj.Bases) > 0:
		return v.Obj.Bases[0]
	}
	return builtin.BoundMethod(m, v, name, span)
}

// propertyAccessor is Python's @name.setter or @name.deleter: the property, with that function as a further part.
func propertyAccessor(m *eval.Machine, property *value.Value, name string, span model.Span) *value.Value {
	return m.NewNative(span, func(args value.Args, _ model.Span) *value.Value {
		if name != "setter" || !args.At(0).Is(value.Function) {
			return property
		}
		return &value.Value{Kind: value.Getter, Parts: []*value.Value{property.Parts[0], args.At(0)}}
	})
}

func (language) Store(m *eval.Machine, target *value.Value, name string, v *value.Value, span model.Span) {
	switch {
	case !m.InHandler():
	case name == "__doc__" && target.Is(value.Function) && m.IsShared(&target.Obj.Rest):
		m.Ledger.SelfModify(&value.Site{Name: m.Name("__doc__"), Args: value.Positional(v), Span: span})
	case target.Is(value.Record) && v.HasArgument():
		m.RunSpecial(target, "__setattr__", span, value.OfString(name, span), v)
		if m.DefinesMethod("__set__") && len(target.Obj.Bases) > 0 && target.Obj.Bases[0].Is(value.Class) {
			m.RunSpecial(target.Obj.Bases[0].Obj.Get(name), "__set__", span, target, v)
		}
	}
}

func (language) Method(m *eval.Machine, c *eval.Method) *value.Value {
	switch {
	case c.Recv.Kind == value.Union:
		return nil
	case c.Recv.Is(value.List):
		c = asListMethod(c)
	case c.Recv.Is(value.Record):
		// An instance's __dict__ is the instance itself.
		if run := builtin.CollectionMethod(c.Name); run != nil && m.Lookup(c.Recv.Obj, c.Recv, c.Name, c.Span, 0) == nil {
			return run(m, c)
		}
	}
	return builtin.SharedMethod(m, c)
}

// asListMethod renames the methods of Python's queues, which are kept as lists.
func asListMethod(c *eval.Method) *eval.Method {
	switch c.Name {
	case "put", "put_nowait":
		return &eval.Method{Recv: c.Recv, Name: "append", Args: value.Positional(c.Args.Either(0, "item").Or(value.Any)), Span: c.Span}
	case "get", "get_nowait":
		// With a key, it was meant for a dict.
		if first := c.Args.At(0); first == nil || first.Kind == value.Bool {
			return &eval.Method{Recv: c.Recv, Name: "pop", Args: value.Args{}, Span: c.Span}
		}
	}
	return c
}

func (language) HasMethod(name string) bool { return builtin.IsCommonMethod(name) }

func (language) Swallows(*eval.Machine, ir.Node) bool { return false }

// Operator applies the meanings that Python gives operators on other things than numbers.
func (language) Operator(m *eval.Machine, op ir.Op, x, y *value.Value, span model.Span) *value.Value {
	isNumber := func(v *value.Value) bool { return v.Kind == value.Number || v.Hint == value.ANumber }
	isList := func(v *value.Value) bool { return v.Is(value.List) }
	switch {
	case op == ir.Add && (slices.ContainsFunc(x.Choices(), isList) || slices.ContainsFunc(y.Choices(), isList)), op == ir.BitOr && x.Is(value.List):
		both := m.NewObject(value.List, span)
		m.Extend(both, x)
		m.Extend(both, y)
		return both.Value()
	case op == ir.Add:
	case op == ir.LessEqual:
		return m.Not(builtin.FilterSet(m, x, y, false, span))
	case op == ir.Modulo && x.IsText():
		return x.Map(func(format *value.Value) *value.Value { return builtin.PercentFormat(m, format, y, span) })
	case op == ir.Divide && !isNumber(y) && (library.IsPathObject(x) || library.IsPathObject(y) || y.IsText()):
		return library.AsPathObject(m, library.JoinPath(m, span, true, x, y))
	case op == ir.Multiply && (x.IsText() || x.Is(value.List)):
		m.Repetition(y, span)
		return value.Derive(x.Hint, 0, x)
	case op == ir.BitOr && x.Is(value.Dict):
		both := m.NewObject(value.Dict, span)
		m.CopyFields(both, x)
		m.CopyFields(both, y)
		return both.Value()
	case op == ir.BitOr && (x.IsLibrary() || x.Is(value.Class) || y.Kind == value.None):
		union := m.LibraryValue(m.Name("typing.Union"))
		return &value.Value{Name: union.Name, Made: &value.Made{From: union, Args: value.Positional(x, y), Span: span, Subscript: true}}
	case x.Is(value.List):
		return builtin.FilterSet(m, x, y, op != ir.Subtract, span)
	}
	return nil
}
