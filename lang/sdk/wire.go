package sdk

import (
	"slices"
	"strconv"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// maxWireDepth bounds a definition, which may be built from a cyclic object.
const maxWireDepth = 24

// maxWireNodes bounds one conversion, since a small program can share its objects many times over.
const maxWireNodes = 20_000

// A converter turns the program's values into JSON as a client would receive it.
type converter struct {
	*Registry
	// span is where a part with no place of its own points.
	span  model.Span
	nodes int
	// open holds the classes being converted, which may refer to themselves.
	open []*value.Object
}

func (r *Registry) converter(span model.Span) *converter { return &converter{Registry: r, span: span} }

func (c *converter) exhausted(depth int) bool {
	c.nodes++
	return depth > maxWireDepth || c.nodes > maxWireNodes || !c.m.Spend(1)
}

// text returns a string with its holes. Where it is one of several constants, the model may read any of them, so all are given.
func (c *converter) text(v *Value) model.Text {
	if v = v.Present(); v == nil {
		return model.Text{}
	}
	var b model.TextBuilder
	c.addText(&b, v, 0)
	text := b.Text(c.span)
	for _, segment := range text.Segments {
		if !segment.Span.IsZero() {
			text.Span = segment.Span
			break
		}
	}
	if v.Kind == value.Literal && !v.Text.Span.IsZero() {
		text.Span = v.Text.Span
	}
	return text
}

func (c *converter) addText(b *model.TextBuilder, v *Value, depth int) {
	switch {
	case c.exhausted(depth):
		b.AddHole(model.Span{})
	case v.Kind == value.Concat:
		for _, part := range v.Parts {
			c.addText(b, part, depth+1)
		}
	case v.Kind == value.Union:
		added := false
		for _, choice := range v.Parts {
			if text, constant := choice.Str(); choice.Kind == value.None || constant && text == "" {
				continue
			}
			if added {
				b.Add("\n", model.Span{})
			}
			c.addText(b, choice, depth+1)
			added = true
		}
	default:
		b.AddText(v.Render())
	}
}

func (c *converter) str(text string) *model.Value {
	return &model.Value{Kind: model.String, Span: c.span, Text: model.Text{Value: text, Span: c.span}}
}

func (c *converter) scalar(kind model.ValueKind, text string) *model.Value {
	node := c.str(text)
	node.Kind = kind
	return node
}

func (c *converter) object() *model.Value { return &model.Value{Kind: model.Object, Span: c.span} }

func (c *converter) array(items ...*model.Value) *model.Value {
	return &model.Value{Kind: model.Array, Span: c.span, Items: items}
}

func (c *converter) unknown() *model.Value { return &model.Value{Span: c.span} }

func (c *converter) typed(name string) *model.Value { return c.with(c.object(), "type", c.str(name)) }

// with returns a copy of an object with one member set. A nil value changes nothing.
func (c *converter) with(object *model.Value, key string, v *model.Value) *model.Value {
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

// json converts any value. It returns nil for one that JSON leaves out.
func (c *converter) json(v *Value, depth int) *model.Value {
	if v == nil {
		return nil
	}
	if present := v.Present(); present != nil {
		v = present
	}
	switch {
	case c.exhausted(depth):
		return c.unknown()
	case v.Kind == value.None:
		if v.Absence != value.IsNull {
			return nil
		}
		return c.scalar(model.Null, "null")
	case v.Kind == value.Bool:
		return c.scalar(model.Bool, strconv.FormatBool(v.Truth))
	case v.Kind == value.Number:
		return c.scalar(model.Number, value.FormatNumber(v.Num))
	case v.IsText() && v.Kind != value.Unknown:
		text := c.text(v)
		return &model.Value{Kind: model.String, Span: text.Span, Text: text}
	case v.Kind == value.Union:
		return c.either(v, depth)
	case v.Kind == value.Ref:
		return c.container(v, depth)
	case isSchema(v):
		return c.schema(v, depth+1)
	case v.IsLibrary() && v.Made != nil && len(v.Made.Args.Keywords) > 0:
		return c.libraryRecord(v, depth)
	case v.Usual != nil && v.Usual.Kind != value.None:
		return c.json(v.Usual, depth+1)
	}
	return c.unknown()
}

// either converts a choice of objects to one that has the members of all. Those they disagree on are unknown.
func (c *converter) either(v *Value, depth int) *model.Value {
	all := c.object()
	for _, choice := range v.Parts {
		node := c.json(choice, depth+1)
		if !node.Is(model.Object) {
			return c.unknown()
		}
		for _, member := range node.Members {
			known := all.Get(member.Key.Value)
			if known == nil {
				all.Members = append(all.Members, member)
			} else if known.Kind == model.Bool && known.Text.Value != member.Value.Text.Value {
				*known = *c.unknown()
			}
		}
	}
	all.Open = true
	return all
}

// libraryRecord converts one of the SDK's models, such as ToolAnnotations(…).
func (c *converter) libraryRecord(v *Value, depth int) *model.Value {
	node := c.object()
	for _, keyword := range v.Made.Args.Keywords {
		if keyword.Value.Present() != nil {
			c.addMember(node, model.Text{Value: wireName(keyword.Name), Span: keyword.Span}, keyword.Value, depth)
		}
	}
	return node
}

func (c *converter) addMember(node *model.Value, key model.Text, v *Value, depth int) {
	outer := c.span
	if key.Span.IsZero() {
		key.Span = outer
	}
	c.span = key.Span
	if member := c.json(v, depth+1); member != nil {
		node.Members = append(node.Members, model.Member{Key: key, Value: member})
	}
	c.span = outer
}

func (c *converter) container(v *Value, depth int) *model.Value {
	o := v.Obj
	switch o.Kind {
	case value.List:
		node := &model.Value{Kind: model.Array, Span: o.Span, Open: !o.Exact()}
		for _, item := range o.Items {
			if converted := c.json(item, depth+1); converted != nil {
				node.Items = append(node.Items, converted)
			}
		}
		return node
	case value.Record, value.Dict:
		node := &model.Value{Kind: model.Object, Span: o.Span, Open: o.Rest.V != nil || hasUnknownBase(v)}
		for _, field := range o.Fields {
			if field.V != nil && !field.V.Is(value.Function) {
				held := field.V
				if held.Kind >= value.Link {
					held = c.m.Attribute(v, field.Name)
				}
				c.addMember(node, keyText(field), held, depth)
			}
		}
		return node
	default:
		return c.unknown()
	}
}

func keyText(field *value.Field) model.Text {
	if field.Key != nil && field.Key.Kind == value.Literal {
		return *field.Key.Text
	}
	return model.Text{Value: field.Name}
}
