// Package pydantic models pydantic, and the annotations and dataclasses that it reads.
package pydantic

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Value is the interpreter's picture of a run-time value.
type Value = value.Value

// A Library is the model for one machine.
type Library struct {
	m      *eval.Machine
	reader *wire.Reader
	// validators holds the arguments of each validator's decorator.
	validators map[*value.Object]value.Args
	// building counts the models that are being made for their validators.
	building int
}

// New returns the model, and adds it to the reader's libraries.
func New(reader *wire.Reader) *Library {
	lib := &Library{m: reader.M, reader: reader, validators: map[*value.Object]value.Args{}}
	reader.Libraries = append(reader.Libraries, lib)
	return lib
}

type converter struct{ *wire.Converter }

func (lib *Library) converter(span model.Span) converter { return converter{lib.reader.At(span)} }

// Input implements wire.Library, for a model's class.
func (*Library) Input(c *wire.Converter, v *Value) *model.Value {
	if v.Is(value.Class) {
		return converter{c}.pythonType(v, 0)
	}
	return nil
}

// Nested implements wire.Library. JSON cannot hold a class.
func (*Library) Nested(*wire.Converter, *Value, int) *model.Value { return nil }

// Signature converts the parameters of a function. docs holds their descriptions from its docstring.
func Signature(c *wire.Converter, params []eval.Parameter, docs map[string]model.Text) *model.Value {
	return converter{c}.parameters(params, docs, false, 0)
}

// isField reports whether a value is a call of pydantic's Field or dataclasses' field.
func isField(v *Value) bool {
	return v.IsLibrary() && v.Name.Called && strings.EqualFold(v.Name.Last, "field") && v.Made != nil
}

// fieldDefault returns the default that a Field declares, or nil.
func fieldDefault(field *Value) *Value {
	v := field.Made.Args.Either(0, "default")
	if v.IsLibrary() && v.Name.Text == "Ellipsis" {
		return nil
	}
	return v
}

// Default returns what a class attribute that declares a field stands for on an instance.
func (lib *Library) Default(class, attribute *Value) *Value {
	v := attribute
	if isField(attribute) {
		v = fieldDefault(attribute).Or(value.Any)
		if factory := attribute.Made.Args.Keyword("default_factory"); factory != nil {
			// The one collection made here stands for that of every instance.
			if attribute.Made.Fields == nil {
				attribute.Made.Fields = lib.m.NewObject(value.Record, attribute.Made.Span).Put("made", lib.m.Call(factory, value.Args{}, attribute.Made.Span))
			}
			v = attribute.Made.Fields.Get("made")
		}
	}
	if v.IsConstant() && DerivesFrom(class, "BaseSettings") {
		return lib.m.OrDefault(lib.m.Setting(class.Obj.Span), v)
	}
	return v
}

// DerivesFrom reports whether a class has a library's class of this name among its bases.
func DerivesFrom(class *Value, name string) bool {
	return slices.ContainsFunc(eval.ForeignBases(class), func(base *Value) bool { return base.Name.Last == name })
}

// Call runs the methods that a class inherits from pydantic. It returns nil for any other call.
func (lib *Library) Call(site *value.Site) *Value {
	lib.noteValidator(site)
	if site.Name.Module != "pydantic" || site.Recv == nil || site.Recv.Kind != value.Ref {
		return nil
	}
	switch class := site.Recv; site.Name.Last {
	case "model_json_schema", "schema":
		return lib.m.FromDocument(lib.converter(site.Span).pythonType(class, 0))
	case "model_validate", "parse_obj", "model_construct":
		if given := site.Args.At(0); given != nil && (given.Kind == value.Unknown || given.Is(value.Dict) && lib.m.InHandler()) {
			return lib.m.Call(class, lib.m.AsKeywords(given), site.Span)
		}
		return site.Args.At(0)
	case "__init__":
		if !lib.m.InHandler() || !slices.ContainsFunc(site.Args.Values(), (*Value).HasArgument) {
			return nil
		}
		schema := lib.converter(site.Span).pythonType(class.Obj.Bases[0], 0)
		for _, keyword := range site.Args.Keywords {
			lib.m.Validate(keyword.Value, schema.Get("properties", keyword.Name))
		}
		if site.Args.MoreKeywords != nil {
			return lib.m.Validate(site.Args.MoreKeywords, schema)
		}
	}
	return nil
}
