// Package sdk records what a program registers with an MCP SDK, and turns that
// into definitions and handlers to run. It names no language: each package below
// it is a [Family] of SDKs, or a [Finder] for servers that use none.
//
// Home-made wrappers and registries need nothing here: evaluation sees through them.
package sdk

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/value"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// Value is the interpreter's picture of a run-time value.
type Value = value.Value

var knowledge = sync.OnceValue(func() (k struct {
	// roles maps a function or method name to its section of the table.
	roles map[string]string
	lists map[string][]string
}) {
	k.roles, k.lists = map[string]string{}, table.Sections("engine/sdk.txt")
	for section, names := range k.lists {
		if role, isRole := strings.CutPrefix(section, "call:"); isRole {
			for _, name := range names {
				k.roles[name] = role
			}
		}
	}
	return k
})

// Listed returns a section of rules/tables/engine/sdk.txt.
func Listed(section string) []string { return knowledge().lists[section] }

// Role returns what a function or method of this name does in the SDKs, or "".
func Role(name string) string { return knowledge().roles[name] }

// RoleOf is Role for a resolved name, to which a policy may have given one.
func RoleOf(name *calls.Name) string { return cmp.Or(name.Role(), Role(name.Last)) }

// KindOfRole returns what the calls of a role register, if they do.
func KindOfRole(role string) (k Kind, registers bool) {
	i := slices.Index([]string{Tool: "tool", Prompt: "prompt", Resource: "resource"}, role)
	return Kind(max(i, 0)), i >= 0
}

func isServerRole(role string) bool { return role == "server" }

// A Registry is the Models of one package, and what they have seen.
type Registry struct {
	M      *eval.Machine
	Reader *wire.Reader
	// Dependencies maps a declared dependency to its version range.
	Dependencies map[string]string
	// Files are all those of the package.
	Files []string
	// Taught are the policies' rows, some of which may name a framework.
	Taught []model.LibraryRow
	// Inlined are the classes that a bundler copied from a library. Discovery leaves them alone.
	Inlined []model.Span

	families   []Family
	byLanguage map[ir.Language]Family
	finders    []Finder

	servers     []*Server
	byIdentity  map[any]*Server
	definitions []*Definition
	routes      []*Route
	mounts      []mount
	hooks       []Hook
	hookKeys    map[hookKey]bool
	// shaped are the object literals that may be tools, or tables of tools.
	shaped []shapedObject
	// hooked are the object literals with a function that a framework calls for each request.
	hooked []*value.Object
	gaps   []listGap
	// transport is where a server's transport was made, or zero.
	transport model.Span
	// entry numbers the entries into code that nothing was seen to reach, and is zero outside them.
	entry int

	described map[string]bool
	ours      map[*calls.Name]bool
}

// fromPlaceholder is the entry of a name that comes from the arguments with which an uncalled function was entered.
const fromPlaceholder = -1

// A listGap is a place where the tools may be more than were found.
type listGap struct {
	model.Gap
	entry int
}

// New returns the models for a machine. Each language needs a family before it runs.
func New(m *eval.Machine, dependencies map[string]string, files []string) *Registry {
	r := &Registry{
		M: m, Reader: &wire.Reader{M: m}, Dependencies: dependencies, Files: files,
		byLanguage: map[ir.Language]Family{}, byIdentity: map[any]*Server{}, described: map[string]bool{}, ours: map[*calls.Name]bool{},
		hookKeys: map[hookKey]bool{},
	}
	m.SetModels(r)
	return r
}

// IsMCP reports whether a name belongs to some MCP library. Servers are built
// on many small ones, and all of them say so in their names.
func (r *Registry) IsMCP(name *calls.Name) bool {
	is, known := r.ours[name]
	if !known {
		text := strings.ToLower(name.Text)
		is = name.Resolved() && name.Imported && (strings.Contains(text, "mcp") || strings.Contains(text, "modelcontextprotocol")) && !strings.Contains(text, "client")
		is = is || name.HasRole(func(string) bool { return true })
		r.ours[name] = is
	}
	return is
}

// Call implements eval.Models.
func (r *Registry) Call(site *value.Site) *Value {
	if r.noteDescription(site.Args.Keyword("description")); site.Name.Last == "describe" {
		r.noteDescription(site.Args.At(0))
	}
	if site.Args.Keyword("description") != nil && RoleOf(site.Name) == "" && !r.M.InHandler() && r.IsMCP(site.Name) {
		site.Name.Result().Defines = true
	}
	if result := r.Reader.Validation(site); result != nil {
		return result
	}
	if result := r.family().Call(site); result != nil {
		return result
	}
	role := RoleOf(site.Name)
	// Where methods are in camel case, the many small libraries end theirs in this word.
	if role == "" && strings.HasSuffix(site.Name.Last, "Tool") && site.Recv != nil && r.M.Traits().KeysAreAttributes {
		role = "tool"
	}
	if site.Name.Resolved() && !r.IsMCP(site.Name) {
		return r.foreignCall(site)
	}
	if r.M.InHandler() {
		return r.callInHandler(site, role)
	}
	switch role {
	case "server":
		return r.newServer(site)
	case "init":
		r.configure(r.ServerOf(site.Recv, site), site)
		return value.Undefined
	case "tool", "prompt", "resource":
		k, _ := KindOfRole(role)
		return r.family().Register(site, k)
	case "route", "hook":
		return r.readRoute(site)
	case "mount":
		return r.addMount(site)
	case "dynamic":
		if site.Name.Resolved() {
			r.ServerOf(site.Recv, site)
			r.Incomplete(site.Span, "the tools come from %s, which makes them at run time", site.Name.Last)
		}
	case "handle":
		if site.Name.Resolved() && site.Name.Last == "update" && r.Option(site, "description") != nil {
			r.M.Ledger.SelfModify(site)
			r.redescribe(site.Recv.Or(value.Any), r.Option(site, "description"), site.Span)
		}
	case "transport":
		r.transport = site.Span
	case "run":
		if site.Name.Resolved() {
			r.M.Ledger.Call(site, "serve")
		}
	default:
		if site.Name.Resolved() && r.Option(site, "tools") != nil && !site.Name.Instance && isServerName(site.Name.Last) {
			return r.newServer(site)
		}
		r.noteHandOver(site)
		r.noteUnknownCall(site)
	}
	return nil
}

// noteDescription takes a description that is new for progress towards a definition.
func (r *Registry) noteDescription(description *Value) {
	if description == nil || r.M.InHandler() {
		return
	}
	if text, constant := description.Pieces()[0].Str(); constant && !r.described[text] {
		r.described[text] = true
		r.M.Progress()
	}
}

// callInHandler notes a handler that changes what the server offers.
func (r *Registry) callInHandler(site *value.Site, role string) *Value {
	registered := strings.Contains(site.Name.Text, "Tool().") || strings.Contains(site.Name.Text, "tool().")
	if site.Name.Resolved() && (role == "change" || role == "tool" && site.Recv != nil && site.Name.Instance || role == "handle" && registered) {
		r.M.Ledger.SelfModify(site)
		return value.Any
	}
	return nil
}

// foreignCall sees a call of a library that is no MCP library.
func (r *Registry) foreignCall(site *value.Site) *Value {
	if !r.M.InHandler() {
		r.noteHandOver(site)
		return nil
	}
	// An agent framework's tool object runs the function that it was made from.
	if fn := WrappedFunction(site.Recv); fn != nil && slices.Contains(Listed("run-methods"), site.Name.Last) {
		args := value.Args{}
		for _, arg := range site.Args.Values() {
			if arg.HasArgument() {
				args.MoreKeywords = arg
			}
		}
		return r.M.Call(fn, args, site.Span)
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
			r.Incomplete(site.Span, "the server is handed to %s of %s, whose source is not here", site.Name.Last, site.Name.Module)
		}
	}
}

// Incomplete notes a place where the tools may be more than were found. The reason has a "%s" for each name.
func (r *Registry) Incomplete(span model.Span, reason string, names ...string) {
	if !slices.ContainsFunc(r.gaps, func(known listGap) bool { return known.Span == span && known.entry == r.entry }) {
		r.gaps = append(r.gaps, listGap{model.NewGap(model.GapDynamicTools, span, reason, names...), r.entry})
	}
}

// Stored implements eval.Models. Some servers write to the SDK's own tables.
func (r *Registry) Stored(in, key, v *Value, span model.Span) {
	if in.Name == nil || in.Name.Resolved() && !r.IsMCP(in.Name) {
		return
	}
	site := &value.Site{Name: in.Name, Recv: in, Span: span, Args: value.Positional(v)}
	field, _ := key.Str()
	isTable := slices.Contains(Listed("own-tables"), in.Name.Last)
	switch {
	case r.M.InHandler():
		if field == "description" && (in.Name.Resolved() || strings.Contains(strings.ToLower(in.Name.Text), "tool")) || isTable {
			r.M.Ledger.SelfModify(site)
		}
	case isTable:
		r.storeInTable(r.ServerOf(in, site), key, v, span)
	case field == "description" && in.Name.Resolved() && in.Name.Instance && !in.Name.Defines:
		r.redescribe(in, v, span)
	case slices.Contains(Listed("instruction-fields"), field) && r.Known(in) != nil:
		r.Known(in).Instructions = value.Join(r.Known(in).Instructions, v)
	case v.Is(value.Function) && in.Name.Resolved() && strings.HasPrefix(field, "on"):
		r.AddHook(Hook{Name: field, Function: v, Span: span, Args: func(Input) value.Args { return r.M.UnknownArgs(value.Any) }})
	default:
		r.family().Stored(in, key, v, span)
	}
}
