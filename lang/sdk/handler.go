package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func hasCode(fn *Value) bool {
	return slices.ContainsFunc(fn.Choices(), func(choice *Value) bool {
		return choice.Kind == value.Ref || choice.Made != nil && slices.ContainsFunc(choice.Made.Args.List, func(arg *Value) bool { return arg.Is(value.Function) })
	})
}

// handlerFor returns how to run a definition's code, or nil where it has none.
func (b *builder) handlerFor(d *Definition, owner string, name *Value, binding Binding) *eval.Handler {
	if d.Route != nil {
		return b.dispatched(d.Route, owner, name, binding.Schema)
	}
	if !hasCode(d.Function) {
		return nil
	}
	return &eval.Handler{Owner: owner, Module: d.Module, Function: d.Function, Schema: binding.Schema, Enforced: binding.Enforced, Span: d.Span, Call: binding.Call}
}

// BindObject is the binding of a function that takes one object of arguments, and
// then a context. Parse returns the arguments as the schema's own code leaves them.
func (r *Registry) BindObject(d *Definition, c *wire.Converter, description model.Text, parse func(arguments *Value) *Value) Binding {
	// A schema object is enforced by the SDK; plain JSON Schema is only advertised.
	binding := Binding{Description: description, Enforced: !d.Schema.Is(value.Record) || d.Schema.Obj.Get("properties") == nil}
	if d.Kind == Tool || d.Schema != nil && !d.Schema.Is(value.List) {
		binding.Schema = c.InputSchema(d.Schema)
	}
	binding.Call = func(arguments *Value) *Value {
		context := r.Context(d.Server, d.Span)
		switch {
		case d.Kind == Resource && !d.AlwaysArguments:
			return r.M.Call(d.Function, value.Positional(r.uri(d, arguments), arguments, context), model.Span{})
		case d.Schema == nil && !d.AlwaysArguments:
			return r.M.Call(d.Function, value.Positional(context, context), model.Span{})
		}
		return r.M.Call(d.Function, value.Positional(parse(arguments), context), model.Span{})
	}
	return binding
}

// uri returns the URI that a resource is read by: a constant, unless it is a template.
func (r *Registry) uri(d *Definition, arguments *Value) *Value {
	if text, constant := d.URI.Str(); constant && !slices.Contains([]byte(text), '{') {
		return r.Reader.Record(d.Span, value.Keyword{Name: "href", Value: d.URI})
	}
	uri := r.M.Argument(arguments, "uri", d.Span)
	if start, _, found := strings.Cut(d.URI.Or(value.Any).Render().Value, "{"); found && strings.HasPrefix(start, "http") {
		r.M.Holds(r.M.CallMethod(uri, "startsWith", value.Positional(value.OfString(start, d.Span)), d.Span))
	}
	return uri
}

// dispatched returns how to run one slice of a low-level handler: the one that a constant name selects.
func (b *builder) dispatched(rt *Route, owner string, name *Value, schema *model.Value) *eval.Handler {
	if !hasCode(rt.Function) {
		return nil
	}
	h := &eval.Handler{Owner: owner, Module: rt.Module, Function: rt.Function, Schema: schema, Span: rt.Span}
	if name != nil && name.Kind == value.Literal {
		// A copy, so that the dispatcher's own constants are told from it.
		h.Name = value.OfText(*name.Text)
		b.assumed[h] = rt.Assumed
	}
	h.Call = func(arguments *Value) *Value {
		if rt.Validates && schema != nil {
			// The handler gets the original, with the keys that the schema lacks.
			b.M.Validate(arguments, schema)
		}
		params := []value.Keyword{{Name: "name", Value: h.Name.Or(value.AnyString)}, {Name: "arguments", Value: arguments}}
		if rt.Kind == Resource {
			params = []value.Keyword{{Name: "uri", Value: b.M.Argument(arguments, "uri", model.Span{})}}
		}
		return b.M.Call(rt.Function, rt.Convention(rt, b.Reader.Record(rt.Span, params...)), model.Span{})
	}
	return h
}

// addDispatchers covers what low-level handlers answer beyond their lists: any
// resource URI, and the names that the list of tools omits.
func (b *builder) addDispatchers(guard func(model.Span, func())) {
	done := map[model.Span]bool{}
	for _, rt := range b.routes {
		if rt.Lists || done[rt.Span] {
			continue
		}
		done[rt.Span] = true
		switch rt.Kind {
		case Resource:
			name := b.Reader.At(rt.Span).Str("resources/read")
			item := &model.Item{Name: name.Text, Span: rt.Span, Definition: b.Reader.At(rt.Span).Object()}
			b.server.Resources = append(b.server.Resources, item)
			b.run(b.dispatched(rt, item.Name.Value, nil, nil), &item.Handler)
		case Tool:
			guard(rt.Span, func() { b.addUnlisted(rt) })
		case Prompt:
		}
	}
}

func (b *builder) addUnlisted(rt *Route) {
	listed := map[string]bool{}
	for _, d := range b.definitions {
		if d.Route != nil && d.Route.Span == rt.Span && d.Name != nil {
			names, _ := d.Name.Strings()
			for _, name := range names {
				listed[name.Text.Value] = true
			}
		}
	}
	if len(listed) == 0 {
		// With no name to slice it by, the dispatcher is audited whole.
		if b.server.Tools == nil {
			b.Incomplete(rt.Span, "calls of tools are answered here, and no list of them was found")
			b.addUnlistedTool(rt, value.OfString("tools/call", rt.Span), nil)
		}
		return
	}
	probe := b.dispatched(rt, "", value.OfString("\x00", rt.Span), nil)
	if probe == nil {
		return
	}
	b.M.Probe(probe)
	for _, name := range unlistedAmong(probe.Alternatives, listed) {
		if !slices.ContainsFunc(b.server.Tools, func(t *model.Tool) bool { return t.Name.Value == name.Text.Value }) {
			b.addUnlistedTool(rt, name, name)
		}
	}
}

func (b *builder) addUnlistedTool(rt *Route, name, slice *Value) {
	text := b.Reader.At(rt.Span).Text(name)
	t := &model.Tool{Name: text, Span: text.Span, Inferred: slice == nil}
	b.server.Program.Unlisted = append(b.server.Program.Unlisted, t)
	b.run(b.dispatched(rt, text.Value, slice, nil), &t.Handler)
}
