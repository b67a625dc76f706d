// Package sdk models the MCP SDKs and the schema libraries that go with them.
// It watches the interpreter's library calls, records what they register, and
// turns that into definitions and handlers to run.
//
// Home-made wrappers and registries need nothing here: evaluation sees through them.
package sdk

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/library"
	"github.com/mcpaudit/mcpaudit/lang/value"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// Value is the interpreter's picture of a run-time value.
type Value = value.Value

var knowledge = sync.OnceValue(func() (k struct {
	// roles maps a function or method name to its section of the table.
	roles map[string]string
	lists map[string][]string
	rows  []table.Row
}) {
	k.roles, k.lists = map[string]string{}, table.Sections("engine/sdk.txt")
	for section, names := range k.lists {
		if role, isRole := strings.CutPrefix(section, "call:"); isRole {
			for _, name := range names {
				k.roles[name] = role
			}
		}
	}
	k.rows = table.Rows("engine/inlined.txt")
	return k
})

func list(section string) []string { return knowledge().lists[section] }

// A kind is what a definition defines.
type kind uint8

const (
	tool kind = iota
	prompt
	resource
)

// A Registry is the Models of one package, and what they have seen.
type Registry struct {
	m *eval.Machine

	// dependencies maps a declared dependency to its version range.
	dependencies map[string]string

	servers     []*server
	byIdentity  map[any]*server
	definitions []*definition
	routes      []*route
	mounts      []mount
	// shaped are the object literals that may be tools, or tables of tools.
	shaped []shapedObject
	// hooked are the object literals with a function that a framework calls for each request.
	hooked []*value.Object
	gaps   []listGap
	// inlined are the classes that a bundler copied from a library.
	inlined []model.Span
	// transport is where a server's transport was made, or zero.
	transport model.Span
	// guess numbers the entries into code that nothing was seen to reach, and is zero outside them.
	guess int

	described map[string]bool
	ours      map[*calls.Name]bool
	schemas   map[*value.Made]*model.Value
	// checking caches runsCode, and validators holds the arguments of each pydantic validator's decorator.
	checking   map[*Value]bool
	validators map[*value.Object]value.Args
	// building counts the models that are being made for their validators.
	building int
}

// A server is one server object of the program.
type server struct {
	span               model.Span
	identity           []*Value
	instructions       *Value
	lifespan, lifetime *Value
	// certain is false where only the shape of a call says that it is an MCP server.
	certain bool
}

// madeUp is the guess of a name that comes from the arguments with which an uncalled function was entered.
const madeUp = -1

// A listGap is a place where the tools may be more than were found.
type listGap struct {
	model.Gap
	guess int
}

// New returns the models for a machine.
func New(m *eval.Machine, dependencies map[string]string) *Registry {
	r := &Registry{m: m, dependencies: dependencies, byIdentity: map[any]*server{}, described: map[string]bool{}, ours: map[*calls.Name]bool{}, schemas: map[*value.Made]*model.Value{}}
	r.checking, r.validators = map[*Value]bool{}, map[*value.Object]value.Args{}
	m.SetModels(r)
	return r
}

// isMCP reports whether a name belongs to some MCP library. Servers are built
// on many small ones, and all of them say so in their names.
func (r *Registry) isMCP(name *calls.Name) bool {
	is, known := r.ours[name]
	if !known {
		text := strings.ToLower(name.Text)
		is = name.Resolved() && name.Imported && (strings.Contains(text, "mcp") || strings.Contains(text, "modelcontextprotocol")) && !strings.Contains(text, "client")
		r.ours[name] = is
	}
	return is
}

// Call implements eval.Models.
func (r *Registry) Call(site *value.Site) *Value {
	if r.noteDescription(site.Args.Keyword("description")); site.Name.Last == "describe" {
		r.noteDescription(site.Args.At(0))
	}
	if result := r.schemaCall(site); result != nil {
		return result
	}
	if site.Name.Last == "model_copy" && wrappedFunction(site.Recv) != nil {
		return updated(site.Recv, site.Args.Keyword("update"))
	}
	role := knowledge().roles[site.Name.Last]
	if role == "" && strings.HasSuffix(site.Name.Last, "Tool") && site.Recv != nil && !r.inPython() {
		role = "tool"
	}
	if site.Name.Resolved() && !r.isMCP(site.Name) {
		return r.foreignCall(site)
	}
	if r.m.InHandler() {
		return r.callInHandler(site, role)
	}
	switch role {
	case "server":
		return r.newServer(site)
	case "init":
		r.configure(r.serverOf(site.Recv, site), site)
		return value.Undefined
	case "tool", "prompt", "resource":
		return r.register(site, map[string]kind{"tool": tool, "prompt": prompt, "resource": resource}[role])
	case "route":
		return r.addRoute(site)
	case "mount":
		return r.addMount(site)
	case "dynamic":
		if site.Name.Resolved() {
			r.serverOf(site.Recv, site)
			r.incomplete(site.Span, "the tools come from %s, which makes them at run time", site.Name.Last)
		}
	case "handle":
		if site.Name.Resolved() && site.Name.Last == "update" && r.option(site, "description") != nil {
			r.m.Ledger.SelfModify(site)
		}
	case "transport":
		r.transport = site.Span
	case "run":
		if site.Name.Resolved() {
			r.m.Ledger.Call(site, "serve")
		}
	default:
		if site.Name.Resolved() && r.option(site, "tools") != nil && !site.Name.Instance && isServerName(site.Name.Last) {
			return r.newServer(site)
		}
		r.noteHandOver(site)
	}
	return nil
}

// noteDescription takes a description that is new for progress towards a definition.
func (r *Registry) noteDescription(description *Value) {
	if description == nil || r.m.InHandler() {
		return
	}
	if text, constant := description.Pieces()[0].Str(); constant && !r.described[text] {
		r.described[text] = true
		r.m.Progress()
	}
}

// callInHandler notes a handler that changes what the server offers.
func (r *Registry) callInHandler(site *value.Site, role string) *Value {
	registered := strings.Contains(site.Name.Text, "Tool().") || strings.Contains(site.Name.Text, "tool().")
	if site.Name.Resolved() && (role == "change" || role == "tool" && site.Recv != nil && site.Name.Instance || role == "handle" && registered) {
		r.m.Ledger.SelfModify(site)
		return value.Any
	}
	return nil
}

// foreignCall sees a call of a library that is no MCP library.
func (r *Registry) foreignCall(site *value.Site) *Value {
	if !r.m.InHandler() {
		r.noteHandOver(site)
		return nil
	}
	// An agent framework's tool object runs the function that it was made from.
	if fn := wrappedFunction(site.Recv); fn != nil && slices.Contains(list("run-methods"), site.Name.Last) {
		args := value.Args{}
		for _, arg := range site.Args.Values() {
			if arg.HasArgument() {
				args.MoreKeywords = arg
			}
		}
		return r.m.Call(fn, args, site.Span)
	}
	return nil
}

// noteHandOver marks the list as incomplete where a dependency is asked to add to a server.
func (r *Registry) noteHandOver(site *value.Site) {
	name := strings.ToLower(site.Name.Last)
	if !site.Name.Resolved() || !site.Name.Imported || !strings.Contains(name, "register") && !strings.Contains(name, "tools") {
		return
	}
	for _, arg := range site.Args.Values() {
		if known := r.byIdentity[identity(arg)]; known != nil {
			r.incomplete(site.Span, "the server is handed to %s of %s, whose source is not here", site.Name.Last, site.Name.Module)
		}
	}
}

func (r *Registry) incomplete(span model.Span, reason string, names ...string) {
	if !slices.ContainsFunc(r.gaps, func(known listGap) bool { return known.Span == span && known.guess == r.guess }) {
		r.gaps = append(r.gaps, listGap{model.NewGap(model.GapDynamicTools, span, reason, names...), r.guess})
	}
}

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

func (r *Registry) serverOf(v *Value, site *value.Site) *server {
	key := identity(v)
	s := r.byIdentity[key]
	if s == nil {
		s = &server{span: site.Span}
		r.servers = append(r.servers, s)
		if key != nil {
			r.byIdentity[key] = s
		}
	}
	s.certain = s.certain || site.Name.Resolved()
	return s
}

func (r *Registry) newServer(site *value.Site) *Value {
	if !site.Name.Resolved() {
		return nil
	}
	result := library.Result(site).Copy()
	result.Hint, result.Taints = value.AnObject, nil
	r.configure(r.serverOf(result, site), site)
	return result
}

// option returns a keyword argument, or a field of any object argument, or nil.
func (r *Registry) option(site *value.Site, name string) *Value {
	if v := site.Args.Keyword(name); v != nil {
		return v.Present()
	}
	for _, arg := range site.Args.List {
		if present := arg.Present(); present.Is(value.Record) && present.Obj.Get(name) != nil {
			return r.m.Attribute(present, name)
		}
	}
	return nil
}

// configure reads the arguments of a server's constructor.
func (r *Registry) configure(s *server, site *value.Site) {
	if !slices.ContainsFunc(list("call:server"), func(name string) bool { return strings.Contains(site.Name.Text, name) }) && r.option(site, "tools") == nil {
		r.servers = slices.DeleteFunc(r.servers, func(known *server) bool { return known == s })
		return
	}
	r.m.Ledger.Call(site, "server")
	s.span = site.Span
	name := r.option(site, "name")
	if first := site.Args.At(0); name == nil && first != nil && first.Kind != value.Ref {
		name = first
	}
	s.identity = []*Value{name, r.option(site, "title"), r.option(site, "description")}
	s.instructions, s.lifespan = r.option(site, "instructions"), r.option(site, "lifespan")
	if s.instructions == nil && r.inPython() && site.Args.At(1) != nil && site.Name.Last != "Server" {
		s.instructions = site.Args.At(1)
	}
	for _, keyword := range site.Args.Keywords {
		if method, ok := strings.CutPrefix(keyword.Name, "on_"); ok {
			r.route(s, method, keyword.Value, withContext, site.Span)
		}
	}
	if tools := r.option(site, "tools"); tools != nil {
		r.registerAll(s, tools, site.Span)
	}
	for _, name := range list("dynamic-options") {
		if r.option(site, name) != nil {
			r.incomplete(site.Span, "the tools depend on the server's %s, which work at run time", name)
		}
	}
}

// Attribute implements eval.Models.
func (r *Registry) Attribute(of *Value, name string) *Value {
	if of.Made == nil || !of.Made.Call {
		return nil
	}
	if result := r.schemaAttribute(of, name); result != nil {
		return result
	}
	if fn := wrappedFunction(of); fn != nil && r.inPython() && of.Made.Args.Keyword(name) == nil {
		switch name {
		case "name":
			return r.m.NameOf(fn)
		case "description":
			return r.m.DocOf(fn)
		case "fn", "func":
			return fn
		}
	}
	return nil
}

// isServerName reports whether a library's function that is given tools makes a server of them.
func isServerName(name string) bool {
	return strings.Contains(name, "Server") && !strings.HasSuffix(name, "Capabilities")
}

// updated returns a library's tool object as if it had been made with the fields of a dict too.
func updated(object, fields *Value) *Value {
	if !fields.Is(value.Dict) {
		return object
	}
	made := *object.Made
	made.Args.Keywords = slices.Clone(made.Args.Keywords)
	for _, field := range fields.Obj.Fields {
		if v := field.V.Present(); v != nil {
			made.Args.Keywords = append(made.Args.Keywords, value.Keyword{Name: field.Name, Value: v})
		}
	}
	object = object.Copy()
	object.Made = &made
	return object
}

// wrappedFunction returns the function that a library's tool object was made from, or nil.
func wrappedFunction(v *Value) *Value {
	for depth := 0; depth < 3 && v.IsLibrary() && v.Made != nil && v.Made.Call; depth++ {
		if !strings.Contains(strings.ToLower(v.Name.Text), "tool") {
			return nil
		}
		if v = v.Made.Args.Either(0, "fn").Or(v.Made.Args.Keyword("func")); v.Is(value.Function) {
			return v
		}
	}
	return nil
}

// Stored implements eval.Models. Some servers write to the SDK's own tables.
func (r *Registry) Stored(in, key, v *Value, span model.Span) {
	if in.Name == nil || in.Name.Resolved() && !r.isMCP(in.Name) {
		return
	}
	site := &value.Site{Name: in.Name, Recv: in, Span: span, Args: value.Positional(v)}
	field, _ := key.Str()
	switch {
	case r.m.InHandler():
		if field == "description" && (in.Name.Resolved() || strings.Contains(strings.ToLower(in.Name.Text), "tool")) || in.Name.Last == "_tools" || in.Name.Last == "_registeredTools" {
			r.m.Ledger.SelfModify(site)
		}
	case in.Name.Last == "request_handlers" && key.Name != nil:
		r.route(r.serverOf(in, site), key.Name.Last, v, withRequest, span)
	case field == "fallbackRequestHandler" && v.Is(value.Function):
		for _, method := range []string{"tools/list", "tools/call"} {
			if strings.Contains(v.Obj.Span.Source(), method) {
				r.route(r.serverOf(in, site), method, v, withRequest, span)
			}
		}
	case in.Name.Last == "_tools" || in.Name.Last == "_registeredTools":
		r.serverOf(in, site)
		r.incomplete(span, "tools are written straight into the SDK's table")
	}
}

func (r *Registry) inPython() bool { return r.m.Module().Code.Language == "python" }
