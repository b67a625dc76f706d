package zod

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// shape converts an object whose fields are schemas.
func (c converter) shape(v *Value, depth int) *model.Value {
	properties, required := c.Object(), c.Array()
	if v = v.Present(); v != nil && v.Kind == value.Union {
		return c.either(v, func(choice *Value) *model.Value { return c.shape(choice, depth) })
	}
	properties.Open = v != nil && (v.Kind != value.Ref || v.Obj.Rest.V != nil || wire.HasUnknownBase(v))
	for i := 0; v != nil && v.Kind == value.Ref && i < len(v.Obj.Fields); i++ {
		field := v.Obj.Fields[i]
		held := c.M.Attribute(v, field.Name)
		if held == nil && field.V.Absent() {
			continue
		}
		held = held.Or(value.Any)
		key := wire.KeyText(field)
		if key.Span.IsZero() {
			key.Span = c.Span
		}
		// mcp-framework writes {type: schema, description}.
		var description *Value
		if held.Is(value.Record) && held.Obj.Get("type") != nil && IsSchema(held.Obj.Get("type")) {
			held, description = held.Obj.Get("type"), held.Obj.Get("description")
		}
		properties.Members = append(properties.Members, model.Member{Key: key, Value: c.With(c.schema(held, depth+1), "description", c.JSON(description, depth))})
		if held = held.Choices()[0]; IsSchema(held) && !isOptional(held, 0) && field.V.Kind != value.Union {
			required.Items = append(required.Items, &model.Value{Kind: model.String, Span: key.Span, Text: key})
		}
	}
	node := c.With(c.Typed("object"), "properties", properties)
	if node.Open = properties.Open; len(required.Items) > 0 {
		node = c.With(node, "required", required)
	}
	return node
}

// either converts the first of several choices, and keeps the others for their words.
func (c converter) either(v *Value, convert func(*Value) *model.Value) *model.Value {
	node := convert(v.Parts[0])
	for _, choice := range v.Parts[1:] {
		c.Prefer(node, convert(choice))
	}
	return node
}

func (c converter) schema(v *Value, depth int) *model.Value {
	if v == nil || c.Exhausted(depth/4) {
		return c.Unknown()
	}
	if v = v.Present().Or(v); v.Kind == value.Union {
		return c.either(v, func(choice *Value) *model.Value { return c.schema(choice, depth) })
	}
	if !IsSchema(v) {
		if v.Kind == value.Ref {
			return c.JSON(v, depth/4+1)
		}
		return c.Unknown()
	}
	l, outer := lastLink(v), c.Span
	c.Span = l.span
	defer func() { c.Span = outer }()
	if l.of != nil {
		return c.refine(c.schema(l.of, depth+1), l, depth+1)
	}
	return c.base(l, depth+4)
}

// base converts the first call of a chain.
func (c converter) base(l link, depth int) *model.Value {
	name, inlined := l.kind()
	// part returns an argument of the function, or the same thing from an inlined class's definition.
	part := func(i int, fields ...string) *Value {
		for _, field := range fields {
			if inlined.Get(field) != nil {
				return c.M.Attribute(inlined.Value(), field)
			}
		}
		return l.args.At(i)
	}
	var node *model.Value
	switch name {
	case "string", "number", "boolean", "null", "integer":
		node = c.Typed(name)
	case "int", "bigint":
		node = c.Typed("integer")
	case "email", "url", "uuid", "date", "datetime":
		node = c.refine(c.Typed("string"), link{name: name}, depth)
	case "any", "unknown":
		node = c.Object()
	case "literal":
		literal := part(0, "value", "values")
		if literal.Is(value.List) && len(literal.Obj.Items) > 0 {
			literal = literal.Obj.Items[0]
		}
		node = c.Choice("const", c.JSON(literal, 0))
	case "enum", "nativeenum", "picklist":
		node = c.enumeration(part(0, "values", "entries"))
	case "array", "set":
		node = c.With(c.Typed("array"), "items", c.schema(part(0, "element", "type"), depth))
	case "tuple":
		node = c.Typed("array")
	case "record", "map":
		node = c.With(c.Typed("object"), "additionalProperties", c.schema(part(len(l.args.List)-1, "valueType"), depth))
	case "object", "strictobject", "looseobject":
		if node = c.shape(c.called(part(0, "shape")), depth); name == "looseobject" {
			node = c.With(node, "additionalProperties", c.Object())
		}
	case "union", "discriminatedunion":
		options, _ := c.M.Items(part(len(l.args.List)-1, "options").Or(value.Any))
		node = c.anyOf(options, depth)
	case "optional", "nullable", "nullish", "default", "readonly", "lazy", "pipe", "effects", "catch":
		node = c.schema(c.called(part(0, "innerType", "schema", "in", "getter")), depth)
	case "preprocess":
		node = c.schema(l.args.At(1), depth)
	default:
		node = c.format(inlined)
	}
	isShape := strings.HasSuffix(name, "object") && inlined.Object == nil && len(l.args.List) == 1
	if options := l.args.At(len(l.args.List) - 1); options.Is(value.Record) && !isShape {
		node = c.With(node, "description", c.JSON(options.Obj.Get("description"), 0))
	}
	return node
}

// format converts an inlined class of zod 4 for a kind of string or number, whose definition names the type.
func (c converter) format(inlined definitionFields) *model.Value {
	name, _ := inlined.Get("type").Str()
	format, _ := inlined.Get("format").Str()
	switch {
	case name == "number" && strings.Contains(format, "int"):
		return c.Typed("integer")
	case name == "number" || name == "string":
		return c.refine(c.Typed(name), link{name: format}, 0)
	}
	return c.Unknown()
}

// called returns what a function gives, and any other value as it is.
func (c converter) called(v *Value) *Value {
	if v.Is(value.Function) && !slices.Contains(c.Open, v.Obj) {
		c.Open = append(c.Open, v.Obj)
		return c.M.Call(v, value.Args{}, c.Span)
	}
	return v
}

func (c converter) anyOf(options []*Value, depth int) *model.Value {
	all := c.Array()
	for _, option := range options {
		all.Items = append(all.Items, c.schema(option, depth))
	}
	return c.With(c.Object(), "anyOf", all)
}

func (c converter) enumeration(values *Value) *model.Value {
	node := c.JSON(values, 0)
	if node.Is(model.Object) {
		members := node.Members
		node = c.Array()
		for _, member := range members {
			node.Items = append(node.Items, member.Value)
		}
	}
	if node.Is(model.Array) {
		return c.Choice("enum", node)
	}
	return c.With(c.Typed("string"), "enum", c.Unknown())
}

// refine applies one method to a schema.
func (c converter) refine(node *model.Value, l link, depth int) *model.Value {
	arg := l.args.At(0)
	switch l.name {
	case "describe":
		text := c.Text(arg)
		return c.With(node, "description", &model.Value{Kind: model.String, Span: text.Span, Text: text})
	case "meta", "openapi":
		for _, member := range c.JSON(arg, 0).Fields() {
			node = c.With(node, member.Key.Value, member.Value)
		}
	case "default", "prefault":
		return c.With(node, "default", c.JSON(arg, 0))
	case "passthrough", "loose", "catchall":
		return c.With(node, "additionalProperties", c.Object())
	case "int":
		return c.With(node, "type", c.Str("integer"))
	case "min", "max", "gte", "lte", "length":
		return c.Bound(node, l.name == "min" || l.name == "gte", c.JSON(arg, 0))
	case "lt":
		return c.With(node, "exclusiveMaximum", c.JSON(arg, 0))
	case "valid", "oneOf":
		if !arg.Is(value.List) {
			arg = c.M.NewList(l.span, l.args.List...)
		}
		return c.With(node, "enum", c.JSON(arg, 0))
	case "regex", "pattern", "matches":
		if source, ok := guard.PatternSource(arg); ok {
			return c.With(node, "pattern", c.Str(source))
		}
	case "email", "uuid", "date", "time", "duration":
		return c.With(node, "format", c.Str(l.name))
	case "url":
		return c.With(node, "format", c.Str("uri"))
	case "datetime":
		return c.With(node, "format", c.Str("date-time"))
	case "array":
		return c.With(c.Typed("array"), "items", node)
	case "nullable", "nullish":
		return c.With(c.With(c.Object(), "anyOf", c.Array(node, c.Typed("null"))), "description", node.Get("description"))
	case "or":
		return c.With(c.Object(), "anyOf", c.Array(node, c.schema(arg, depth)))
	case "keys", "shape":
		return c.reshape(node, link{name: "extend", args: l.args}, depth)
	case "items", "of":
		return c.With(node, "items", c.schema(arg, depth))
	case "extend", "safeExtend", "merge", "and", "pick", "omit", "partial", "required":
		return c.reshape(node, l, depth)
	}
	return node
}

// reshape applies a method that changes which properties an object has or requires.
func (c converter) reshape(node *model.Value, l link, depth int) *model.Value {
	properties, required := c.Object(), c.Array()
	arg := l.args.At(0)
	more := c.Object()
	switch {
	case l.name == "merge" || l.name == "and":
		more = c.schema(arg, depth)
	case strings.HasSuffix(l.name, "xtend"):
		more = c.shape(arg, depth)
	}
	properties.Open = node.Open || more.Open || node.Kind == model.Unknown || more.Kind == model.Unknown
	named := func(key string) bool { return arg == nil || arg.Kind == value.Ref && arg.Obj.Get(key) != nil }
	for _, from := range [...]*model.Value{node, more} {
		for _, member := range from.Get("properties").Fields() {
			key := member.Key.Value
			if l.name == "pick" && !named(key) || l.name == "omit" && named(key) || from == node && more.Get("properties", key) != nil {
				continue
			}
			properties.Members = append(properties.Members, member)
			if wire.IsRequired(from, key) && (l.name != "partial" || !named(key)) || l.name == "required" && named(key) {
				required.Items = append(required.Items, c.Str(key))
			}
		}
	}
	shaped := c.With(c.With(c.Typed("object"), "description", node.Get("description")), "properties", properties)
	if shaped.Open = properties.Open; len(required.Items) > 0 {
		shaped = c.With(shaped, "required", required)
	}
	return shaped
}
