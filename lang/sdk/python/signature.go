package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/versions"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/schema/pydantic"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Bind implements sdk.Family. A function that is given no schema has its signature for one.
func (f *family) Bind(d *sdk.Definition, c *wire.Converter, description model.Text) sdk.Binding {
	if d.Schema != nil || d.Function == nil {
		return f.BindObject(d, c, description, func(arguments *Value) *Value { return arguments })
	}
	params := f.visibleParameters(d)
	binding := sdk.Binding{Enforced: true}
	binding.Schema, binding.Description = f.signatureSchema(d, c, params, description)
	var renamed map[string]string
	binding.Schema, renamed = f.transformed(c, binding.Schema, d.Options.Keyword("transform_args").Present())
	binding.Call = func(arguments *Value) *Value {
		in := func(name string, span model.Span) *Value {
			if f.confines(d) {
				return value.Assure(f.M.Argument(arguments, name, span), value.Assurance{Lacks: value.DotDot | value.LeadingSlash})
			}
			if name = cmp.Or(renamed[name], name); renamed != nil && binding.Schema.Get("properties", name) == nil {
				return value.Any // It is hidden, and gets its default.
			}
			return f.M.Argument(arguments, name, span)
		}
		args := f.keywords(params, in, f.Context(d.Server, d.Span), 0)
		if d.Function.Is(value.Function) && d.Function.Obj.Get("__signature__") != nil && f.M.TakesAnyKeyword(d.Function) {
			args.MoreKeywords = arguments
		}
		return f.M.Call(d.Function, args, model.Span{})
	}
	return binding
}

// confines reports whether the SDK keeps the variables of a resource's template from leaving a folder. Any policy of the server's own may lift that.
func (f *family) confines(d *sdk.Definition) bool {
	return d.Kind == sdk.Resource && versions.Has("confines-templates", d.Call, f.Dependencies) &&
		d.Options.Keyword("security") == nil && d.Server.Options.Keyword("resource_security") == nil
}

func (f *family) visibleParameters(d *sdk.Definition) []eval.Parameter {
	fn := d.Function
	if fn.Is(value.Record) {
		fn = f.M.Attribute(fn, "__call__")
	}
	var hidden []*Value
	if d.Hidden != nil {
		hidden, _ = f.M.Items(d.Hidden)
	}
	return slices.DeleteFunc(f.M.Signature(fn), func(p eval.Parameter) bool {
		return slices.ContainsFunc(hidden, func(name *Value) bool { return name.Render().Value == p.Name })
	})
}

// signatureSchema converts a Python function's signature. It also returns the
// description as the SDK sends it. fastmcp moves the docstring's sections
// elsewhere in some versions; they are kept, since the others send them.
func (f *family) signatureSchema(d *sdk.Definition, c *wire.Converter, params []eval.Parameter, description model.Text) (*model.Value, model.Text) {
	var docs map[string]model.Text
	if d.FromDocstring && d.Description != nil && versions.Has("parses-docstrings", d.Call, f.Dependencies) {
		description = c.Text(value.Trim(value.Dedent(d.Description, true)))
		names := make([]string, len(params))
		for i, p := range params {
			names[i] = p.Name
		}
		docs = parameterDocs(description, names)
	}
	schema := pydantic.Signature(c, slices.DeleteFunc(slices.Clone(params), isInjected), docs)
	if d.Function.Kind != value.Ref || f.M.TakesAnyKeyword(d.Function) {
		schema.Open = true
	}
	return schema, description
}

func (f *family) keywords(params []eval.Parameter, in sdk.Input, context *Value, depth int) value.Args {
	var args value.Args
	for _, p := range params {
		v := context
		if inject := injector(p); inject != nil && inject.Made.Args.At(0).Is(value.Function) {
			v = f.injected(inject, depth, func(fn *Value) value.Args {
				// A resolver takes the tool's arguments by name, and a dependency only other dependencies.
				wanted := slices.DeleteFunc(f.M.Signature(fn), func(p eval.Parameter) bool { return inject.Name.Last != "Resolve" && !isInjected(p) })
				return f.keywords(wanted, in, context, depth+1)
			})
		} else if !isInjected(p) {
			v = f.pydantic.Validated(p.Type, in(p.Name, p.Span), 0)
		}
		args.Keywords = append(args.Keywords, value.Keyword{Name: p.Name, Span: p.Span, Value: v})
	}
	return args
}

// injected calls the function of Depends or its kin with the arguments that args gives it, and returns what the parameter gets.
func (f *family) injected(inject *Value, depth int, args func(fn *Value) value.Args) *Value {
	fn := inject.Made.Args.At(0)
	if depth > eval.MaxDepth {
		f.M.Ledger.Gap(model.GapLimit, inject.Made.Span, "dependencies nest too deeply here to be followed")
	}
	if !fn.Is(value.Function) || depth > eval.MaxDepth || !f.M.Spend(1) {
		return value.Any
	}
	v := f.M.Call(fn, args(fn), inject.Made.Span)
	if v.Is(value.List) && len(v.Obj.Items) > 0 {
		return v.Obj.Items[0] // what it yields
	}
	return v
}

// isInjected reports whether the SDK supplies a parameter, and not the caller.
func isInjected(p eval.Parameter) bool {
	if strings.Contains(p.TypeText, "Context") && !strings.Contains(p.TypeText, "Field") && !p.Type.Is(value.Class) {
		return true
	}
	if p.Type.Is(value.Class) && pydantic.DerivesFrom(p.Type, "Context") || p.Type.IsLibrary() && p.Type.Name.Last == "Context" {
		return true
	}
	return injector(p) != nil
}

// injector returns the call of Depends or its kin that supplies a parameter, or nil.
func injector(p eval.Parameter) *Value {
	candidates := []*Value{p.Default}
	if p.Type.IsLibrary() && p.Type.Name.Last == "Annotated" && p.Type.Made != nil {
		candidates = append(candidates, p.Type.Made.Args.List...)
	}
	for _, v := range candidates {
		if v.IsLibrary() && v.Name.Called && v.Made != nil && (v.Name.Last == "Depends" || v.Name.Last == "Security" || v.Name.Last == "Resolve" || strings.HasPrefix(v.Name.Last, "Current")) {
			return v
		}
	}
	return nil
}
