package wire

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// InputSchema converts a tool's schema: a shape, a schema of any library, or JSON Schema.
func (c *Converter) InputSchema(v *Value) *model.Value {
	v = v.Present()
	switch {
	case v == nil:
		return c.With(c.Typed("object"), "properties", c.Object())
	case v.Kind == value.Union:
		return c.eitherSchema(v.Parts)
	}
	for _, lib := range c.Libraries {
		if node := lib.Input(c, v); node != nil {
			return node
		}
	}
	node := c.JSON(v, 0)
	if node.Is(model.Object) && node.Get("type") != nil {
		return node
	}
	open := c.With(node, "type", c.Str("object"))
	open.Open = true
	return open
}

// eitherSchema returns a schema with the parameters of all the choices. Only those that all require are required.
func (c *Converter) eitherSchema(choices []*Value) *model.Value {
	var all *model.Value
	properties, required := c.Object(), c.Array()
	for i, choice := range choices {
		node := c.InputSchema(choice)
		if i == 0 {
			all, required.Items = node, slices.Clone(node.Get("required").Elements())
		}
		properties.Open = properties.Open || node.Open
		for _, member := range node.Get("properties").Fields() {
			if i := slices.IndexFunc(properties.Members, func(known model.Member) bool { return known.Key.Value == member.Key.Value }); i >= 0 {
				c.Prefer(properties.Members[i].Value, member.Value)
			} else {
				properties.Members = append(properties.Members, member)
			}
		}
		required.Items = slices.DeleteFunc(required.Items, func(name *model.Value) bool { return !IsRequired(node, name.Str()) })
	}
	all = c.With(c.With(all, "properties", properties), "required", required)
	all.Open = properties.Open
	return all
}

// IsRequired reports whether an object's schema requires a property.
func IsRequired(schema *model.Value, name string) bool {
	return slices.ContainsFunc(schema.Get("required").Elements(), func(item *model.Value) bool { return item.Str() == name })
}

// Validation runs a library that checks a value against plain JSON Schema. It returns nil for any other call.
func (r *Reader) Validation(site *value.Site) *Value {
	if site.Name.Module != "jsonschema" && site.Name.Module != "ajv" || !r.M.InHandler() {
		return nil
	}
	v, schema := site.Args.Either(0, "instance"), site.Args.Either(1, "schema")
	switch made := site.Callee.Made; {
	case site.Name.Called && site.Name.Last == "compile" && made != nil:
		schema = made.Args.At(0)
	case site.Name.Last != "validate":
		return nil
	case site.Name.Module == "ajv":
		v, schema = schema, v
	}
	if v == nil || schema == nil || schema.Kind != value.Ref {
		return nil
	}
	node := r.At(site.Span).JSON(schema, 0)
	validate := func() *Value { return r.M.Validate(v, node) }
	if site.Name.Module == "ajv" {
		_, passed := r.M.Tested(validate)
		return passed
	}
	validate()
	return value.Null
}
