package builtin

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A MethodFunc implements one. It returns nil where it does not apply.
type MethodFunc func(*eval.Machine, *eval.Method) *Value

// IsCommonMethod reports whether strings or collections have a method of this name.
func IsCommonMethod(name string) bool {
	return TextMethod(name) != nil || CollectionMethod(name) != nil
}

// holdsData reports whether a library's value was computed from outside data,
// and so is likelier a string or list than a client.
func holdsData(v *Value) bool {
	return v.Hint == value.AString || !value.IsObject(v) && slices.ContainsFunc(v.Taints, func(t *value.Taint) bool {
		return t.Marks&value.Indirect == 0 && (t.Source.IsArgument() || t.Source.Origin.Kind != model.FromEnvironment)
	})
}

func unknownMethod(m *eval.Machine, c *eval.Method) *Value {
	asText, asCollection := TextMethod(c.Name), CollectionMethod(c.Name)
	for _, t := range c.Recv.Taints {
		switch {
		case t.View != value.Whole || !t.Direct() || t.Source.Parent == nil || t.Source.Parent.Origin != nil:
		case asCollection == nil && asText != nil && c.Name != "toString":
			t.Source.UsedAs = "string"
		case slices.Contains([]string{"append", "extend", "push", "map", "filter"}, c.Name):
			t.Source.UsedAs = "array"
		}
	}
	if asText != nil && (asCollection == nil || c.Recv.Hint == value.AString || m.Traits().PrefersText && c.Name != "index" && c.Name != "count") {
		return applyText(m, c)
	}
	// On a value that nothing is known of, these may as well be a client's calls.
	if asCollection == nil || len(c.Recv.Taints) == 0 && slices.Contains([]string{"get", "set", "add", "delete", "update", "insert", "remove"}, c.Name) {
		return nil
	}
	return asCollection(m, c)
}

func objectMethod(m *eval.Machine, c *eval.Method) *Value {
	switch c.Recv.Obj.Kind {
	case value.List, value.Dict:
		if run := CollectionMethod(c.Name); run != nil {
			return run(m, c)
		}
		return generatorMethod(m, c)
	case value.Pattern:
		return PatternMethod(m, c)
	case value.Function:
		return FunctionMethod(m, c)
	default:
	}
	return nil
}

// FunctionMethod runs call, apply or bind, and returns nil for any other method.
func FunctionMethod(m *eval.Machine, c *eval.Method) *Value {
	fn := c.Recv
	if fn.Is(value.Function) {
		fn = &Value{Kind: value.Ref, Obj: fn.Obj, Made: &value.Made{From: c.Arg(0)}}
	}
	rest := value.Args{List: c.Args.List[min(1, len(c.Args.List)):], More: c.Args.More}
	// Array.prototype.slice.call(x) and its kin are methods of x.
	borrowed := fn.IsLibrary() && fn.Made != nil && fn.Made.From.Name != nil && fn.Made.From.Name.Last == "prototype"
	switch c.Name {
	case "apply":
		rest = value.Args{}
		m.SpreadList(&rest, c.Arg(1))
		fallthrough
	case "call":
		if borrowed {
			return m.CallMethod(c.Arg(0), fn.Name.Last, rest, c.Span)
		}
		return m.Call(fn, rest, c.Span)
	case "bind":
		return m.Partial(fn, rest, c.Span)
	}
	return nil
}

func generatorMethod(m *eval.Machine, c *eval.Method) *Value {
	returned, ok := eval.Generated(c.Recv)
	if !ok || c.Name != "next" {
		return nil
	}
	step := m.NewObject(value.Record, c.Span)
	if result := returned.Present(); result != nil || len(c.Recv.Obj.Items) == 0 {
		return step.Put("done", value.True).Put("value", result.Or(value.Undefined)).Value()
	}
	return step.Put("done", value.AnyBool).Put("value", m.AnyItem(c.Recv)).Value()
}

// SharedMethod runs a method of a string, collection, pattern or function, or returns nil.
func SharedMethod(m *eval.Machine, c *eval.Method) *Value {
	recv := c.Recv
	switch {
	case recv.Kind == value.Ref:
		return objectMethod(m, c)
	case c.Name == "search" && c.Arg(0).Is(value.Pattern) && recv.HasArgument():
		found := m.ToBool(Match(m, m.Patterns.Of(c.Arg(0)), recv, guard.Anywhere, c.Span))
		return value.Measure(found, 0, found.Taints)
	case recv.Kind == value.None && recv.Absence != value.IsUnset && m.Traits().HasUndefined:
		return value.Undefined
	case recv.Kind == value.Literal && recv.Name != nil && c.Name == "read":
		return value.OfText(*recv.Text) // a shipped file
	case m.LibraryName(recv).Child(c.Name).Listed() && (recv.Name.Resolved() || !IsCommonMethod(c.Name)):
		return nil
	case recv.IsConstant() && recv.Kind != value.None && TextMethod(c.Name) == nil && m.DefinesMethod(c.Name):
		return nil // It may be the member of an enumeration.
	case recv.Kind != value.Unknown && recv.Kind != value.None:
		return applyText(m, c).Or(value.Derive(value.Anything, 0, append(c.Args.Values(), recv)...))
	case recv.IsLibrary() && !holdsData(recv):
		return nil
	}
	return unknownMethod(m, c)
}

// BoundMethod returns a collection's method as a value to pass on, as in names.forEach(set.add), or nil.
func BoundMethod(m *eval.Machine, v *Value, name string, span model.Span) *Value {
	if !v.Is(value.List) && !v.Is(value.Dict) || CollectionMethod(name) == nil {
		return nil
	}
	return m.NewNative(span, func(args value.Args, at model.Span) *Value { return m.CallMethod(v, name, args, at) })
}
