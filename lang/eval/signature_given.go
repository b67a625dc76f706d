package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Stated returns the default or the annotation of a parameter object, or nil where it has none.
func Stated(param *Value, field string) *Value {
	if !param.Is(value.Record) {
		return nil
	}
	if v := param.Obj.Get(field); !v.IsLibrary() || v.Name.Last != "empty" {
		return v
	}
	return nil
}

// givenSignature returns the parameters of the signature that a function was given, by name, or nil.
func (m *Machine) givenSignature(fn *Value) *value.Object {
	given := fn.Obj.Get(m.Traits().Signature).Present()
	if !given.Is(value.Record) || !given.Obj.Get("parameters").Is(value.Dict) {
		return nil
	}
	return given.Obj.Get("parameters").Obj
}

// parametersOf converts a given signature. Those that the function's code has too keep their annotations as written.
func parametersOf(given *value.Object, own []Parameter) []Parameter {
	params := make([]Parameter, len(given.Fields))
	for i, field := range given.Fields {
		params[i] = Parameter{Name: field.Name, Span: given.Span, Type: Stated(field.V, "annotation"), Default: Stated(field.V, "default")}
		if params[i].Type == nil && len(own) == 0 {
			params[i].Type = value.Any // it may be declared elsewhere
		}
		if j := slices.IndexFunc(own, func(p Parameter) bool { return p.Name == field.Name }); j >= 0 {
			params[i].Span, params[i].TypeText = own[j].Span, own[j].TypeText
		}
	}
	return params
}
