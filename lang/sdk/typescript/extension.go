package typescript

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Configure implements sdk.Family. It sets up each extension, as the constructor does.
func (f *family) Configure(s *sdk.Server, site *value.Site) {
	extensions := f.Option(site, "extensions")
	if extensions == nil {
		return
	}
	items, _ := f.M.Items(extensions)
	for _, extension := range items {
		if extension.Kind != value.Ref || !f.M.Attribute(extension, "setup").Is(value.Function) {
			f.Incomplete(site.Span, "the server is given an extension whose source was not found")
			continue
		}
		context := f.Reader.Record(site.Span, value.Keyword{Name: "mcp", Value: s.Value.Or(value.Any)})
		context.Obj.Put("use", f.M.NewNative(site.Span, func(args value.Args, span model.Span) *Value {
			f.addMiddleware(args, span)
			return value.Undefined
		}))
		context.Obj.Put("setRequestHandler", f.M.NewNative(site.Span, func(args value.Args, span model.Span) *Value {
			f.AddHook(sdk.Hook{Name: args.At(0).Or(value.Any).Render().Value, Function: args.At(2), Span: span, Args: func(in sdk.Input) value.Args {
				return value.Positional(in("", span), f.Context(s, span))
			}})
			return value.Undefined
		}))
		f.M.CallMethod(extension, "setup", value.Positional(context), site.Span)
	}
}

// addMiddleware handles use(method, middleware).
func (f *family) addMiddleware(args value.Args, span model.Span) {
	name, constant := args.At(0).Str()
	if _, lists, _ := sdk.MethodOf(name); lists || !constant {
		name = sdk.ServerMiddleware
	}
	f.AddRequestHook(name, args.At(1), span)
}
