package sdk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/versions"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A Route is a low-level handler of one method of the protocol.
type Route struct {
	Server *Server
	Kind   Kind
	// Lists is true for a list method, and false for the one that calls, gets or reads.
	Lists      bool
	Function   *Value
	Convention Convention
	// Assumed marks a convention that no SDK vouches for.
	Assumed bool
	// Validates is true where the SDK holds the arguments to the listed schema first.
	Validates bool
	Span      model.Span
	Module    *eval.Module

	// isOther marks any other method, for which Kind and Lists say nothing.
	isOther bool
	entry   int
}

// A Convention returns the arguments with which an SDK passes the parameters of a request to a route.
// Params is an object of those that are known, in their order, or an unknown one.
type Convention func(rt *Route, params *Value) value.Args

// withValues is the convention of decorators: (name, arguments), or (uri).
func (r *Registry) withValues(rt *Route, params *Value) value.Args {
	args := value.Args{More: value.Any}
	if params.Kind == value.Ref {
		for _, field := range params.Obj.Fields {
			args.List = append(args.List, field.V)
		}
		return args
	}
	for _, p := range r.M.Signature(rt.Function) {
		args.List = append(args.List, r.M.Argument(params, p.Name, p.Span))
	}
	return args
}

// WithRequest is the Convention (request, context), where the request has params.
func (r *Registry) WithRequest(rt *Route, params *Value) value.Args {
	method := value.AnyString
	if !rt.isOther {
		method = value.OfString(rt.method(), rt.Span)
	}
	request := r.Reader.Record(rt.Span, value.Keyword{Name: "params", Value: params}, value.Keyword{Name: "method", Value: method})
	return value.Positional(request, r.Context(rt.Server, rt.Span))
}

// MethodOf reads any SDK's spelling of a method: "tools/call", call_tool, CallToolRequestSchema.
func MethodOf(spelling string) (k Kind, lists, ok bool) {
	spelling = strings.ToLower(spelling)
	lists = strings.Contains(spelling, "list") && !strings.Contains(spelling, "changed")
	acts := strings.Contains(spelling, "call") || strings.Contains(spelling, "get") || strings.Contains(spelling, "read")
	for k, noun := range [...]string{Tool: "tool", Prompt: "prompt", Resource: "resource"} {
		if strings.Contains(spelling, noun) && (lists || acts) {
			return Kind(k), lists, true
		}
	}
	return 0, false, false
}

func (r *Registry) readRoute(site *value.Site) *Value {
	args := site.Args.List
	if len(args) == 0 || site.Recv == nil && !site.Name.Called {
		return nil
	}
	// Other libraries have these names too.
	if !site.Name.Resolved() && slices.Contains(Listed("call:hook"), site.Name.Last) {
		return nil
	}
	fn := args[len(args)-1]
	switch made := site.Callee.Made; {
	case site.Name.Called && made != nil && made.From.Made != nil && fn.Kind == value.Ref:
		rt := r.AddRoute(r.ServerOf(made.From.Made.From, site), site.Name.Last, fn, r.withValues, site.Span)
		asked := made.Args.Keyword("validate_input").Or(value.True)
		rt.Validates = rt.Kind == Tool && asked.Kind == value.Bool && asked.Truth && versions.Has("validates-low-level", site.Name.Text, r.Dependencies)
		return fn
	case len(args) == 1 && fn.Is(value.Function) && strings.Contains(site.Name.Last, "completion"):
		r.AddRoute(r.ServerOf(site.Recv, site), "completion", fn, r.withValues, site.Span)
		return fn
	case len(args) < 2 || !strings.Contains(strings.ToLower(site.Name.Last), "handler") && site.Name.Last != "add_method":
		return nil
	}
	s := r.ServerOf(site.Recv, site)
	for _, method := range args[0].Choices() {
		spelling := r.spelling(method)
		if spelling == "" && Role(site.Name.Last) == "route" {
			r.Incomplete(site.Span, "the request that this handler answers is only known at run time")
		}
		r.AddRoute(s, spelling, fn, r.family().Request, site.Span)
	}
	return value.Undefined
}

// spelling returns the method that a string, a library's schema or an inlined one stands for.
func (r *Registry) spelling(method *Value) string {
	if text, ok := method.Str(); ok {
		return text
	}
	if method.IsLibrary() && !method.Name.Instance {
		return method.Name.Last
	}
	return r.Reader.At(model.Span{}).JSON(method, 0).Get("properties", "method", "const").Str()
}

// AddRoute adds the handler of a method, in any SDK's spelling, and returns it. One that lists and calls nothing becomes a hook.
func (r *Registry) AddRoute(s *Server, spelling string, fn *Value, how Convention, span model.Span) *Route {
	k, lists, ok := MethodOf(spelling)
	rt := &Route{Server: s, Kind: k, Lists: lists, Function: fn.Present(), Convention: how, Span: span, Module: r.M.Module(), isOther: !ok, entry: r.entry}
	if !ok {
		r.addProtocolHook(cmp.Or(spelling, "request"), rt)
	} else if rt.Function != nil {
		r.M.Forget(fn)
		r.routes = append(r.routes, rt)
	}
	return rt
}

// readLists calls each list handler, and defines what it returns.
func (r *Registry) readLists(phase eval.Phase) {
	// A server that is made for each connection sets the same handler many times.
	names, repeats := map[string]bool{}, map[model.Span]bool{}
	for _, list := range r.routes {
		if !list.Lists || repeats[list.Span] {
			continue
		}
		known, first := len(names), len(r.definitions)
		r.entry = list.entry
		finished := r.M.Do(list.Module, list.Span, phase, func() {
			result := r.M.Call(list.Function, list.Convention(list, r.Reader.Record(list.Span)), list.Span)
			for _, choice := range result.Present().Or(value.Any).Choices() {
				r.readList(list, choice)
			}
		})
		if !finished && list.Kind == Tool {
			r.Incomplete(list.Span, "the list of tools took too many steps to work out")
		}
		for _, d := range r.definitions[first:] {
			names[d.Name.Or(value.Any).Render().Value] = true
		}
		repeats[list.Span] = len(names) == known
	}
	r.entry = 0
}

func (r *Registry) readList(list *Route, result *Value) {
	if result.IsLibrary() && result.Made != nil && result.Made.Args.At(0).IsLibrary() && WrappedFunction(result) == nil {
		result = result.Made.Args.At(0)
	}
	if !result.Is(value.List) {
		var items *Value
		for _, name := range [...]string{"tools", "prompts", "resources", "resourceTemplates", "resource_templates"} {
			items = value.Join(items, r.OwnField(result, name))
		}
		if items.Absent() && (HasField(result, "error") || HasField(result, "isError")) {
			return
		}
		result = items.Or(value.Any)
	}
	items, _ := r.M.Items(result)
	for _, item := range items {
		for _, choice := range item.Present().Choices() {
			d := r.NewDefinition(list.Kind, list.Server, list.Span)
			r.ReadObject(d, choice)
			if fn := WrappedFunction(choice); fn != nil {
				d.Schema, d.Function = nil, fn
			} else {
				d.Function = nil
			}
			d.Route, d.listed = r.dispatcherFor(list), true
			r.Add(d)
		}
	}
}

// dispatcherFor returns the handler that answers for a list's entries, or nil.
func (r *Registry) dispatcherFor(list *Route) *Route {
	var best *Route
	for _, other := range r.routes {
		switch {
		case other.Lists || other.Kind != list.Kind:
		case other.Server == list.Server:
			best = other
		case best == nil || best.Server != list.Server && other.Module == list.Module:
			best = other
		}
	}
	return best
}

// method returns the protocol's name for what a route answers.
func (rt *Route) method() string {
	if rt.Lists {
		return [...]string{Tool: "tools/list", Prompt: "prompts/list", Resource: "resources/list"}[rt.Kind]
	}
	return [...]string{Tool: "tools/call", Prompt: "prompts/get", Resource: "resources/read"}[rt.Kind]
}

// unlistedAmong returns the names that a dispatcher answers and the list omits. A
// name counts where the code tells it from most of the listed ones, as a switch
// or a table of handlers does, and not where it only singles out a few.
func unlistedAmong(groups [][]*Value, listed map[string]bool) []*Value {
	var unlisted []*Value
	for _, group := range groups {
		known := map[string]bool{}
		var others []*Value
		for _, name := range group {
			if text, _ := name.Str(); listed[text] {
				known[text] = true
			} else if text != "" {
				others = append(others, name)
			}
		}
		for _, name := range others {
			repeated := slices.ContainsFunc(unlisted, func(v *Value) bool { return v.Text.Value == name.Text.Value })
			if 2*len(known) > len(listed) && !repeated {
				unlisted = append(unlisted, name)
			}
		}
	}
	return unlisted
}
