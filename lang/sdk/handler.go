package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func hasCode(fn *Value) bool {
	return slices.ContainsFunc(fn.Choices(), func(choice *Value) bool {
		return choice.Kind == value.Ref || choice.Made != nil && slices.ContainsFunc(choice.Made.Args.List, func(arg *Value) bool { return arg.Is(value.Function) })
	})
}

// handlerFor returns how to run a definition's code, or nil where it has none.
func (b *builder) handlerFor(d *definition, owner string, name *Value, schema *model.Value, params []eval.Parameter) *eval.Handler {
	if d.route != nil {
		return b.dispatched(d.route, owner, name, schema)
	}
	if !hasCode(d.fn) {
		return nil
	}
	h := &eval.Handler{Owner: owner, Module: d.module, Function: d.fn, Schema: schema, Span: d.span}
	// A schema object is enforced by the SDK; plain JSON Schema is only advertised.
	h.Enforced = d.schema == nil || !d.schema.Is(value.Record) || d.schema.Obj.Get("properties") == nil
	h.Call = func(arguments *Value) *Value {
		context := b.context(d.server, d.span)
		switch {
		case b.inPython() && d.schema == nil:
			args := b.keywords(params, arguments, context)
			if d.fn.Is(value.Function) && d.fn.Obj.Get("__signature__") != nil && b.m.TakesAnyKeyword(d.fn) {
				args.MoreKeywords = arguments
			}
			return b.m.Call(d.fn, args, model.Span{})
		case d.kind == resource && !d.alwaysArguments:
			return b.m.Call(d.fn, value.Positional(b.uri(d, arguments), arguments, context), model.Span{})
		case d.schema == nil && !d.alwaysArguments:
			return b.m.Call(d.fn, value.Positional(context, context), model.Span{})
		}
		return b.m.Call(d.fn, value.Positional(b.refined(d.schema, arguments, 0), context), model.Span{})
	}
	return h
}

// uri returns the URI that a resource is read by: a constant, unless it is a template.
func (b *builder) uri(d *definition, arguments *Value) *Value {
	if text, constant := d.uri.Str(); constant && !slices.Contains([]byte(text), '{') {
		return b.record(d.span, value.Keyword{Name: "href", Value: d.uri})
	}
	uri := b.m.Argument(arguments, "uri", d.span)
	if start, _, found := strings.Cut(d.uri.Or(value.Any).Render().Value, "{"); found && strings.HasPrefix(start, "http") {
		b.m.Holds(b.m.CallMethod(uri, "startsWith", value.Positional(value.OfString(start, d.span)), d.span))
	}
	return uri
}

func (b *builder) keywords(params []eval.Parameter, arguments, context *Value) value.Args {
	var args value.Args
	for _, p := range params {
		v := context
		if inject := injector(p); inject != nil && inject.Made.Args.At(0).Is(value.Function) {
			v = b.m.Call(inject.Made.Args.At(0), value.Args{}, p.Span)
			if v.Is(value.List) && len(v.Obj.Items) > 0 {
				v = v.Obj.Items[0]
			}
		} else if !isInjected(p) {
			v = b.validated(p.Type, b.m.Argument(arguments, p.Name, p.Span), 0)
		}
		args.Keywords = append(args.Keywords, value.Keyword{Name: p.Name, Span: p.Span, Value: v})
	}
	return args
}

// dispatched returns how to run one slice of a low-level handler: the one that a constant name selects.
func (b *builder) dispatched(rt *route, owner string, name *Value, schema *model.Value) *eval.Handler {
	if !hasCode(rt.fn) {
		return nil
	}
	h := &eval.Handler{Owner: owner, Module: rt.module, Function: rt.fn, Schema: schema, Span: rt.span}
	if name != nil && name.Kind == value.Literal {
		// A copy, so that the dispatcher's own constants are told from it.
		h.Name = value.OfText(*name.Text)
		b.guessedCalls[h] = rt.convention == withMessage
	}
	h.Call = func(arguments *Value) *Value {
		params := []value.Keyword{{Name: "name", Value: h.Name.Or(value.AnyString)}, {Name: "arguments", Value: arguments}}
		if rt.kind == resource {
			params = []value.Keyword{{Name: "uri", Value: b.m.Argument(arguments, "uri", model.Span{})}}
		}
		return b.m.Call(rt.fn, b.request(rt, params), model.Span{})
	}
	return h
}

// addDispatchers covers what low-level handlers answer beyond their lists: any
// resource URI, and the names that the list of tools omits.
func (b *builder) addDispatchers(guard func(model.Span, func())) {
	done := map[model.Span]bool{}
	for _, rt := range b.routes {
		if rt.lists || done[rt.span] {
			continue
		}
		done[rt.span] = true
		switch rt.kind {
		case resource:
			name := b.converter(rt.span).str("resources/read")
			item := &model.Item{Name: name.Text, Span: rt.span, Definition: b.converter(rt.span).object()}
			b.server.Resources = append(b.server.Resources, item)
			b.run(b.dispatched(rt, item.Name.Value, nil, nil), &item.Handler)
		case tool:
			guard(rt.span, func() { b.addUnlisted(rt) })
		case prompt:
		}
	}
}

func (b *builder) addUnlisted(rt *route) {
	listed := map[string]bool{}
	for _, d := range b.definitions {
		if d.route != nil && d.route.span == rt.span && d.name != nil {
			names, _ := d.name.Strings()
			for _, name := range names {
				listed[name.Text.Value] = true
			}
		}
	}
	if len(listed) == 0 {
		// With no name to slice it by, the dispatcher is audited whole.
		if b.server.Tools == nil {
			b.incomplete(rt.span, "calls of tools are answered here, and no list of them was found")
			b.addUnlistedTool(rt, value.OfString("tools/call", rt.span), nil)
		}
		return
	}
	probe := b.dispatched(rt, "", value.OfString("\x00", rt.span), nil)
	if probe == nil {
		return
	}
	b.m.RunHandler(probe)
	for _, name := range unlistedAmong(probe.Alternatives, listed) {
		if !slices.ContainsFunc(b.server.Tools, func(t *model.Tool) bool { return t.Name.Value == name.Text.Value }) {
			b.addUnlistedTool(rt, name, name)
		}
	}
}

func (b *builder) addUnlistedTool(rt *route, name, slice *Value) {
	text := b.converter(rt.span).text(name)
	t := &model.Tool{Name: text, Span: text.Span, Inferred: slice == nil}
	b.server.Program.Unlisted = append(b.server.Program.Unlisted, t)
	b.run(b.dispatched(rt, text.Value, slice, nil), &t.Handler)
}
