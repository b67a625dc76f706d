package library

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/builtin"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func transformFunction(m *eval.Machine, name string, site *value.Site) *Value {
	fn, span := site.Arg(0), site.Span
	rest := site.Args
	rest.List = rest.List[min(1, len(rest.List)):]
	switch name {
	case "partial":
		return m.Partial(fn, rest, span)
	case "is-async":
		return fn.Map(func(choice *Value) *Value {
			if !eval.HasCode(choice) {
				return value.AnyBool
			}
			return value.OfBool(strings.HasPrefix(choice.Obj.Span.Source(), "async"))
		})
	case "signature", "new-signature", "new-parameter":
		return introspect(m, name, site)
	case "wraps":
		return m.NewNative(span, func(args value.Args, _ model.Span) *Value { return eval.Wrap(args.At(0), fn.Choices()[0]) })
	case "update-wrapper":
		return eval.Wrap(fn, site.Arg(1))
	case "property":
		return &Value{Kind: value.Getter, Parts: []*Value{fn}}
	case "static", "on-class":
		if fn.Is(value.Function) {
			eval.SetReceiver(fn, name == "static", name == "on-class")
		}
		return fn
	case "call", "call-bare":
		i := slices.IndexFunc(site.Args.Values(), func(arg *Value) bool { return arg.Is(value.Function) || arg.IsLibrary() && !arg.Name.Called })
		if i < 0 {
			return fn
		}
		args := forwarded(m, site.Args, i)
		if name == "call-bare" {
			args = value.Args{}
		}
		args.More = nil
		return m.Call(site.Args.Values()[i], args, span)
	case "soon":
		if eval.IsListed("delayed", site.Name.Last) {
			rest.List = rest.List[min(1, len(rest.List)):]
		}
		m.Repeats(fn, rest, span, func() { m.Optionally(func() *Value { return m.Call(fn, rest, span) }) })
		return value.Any
	case "apply":
		return builtin.FunctionMethod(m, &eval.Method{Recv: fn, Name: "apply", Args: rest, Span: span})
	case "getter", "caller":
		return m.NewNative(span, func(args value.Args, at model.Span) *Value {
			member := getAttribute(m, &value.Site{Args: value.Positional(args.At(0).Or(value.Any), fn), Span: at})
			if name == "getter" {
				return member
			}
			return m.Call(member, rest, at)
		})
	case "proxy":
		return m.Proxy(fn, site.Arg(1), span)
	case "promise":
		return m.Promise(fn, span)
	case "rejected":
		return m.Rejected(fn, span)
	}
	return nil
}
