package library

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Python's decorators read a function's signature, bind a call to it, and give
// their wrapper another. The SDK makes the schema from that one.

// introspect gives the objects of the inspect module, or nil where they are not known.
func introspect(m *eval.Machine, name string, site *value.Site) *Value {
	switch name {
	case "new-parameter":
		return parameterObject(m, site.Args.Either(0, "name").Or(value.Any), site.Args.Keyword("annotation"), site.Args.Keyword("default"), site.Span)
	case "new-signature":
		return signatureObject(m, site.Args.Either(0, "parameters").Or(m.NewList(site.Span)), site.Span)
	}
	fn := site.Arg(0)
	if !fn.Is(value.Function) || m.TakesAnyKeyword(fn) {
		return nil
	}
	var params []*Value
	for _, p := range m.Signature(fn) {
		params = append(params, parameterObject(m, value.OfString(p.Name, p.Span), p.Type, p.Default, p.Span))
	}
	signature := signatureObject(m, m.NewList(site.Span, params...), site.Span)
	if declared := m.ReturnType(fn); declared != nil {
		signature.Obj.Put("return_annotation", declared)
	}
	return signature
}

func parameterObject(m *eval.Machine, name, annotation, fallback *Value, span model.Span) *Value {
	empty := m.Attribute(m.Attribute(m.Library("inspect"), "Parameter"), "empty")
	o := m.NewObject(value.Record, span).Put("name", name).Put("annotation", annotation.Or(empty)).Put("default", fallback.Or(empty))
	o.Put("replace", m.NewNative(span, func(args value.Args, _ model.Span) *Value {
		return parameterObject(m, args.Keyword("name").Or(name), args.Keyword("annotation").Or(annotation), args.Keyword("default").Or(fallback), span)
	}))
	o.Bases = []*Value{value.Any} // its kind, and the constants to compare that with
	return o.Value()
}

func signatureObject(m *eval.Machine, params *Value, span model.Span) *Value {
	byName := m.NewObject(value.Dict, span)
	items, _ := m.Items(params)
	for _, param := range value.JoinAll(items).Choices() {
		if name, known := m.Attr(param, "name", span).Str(); known {
			byName.Put(name, param)
		} else {
			byName.Rest.V = value.Any
		}
	}
	bind := m.NewNative(span, func(args value.Args, at model.Span) *Value { return boundArguments(m, byName, args, at) })
	o := m.NewObject(value.Record, span).Put("parameters", byName.Value()).Put("bind", bind).Put("bind_partial", bind)
	o.Put("replace", m.NewNative(span, func(args value.Args, at model.Span) *Value {
		return signatureObject(m, args.Keyword("parameters").Or(params), at)
	}))
	o.Bases = []*Value{value.Any}
	return o.Value()
}

// boundArguments puts each argument of a call under its parameter's name.
func boundArguments(m *eval.Machine, params *value.Object, args value.Args, span model.Span) *Value {
	byName := m.NewObject(value.Dict, span)
	for i, v := range args.List {
		if i < len(params.Fields) {
			byName.Put(params.Fields[i].Name, v)
		} else {
			m.AddRest(byName, v)
		}
	}
	for _, keyword := range args.Keywords {
		byName.Put(keyword.Name, keyword.Value)
	}
	if args.More != nil {
		m.AddRest(byName, args.More)
	}
	if args.MoreKeywords != nil {
		m.CopyFields(byName, args.MoreKeywords)
	}
	applyDefaults := m.NewNative(span, func(value.Args, model.Span) *Value {
		for _, param := range params.Fields {
			if fallback := eval.Stated(param.V, "default"); fallback != nil && byName.Get(param.Name) == nil {
				m.SetField(byName, param.Name, nil, fallback, false)
			}
		}
		return value.Undefined
	})
	bound := m.NewObject(value.Record, span).Put("apply_defaults", applyDefaults)
	return bound.Put("arguments", byName.Value()).Put("kwargs", byName.Value()).Put("args", m.NewList(span)).Value()
}
