// Package golang models the SDKs for Go: mark3labs/mcp-go and the official go-sdk
// by their own rules, and the smaller ones by the shape of their calls.
package golang

import (
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/library"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Value is the interpreter's picture of a run-time value.
type Value = value.Value

// The modules of the two main SDKs.
const mcpGo, goSDK = "github.com/mark3labs/mcp-go", "github.com/modelcontextprotocol/go-sdk"

type family struct {
	*sdk.Registry
	servers map[*sdk.Server]*server
	// validated holds the tools whose arguments the SDK holds to their schema.
	validated map[*sdk.Definition]bool
	ways      map[*sdk.Definition]*ways
	wayByTool map[toolKey]*ways
	// built counts the times that each part was made since the last registration.
	built map[building]int
	// mounted holds the ServeHTTP methods that are on some route.
	mounted    map[model.Span]bool
	registered []registration
	// started holds the tools that start-up code registers.
	started map[toolKey]bool
	filters []*listFilter
}

// Add gives a registry the family.
func Add(r *sdk.Registry) {
	f := &family{Registry: r, servers: map[*sdk.Server]*server{}, validated: map[*sdk.Definition]bool{}}
	f.ways, f.wayByTool = map[*sdk.Definition]*ways{}, map[toolKey]*ways{}
	f.built, f.mounted = map[building]int{}, map[model.Span]bool{}
	f.started = map[toolKey]bool{}
	r.AddFamily(semantics.Name, f)
	r.AddFinder(f.runListFilters)
	r.AddFinder(f.findHandwritten)
}

// isSDK reports whether a name belongs to an MCP library.
func (f *family) isSDK(name *calls.Name) bool {
	return f.IsMCP(name) || name.Resolved() && slices.ContainsFunc(sdk.Listed("go-modules"), func(module string) bool { return strings.HasPrefix(name.Text, module) })
}

func isOf(name *calls.Name, module string) bool {
	return strings.HasPrefix(name.Text, strings.ReplaceAll(strings.TrimPrefix(module, "github.com/"), "/", "."))
}

// reaches reports whether go.mod asks for a release of a module, or a later one. With no go.mod it is taken to be the latest.
func (f *family) reaches(module, release string) bool {
	required := f.Dependencies[module]
	return required == "" || semver.Go.Compare(required, release) >= 0
}

// Call implements sdk.Observer.
func (f *family) Call(site *value.Site) *Value {
	name := site.Name
	if schema := f.schemaCall(site); schema != nil {
		return schema
	}
	if sdk.WebRole(site) != "" {
		f.noteRoutes(site)
	}
	if result := f.registerByShape(site); result != nil {
		return result
	}
	if name.Resolved() && !f.isSDK(name) {
		return nil
	}
	if name.Role() == "server" {
		return f.newServer(site)
	}
	if k, registers := sdk.KindOfRole(name.Role()); registers {
		return f.register(site, k)
	}
	if k, registers := kindOf(name.Last); registers {
		return f.register(site, k)
	}
	switch {
	case !name.Resolved():
		return nil
	case isRequest(site.Recv):
		return f.requestMethod(site)
	case name.Instance:
		return f.serverMethod(site)
	case len(site.Args.Keywords) > 0:
		f.noteProgress(site, site.Args.Keyword("Description"))
		return semantics.RecordOf(f.M, site)
	case slices.Contains(sdk.Listed("go-servers"), name.Last):
		return f.newServer(site)
	case slices.Contains(sdk.Listed("go-typed-handlers"), name.Last):
		return f.typedHandler(site.Arg(0), site.Span)
	case slices.Contains(sdk.Listed("go-transports"), name.Last):
		return f.serve(site)
	}
	return f.build(site)
}

// A building is one command of a program making one part of a definition.
type building struct {
	command, part model.Span
	// words tell apart the parts that one line makes.
	words string
}

// noteProgress keeps the code that builds definitions from being taken for idle. A
// command that builds them again and again and registers none, to print a manual, is idle.
func (f *family) noteProgress(site *value.Site, description *Value) {
	const times = 2
	if description == nil || f.M.InHandler() {
		return
	}
	b := building{part: site.Span, words: description.Choices()[0].Render().Value}
	for call := f.M.Stack(); call != nil; call = call.Prev {
		b.command = call.Span
	}
	if f.built[b]++; f.built[b] <= times {
		f.M.Progress()
	}
}

// object returns what a call gives, as an object that holds none of its arguments' origins.
func object(site *value.Site) *Value {
	result := library.Result(site)
	result.Hint, result.Taints = value.AnObject, nil
	return result
}

// Register implements sdk.Family. Call has seen every registration before.
func (*family) Register(*value.Site, sdk.Kind) *Value { return nil }

// Configure implements sdk.Family. Call has seen every constructor before.
func (*family) Configure(*sdk.Server, *value.Site) {}

// Request implements sdk.Family.
func (f *family) Request(rt *sdk.Route, params *Value) value.Args { return f.message(rt, params) }

// Attribute implements sdk.Observer.
func (*family) Attribute(*Value, string) *Value { return nil }

// Stored implements sdk.Observer.
func (*family) Stored(_, _, _ *Value, _ model.Span) {}

// Class implements sdk.Observer.
func (*family) Class(*Value) *Value { return nil }

// Imported implements sdk.Observer.
func (*family) Imported(*eval.Module) *Value { return nil }

// Invoke implements sdk.Observer.
func (*family) Invoke(*Value, value.Args, model.Span) *Value { return nil }

// IsSchema implements sdk.Observer. Schemas are plain records.
func (*family) IsSchema(*Value) bool { return false }

// Default implements sdk.Observer.
func (*family) Default(_, attribute *Value) *Value { return attribute }
