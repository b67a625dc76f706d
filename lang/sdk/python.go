package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// pythonTypes maps the name of a type to its JSON type, and the format of a string.
var pythonTypes = [...]struct{ names, json, format string }{
	{" str bytes StrictStr SecretStr constr ", "string", ""},
	{" int StrictInt PositiveInt NonNegativeInt conint ", "integer", ""},
	{" float StrictFloat PositiveFloat confloat Decimal ", "number", ""},
	{" bool StrictBool ", "boolean", ""},
	{" list List set Set frozenset tuple Tuple Sequence Iterable conlist ", "array", ""},
	{" dict Dict Mapping MutableMapping ", "object", ""},
	{" AnyUrl HttpUrl AnyHttpUrl ", "string", "uri"},
	{" Path FilePath DirectoryPath ", "string", "path"},
	{" datetime ", "string", "date-time"},
	{" date ", "string", "date"},
	{" UUID UUID4 ", "string", "uuid"},
	{" EmailStr ", "string", "email"},
}

// fieldKeywords maps the arguments of pydantic's Field to JSON Schema.
var fieldKeywords = [...]struct{ argument, keyword string }{
	{"description", "description"}, {"title", "title"}, {"examples", "examples"}, {"pattern", "pattern"}, {"regex", "pattern"},
	{"ge", "minimum"}, {"gt", "exclusiveMinimum"}, {"le", "maximum"}, {"lt", "exclusiveMaximum"},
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

// Default implements eval.Models.
func (r *Registry) Default(class, attribute *Value) *Value {
	v := attribute
	if isField(attribute) {
		v = fieldDefault(attribute).Or(value.Any)
		if factory := attribute.Made.Args.Keyword("default_factory"); factory != nil {
			// The one collection made here stands for that of every instance.
			if attribute.Made.Fields == nil {
				attribute.Made.Fields = r.m.NewObject(value.Record, attribute.Made.Span).Put("made", r.m.Call(factory, value.Args{}, attribute.Made.Span))
			}
			v = attribute.Made.Fields.Get("made")
		}
	}
	if v.IsConstant() && derivesFrom(class, "BaseSettings") {
		return r.m.OrDefault(r.m.Setting(class.Obj.Span), v)
	}
	return v
}

func derivesFrom(class *Value, name string) bool {
	return slices.ContainsFunc(eval.ForeignBases(class), func(base *Value) bool { return base.Name.Last == name })
}

// modelCall runs the methods that a class inherits from pydantic. It returns nil for any other call.
func (r *Registry) modelCall(site *value.Site) *Value {
	r.noteValidator(site)
	if site.Name.Module != "pydantic" || site.Recv == nil || site.Recv.Kind != value.Ref {
		return nil
	}
	switch class := site.Recv; site.Name.Last {
	case "model_json_schema", "schema":
		return r.m.FromDocument(r.converter(site.Span).pythonType(class, 0))
	case "model_validate", "parse_obj", "model_construct":
		if given := site.Args.At(0); given != nil && (given.Kind == value.Unknown || given.Is(value.Dict) && r.m.InHandler()) {
			return r.m.Call(class, r.m.AsKeywords(given), site.Span)
		}
		return site.Args.At(0)
	case "__init__":
		if !r.m.InHandler() || !slices.ContainsFunc(site.Args.Values(), (*Value).HasArgument) {
			return nil
		}
		schema := r.converter(site.Span).pythonType(class.Obj.Bases[0], 0)
		for _, keyword := range site.Args.Keywords {
			r.m.Validate(keyword.Value, schema.Get("properties", keyword.Name))
		}
		if site.Args.MoreKeywords != nil {
			return r.m.Validate(site.Args.MoreKeywords, schema)
		}
	}
	return nil
}

// isInjected reports whether the SDK supplies a parameter, and not the caller.
func isInjected(p eval.Parameter) bool {
	if strings.Contains(p.TypeText, "Context") && !strings.Contains(p.TypeText, "Field") && !p.Type.Is(value.Class) {
		return true
	}
	if p.Type.Is(value.Class) && derivesFrom(p.Type, "Context") || p.Type.IsLibrary() && p.Type.Name.Last == "Context" {
		return true
	}
	return injector(p) != nil
}

// injector returns the call of Depends or its kin that supplies a parameter, or nil.
func injector(p eval.Parameter) *Value {
	candidates := []*Value{p.Default}
	if p.Type.IsLibrary() && p.Type.Name.Last == "Annotated" && p.Type.Made != nil {
		candidates = append(candidates, p.Type.Made.Args.List...)
	}
	for _, v := range candidates {
		if v.IsLibrary() && v.Name.Called && (v.Name.Last == "Depends" || v.Name.Last == "Resolve" || strings.HasPrefix(v.Name.Last, "Current")) {
			return v
		}
	}
	return nil
}

// parameters converts a signature or the fields of a model. docs holds descriptions from a docstring.
func (c *converter) parameters(params []eval.Parameter, docs map[string]model.Text, optional bool, depth int) *model.Value {
	properties, required := c.object(), c.array()
	outer := c.span
	for _, p := range params {
		if isInjected(p) || strings.HasPrefix(p.TypeText, "ClassVar") {
			continue
		}
		c.span = p.Span
		node, fallback := c.pythonType(p.Type, depth+1), p.Default
		if isField(fallback) {
			node = c.applyField(node, fallback)
			fallback = fieldDefault(fallback).Or(fallback.Made.Args.Keyword("default_factory"))
		}
		if fallback != nil && fallback.Kind != value.Unknown && !fallback.Is(value.Function) {
			node = c.with(node, "default", c.json(fallback, depth))
		}
		if doc, ok := docs[p.Name]; ok && node.Get("description") == nil {
			node = c.with(node, "description", &model.Value{Kind: model.String, Span: doc.Span, Text: doc})
		}
		key := model.Text{Value: p.Name, Span: p.Span}
		properties.Members = append(properties.Members, model.Member{Key: key, Value: node})
		notRequired := strings.HasPrefix(p.TypeText, "NotRequired") || optional && !strings.HasPrefix(p.TypeText, "Required")
		if fallback == nil && node.Get("default") == nil && !notRequired {
			required.Items = append(required.Items, c.str(p.Name))
		}
	}
	c.span = outer
	node := c.with(c.typed("object"), "properties", properties)
	if len(required.Items) > 0 {
		node = c.with(node, "required", required)
	}
	return node
}

// applyField adds what a Field, or a constrained type, says.
func (c *converter) applyField(node *model.Value, field *Value) *model.Value {
	args := field.Made.Args
	for _, known := range fieldKeywords {
		v := args.Keyword(known.argument).Present()
		if v != nil && known.argument == "description" && v.Kind == value.Unknown {
			v = value.Splice(v, value.Empty, value.AnyString)
		}
		node = c.with(node, known.keyword, c.json(v, 0))
	}
	node = c.bound(node, true, c.json(args.Keyword("min_length").Present(), 0))
	node = c.bound(node, false, c.json(args.Keyword("max_length").Present(), 0))
	for _, member := range c.json(args.Keyword("json_schema_extra"), 0).Fields() {
		node = c.with(node, member.Key.Value, member.Value)
	}
	// A constraint beside "or None" applies to the other alternative.
	if options := node.Get("anyOf").Elements(); len(options) == 2 && options[1].Get("type").Str() == "null" {
		inner := options[0]
		for _, keyword := range [...]string{"pattern", "maximum", "exclusiveMaximum"} {
			inner = c.with(inner, keyword, node.Get(keyword))
		}
		node = c.with(node, "anyOf", c.array(inner, options[1]))
	}
	return node
}

// pythonType converts an annotation.
func (c *converter) pythonType(t *Value, depth int) *model.Value {
	switch {
	case t == nil:
		return c.object()
	case c.exhausted(depth):
		return c.unknown()
	case t.Kind == value.None:
		return c.typed("null")
	case t.Is(value.Class):
		return c.pythonClass(t, depth)
	case !t.IsLibrary():
		return c.unknown()
	}
	var args []*Value
	if t.Made != nil && t.Made.Subscript {
		args = t.Made.Args.List
	}
	switch name := t.Name.Last; {
	case name == "Any" || name == "object":
		return c.object()
	case len(args) == 0:
	case name == "Optional":
		return c.union([]*Value{args[0], value.Null}, depth)
	case name == "Union":
		return c.union(args, depth)
	case name == "Literal":
		return c.literals(args)
	case name == "Annotated" || name == "NotRequired" || name == "Required":
		return c.annotated(args, depth)
	}
	return c.plainType(t, args, depth)
}

func (c *converter) plainType(t *Value, args []*Value, depth int) *model.Value {
	for _, known := range pythonTypes {
		if !strings.Contains(known.names, " "+t.Name.Last+" ") {
			continue
		}
		node := c.typed(known.json)
		switch {
		case known.format != "":
			return c.with(node, "format", c.str(known.format))
		case t.Name.Called:
			return c.applyField(node, t)
		case known.json == "array" && len(args) > 0:
			return c.with(node, "items", c.pythonType(args[0], depth+1))
		case known.json == "object" && len(args) == 2:
			return c.with(node, "additionalProperties", c.pythonType(args[1], depth+1))
		}
		return node
	}
	return c.unknown()
}

func (c *converter) literals(values []*Value) *model.Value {
	all := c.array()
	for _, v := range values {
		if item := c.json(v, 0); item != nil {
			all.Items = append(all.Items, item)
		}
	}
	node := c.choice("enum", all)
	if len(values) > 0 && values[0].Kind == value.Number {
		node = c.with(node, "type", c.str("integer"))
	}
	return node
}

func (c *converter) union(types []*Value, depth int) *model.Value {
	options := c.array()
	for _, t := range types {
		node := c.pythonType(t, depth+1)
		if nested := node.Get("anyOf"); nested != nil && len(node.Members) == 1 {
			options.Items = append(options.Items, nested.Items...)
		} else {
			options.Items = append(options.Items, node)
		}
	}
	return c.with(c.object(), "anyOf", options)
}

func (c *converter) annotated(args []*Value, depth int) *model.Value {
	node := c.pythonType(args[0], depth+1)
	for _, note := range args[1:] {
		switch {
		case note.IsText():
			node = c.with(node, "description", c.json(note, 0))
		case note.IsLibrary() && note.Made != nil && note.Made.Call:
			node = c.applyField(node, note)
			if isField(note) {
				node = c.with(node, "default", c.json(fieldDefault(note), 0))
			}
		}
	}
	return node
}

func (c *converter) pythonClass(class *Value, depth int) *model.Value {
	if members := c.m.EnumMembers(class); members != nil {
		return c.literals(members)
	}
	if slices.Contains(c.open, class.Obj) {
		return c.typed("object")
	}
	c.open = append(c.open, class.Obj)
	total := eval.ClassKeyword(class, "total")
	node := c.parameters(c.m.Fields(class), nil, total != nil && total.Kind == value.Bool && !total.Truth, depth)
	c.open = c.open[:len(c.open)-1]
	if doc := c.m.DocOf(class); doc != nil {
		node = c.with(node, "description", c.json(value.Trim(value.Dedent(doc, true)), 0))
	}
	return node
}
