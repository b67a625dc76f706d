package pydantic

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

// parameters converts a signature or the fields of a model. docs holds descriptions from a docstring.
func (c converter) parameters(params []eval.Parameter, docs map[string]model.Text, optional bool, depth int) *model.Value {
	properties, required := c.Object(), c.Array()
	outer := c.Span
	for _, p := range params {
		if strings.HasPrefix(p.TypeText, "ClassVar") {
			continue
		}
		c.Span = p.Span
		node, fallback := c.pythonType(p.Type, depth+1), p.Default
		if isField(fallback) {
			node = c.applyField(node, fallback)
			fallback = fieldDefault(fallback).Or(fallback.Made.Args.Keyword("default_factory"))
		}
		if fallback != nil && fallback.Kind != value.Unknown && !fallback.Is(value.Function) {
			node = c.With(node, "default", c.JSON(fallback, depth))
		}
		if doc, ok := docs[p.Name]; ok && node.Get("description") == nil {
			node = c.With(node, "description", &model.Value{Kind: model.String, Span: doc.Span, Text: doc})
		}
		key := model.Text{Value: p.Name, Span: p.Span}
		properties.Members = append(properties.Members, model.Member{Key: key, Value: node})
		notRequired := strings.HasPrefix(p.TypeText, "NotRequired") || optional && !strings.HasPrefix(p.TypeText, "Required")
		if fallback == nil && node.Get("default") == nil && !notRequired {
			required.Items = append(required.Items, c.Str(p.Name))
		}
	}
	c.Span = outer
	node := c.With(c.Typed("object"), "properties", properties)
	if len(required.Items) > 0 {
		node = c.With(node, "required", required)
	}
	return node
}

// applyField adds what a Field, or a constrained type, says.
func (c converter) applyField(node *model.Value, field *Value) *model.Value {
	args := field.Made.Args
	for _, known := range fieldKeywords {
		v := args.Keyword(known.argument).Present()
		if v != nil && known.argument == "description" && v.Kind == value.Unknown {
			v = value.Splice(v, value.Empty, value.AnyString)
		}
		node = c.With(node, known.keyword, c.JSON(v, 0))
	}
	node = c.Bound(node, true, c.JSON(args.Keyword("min_length").Present(), 0))
	node = c.Bound(node, false, c.JSON(args.Keyword("max_length").Present(), 0))
	for _, member := range c.JSON(args.Keyword("json_schema_extra"), 0).Fields() {
		node = c.With(node, member.Key.Value, member.Value)
	}
	// A constraint beside "or None" applies to the other alternative.
	if options := node.Get("anyOf").Elements(); len(options) == 2 && options[1].Get("type").Str() == "null" {
		inner := options[0]
		for _, keyword := range [...]string{"pattern", "maximum", "exclusiveMaximum"} {
			inner = c.With(inner, keyword, node.Get(keyword))
		}
		node = c.With(node, "anyOf", c.Array(inner, options[1]))
	}
	return node
}

// pythonType converts an annotation.
func (c converter) pythonType(t *Value, depth int) *model.Value {
	switch {
	case t == nil:
		return c.Object()
	case c.Exhausted(depth):
		return c.Unknown()
	case t.Kind == value.None:
		return c.Typed("null")
	case t.Is(value.Class):
		return c.pythonClass(t, depth)
	case !t.IsLibrary():
		return c.Unknown()
	}
	var args []*Value
	if t.Made != nil && t.Made.Subscript {
		args = t.Made.Args.List
	}
	switch name := t.Name.Last; {
	case name == "Any" || name == "object":
		return c.Object()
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

func (c converter) plainType(t *Value, args []*Value, depth int) *model.Value {
	for _, known := range pythonTypes {
		if !strings.Contains(known.names, " "+t.Name.Last+" ") {
			continue
		}
		node := c.Typed(known.json)
		switch {
		case known.format != "":
			return c.With(node, "format", c.Str(known.format))
		case t.Name.Called:
			return c.applyField(node, t)
		case known.json == "array" && len(args) > 0:
			return c.With(node, "items", c.pythonType(args[0], depth+1))
		case known.json == "object" && len(args) == 2:
			return c.With(node, "additionalProperties", c.pythonType(args[1], depth+1))
		}
		return node
	}
	return c.Unknown()
}

func (c converter) literals(values []*Value) *model.Value {
	all := c.Array()
	for _, v := range values {
		if item := c.JSON(v, 0); item != nil {
			all.Items = append(all.Items, item)
		}
	}
	node := c.Choice("enum", all)
	if len(values) > 0 && values[0].Kind == value.Number {
		node = c.With(node, "type", c.Str("integer"))
	}
	return node
}

func (c converter) union(types []*Value, depth int) *model.Value {
	options := c.Array()
	for _, t := range types {
		node := c.pythonType(t, depth+1)
		if nested := node.Get("anyOf"); nested != nil && len(node.Members) == 1 {
			options.Items = append(options.Items, nested.Items...)
		} else {
			options.Items = append(options.Items, node)
		}
	}
	return c.With(c.Object(), "anyOf", options)
}

func (c converter) annotated(args []*Value, depth int) *model.Value {
	node := c.pythonType(args[0], depth+1)
	for _, note := range args[1:] {
		switch {
		case note.IsText():
			node = c.With(node, "description", c.JSON(note, 0))
		case note.IsLibrary() && note.Made != nil && note.Made.Call:
			node = c.applyField(node, note)
			if isField(note) {
				node = c.With(node, "default", c.JSON(fieldDefault(note), 0))
			}
		}
	}
	return node
}

func (c converter) pythonClass(class *Value, depth int) *model.Value {
	if members := c.M.EnumMembers(class); members != nil {
		return c.literals(members)
	}
	if slices.Contains(c.Open, class.Obj) {
		return c.Typed("object")
	}
	c.Open = append(c.Open, class.Obj)
	total := eval.ClassKeyword(class, "total")
	node := c.parameters(c.M.Fields(class), nil, total != nil && total.Kind == value.Bool && !total.Truth, depth)
	c.Open = c.Open[:len(c.Open)-1]
	if doc := c.M.DocOf(class); doc != nil {
		node = c.With(node, "description", c.JSON(value.Trim(value.Dedent(doc, true)), 0))
	}
	return node
}
