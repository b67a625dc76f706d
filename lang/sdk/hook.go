package sdk

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A Hook is a way in that is no tool, prompt or resource: any other handler of
// the protocol, a middleware, or an HTTP route.
//
// It is evaluated twice. As start-up code it shows its effects and its checks of
// the request. As a handler it shows which sinks the client's input reaches.
type Hook struct {
	// Name says what it answers: "completion", or "GET /health".
	Name     string
	Function *Value
	Span     model.Span
	// Args returns the arguments with which the framework calls it.
	Args func(in Input) value.Args
	// Method and Path are those of an HTTP route. Each is "" where any will do or it is not known.
	Method, Path string

	module *eval.Module
}

// An Input returns the part of what a client sent that has a name, and all of it for "".
type Input func(name string, span model.Span) *Value

// InputOf returns the Input for an object of all of a handler's arguments.
func (r *Registry) InputOf(arguments *Value) Input {
	return func(name string, span model.Span) *Value {
		if name == "" {
			return arguments
		}
		return r.M.Argument(arguments, name, span)
	}
}

// AddHook adds a hook for each function that h.Function may be, alone or in a list.
func (r *Registry) AddHook(h Hook) {
	if r.M.InHandler() || r.M.Ledger.Muted {
		return
	}
	functions := h.Function.Choices()
	if h.Function.Is(value.List) {
		functions = h.Function.Obj.Items
	}
	for _, fn := range functions {
		if h.Function, h.module = fn, eval.ModuleOf(fn); !fn.Is(value.Function) || h.module == nil {
			continue
		}
		if key := (hookKey{h.Name, h.Span, eval.Unwrap(fn).Obj.Span}); !r.hookKeys[key] {
			r.hooks, r.hookKeys[key] = append(r.hooks, h), true
		}
	}
}

// A hookKey tells a hook from the same one on another instance of the server.
type hookKey struct {
	name           string
	site, function model.Span
}

// AddRequestHook adds a function that takes an HTTP request first.
func (r *Registry) AddRequestHook(name string, fn *Value, span model.Span) {
	r.AddHook(Hook{Name: name, Function: fn, Span: span, Args: func(in Input) value.Args {
		if slices.Contains(Listed("token-hooks"), name) {
			return value.Args{List: []*Value{in("token", span)}, More: value.Any}
		}
		return value.Args{List: []*Value{r.family().HTTPRequest(in, span)}, More: value.Any}
	}})
}

// RequestOf returns an object whose fields and methods of these names give the
// client's input. Whatever else it has is the framework's, or a middleware's.
func (r *Registry) RequestOf(in Input, span model.Span, fields, methods []string) *Value {
	request := r.Reader.Record(span)
	for _, name := range fields {
		request.Obj.Put(name, in(name, span))
	}
	for _, name := range methods {
		request.Obj.Put(name, r.M.NewNative(span, func(args value.Args, at model.Span) *Value {
			if key := args.At(0); key != nil && key.Kind == value.Literal {
				return r.M.Index(in(name, at), key, at)
			}
			return in(name, at)
		}))
	}
	return request
}

// IsHook implements eval.Models.
func (r *Registry) IsHook(name string) bool {
	return slices.Contains(Listed("hooks"), name) || slices.Contains(Listed("token-hooks"), name)
}

// takesConnection reports whether a method has the parameters of an ASGI application, whatever they are called.
func (r *Registry) takesConnection(method *Value, phase eval.Phase) (takes bool) {
	const parameters = 4 // self, scope, receive, send
	if method.Is(value.Function) && eval.ModuleOf(method) != nil {
		r.M.Do(eval.ModuleOf(method), method.Obj.Span, phase, func() { takes = len(r.M.Signature(method)) == parameters })
	}
	return takes
}

// enterMiddleware enters the verifiers and middleware that only a framework calls, and keeps them as hooks.
func (r *Registry) enterMiddleware(phase eval.Phase) {
	for i := 0; i < len(r.M.Classes); i++ { //nolint:intrange // the list grows meanwhile
		class := r.M.Classes[i].Value()
		for _, field := range class.Obj.Fields {
			isASGI := field.Name == "__call__" && r.takesConnection(field.V, phase)
			if slices.Contains(Listed("setup-hooks"), field.Name) && len(eval.ForeignBases(class)) > 0 {
				r.M.EnterHook(class, field.Name, phase)
			}
			if !field.V.Is(value.Function) || !isASGI && !r.IsHook(field.Name) {
				continue
			}
			extendsLibrary := len(eval.ForeignBases(class)) > 0
			if !extendsLibrary && slices.Contains(Listed("common-hooks"), field.Name) {
				continue
			}
			// A library calls the methods of its subclass, whether or not the program does too.
			if r.M.EnterHook(class, field.Name, phase) || extendsLibrary && r.M.Entered(field.V.Obj) {
				span := field.V.Obj.Span
				r.M.Do(eval.ModuleOf(class), span, phase, func() { r.AddRequestHook(field.Name, r.M.Attr(r.M.Example(class), field.Name, span), span) })
			}
		}
	}
	for _, object := range r.hooked {
		for _, field := range object.Fields {
			if r.IsHook(field.Name) && r.M.EnterRequestHandler(field.V, field.Name, phase) {
				r.AddRequestHook(field.Name, field.V, field.V.Obj.Span)
			}
		}
	}
}

// RunHooks evaluates the hooks, once the server has been built. Those that
// start-up code has not run yet add their effects to the phase's behaviour.
func (r *Registry) RunHooks(server *model.Server, phase eval.Phase, guard func(model.Span, func())) {
	for _, rt := range r.routes {
		// A dispatcher that no listed tool leads to may stand in front of the tools of a high-level server.
		if r.M.EnterRequestHandler(rt.Function, "request", phase) || rt.Lists {
			r.addProtocolHook(rt.method(), rt)
		}
	}
	for i := 0; i < len(r.hooks); i++ { //nolint:intrange // the list grows meanwhile
		guard(r.hooks[i].Span, func() { r.M.EnterRequestHandler(r.hooks[i].Function, "request", phase) })
	}
	handlers := make([]*eval.Handler, len(r.hooks))
	for i, h := range r.hooks {
		handlers[i] = &eval.Handler{Module: h.module, Function: h.Function, Span: h.Span, Hook: true, Call: func(arguments *Value) *Value {
			return r.M.Call(h.Function, h.Args(r.InputOf(arguments)), model.Span{})
		}}
	}
	r.M.RunHandlers(handlers, guard)
	for i, h := range r.hooks {
		if behavior := handlers[i].Behavior; behavior != nil && len(behavior.Sinks) > 0 {
			server.Program.Hooks = append(server.Program.Hooks, &model.Item{Name: model.Text{Value: h.Name, Span: h.Span}, Span: h.Span, Handler: behavior})
		}
	}
}

func (r *Registry) addProtocolHook(name string, rt *Route) {
	r.AddHook(Hook{Name: name, Function: rt.Function, Span: rt.Span, Args: func(in Input) value.Args { return rt.Convention(rt, in("", rt.Span)) }})
}
