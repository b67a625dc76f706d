package golang

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A server holds what a server's options say of its handlers.
type server struct {
	// validates is mcp-go's opt-in check of the arguments, and isStrict its refusal of further ones.
	validates, isStrict bool
	// middleware wraps each tool's handler, the outermost first.
	middleware []*Value
}

func (f *family) options(s *sdk.Server) *server {
	if f.servers[s] == nil {
		f.servers[s] = &server{}
	}
	return f.servers[s]
}

// eachOption visits the calls that made the options among some arguments.
func eachOption(args value.Args, visit func(name string, given value.Args)) {
	for _, arg := range args.Values() {
		for _, option := range arg.Choices() {
			if option.IsLibrary() && option.Made != nil && option.Made.Call {
				visit(option.Name.Last, option.Made.Args)
			}
		}
	}
}

// field returns what the first struct among some arguments that has a field holds in it, or nil.
func (f *family) field(args value.Args, name string) *Value {
	for _, arg := range args.List {
		for _, choice := range arg.Choices() {
			if sdk.HasField(choice, name) {
				return f.M.Attribute(choice, name)
			}
		}
	}
	return nil
}

func (f *family) newServer(site *value.Site) *Value {
	result := object(site)
	if f.M.InHandler() {
		return result
	}
	s := f.ServerOf(result, site)
	own, name, description := f.options(s), f.field(site.Args, "Name"), (*Value)(nil)
	if site.Arg(0).IsText() {
		name = site.Arg(0)
	}
	s.Instructions = f.field(site.Args, "Instructions")
	eachOption(site.Args, func(option string, given value.Args) {
		switch first := given.At(0); option {
		case "WithInstructions":
			s.Instructions = value.Join(s.Instructions, first)
		case "WithDescription":
			description = first
		case "WithName":
			name = first
		case "WithServerInfo":
			name = f.field(given, "Name")
		case "WithInputSchemaValidation":
			own.validates = true
		case "WithStrictInputSchemaDefault":
			own.isStrict = true
		case "WithToolHandlerMiddleware":
			own.middleware = append(own.middleware, given.List...)
		case "WithToolFilter":
			f.addListFilter(first, site.Span)
		}
	})
	s.Identity = []*Value{name, f.field(site.Args, "Title"), description}
	f.addRequestHook("completion", f.field(site.Args, "CompletionHandler"), site.Span)
	f.M.Ledger.Call(&value.Site{Name: site.Name, Span: site.Span}, "server")
	return result
}

// serverMethod reads a call on a server or on its hooks that registers nothing. It returns nil for one that it does not know.
func (f *family) serverMethod(site *value.Site) *Value {
	switch last := site.Name.Last; {
	case slices.Contains(sdk.Listed("go-changes"), last) && f.M.InHandler():
		f.M.Ledger.SelfModify(site)
	case f.M.InHandler():
		return nil
	case last == "Use" && f.Known(site.Recv) != nil:
		own := f.options(f.Known(site.Recv))
		own.middleware = append(own.middleware, site.Args.List...)
	case last == "AddAfterListTools":
		f.addListFilter(site.Arg(0), site.Span)
	case last == "AddReceivingMiddleware" || last == "AddSendingMiddleware":
		for _, middleware := range site.Args.List {
			f.addMethodMiddleware(middleware, site.Span)
		}
	default:
		return nil
	}
	return value.Undefined
}

// serve notes a network transport, and whether the SDK checks the Host of its requests.
func (f *family) serve(site *value.Site) *Value {
	f.M.Ledger.Call(&value.Site{Name: site.Name, Span: site.Span}, "serve")
	var checks bool
	switch {
	case isOf(site.Name, mcpGo):
		checks = f.reaches(mcpGo, "v0.56.0")
	case isOf(site.Name, goSDK) && strings.Contains(site.Name.Last, "SSE"):
		checks = f.reaches(goSDK, "v1.6.0")
	case isOf(site.Name, goSDK):
		checks = f.reaches(goSDK, "v1.4.0")
	}
	disabled := f.field(site.Args, "DisableLocalhostProtection")
	eachOption(site.Args, func(option string, given value.Args) {
		if strings.HasSuffix(option, "DisableLocalhostProtection") {
			disabled = given.At(0)
		}
	})
	if on := f.M.Not(disabled.Or(value.False)); checks {
		f.M.Ledger.Call(&value.Site{Name: site.Name, Span: site.Span, Args: value.Args{Keywords: []value.Keyword{{Name: "enable_dns_rebinding_protection", Value: on}}}}, "host-check")
	}
	// go-sdk asks this function for the server of each request.
	f.M.Later(site.Arg(0), f.M.UnknownArgs(value.Any), site.Span, true)
	return object(site)
}

// addRequestHook adds a function, which may be nil, that takes a context first and a request last.
func (f *family) addRequestHook(name string, fn *Value, span model.Span) {
	f.M.Later(fn, f.M.UnknownArgs(value.Any), span, false)
	f.AddHook(sdk.Hook{Name: name, Function: fn, Span: span, Args: func(in sdk.Input) value.Args {
		return value.Args{List: []*Value{value.Any}, More: f.newRequest(in("", span), in("uri", span), true, span)}
	}})
}

// addMethodMiddleware adds one of go-sdk's, which sees every request and every result.
func (f *family) addMethodMiddleware(middleware *Value, span model.Span) {
	filter := listFilter{span: span, module: f.M.Module()}
	next := f.M.NewNative(span, func(value.Args, model.Span) *Value { return filter.result.Or(value.Any) })
	handler := f.M.Call(middleware, value.Positional(next), span)
	f.addRequestHook("middleware", handler, span)
	filter.run = func(_, _ *Value) *Value {
		return f.M.Call(handler, value.Args{List: []*Value{value.Any, value.OfString("tools/list", span)}, More: value.Any}, span)
	}
	f.filters = append(f.filters, &filter)
}

// A listFilter is code that the list of tools passes on its way out, and that may change what the model reads.
type listFilter struct {
	span   model.Span
	module *eval.Module
	run    func(tools, result *Value) *Value
	// result is the list's reply while the filter runs, and else nil.
	result *Value
}

// addListFilter adds a function that takes the tools, or their reply, last.
func (f *family) addListFilter(fn *Value, span model.Span) {
	f.filters = append(f.filters, &listFilter{span: span, module: f.M.Module(), run: func(tools, result *Value) *Value {
		const ofFilter = 2 // parameters: a context, and the tools
		if len(f.M.Signature(fn)) == ofFilter {
			return f.M.Call(fn, value.Positional(value.Any, tools), span)
		}
		return f.M.Call(fn.Or(value.Any), value.Positional(value.Any, value.Any, value.Any, result), span)
	}})
}

// runListFilters shows the tools to each filter, and registers again those whose descriptions it changes.
func (f *family) runListFilters(phase eval.Phase) {
	registered := f.registered
	for _, filter := range f.filters {
		f.M.Do(filter.module, filter.span, phase, func() {
			tools := f.M.NewList(filter.span)
			for _, r := range registered {
				f.M.Push(tools.Obj, semantics.Dereference(f.M, []*Value{r.tool}, filter.span))
			}
			shown := slices.Clone(tools.Obj.Items)
			filter.result = semantics.NewRecord(f.M, nil, []value.Keyword{{Name: "Tools", Value: tools}}, filter.span)
			returned, _ := f.M.Items(filter.run(tools, filter.result))
			filter.result = nil
			for _, tool := range slices.Concat(shown, tools.Obj.Items, returned) {
				f.registerChanged(registered, tool)
			}
		})
	}
}

func (f *family) registerChanged(registered []registration, tool *Value) {
	for _, choice := range tool.Choices() {
		if !sdk.HasField(choice, "Name") || !sdk.HasField(choice, "Description") {
			continue
		}
		name, _ := choice.Obj.Get("Name").Str()
		isNamed := func(r registration) bool { text, _ := r.Name.Str(); return text == name }
		description := choice.Obj.Get("Description")
		if i := slices.IndexFunc(registered, isNamed); i >= 0 && !slices.ContainsFunc(registered[i:], func(r registration) bool {
			return r.tool.Obj.Get("Description") == description
		}) {
			changed := *registered[i].Definition
			changed.Description = description
			f.validated[&changed], f.ways[&changed] = f.validated[registered[i].Definition], f.ways[registered[i].Definition]
			f.Add(&changed)
		}
	}
}

// HTTPRequest implements sdk.Family.
func (f *family) HTTPRequest(in sdk.Input, span model.Span) *Value {
	return f.RequestOf(in, span, sdk.Listed("go-request-fields"), sdk.Listed("go-request-methods"))
}

// noteRoutes keeps the functions that a call mounts on a router. They take the request last.
func (f *family) noteRoutes(site *value.Site) {
	for _, fn := range site.Args.List {
		if fn.Is(value.Record) && semantics.StructType(fn) != nil {
			fn = f.M.Attr(fn, "ServeHTTP", site.Span)
			f.M.Later(fn, f.M.UnknownArgs(value.Any), site.Span, false)
			// One method serves all the paths that its object is mounted on.
			if fn.Kind != value.Ref || f.mounted[fn.Obj.Span] {
				continue
			}
			f.mounted[fn.Obj.Span] = true
		}
		h := sdk.WebHook(site, site.Args.At(0), fn)
		h.Args = func(in sdk.Input) value.Args {
			request := f.HTTPRequest(in, site.Span)
			if len(f.M.Signature(fn)) == 1 {
				return value.Positional(request)
			}
			return value.Positional(value.Any, request)
		}
		f.AddHook(h)
	}
}
