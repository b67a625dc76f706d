package typescript

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// HTTPRequest implements sdk.Family. One object stands for the request or the context of every framework.
func (f *family) HTTPRequest(in sdk.Input, span model.Span) *Value {
	plain := func() *value.Object {
		request := f.RequestOf(in, span, sdk.Listed("javascript-request-fields"), sdk.Listed("javascript-request-methods")).Obj
		// Node hands the body to listeners.
		return request.Put("on", f.M.NewNative(span, func(args value.Args, at model.Span) *Value {
			if listener := args.At(1); listener != nil {
				f.M.MaybeCall(listener, at, in("body", at))
			}
			return request.Value()
		}))
	}
	return plain().Put("request", plain().Value()).Put("req", f.RequestOf(in, span, []string{"url", "path"}, sdk.Listed("hono-request-methods"))).Value()
}

// noteRoutes keeps the functions that a call mounts on a web app, also among its options.
func (f *family) noteRoutes(site *value.Site) {
	isRouter := sdk.WebRole(site) != ""
	if row := site.Name.Row(); !isRouter && (row == nil || row.Tag != "listen") {
		return
	}
	add := func(path, fn *Value) {
		h := sdk.WebHook(site, path, fn)
		h.Args = func(in sdk.Input) value.Args {
			return value.Args{List: []*Value{f.HTTPRequest(in, site.Span)}, More: value.Any}
		}
		f.AddHook(h)
	}
	for _, arg := range site.Args.List {
		if isRouter {
			add(site.Args.At(0), arg)
		}
		for i := 0; arg.Is(value.Record) && i < len(arg.Obj.Fields); i++ {
			if field := arg.Obj.Fields[i]; field.Name == "handler" || f.IsHook(field.Name) {
				add(arg.Obj.Get("url").Or(site.Args.At(0)), field.V)
			}
		}
	}
}

// noteCompleters keeps the functions that complete a prompt's argument or a variable of a resource's URI.
func (f *family) noteCompleters(site *value.Site) {
	var functions []*Value
	switch second := site.Args.At(1); {
	case second == nil || !f.IsMCP(site.Name):
	case site.Name.Last == "completable":
		functions = append(functions, second)
	case site.Name.Last == "ResourceTemplate":
		if byVariable := f.OwnField(second, "complete"); byVariable.Is(value.Record) {
			functions, _ = f.M.Items(f.M.Entries(byVariable, eval.ValuesOnly, site.Span))
		}
	}
	for _, fn := range functions {
		f.AddHook(sdk.Hook{Name: "completion", Function: fn, Span: site.Span, Args: func(in sdk.Input) value.Args {
			return value.Positional(in("value", site.Span), in("context", site.Span))
		}})
	}
}

// inProcess runs a request that an app is given by a call. It returns nil for any other call.
func (f *family) inProcess(site *value.Site) *Value {
	options := site.Args.At(len(site.Args.List) - 1)
	if !slices.Contains(sdk.Listed("javascript-app-requests"), site.Name.Module+"."+site.Name.Last) || options == nil {
		return nil
	}
	request := sdk.Request{Method: "GET", URL: site.Args.At(0)}
	if options.Is(value.Record) {
		field := func(name string) *Value { return f.OwnField(options, name) }
		if method := field("method"); method != nil {
			request.Method, _ = method.Str()
		}
		request.URL, request.Body, request.Query = field("url").Or(request.URL), field("payload").Or(field("body")), field("query")
	}
	if request.Body != nil && value.IsJSON(request.Body) {
		request.Body = request.Body.Made.Args.At(0)
	}
	return f.Serve(request, site.Span)
}
