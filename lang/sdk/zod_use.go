package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// What a program does with a schema: it reads parts back, validates, and converts.

// schemaAttribute returns what a program reads back from a schema, or nil.
func (r *Registry) schemaAttribute(of *Value, name string) *Value {
	if !isSchema(of) {
		return nil
	}
	switch name {
	case "shape":
		return r.shapeOf(of, 0)
	case "value":
		return r.fromSchema(of, "const")
	case "description":
		return r.fromSchema(of, name)
	case "options":
		return r.fromSchema(of, "enum")
	case "enum", "Enum":
		values := r.m.NewObject(value.Record, of.Made.Span)
		for _, item := range r.jsonSchema(of).Get("enum").Elements() {
			values.Put(item.Str(), value.OfText(item.AsText()))
		}
		values.Bases = []*Value{value.Any}
		return values.Value()
	}
	return nil
}

func (r *Registry) fromSchema(of *Value, keyword string) *Value {
	if node := r.jsonSchema(of).Get(keyword); node != nil {
		return r.m.FromDocument(node)
	}
	return nil
}

// shapeOf returns an object schema's fields as the program's own values, or nil.
func (r *Registry) shapeOf(v *Value, depth int) *Value {
	if v == nil || !isSchema(v) || depth > maxWireDepth {
		return nil
	}
	l := lastLink(v)
	name, inlined := l.kind()
	arg := l.args.At(0)
	switch {
	case l.of == nil && inlined.Object != nil:
		return r.converter(l.span).called(r.m.Attribute(inlined.Value(), "shape"))
	case l.of == nil && strings.HasSuffix(name, "object"):
		return arg
	}
	inner := r.shapeOf(l.of, depth+1)
	if name == "merge" {
		arg = r.shapeOf(arg, depth+1)
	}
	if name == "partial" && inner.Is(value.Record) {
		return r.optionalShape(inner, arg, l.span)
	}
	if !inner.Is(value.Record) || !arg.Is(value.Record) || !slices.Contains([]string{"extend", "merge", "pick", "omit"}, name) {
		return inner
	}
	shape := r.m.NewObject(value.Record, l.span)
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
func (r *Registry) optionalShape(inner, mask *Value, span model.Span) *Value {
	shape := r.m.NewObject(value.Record, span)
	for _, field := range inner.Obj.Fields {
		v := field.V
		if isSchema(v) && (!mask.Is(value.Record) || mask.Obj.Get(field.Name) != nil) {
			v = r.m.Call(r.m.Attribute(v, "optional"), value.Args{}, span)
		}
		shape.Put(field.Name, v).Field(field.Name).Key = field.Key
	}
	return shape.Value()
}

// converted returns a schema as JSON Schema. Given a name, zod-to-json-schema puts it among the definitions.
func (r *Registry) converted(schema, options *Value, span model.Span) *Value {
	c := r.converter(span)
	node := c.inputSchema(schema)
	if options.Is(value.Record) {
		options = options.Obj.Get("name")
	}
	if name, named := options.Str(); named {
		node = c.with(node, "definitions", c.with(c.object(), name, node))
	}
	return r.m.FromDocument(node)
}

// schemaCall runs the calls that validate with a schema or turn one into JSON Schema. It returns nil for any other.
func (r *Registry) schemaCall(site *value.Site) *Value {
	if result := r.validatedByHand(site); result != nil {
		return result
	}
	arg := site.Args.At(0)
	switch name := site.Name.Last; {
	case r.inPython():
		return r.modelCall(site)
	case arg == nil:
	case slices.Contains(list("schema-converters"), name) && !site.Name.Instance:
		return r.converted(arg, site.Args.At(1), site.Span)
	default:
		return r.validation(site)
	}
	return nil
}

// validation runs a call that checks a value against a schema. It returns nil for any other.
func (r *Registry) validation(site *value.Site) *Value {
	name, schema, v := site.Name.Last, site.Recv, site.Args.At(0)
	raises, tests := slices.Contains(list("schema-parsers"), name), slices.Contains(list("schema-tests"), name)
	if !raises && !tests && !slices.Contains(list("schema-results"), name) {
		return nil
	}
	switch second := site.Args.At(1); {
	case schema != nil && isSchema(schema):
	case second != nil && isSchema(v):
		schema, v = v, second
	case second != nil && isSchema(second):
		schema = second
	case schema == nil || schema.Name == nil || !strings.Contains(strings.ToLower(name), "parse"):
		return nil
	case !strings.HasSuffix(schema.Name.Last, "chema") && (site.Name.Resolved() || !v.HasArgument() || v.IsText()):
		return nil
	}
	if raises && (name != "validate" || !strings.HasSuffix(schema.Name.Module, "joi")) {
		return r.parse(schema, v)
	}
	parsed, passed := r.m.Tested(func() *Value { return r.parse(schema, v) })
	if tests {
		return passed
	}
	failure := r.m.Failure(passed)
	fields := []value.Keyword{{Name: "success", Value: passed}, {Name: "error", Value: failure}, {Name: "issues", Value: failure}, {Name: "value", Value: v}}
	return r.record(site.Span, append(fields, value.Keyword{Name: "data", Value: parsed}, value.Keyword{Name: "output", Value: parsed})...)
}

func (r *Registry) parse(schema, v *Value) *Value {
	if !isSchema(schema) {
		return v
	}
	node := r.jsonSchema(schema)
	v = r.refined(schema, r.m.Validate(v, node), 0)
	if !v.Is(value.Record) || node.Get("properties") == nil {
		if v.Absent() {
			return value.Any
		}
		return v
	}
	// A default fills in a field that is missing, or that the operator may leave unset.
	filled := r.m.NewObject(value.Record, v.Obj.Span)
	filled.Bases = v.Obj.Bases
	for _, field := range v.Obj.Fields {
		filled.Put(field.Name, field.V).Field(field.Name).Key = field.Key
	}
	for _, member := range node.Get("properties").Fields() {
		if fallback := member.Value.Get("default"); fallback != nil {
			filled.Put(member.Key.Value, r.m.OrDefault(filled.Get(member.Key.Value), r.m.FromDocument(fallback)))
		}
	}
	return filled.Value()
}
