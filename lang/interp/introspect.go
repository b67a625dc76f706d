package interp

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Python's decorators read a function's signature, bind a call to it, and give
// their wrapper another. The SDK makes the schema from that one.

// introspect gives the objects of the inspect module, or nil where they are not known.
func (m *Machine) introspect(name string, site *Site) *Value {
	switch name {
	case "new-parameter":
		return m.parameterObject(site.Args.Either(0, "name").Or(value.Any), site.Args.Keyword("annotation"), site.Args.Keyword("default"), site.Span)
	case "new-signature":
		return m.signatureObject(site.Args.Either(0, "parameters").Or(m.NewList(site.Span)), site.Span)
	}
	fn := site.arg(0)
	if !fn.Is(value.Function) || m.TakesAnyKeyword(fn) {
		return nil
	}
	var params []*Value
	for _, p := range m.Signature(fn) {
		params = append(params, m.parameterObject(value.OfString(p.Name, p.Span), p.Type, p.Default, p.Span))
	}
	return m.signatureObject(m.NewList(site.Span, params...), site.Span)
}

func (m *Machine) parameterObject(name, annotation, fallback *Value, span model.Span) *Value {
	empty := m.Attribute(m.Attribute(m.Library("inspect"), "Parameter"), "empty")
	o := m.NewObject(value.Record, span).Put("name", name).Put("annotation", annotation.Or(empty)).Put("default", fallback.Or(empty))
	o.Put("replace", m.NewNative(span, func(args value.Args, _ model.Span) *Value {
		return m.parameterObject(args.Keyword("name").Or(name), args.Keyword("annotation").Or(annotation), args.Keyword("default").Or(fallback), span)
	}))
	o.Bases = []*Value{value.Any} // its kind, and the constants to compare that with
	return o.Value()
}

func (m *Machine) signatureObject(params *Value, span model.Span) *Value {
	byName := m.NewObject(value.Dict, span)
	items, _ := m.Items(params)
	for _, param := range value.JoinAll(items).Choices() {
		if name, known := m.attribute(param, "name", span).Str(); known {
			byName.Put(name, param)
		} else {
			byName.Rest.V = value.Any
		}
	}
	bind := m.NewNative(span, func(args value.Args, at model.Span) *Value { return m.boundArguments(byName, args, at) })
	o := m.NewObject(value.Record, span).Put("parameters", byName.Value()).Put("bind", bind).Put("bind_partial", bind)
	o.Put("replace", m.NewNative(span, func(args value.Args, at model.Span) *Value {
		return m.signatureObject(args.Keyword("parameters").Or(params), at)
	}))
	o.Bases = []*Value{value.Any}
	return o.Value()
}

// boundArguments puts each argument of a call under its parameter's name.
func (m *Machine) boundArguments(params *value.Object, args value.Args, span model.Span) *Value {
	byName := m.NewObject(value.Dict, span)
	for i, v := range args.List {
		if i < len(params.Fields) {
			byName.Put(params.Fields[i].Name, v)
		} else {
			m.addRest(byName, v)
		}
	}
	for _, keyword := range args.Keywords {
		byName.Put(keyword.Name, keyword.Value)
	}
	if args.More != nil {
		m.addRest(byName, args.More)
	}
	if args.MoreKeywords != nil {
		m.copyFields(byName, args.MoreKeywords)
	}
	applyDefaults := m.NewNative(span, func(value.Args, model.Span) *Value {
		for _, param := range params.Fields {
			if fallback := stated(param.V, "default"); fallback != nil && byName.Get(param.Name) == nil {
				m.setField(byName, param.Name, nil, fallback, false)
			}
		}
		return value.Undefined
	})
	bound := m.NewObject(value.Record, span).Put("apply_defaults", applyDefaults)
	return bound.Put("arguments", byName.Value()).Put("kwargs", byName.Value()).Put("args", m.NewList(span)).Value()
}

// stated returns the default or the annotation of a parameter object, or nil where it has none.
func stated(param *Value, field string) *Value {
	if !param.Is(value.Record) {
		return nil
	}
	if v := param.Obj.Get(field); !v.IsLibrary() || v.Name.Last != "empty" {
		return v
	}
	return nil
}

// givenSignature returns the parameters of the signature that a function was given, by name, or nil.
func givenSignature(fn *Value) *value.Object {
	given := fn.Obj.Get("__signature__").Present()
	if !given.Is(value.Record) || !given.Obj.Get("parameters").Is(value.Dict) {
		return nil
	}
	return given.Obj.Get("parameters").Obj
}

// parametersOf converts a given signature. Those that the function's code has too keep their annotations as written.
func parametersOf(given *value.Object, own []Parameter) []Parameter {
	params := make([]Parameter, len(given.Fields))
	for i, field := range given.Fields {
		params[i] = Parameter{Name: field.Name, Span: given.Span, Type: stated(field.V, "annotation"), Default: stated(field.V, "default")}
		if params[i].Type == nil && len(own) == 0 {
			params[i].Type = value.Any // it may be in __annotations__
		}
		if j := slices.IndexFunc(own, func(p Parameter) bool { return p.Name == field.Name }); j >= 0 {
			params[i].Span, params[i].TypeText = own[j].Span, own[j].TypeText
		}
	}
	return params
}
