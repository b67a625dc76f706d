package golang

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// requestName names the request of every SDK. It is made from the arguments as they are read by name, and as they are bound to a struct.
const requestName = "mcp.Request()"

func isRequest(v *Value) bool { return v.IsLibrary() && v.Name.Text == requestName && v.Made != nil }

// newRequest returns a request with the fields of all the SDKs. The URI may be nil.
func (f *family) newRequest(arguments, uri *Value, exact bool, span model.Span) *Value {
	bound := arguments
	if !exact {
		bound = arguments.Retaint(func(t *value.Taint) *value.Taint { t = t.Copy(); t.Schema = nil; return t })
	}
	instance := &Value{Hint: value.AnObject, Name: f.M.ImportedName(requestName), Made: &value.Made{From: value.Any, Span: span, Call: true}}
	instance.Made.Args = value.Positional(arguments, bound)
	fields := []value.Keyword{{Name: "Arguments", Value: arguments}, {Name: "URI", Value: uri.Or(value.AnyString)}}
	params := semantics.NewRecord(f.M, value.Any, fields, span)
	return semantics.NewRecord(f.M, instance, slices.Concat(fields, []value.Keyword{
		{Name: "Params", Value: params}, {Name: "RawArguments", Value: arguments}, {Name: "Parameters", Value: arguments},
		{Name: "Header", Value: f.M.Request("request.headers", span)}, {Name: "Extra", Value: f.M.Request("authInfo", span)},
	}), span)
}

// boundArguments returns those of a request, as a struct is filled from them.
func (f *family) boundArguments(request *Value) *Value {
	return request.Map(func(v *Value) *Value {
		if instance := semantics.LibraryOf(v); isRequest(instance) {
			return instance.Made.Args.At(1)
		}
		return v
	})
}

// requestMethod runs one of mcp-go's, such as GetString. It returns nil for any other.
func (f *family) requestMethod(site *value.Site) *Value {
	arguments, name := site.Recv.Made.Args.At(0), site.Name.Last
	switch {
	case name == "GetArguments" || name == "GetRawArguments":
		return arguments
	case name == "BindArguments":
		semantics.DecodeInto(f.M, site.Arg(0), site.Recv.Made.Args.At(1))
		return value.Any
	case len(site.Args.List) > 0 && (strings.HasPrefix(name, "Get") || strings.HasPrefix(name, "Require")):
		return f.argument(arguments, site.Arg(0), site)
	}
	return nil
}

// argument reads one by name, as the type that the call's name says.
func (f *family) argument(arguments, key *Value, site *value.Site) *Value {
	v, name := value.MarkUsed(f.M.Index(arguments, key, site.Span)), site.Name.Last
	switch {
	case strings.Contains(name, "Bool"):
		return value.Assure(v, value.Harmless)
	case strings.Contains(name, "Int") || strings.Contains(name, "Float"):
		return guard.AsNumber(v)
	case strings.HasSuffix(name, "String"):
		v = v.Copy()
		v.Hint = value.AString
	}
	return v
}

// callHandler gives each parameter what its type asks for: the SDKs differ in their order and number.
func (f *family) callHandler(handler, request *Value) *Value {
	call := func(fn *Value) *Value {
		args := value.Positional(value.Any, request)
		if eval.HasCode(fn) {
			args.List = nil
			for _, p := range f.M.Signature(fn) {
				switch _, library := semantics.Underlying(f.M, semantics.TypeIn(p.Type)); {
				case library == "context.Context":
					args.List = append(args.List, value.Any)
				case library != "" && library != "encoding.json.RawMessage":
					args.List = append(args.List, request)
				default:
					args.List = append(args.List, f.boundArguments(request))
				}
			}
		}
		return f.M.Call(fn, args, model.Span{})
	}
	if handler.Kind != value.Union {
		return call(handler)
	}
	return handler.Map(func(fn *Value) *Value { return f.M.Optionally(func() *Value { return call(fn) }) })
}

// typedHandler makes a plain handler of one that takes its arguments as a struct.
func (f *family) typedHandler(fn *Value, span model.Span) *Value {
	return eval.Wrap(f.M.NewNative(span, func(args value.Args, _ model.Span) *Value { return f.callHandler(fn, args.At(1).Or(value.Any)) }), fn)
}
