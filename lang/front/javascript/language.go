package javascript

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/builtin"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Language is JavaScript and TypeScript, as the evaluator needs them.
var Language eval.Language = language{}

type language struct{}

const exportMark = "__esModule"

var traits = eval.Traits{
	HasUndefined: true, KeysAreAttributes: true, ImportsPaths: true, MatchIsList: true, ExportMark: exportMark,
	Special: eval.Special{
		Constructor: "constructor", Prototype: "prototype",
		Implicit: []string{"toString", "toJSON", "valueOf", "then"}, ImplicitPrefix: "Symbol.",
	},
}

func (language) Traits() *eval.Traits { return &traits }

// Exports are those of an ES module, unless the file only uses CommonJS's "module".
func (language) Exports(module *eval.Module) *value.Value {
	if module.Exports == nil && module.Self != nil {
		return module.Self.Get("exports")
	}
	return module.Exported().Value()
}

// Imported takes what is no ES module for its own default export. Any other name is a live binding.
func (language) Imported(_ *eval.Machine, module *value.Value, name string, _ model.Span) *value.Value {
	if name == "default" && !module.Is(value.Module) && (module.Kind != value.Ref || module.Obj.Get(exportMark) == nil) {
		return module
	}
	return nil
}

func (language) Builtin(m *eval.Machine, name string, span model.Span) *value.Value {
	if name != "module" && name != "exports" {
		return nil
	}
	module := m.Module()
	if module.Self == nil {
		born := module.Globals.Born()
		module.Self = value.NewObject(value.Record, span, born).Put("exports", value.NewObject(value.Record, span, born).Value())
		module.Self.Put("require", m.LibraryValue(m.Name("require")))
	}
	if name == "module" {
		return module.Self.Value()
	}
	return module.Self.Get("exports")
}

func (language) Attribute(m *eval.Machine, v *value.Value, name string, span model.Span) *value.Value {
	switch {
	case v.Kind == value.Ref:
		return objectAttribute(m, v, name, span)
	case name == "length" && (v.Kind != value.Unknown || !slices.ContainsFunc(v.Taints, value.IsAllArguments)):
		return m.Length(v)
	case name == "default" && v.IsLibrary() && !v.Name.Instance:
		return v
	case name == "constructor" && v.IsLibrary() && !v.Name.Instance && !v.Name.Imported:
		return m.Builtin("Function", span)
	case v.Kind != value.Unknown && v.Name == nil && v.IsText() && builtin.TextMethod(name) != nil:
		return value.Derive(value.Anything, 0, v)
	}
	return nil
}

func objectAttribute(m *eval.Machine, v *value.Value, name string, span model.Span) *value.Value {
	switch o := v.Obj; {
	case name == "length" && o.Kind == value.List, name == "size" && (o.Kind == value.List || o.Kind == value.Dict):
		return m.Length(v)
	case name == "name":
		return m.NameOf(v)
	case name == "constructor" && o.Kind == value.Record && len(o.Bases) > 0:
		return o.Bases[0]
	case name == "constructor" && o.Kind == value.Function:
		return m.Builtin("Function", span)
	case name == "constructor" && o.Kind == value.List:
		return m.Builtin("Array", span)
	case name == "prototype" && o.Kind == value.Class:
		return v
	case name == "prototype" && o.Kind == value.Function:
		prototype := value.NewObject(value.Record, o.Span, o.Born()).Value()
		o.Put(name, prototype)
		return prototype
	}
	return builtin.BoundMethod(m, v, name, span)
}

func (language) Store(*eval.Machine, *value.Value, string, *value.Value, model.Span) {}

// Method also runs those of promises, which stand for their values, and of functions, which a library's value may be.
func (language) Method(m *eval.Machine, c *eval.Method) *value.Value {
	recv := c.Recv
	switch c.Name {
	case "then", "catch", "finally":
		// One run of the callback serves all that a promise may give.
		if recv.Kind == value.Union && slices.ContainsFunc(recv.Parts, func(v *value.Value) bool { return v.Is(value.Record) && v.Obj.Get(c.Name) != nil }) {
			return nil
		}
		if !c.Arg(0).Is(value.Function) && !value.IsAction(c.Arg(0)) && c.Name != "then" || recv.IsLibrary() && recv.Name.Module == "zod" {
			return recv
		}
		return settle(m, c)
	case "call", "apply", "bind":
		if recv.IsLibrary() && !recv.Name.Called && recv.Name.Text != "Reflect" || recv.Kind == value.Unknown && c.Name == "bind" {
			return builtin.FunctionMethod(m, c)
		}
	case "hasOwnProperty":
		if recv.Is(value.Record) {
			return m.Contains(recv, c.Arg(0), c.Span)
		}
	}
	if recv.Kind == value.Union {
		return nil
	}
	return builtin.SharedMethod(m, c)
}

func settle(m *eval.Machine, c *eval.Method) *value.Value {
	failed := func(handler *value.Value) *value.Value {
		if !handler.Is(value.Function) && !value.IsAction(handler) {
			return nil
		}
		return m.Recover(handler, c.Span)
	}
	switch {
	case c.Name == "catch":
		return value.Join(c.Recv, failed(c.Arg(0)))
	case c.Name == "finally":
		m.Call(c.Arg(0), value.Args{}, c.Span)
		return c.Recv
	case c.Arg(0).Absent():
		return c.Recv
	}
	return value.Join(m.Call(c.Arg(0), value.Positional(c.Recv), c.Span), failed(c.Arg(1)))
}

func (language) HasMethod(name string) bool { return builtin.IsCommonMethod(name) }

// Swallows implements eval.Language. It reports whether a statement ends in a ".catch" whose handler goes on.
func (language) Swallows(m *eval.Machine, statement ir.Node) bool {
	call, _ := statement.(*ir.Call)
	if call == nil || len(call.Args) != 1 {
		return false
	}
	method, _ := call.Fn.(*ir.Attr)
	if _, isNamed := call.Args[0].Value.(*ir.Name); method == nil || method.Name != "catch" || isNamed {
		return false
	}
	handler := m.Span(call.Args[0].Value.Range()).Source()
	return !strings.Contains(handler, "throw") && !strings.Contains(handler, "reject") && (strings.Contains(handler, "console.") || strings.HasSuffix(handler, "{}"))
}

func (language) Operator(_ *eval.Machine, op ir.Op, x, _ *value.Value, span model.Span) *value.Value {
	if op == ir.TypeOf {
		return typeOf(x, span)
	}
	return nil
}

func typeOf(v *value.Value, span model.Span) *value.Value {
	return v.Map(func(choice *value.Value) *value.Value {
		name := "object"
		switch {
		case choice.Kind == value.Unknown || choice.Absence == value.IsUnset:
			return value.Viewed(value.MarkTested(choice), value.AString, value.TypeName, value.Indirect)
		case choice.Kind == value.None && choice.Absence != value.IsNull:
			name = "undefined"
		case choice.Kind == value.Bool:
			name = "boolean"
		case choice.Kind == value.Number:
			name = "number"
		case choice.IsText() && choice.Name == nil:
			name = "string"
		case choice.Is(value.Function) || choice.Is(value.Class):
			name = "function"
		}
		return value.OfString(name, span)
	})
}

// Construct implements eval.Language.
func (js language) Construct(m *eval.Machine, callee, instance *value.Value, args value.Args, span model.Span) {
	if !callee.Is(value.Class) {
		js.constructAsBase(m, callee, instance, args, span)
		return
	}
	constructor := callee.Obj.Get("constructor")
	if constructor.Is(value.Function) {
		if len(callee.Obj.Bases) == 0 {
			m.InitFields(callee, instance)
		}
		m.CallFunction(constructor.Obj, instance, args, span)
		return
	}
	if len(callee.Obj.Bases) > 0 {
		m.Deeper(func() { js.Construct(m, callee.Obj.Bases[0], instance, args, span) })
	}
	m.InitFields(callee, instance)
}

func (js language) constructAsBase(m *eval.Machine, base, instance *value.Value, args value.Args, span model.Span) {
	switch {
	case base.Is(value.Function):
		m.CallFunction(base.Obj, instance, args, span)
	case base.Kind == value.Union:
		js.Construct(m, base.Parts[0], instance, args, span)
	case base.IsLibrary():
		m.ConstructForeign(base, args, span)
		m.Models().Call(&value.Site{Name: base.Name.Result().Child("__init__"), Callee: base, Recv: instance, Args: args, Span: span})
		if base.Name.Text == "Error" && len(args.List) > 0 {
			m.SetAttribute(instance, "message", args.List[0], span)
		}
	}
}

func (language) Member(string, *value.Value, model.Span) *value.Value { return nil }

func (language) Enum(*value.Value) []*value.Value { return nil }

func (language) Declared(written *value.Value) (inner *value.Value, optional bool) {
	return written, false
}
