// Package python models the SDKs for Python: mcp and fastmcp.
package python

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/schema/pydantic"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Value is the interpreter's picture of a run-time value.
type Value = value.Value

type family struct {
	*sdk.Registry
	pydantic *pydantic.Library
	apis     []api
	// copies caches copyAt.
	copies map[string]string
	// appClients holds the names of the clients of which some instance is tied to the server's own app.
	appClients map[string]bool
}

// Add gives a registry the family.
func Add(r *sdk.Registry) {
	f := &family{Registry: r, pydantic: pydantic.New(r.Reader), copies: map[string]string{}, appClients: map[string]bool{}}
	r.AddFamily("python", f)
	r.AddFinder(f.readAPIs)
}

// Configure implements sdk.Family.
func (f *family) Configure(s *sdk.Server, site *value.Site) {
	switch args := site.Args; {
	case strings.Contains(site.Name.Text, "MCPServer"):
		s.Identity, s.Instructions = append(s.Identity, args.At(1), args.At(2)), s.Instructions.Or(args.At(3))
	case strings.Contains(site.Name.Text, "FastMCP"):
		s.Instructions = s.Instructions.Or(args.At(1))
	default:
		s.Instructions = s.Instructions.Or(args.At(2))
	}
	f.RegisterEach(sdk.Resource, s, f.Option(site, "resources"), site.Span)
	f.RegisterEach(sdk.Prompt, s, f.Option(site, "prompts"), site.Span)
	if extensions := f.Option(site, "extensions"); extensions != nil {
		f.addExtensions(s, extensions, site.Span)
	}
	f.AddRequestHook(sdk.ServerMiddleware, f.Option(site, "middleware"), site.Span)
	for _, keyword := range site.Args.Keywords {
		if method, ok := strings.CutPrefix(keyword.Name, "on_"); ok {
			f.AddRoute(s, method, keyword.Value, f.Request, site.Span)
		}
	}
}

// Request implements sdk.Family: (context, params).
func (f *family) Request(rt *sdk.Route, params *Value) value.Args {
	return value.Positional(f.Context(rt.Server, rt.Span), params)
}

// Call implements sdk.Observer.
func (f *family) Call(site *value.Site) *Value {
	if site.Name.Last == "model_copy" && sdk.WrappedFunction(site.Recv) != nil {
		return updated(site.Recv, site.Args.Keyword("update"))
	}
	if isTiedToApp(site.Args.Keyword("transport")) {
		f.appClients[site.Name.Result().Text] = true
	}
	if !f.M.InHandler() {
		if server := f.fromOpenAPI(site); server != nil {
			return server
		}
		f.noteRoutes(site)
	} else if reply := f.inProcess(site); reply != nil {
		return reply
	}
	return f.pydantic.Call(site)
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

// Attribute implements sdk.Observer. A library's tool object shows what it took from its function.
func (f *family) Attribute(of *Value, name string) *Value {
	if fn := sdk.WrappedFunction(of); fn != nil && of.Made.Args.Keyword(name) == nil {
		switch name {
		case "name":
			return f.M.NameOf(fn)
		case "description":
			return f.M.DocOf(fn)
		case "fn", "func":
			return fn
		}
	}
	return nil
}

// Stored implements sdk.Observer.
func (f *family) Stored(in, key, v *Value, span model.Span) {
	if in.Name.Last == "request_handlers" && key.Name != nil {
		f.AddRoute(f.ServerOf(in, &value.Site{Name: in.Name, Span: span}), key.Name.Last, v, f.WithRequest, span)
	}
}

// Invoke implements sdk.Observer.
func (f *family) Invoke(callee *Value, args value.Args, span model.Span) *Value {
	if !f.M.InHandler() {
		f.noteOwnDecorator(callee, args.At(0), span)
	}
	return nil
}

// Constructed implements sdk.Observer.
func (f *family) Constructed(instance *Value) { f.pydantic.Constructed(instance) }

// Default implements sdk.Observer.
func (f *family) Default(class, attribute *Value) *Value { return f.pydantic.Default(class, attribute) }

// Class implements sdk.Observer. A copy of a library is known by its folder.
func (*family) Class(*Value) *Value { return nil }

// IsSchema implements sdk.Observer. A model is a class of the program.
func (*family) IsSchema(*Value) bool { return false }
