package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/library"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A Server is one server object of the program.
type Server struct {
	Span model.Span
	// Value is the object itself, or nil.
	Value        *Value
	Instructions *Value
	// Options are the arguments of its constructor.
	Options value.Args
	// Certain is false where only the shape of a call says that it is an MCP server.
	Certain bool

	// Identity holds its name, title and description.
	Identity []*Value

	icons *Value
	// lifespan is the function whose result, lifetime, its handlers share.
	lifespan, lifetime *Value
}

// AddServer adds a server that no object of the program stands for.
func (r *Registry) AddServer(span model.Span) *Server {
	s := &Server{Span: span, Certain: true}
	r.servers = append(r.servers, s)
	return s
}

// Known returns the server that a value is, or is a part of, or nil.
func (r *Registry) Known(v *Value) *Server { return r.byIdentity[identity(v)] }

// identity returns what tells one server object from another, or nil.
func identity(v *Value) any {
	for depth := 0; v != nil && depth < 8; depth++ {
		switch {
		case v.Kind == value.Ref:
			return v.Obj
		case v.Kind == value.Union:
			v = v.Present().Or(value.Any).Choices()[0]
		case v.Made == nil:
			return nil
		case v.Made.Call:
			return v.Made
		default:
			v = v.Made.From
		}
	}
	return nil
}

// ServerOf is Known, but takes a value that is new for a server, which the site uses.
func (r *Registry) ServerOf(v *Value, site *value.Site) *Server {
	key := identity(v)
	s := r.byIdentity[key]
	if s == nil {
		s = &Server{Span: site.Span, Value: v}
		r.servers = append(r.servers, s)
		if key != nil {
			r.byIdentity[key] = s
		}
	}
	s.Certain = s.Certain || site.Name.Resolved()
	return s
}

func (r *Registry) newServer(site *value.Site) *Value {
	if !site.Name.Resolved() {
		return nil
	}
	result := library.Result(site).Copy()
	result.Hint, result.Taints = value.AnObject, nil
	r.configure(r.ServerOf(result, site), site)
	return result
}

// Option returns a keyword argument, or a field of any object argument, or nil.
func (r *Registry) Option(site *value.Site, name string) *Value {
	if v := site.Args.Keyword(name); v != nil {
		return v.Present()
	}
	for _, arg := range site.Args.List {
		if present := arg.Present(); present.Is(value.Record) && present.Obj.Get(name) != nil {
			return r.M.Attribute(present, name)
		}
	}
	return nil
}

// configure reads the arguments of a server's constructor.
func (r *Registry) configure(s *Server, site *value.Site) {
	isKnown := slices.ContainsFunc(Listed("call:server"), func(name string) bool { return strings.Contains(site.Name.Text, name) })
	if !isKnown && !site.Name.HasRole(isServerRole) && r.Option(site, "tools") == nil {
		r.servers = slices.DeleteFunc(r.servers, func(known *Server) bool { return known == s })
		return
	}
	r.M.Ledger.Call(site, "server")
	s.Span = site.Span
	name := r.Option(site, "name")
	if first := site.Args.At(0); name == nil && first != nil && first.Kind != value.Ref {
		name = first
	}
	s.Identity = []*Value{name, r.Option(site, "title"), r.Option(site, "description")}
	s.Instructions, s.lifespan = r.Option(site, "instructions"), r.Option(site, "lifespan")
	s.Options, s.icons = site.Args, r.Option(site, "icons")
	r.family().Configure(s, site)
	r.noteUnknownOptions(site)
	for _, name := range Listed("hook-options") {
		r.AddRequestHook(name, r.Option(site, name), site.Span)
	}
	if tools := r.Option(site, "tools"); tools != nil {
		r.registerAll(s, tools, site.Span)
	}
	for _, name := range Listed("dynamic-options") {
		if r.Option(site, name) != nil {
			r.Incomplete(site.Span, "the tools depend on the server's %s, which work at run time", name)
		}
	}
}

// isServerName reports whether a library's function that is given tools makes a server of them.
func isServerName(name string) bool {
	return strings.Contains(name, "Server") && !strings.HasSuffix(name, "Capabilities")
}

// IsServer reports whether the package was seen to make or extend an MCP server.
func (r *Registry) IsServer() bool {
	if slices.ContainsFunc(r.servers, func(s *Server) bool { return s.Certain }) {
		return true
	}
	return len(r.definitions)+len(r.routes) > 0 && slices.ContainsFunc(r.M.Modules, func(module *eval.Module) bool {
		source := module.Code.File.Data
		return strings.Contains(source, "mcp") || strings.Contains(source, "MCP") || strings.Contains(source, "Mcp") || strings.Contains(source, "modelcontextprotocol")
	})
}

// Context returns what a handler is told about its request and its server.
func (r *Registry) Context(s *Server, span model.Span) *Value {
	sdk := r.M.Library("mcp")
	context := &Value{Hint: value.AnObject, Name: sdk.Name.Child("Context").Call(), Made: &value.Made{From: sdk, Span: span, Call: true}}
	fields := r.M.NewObject(value.Record, span)
	for _, name := range Listed("request-fields") {
		fields.Put(name, r.M.Request(name, span))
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
			r.M.Do(module, s.Span, phase, func() {
				items, _ := r.M.Items(r.M.Call(s.lifespan, value.Args{More: value.Any}, s.Span))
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
