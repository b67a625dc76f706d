package zod

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// What a program does with a schema: it reads parts back, validates, and converts.

// Attribute returns what a program reads back from a schema, or nil.
func (lib *Library) Attribute(of *Value, name string) *Value {
	if !IsSchema(of) {
		return nil
	}
	switch name {
	case "shape":
		return lib.shapeOf(of, 0)
	case "value":
		return lib.fromSchema(of, "const")
	case "description":
		return lib.fromSchema(of, name)
	case "options":
		return lib.fromSchema(of, "enum")
	case "enum", "Enum":
		values := lib.m.NewObject(value.Record, of.Made.Span)
		for _, item := range lib.jsonSchema(of).Get("enum").Elements() {
			values.Put(item.Str(), value.OfText(item.AsText()))
		}
		values.Bases = []*Value{value.Any}
		return values.Value()
	}
	return nil
}

func (lib *Library) fromSchema(of *Value, keyword string) *Value {
	if node := lib.jsonSchema(of).Get(keyword); node != nil {
		return lib.m.FromDocument(node)
	}
	return nil
}

// shapeOf returns an object schema's fields as the program's own values, or nil.
func (lib *Library) shapeOf(v *Value, depth int) *Value {
	if v == nil || !IsSchema(v) || depth > wire.MaxDepth {
		return nil
	}
	l := lastLink(v)
	name, inlined := l.kind()
	arg := l.args.At(0)
	switch {
	case l.of == nil && inlined.Object != nil:
		return lib.converter(l.span).called(lib.m.Attribute(inlined.Value(), "shape"))
	case l.of == nil && strings.HasSuffix(name, "object"):
		return arg
	}
	inner := lib.shapeOf(l.of, depth+1)
	if name == "merge" {
		arg = lib.shapeOf(arg, depth+1)
	}
	if name == "partial" && inner.Is(value.Record) {
		return lib.optionalShape(inner, arg, l.span)
	}
	if !inner.Is(value.Record) || !arg.Is(value.Record) || !slices.Contains([]string{"extend", "merge", "pick", "omit"}, name) {
		return inner
	}
	shape := lib.m.NewObject(value.Record, l.span)
	for _, from := range [...]*value.Object{inner.Obj, arg.Obj} {
		for _, field := range from.Fields {
			named := arg.Obj.Get(field.Name) != nil
			if name == "extend" || name == "merge" || from == inner.Obj && named == (name == "pick") {
				shape.Put(field.Name, field.V).Field(field.Name).Key = field.Key
			}
		}
	}
	return shape.Value()
}

// optionalShape returns a shape in which the fields that a mask names, or else all, are optional.
func (lib *Library) optionalShape(inner, mask *Value, span model.Span) *Value {
	shape := lib.m.NewObject(value.Record, span)
	for _, field := range inner.Obj.Fields {
		v := field.V
		if IsSchema(v) && (!mask.Is(value.Record) || mask.Obj.Get(field.Name) != nil) {
			v = lib.m.Call(lib.m.Attribute(v, "optional"), value.Args{}, span)
		}
		shape.Put(field.Name, v).Field(field.Name).Key = field.Key
	}
	return shape.Value()
}

// Converted returns a schema as JSON Schema. Given a name, zod-to-json-schema puts it among the definitions.
func (lib *Library) Converted(schema, options *Value, span model.Span) *Value {
	c := lib.converter(span)
	node := c.InputSchema(schema)
	if options.Is(value.Record) {
		options = options.Obj.Get("name")
	}
	if name, named := options.Str(); named {
		node = c.With(node, "definitions", c.With(c.Object(), name, node))
	}
	return lib.m.FromDocument(node)
}

// Call runs the calls that validate with a schema or turn one into JSON Schema. It returns nil for any other.
func (lib *Library) Call(site *value.Site) *Value {
	if slices.Contains(list("schema-libraries"), site.Name.Module) && !lib.m.InHandler() {
		site.Name.Result().Defines = true
	}
	arg := site.Args.At(0)
	switch name := site.Name.Last; {
	case arg == nil:
	case slices.Contains(list("schema-converters"), name) && !site.Name.Instance:
		return lib.Converted(arg, site.Args.At(1), site.Span)
	default:
		return lib.validation(site)
	}
	return nil
}

// validation runs a call that checks a value against a schema. It returns nil for any other.
func (lib *Library) validation(site *value.Site) *Value {
	name, schema, v := site.Name.Last, site.Recv, site.Args.At(0)
	raises, tests := slices.Contains(list("schema-parsers"), name), slices.Contains(list("schema-tests"), name)
	if !raises && !tests && !slices.Contains(list("schema-results"), name) {
		return nil
	}
	switch second := site.Args.At(1); {
	case schema != nil && IsSchema(schema):
	case second != nil && IsSchema(v):
		schema, v = v, second
	case second != nil && IsSchema(second):
		schema = second
	case schema == nil || schema.Name == nil || !strings.Contains(strings.ToLower(name), "parse"):
		return nil
	case !strings.HasSuffix(schema.Name.Last, "chema") && (site.Name.Resolved() || !v.HasArgument() || v.IsText()):
		return nil
	}
	if raises && (name != "validate" || !strings.HasSuffix(schema.Name.Module, "joi")) {
		return lib.parse(schema, v)
	}
	parsed, passed := lib.m.Tested(func() *Value { return lib.parse(schema, v) })
	if tests {
		return passed
	}
	failure := lib.m.Failure(passed)
	fields := []value.Keyword{{Name: "success", Value: passed}, {Name: "error", Value: failure}, {Name: "issues", Value: failure}, {Name: "value", Value: v}}
	return lib.reader.Record(site.Span, append(fields, value.Keyword{Name: "data", Value: parsed}, value.Keyword{Name: "output", Value: parsed})...)
}

func (lib *Library) parse(schema, v *Value) *Value {
	if !IsSchema(schema) {
		return v
	}
	node := lib.jsonSchema(schema)
	v = lib.Refined(schema, lib.m.Validate(v, node), 0)
	if !v.Is(value.Record) || node.Get("properties") == nil {
		if v.Absent() {
			return value.Any
		}
		return v
	}
	// A default fills in a field that is missing, or that the operator may leave unset.
	filled := lib.m.NewObject(value.Record, v.Obj.Span)
	filled.Bases = v.Obj.Bases
	for _, field := range v.Obj.Fields {
		filled.Put(field.Name, field.V).Field(field.Name).Key = field.Key
	}
	for _, member := range node.Get("properties").Fields() {
		if fallback := member.Value.Get("default"); fallback != nil {
			given := filled.Get(member.Key.Value)
			// A record over the caller's arguments lists only the fields that were refined. The others are still the caller's.
			if i := slices.IndexFunc(filled.Bases, (*Value).HasArgument); given == nil && i >= 0 {
				given = lib.m.Argument(filled.Bases[i], member.Key.Value, model.Span{})
			}
			filled.Put(member.Key.Value, lib.m.OrDefault(given, lib.m.FromDocument(fallback)))
		}
	}
	return filled.Value()
}
