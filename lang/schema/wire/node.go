package wire

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Str returns a string.
func (c *Converter) Str(text string) *model.Value {
	return &model.Value{Kind: model.String, Span: c.Span, Text: model.Text{Value: text, Span: c.Span}}
}

func (c *Converter) scalar(kind model.ValueKind, text string) *model.Value {
	node := c.Str(text)
	node.Kind = kind
	return node
}

// Object returns an empty object.
func (c *Converter) Object() *model.Value { return &model.Value{Kind: model.Object, Span: c.Span} }

// Array returns an array of the items.
func (c *Converter) Array(items ...*model.Value) *model.Value {
	return &model.Value{Kind: model.Array, Span: c.Span, Items: items}
}

// Unknown returns a value that source does not determine.
func (c *Converter) Unknown() *model.Value { return &model.Value{Span: c.Span} }

// Typed returns the schema of a JSON type.
func (c *Converter) Typed(name string) *model.Value { return c.With(c.Object(), "type", c.Str(name)) }

// With returns a copy of an object with one member set. A nil value changes nothing.
func (c *Converter) With(object *model.Value, key string, v *model.Value) *model.Value {
	if v == nil {
		return object
	}
	fresh := *object
	if fresh.Kind != model.Object {
		fresh.Kind, fresh.Open = model.Object, true
	}
	fresh.Members = slices.DeleteFunc(slices.Clone(object.Members), func(member model.Member) bool { return member.Key.Value == key })
	fresh.Members = append(fresh.Members, model.Member{Key: model.Text{Value: key, Span: v.Span}, Value: v})
	return &fresh
}

// Choice returns a schema for a constant or a list of them, with their type.
func (c *Converter) Choice(keyword string, values *model.Value) *model.Value {
	sample := values
	if keyword == "enum" && len(values.Items) > 0 {
		sample = values.Items[0]
	}
	node := c.Object()
	switch {
	case sample.Is(model.Number):
		node = c.Typed("number")
	case sample.Is(model.Bool):
		node = c.Typed("boolean")
	case !sample.Is(model.Null):
		node = c.Typed("string")
	}
	return c.With(node, keyword, values)
}

// Bound adds a limit to a schema, under the keyword that fits its type.
func (c *Converter) Bound(node *model.Value, lower bool, limit *model.Value) *model.Value {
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
	return c.With(node, keyword, limit)
}
