package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A route is a low-level handler of one method of the protocol.
type route struct {
	server *server
	kind   kind
	// lists is true for a list method, and false for the one that calls, gets or reads.
	lists      bool
	fn         *Value
	convention convention
	span       model.Span
	module     *eval.Module
	guess      int
}

// A convention is how an SDK passes a request to a low-level handler.
type convention uint8

const (
	// withValues is Python's decorators: (name, arguments), or (uri).
	withValues convention = iota
	// withRequest is (request), which has params.
	withRequest
	// withContext is (context, params).
	withContext
	// withMessage is a hand-written dispatcher's: the whole request, or its parts.
	withMessage
)

// methodOf reads any SDK's spelling of a method: "tools/call", call_tool, CallToolRequestSchema.
func methodOf(spelling string) (k kind, lists, ok bool) {
	spelling = strings.ToLower(spelling)
	lists = strings.Contains(spelling, "list")
	acts := strings.Contains(spelling, "call") || strings.Contains(spelling, "get") || strings.Contains(spelling, "read")
	for k, noun := range [...]string{tool: "tool", prompt: "prompt", resource: "resource"} {
		if strings.Contains(spelling, noun) && (lists || acts) {
			return kind(k), lists, true
		}
	}
	return 0, false, false
}

func (r *Registry) addRoute(site *value.Site) *Value {
	args := site.Args.List
	if len(args) == 0 || site.Recv == nil && !site.Name.Called {
		return nil
	}
	fn := args[len(args)-1]
	switch made := site.Callee.Made; {
	case site.Name.Called && made != nil && made.From.Made != nil && fn.Kind == value.Ref:
		r.route(r.serverOf(made.From.Made.From, site), site.Name.Last, fn, withValues, site.Span)
		return fn
	case len(args) < 2 || !strings.Contains(strings.ToLower(site.Name.Last), "handler"):
		return nil
	}
	how := withRequest
	if r.inPython() {
		how = withContext
	}
	s := r.serverOf(site.Recv, site)
	for _, method := range args[0].Choices() {
		spelling := r.spelling(method)
		if spelling == "" {
			r.incomplete(site.Span, "the request that this handler answers is only known at run time")
		}
		r.route(s, spelling, fn, how, site.Span)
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
	return r.jsonSchema(method).Get("properties", "method", "const").Str()
}

func (r *Registry) route(s *server, spelling string, fn *Value, how convention, span model.Span) {
	if k, lists, ok := methodOf(spelling); ok && fn.Present() != nil {
		r.m.Forget(fn)
		r.routes = append(r.routes, &route{s, k, lists, fn.Present(), how, span, r.m.Module(), r.guess})
	}
}

// readLists calls each list handler, and defines what it returns.
func (r *Registry) readLists(phase eval.Phase) {
	// A server that is made for each connection sets the same handler many times.
	names, repeats := map[string]bool{}, map[model.Span]bool{}
	for _, list := range r.routes {
		if !list.lists || repeats[list.span] {
			continue
		}
		known, first := len(names), len(r.definitions)
		r.guess = list.guess
		finished := r.m.Do(list.module, list.span, phase, func() {
			result := r.m.Call(list.fn, r.request(list, nil), list.span)
			for _, choice := range result.Present().Or(value.Any).Choices() {
				r.readList(list, choice)
			}
		})
		if !finished && list.kind == tool {
			r.incomplete(list.span, "the list of tools took too many steps to work out")
		}
		for _, d := range r.definitions[first:] {
			names[d.name.Or(value.Any).Render().Value] = true
		}
		repeats[list.span] = len(names) == known
	}
	r.guess = 0
}

func (r *Registry) readList(list *route, result *Value) {
	if result.IsLibrary() && result.Made != nil && result.Made.Args.At(0).IsLibrary() && wrappedFunction(result) == nil {
		result = result.Made.Args.At(0)
	}
	if !result.Is(value.List) {
		var items *Value
		for _, name := range [...]string{"tools", "prompts", "resources", "resourceTemplates", "resource_templates"} {
			items = value.Join(items, r.ownField(result, name))
		}
		if items.Absent() && (r.hasField(result, "error") || r.hasField(result, "isError")) {
			return
		}
		result = items.Or(value.Any)
	}
	items, _ := r.m.Items(result)
	for _, item := range items {
		for _, choice := range item.Present().Choices() {
			d := r.newDefinition(list.kind, list.server, list.span)
			r.readObject(d, choice)
			if fn := wrappedFunction(choice); fn != nil {
				d.schema, d.fn = nil, fn
			} else {
				d.fn = nil
			}
			d.route, d.listed = r.dispatcherFor(list), true
			r.add(d)
		}
	}
}

// dispatcherFor returns the handler that answers for a list's entries, or nil.
func (r *Registry) dispatcherFor(list *route) *route {
	var best *route
	for _, other := range r.routes {
		switch {
		case other.lists || other.kind != list.kind:
		case other.server == list.server:
			best = other
		case best == nil || best.server != list.server && other.module == list.module:
			best = other
		}
	}
	return best
}

// request returns the arguments with which the SDK calls a low-level handler.
func (r *Registry) request(rt *route, params []value.Keyword) value.Args {
	if rt.convention == withValues {
		var args value.Args
		for _, param := range params {
			args.List = append(args.List, param.Value)
		}
		args.More = value.Any
		return args
	}
	if rt.convention == withMessage {
		return r.message(rt, params)
	}
	fields := r.record(rt.span, params...)
	if rt.convention == withContext {
		return value.Positional(r.context(rt.server, rt.span), fields)
	}
	request := r.record(rt.span, value.Keyword{Name: "params", Value: fields}, value.Keyword{Name: "method", Value: value.OfString(rt.method(), rt.span)})
	return value.Positional(request, r.context(rt.server, rt.span))
}

// method returns the protocol's name for what a route answers.
func (rt *route) method() string {
	if rt.lists {
		return [...]string{tool: "tools/list", prompt: "prompts/list", resource: "resources/list"}[rt.kind]
	}
	return [...]string{tool: "tools/call", prompt: "prompts/get", resource: "resources/read"}[rt.kind]
}

// record returns an object with these fields, and unknown other ones.
func (r *Registry) record(span model.Span, fields ...value.Keyword) *Value {
	object := r.m.NewObject(value.Record, span)
	for _, field := range fields {
		object.Put(field.Name, field.Value)
	}
	object.Bases = []*Value{value.Any}
	return object.Value()
}

// context returns what a handler is told about its request and its server.
func (r *Registry) context(s *server, span model.Span) *Value {
	sdk := r.m.Library("mcp")
	context := &Value{Hint: value.AnObject, Name: sdk.Name.Child("Context").Call(), Made: &value.Made{From: sdk, Span: span, Call: true}}
	fields := r.m.NewObject(value.Record, span)
	for _, name := range list("request-fields") {
		fields.Put(name, r.m.Request(name, span))
	}
	if s != nil && s.lifetime != nil {
		fields.Put("lifespan_context", s.lifetime)
	}
	context.Made.Fields = fields.Put("request_context", context)
	return context
}

// enterLifespans runs each server's lifespan function, whose result its handlers share.
func (r *Registry) enterLifespans(phase eval.Phase) {
	var last *Value
	for _, s := range r.servers {
		if module := eval.ModuleOf(s.lifespan); module != nil {
			r.m.Do(module, s.span, phase, func() {
				items, _ := r.m.Items(r.m.Call(s.lifespan, value.Args{More: value.Any}, s.span))
				s.lifetime = value.JoinAll(items)
			})
			last = s.lifetime.Or(last)
		}
	}
	// A mounted server sees the lifespan of the one that it is mounted on.
	for _, s := range r.servers {
		s.lifetime = s.lifetime.Or(last)
	}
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

// EnterStrayRoutes enters the low-level handlers that no listed tool leads to,
// such as one that is put in front of the tools of a high-level server.
func (r *Registry) EnterStrayRoutes(phase eval.Phase) {
	for _, rt := range r.routes {
		if !rt.lists {
			r.m.EnterRequestHandler(rt.fn, "request", phase)
		}
	}
}
