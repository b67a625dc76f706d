package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A schema of zod or its kin is kept as the chain of calls that built it, and
// read only when something needs it.

// A link is one call of such a chain.
type link struct {
	name string
	args value.Args
	// of is the schema whose method it is, and nil for the first call.
	of   *Value
	span model.Span
}

// isSchema reports whether a value was built by a schema library.
func isSchema(v *Value) bool {
	if !v.IsLibrary() || v.Made == nil || !v.Made.Call {
		return false
	}
	return slices.Contains(list("schema-libraries"), v.Name.Module) || strings.Contains(v.Name.Text, ".z.") || strings.Contains(v.Name.Text, ".zod.")
}

// IsSchema implements eval.Models.
func (*Registry) IsSchema(v *Value) bool { return isSchema(v) }

func lastLink(v *Value) link {
	l := link{name: v.Name.Last, args: v.Made.Args, span: v.Made.Span}
	if callee := v.Made.From; callee != nil && callee.Made != nil && isSchema(callee.Made.From) {
		l.of = callee.Made.From
	}
	return l
}

// jsonSchema returns a schema as JSON Schema.
func (r *Registry) jsonSchema(v *Value) *model.Value {
	if v.Made == nil {
		return r.converter(model.Span{}).schema(v, 0)
	}
	if r.schemas[v.Made] == nil {
		r.schemas[v.Made] = r.converter(v.Made.Span).schema(v, 0)
	}
	return r.schemas[v.Made]
}

// inputSchema converts a tool's schema: a shape, a schema of any library, or JSON Schema.
func (c *converter) inputSchema(v *Value) *model.Value {
	v = v.Present()
	switch {
	case v == nil:
		return c.with(c.typed("object"), "properties", c.object())
	case v.Kind == value.Union:
		return c.eitherSchema(v.Parts)
	case v.Is(value.Class):
		return c.pythonType(v, 0)
	case (v.Is(value.Record) || v.Is(value.Dict)) && v.Obj.Get("type").Or(value.Any).Kind != value.Literal && !c.isPlain(v.Obj.Get("properties")):
		return c.shape(v, 0)
	}
	node := c.json(v, 0)
	if node.Is(model.Object) && node.Get("type") != nil {
		return node
	}
	open := c.with(node, "type", c.str("object"))
	open.Open = true
	return open
}

// eitherSchema returns a schema with the parameters of all the choices. Only those that all require are required.
func (c *converter) eitherSchema(choices []*Value) *model.Value {
	var all *model.Value
	properties, required := c.object(), c.array()
	for i, choice := range choices {
		node := c.inputSchema(choice)
		if i == 0 {
			all, required.Items = node, slices.Clone(node.Get("required").Elements())
		}
		properties.Open = properties.Open || node.Open
		for _, member := range node.Get("properties").Fields() {
			if properties.Get(member.Key.Value) == nil {
				properties.Members = append(properties.Members, member)
			}
		}
		required.Items = slices.DeleteFunc(required.Items, func(name *model.Value) bool { return !isRequired(node, name.Str()) })
	}
	all = c.with(c.with(all, "properties", properties), "required", required)
	all.Open = properties.Open
	return all
}

func isRequired(schema *model.Value, name string) bool {
	return slices.ContainsFunc(schema.Get("required").Elements(), func(item *model.Value) bool { return item.Str() == name })
}

func (c *converter) isPlain(v *Value) bool { return v.Is(value.Record) || v.Is(value.Dict) }

// shape converts an object whose fields are schemas.
func (c *converter) shape(v *Value, depth int) *model.Value {
	properties, required := c.object(), c.array()
	if v = v.Present(); v != nil && v.Kind == value.Union {
		v = v.Parts[0]
	}
	properties.Open = v != nil && (v.Kind != value.Ref || v.Obj.Rest.V != nil || hasUnknownBase(v))
	for i := 0; v != nil && v.Kind == value.Ref && i < len(v.Obj.Fields); i++ {
		field := v.Obj.Fields[i]
		held := c.m.Attribute(v, field.Name)
		if held == nil && field.V.Absent() {
			continue
		}
		held = held.Or(value.Any)
		key := keyText(field)
		if key.Span.IsZero() {
			key.Span = c.span
		}
		// mcp-framework writes {type: schema, description}.
		var description *Value
		if held.Is(value.Record) && held.Obj.Get("type") != nil && isSchema(held.Obj.Get("type")) {
			held, description = held.Obj.Get("type"), held.Obj.Get("description")
		}
		held = held.Choices()[0]
		properties.Members = append(properties.Members, model.Member{Key: key, Value: c.with(c.schema(held, depth+1), "description", c.json(description, depth))})
		if isSchema(held) && !isOptional(held, 0) && field.V.Kind != value.Union {
			required.Items = append(required.Items, &model.Value{Kind: model.String, Span: key.Span, Text: key})
		}
	}
	node := c.with(c.typed("object"), "properties", properties)
	if node.Open = properties.Open; len(required.Items) > 0 {
		node = c.with(node, "required", required)
	}
	return node
}

func isOptional(v *Value, depth int) bool {
	if v == nil || !isSchema(v) || depth > 4*maxWireDepth {
		return false
	}
	l := lastLink(v)
	name, inner := l.kind()
	switch name {
	case "optional", "nullish", "default", "prefault", "catch":
		return true
	case "array", "nonoptional":
		return false
	case "preprocess":
		return isOptional(l.args.At(1), depth+1)
	}
	return isOptional(l.of.Or(inner.Get("innerType")), depth+1)
}

// definitionFields are the fields of the object that an inlined zod passes to its classes.
type definitionFields struct{ *value.Object }

// Get returns a field, or nil.
func (f definitionFields) Get(name string) *Value {
	if f.Object == nil {
		return nil
	}
	return f.Object.Get(name)
}

// kind returns what a link does, in the words of zod's functions, and the definition if it calls an inlined class.
func (l link) kind() (string, definitionFields) {
	name, isClass := strings.CutPrefix(l.name, "Zod")
	if isClass && l.args.At(0).Is(value.Record) {
		return strings.ToLower(name), definitionFields{l.args.At(0).Obj}
	}
	return strings.ToLower(name), definitionFields{}
}

func (c *converter) schema(v *Value, depth int) *model.Value {
	if v == nil || c.exhausted(depth/4) {
		return c.unknown()
	}
	if v = v.Present().Or(v).Choices()[0]; !isSchema(v) {
		if v.Kind == value.Ref {
			return c.json(v, depth/4+1)
		}
		return c.unknown()
	}
	l, outer := lastLink(v), c.span
	c.span = l.span
	defer func() { c.span = outer }()
	if l.of != nil {
		return c.refine(c.schema(l.of, depth+1), l, depth+1)
	}
	return c.base(l, depth+4)
}

// base converts the first call of a chain.
func (c *converter) base(l link, depth int) *model.Value {
	name, inlined := l.kind()
	// part returns an argument of the function, or the same thing from an inlined class's definition.
	part := func(i int, fields ...string) *Value {
		for _, field := range fields {
			if inlined.Get(field) != nil {
				return c.m.Attribute(inlined.Value(), field)
			}
		}
		return l.args.At(i)
	}
	var node *model.Value
	switch name {
	case "string", "number", "boolean", "null", "integer":
		node = c.typed(name)
	case "int", "bigint":
		node = c.typed("integer")
	case "email", "url", "uuid", "date", "datetime":
		node = c.refine(c.typed("string"), link{name: name}, depth)
	case "any", "unknown":
		node = c.object()
	case "literal":
		literal := part(0, "value", "values")
		if literal.Is(value.List) && len(literal.Obj.Items) > 0 {
			literal = literal.Obj.Items[0]
		}
		node = c.choice("const", c.json(literal, 0))
	case "enum", "nativeenum", "picklist":
		node = c.enumeration(part(0, "values", "entries"))
	case "array", "set":
		node = c.with(c.typed("array"), "items", c.schema(part(0, "element", "type"), depth))
	case "tuple":
		node = c.typed("array")
	case "record", "map":
		node = c.with(c.typed("object"), "additionalProperties", c.schema(part(len(l.args.List)-1, "valueType"), depth))
	case "object", "strictobject", "looseobject":
		if node = c.shape(c.called(part(0, "shape")), depth); name == "looseobject" {
			node = c.with(node, "additionalProperties", c.object())
		}
	case "union", "discriminatedunion":
		options, _ := c.m.Items(part(len(l.args.List)-1, "options").Or(value.Any))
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
		node = c.with(node, "description", c.json(options.Obj.Get("description"), 0))
	}
	return node
}

// format converts an inlined class of zod 4 for a kind of string or number, whose definition names the type.
func (c *converter) format(inlined definitionFields) *model.Value {
	name, _ := inlined.Get("type").Str()
	format, _ := inlined.Get("format").Str()
	switch {
	case name == "number" && strings.Contains(format, "int"):
		return c.typed("integer")
	case name == "number" || name == "string":
		return c.refine(c.typed(name), link{name: format}, 0)
	}
	return c.unknown()
}

// called returns what a function gives, and any other value as it is.
func (c *converter) called(v *Value) *Value {
	if v.Is(value.Function) && !slices.Contains(c.open, v.Obj) {
		c.open = append(c.open, v.Obj)
		return c.m.Call(v, value.Args{}, c.span)
	}
	return v
}

func (c *converter) anyOf(options []*Value, depth int) *model.Value {
	all := c.array()
	for _, option := range options {
		all.Items = append(all.Items, c.schema(option, depth))
	}
	return c.with(c.object(), "anyOf", all)
}

func (c *converter) enumeration(values *Value) *model.Value {
	node := c.json(values, 0)
	if node.Is(model.Object) {
		members := node.Members
		node = c.array()
		for _, member := range members {
			node.Items = append(node.Items, member.Value)
		}
	}
	if node.Is(model.Array) {
		return c.choice("enum", node)
	}
	return c.with(c.typed("string"), "enum", c.unknown())
}

// choice returns a schema for a constant or a list of them, with their type.
func (c *converter) choice(keyword string, values *model.Value) *model.Value {
	sample := values
	if keyword == "enum" && len(values.Items) > 0 {
		sample = values.Items[0]
	}
	node := c.object()
	switch {
	case sample.Is(model.Number):
		node = c.typed("number")
	case sample.Is(model.Bool):
		node = c.typed("boolean")
	case !sample.Is(model.Null):
		node = c.typed("string")
	}
	return c.with(node, keyword, values)
}

// refine applies one method to a schema.
func (c *converter) refine(node *model.Value, l link, depth int) *model.Value {
	arg := l.args.At(0)
	switch l.name {
	case "describe":
		text := c.text(arg)
		return c.with(node, "description", &model.Value{Kind: model.String, Span: text.Span, Text: text})
	case "meta", "openapi":
		for _, member := range c.json(arg, 0).Fields() {
			node = c.with(node, member.Key.Value, member.Value)
		}
	case "default", "prefault":
		return c.with(node, "default", c.json(arg, 0))
	case "passthrough", "loose", "catchall":
		return c.with(node, "additionalProperties", c.object())
	case "int":
		return c.with(node, "type", c.str("integer"))
	case "min", "max", "gte", "lte", "length":
		return c.bound(node, l.name == "min" || l.name == "gte", c.json(arg, 0))
	case "lt":
		return c.with(node, "exclusiveMaximum", c.json(arg, 0))
	case "valid", "oneOf":
		if !arg.Is(value.List) {
			arg = c.m.NewList(l.span, l.args.List...)
		}
		return c.with(node, "enum", c.json(arg, 0))
	case "regex", "pattern", "matches":
		if source, ok := guard.PatternSource(arg); ok {
			return c.with(node, "pattern", c.str(source))
		}
	case "email", "uuid", "date", "time", "duration":
		return c.with(node, "format", c.str(l.name))
	case "url":
		return c.with(node, "format", c.str("uri"))
	case "datetime":
		return c.with(node, "format", c.str("date-time"))
	case "array":
		return c.with(c.typed("array"), "items", node)
	case "nullable", "nullish":
		return c.with(c.with(c.object(), "anyOf", c.array(node, c.typed("null"))), "description", node.Get("description"))
	case "or":
		return c.with(c.object(), "anyOf", c.array(node, c.schema(arg, depth)))
	case "keys", "shape":
		return c.reshape(node, link{name: "extend", args: l.args}, depth)
	case "items", "of":
		return c.with(node, "items", c.schema(arg, depth))
	case "extend", "safeExtend", "merge", "and", "pick", "omit", "partial", "required":
		return c.reshape(node, l, depth)
	}
	return node
}

func (c *converter) bound(node *model.Value, lower bool, limit *model.Value) *model.Value {
	keyword := "max"
	if lower {
		keyword = "min"
	}
	switch node.Get("type").Str() {
	case "string":
		keyword += "Length"
	case "array":
		keyword += "Items"
	default:
		keyword += "imum"
	}
	return c.with(node, keyword, limit)
}

// reshape applies a method that changes which properties an object has or requires.
func (c *converter) reshape(node *model.Value, l link, depth int) *model.Value {
	properties, required := c.object(), c.array()
	arg := l.args.At(0)
	more := c.object()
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
			if isRequired(from, key) && (l.name != "partial" || !named(key)) || l.name == "required" && named(key) {
				required.Items = append(required.Items, c.str(key))
			}
		}
	}
	shaped := c.with(c.with(c.typed("object"), "description", node.Get("description")), "properties", properties)
	if shaped.Open = properties.Open; len(required.Items) > 0 {
		shaped = c.with(shaped, "required", required)
	}
	return shaped
}
