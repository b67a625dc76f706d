// Package wire turns a program's values into JSON, as a client would receive
// them. The packages beside it add one schema library each.
package wire

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Value is the interpreter's picture of a run-time value.
type Value = value.Value

// MaxDepth is as deep as a saved list is read.
const MaxDepth = 256

// maxNodes bounds one conversion, since a small program can share its objects many times over.
const maxNodes = 200_000

// A Library gives the JSON Schema of its own values. Each method returns nil for any other.
type Library interface {
	// Input converts a value that is given as a whole schema.
	Input(c *Converter, v *Value) *model.Value
	// Nested converts one that stands inside plain JSON.
	Nested(c *Converter, v *Value, depth int) *model.Value
}

// A Reader converts the values of one machine.
type Reader struct {
	M         *eval.Machine
	Libraries []Library
	// Gaps has one for each place where a bound cut a schema short.
	Gaps []model.Gap

	others []*model.Value
}

// A Converter is one conversion, with its budget.
type Converter struct {
	*Reader
	// Span is where a part with no place of its own points.
	Span model.Span
	// Open holds the classes and functions being converted, which may refer to themselves.
	Open []*value.Object
	// within holds the containers being converted. One that holds itself has no JSON.
	within []*value.Object
	start  model.Span
	nodes  int
}

// At begins a conversion.
func (r *Reader) At(span model.Span) *Converter {
	return &Converter{Reader: r, Span: span, start: span}
}

// Record returns an object with these fields, and unknown other ones.
func (r *Reader) Record(span model.Span, fields ...value.Keyword) *Value {
	object := r.M.NewObject(value.Record, span)
	for _, field := range fields {
		object.Put(field.Name, field.Value)
	}
	object.Bases = []*Value{value.Any}
	return object.Value()
}

// Exhausted counts a node, and reports whether the conversion must stop.
func (c *Converter) Exhausted(depth int) bool {
	if c.nodes++; depth > MaxDepth || c.nodes > maxNodes {
		c.CutShort(cmp.Or(c.start, c.Span))
		return true
	}
	return !c.M.Spend(1)
}

// CutShort notes that a schema was not read to its end.
func (r *Reader) CutShort(span model.Span) {
	if gap := model.NewGap(model.GapLimit, span, "this schema is too deep or too large to be read to its end"); !slices.Contains(r.Gaps, gap) {
		r.Gaps = append(r.Gaps, gap)
	}
}

// Map returns an empty table by names, of the kind that the running language parses JSON into.
func (r *Reader) Map(span model.Span) *Value {
	return r.M.FromDocument(&model.Value{Kind: model.Object, Span: span})
}

// Text returns a string with its holes. Where it is one of several constants, the model may read any of them, so all are given.
func (c *Converter) Text(v *Value) model.Text {
	if v = v.Present(); v == nil {
		return model.Text{}
	}
	var b model.TextBuilder
	c.addText(&b, v, 0)
	text := b.Text(c.Span)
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

func (c *Converter) addText(b *model.TextBuilder, v *Value, depth int) {
	switch {
	case c.Exhausted(depth):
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

// JSON converts any value. It returns nil for one that JSON leaves out.
func (c *Converter) JSON(v *Value, depth int) *model.Value {
	if v == nil {
		return nil
	}
	if present := v.Present(); present != nil {
		v = present
	}
	switch {
	case c.Exhausted(depth):
		return c.Unknown()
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
		text := c.Text(v)
		return &model.Value{Kind: model.String, Span: text.Span, Text: text}
	case v.Kind == value.Union:
		return c.either(v, depth)
	case v.Kind == value.Ref:
		return c.container(v, depth)
	}
	for _, lib := range c.Libraries {
		if node := lib.Nested(c, v, depth+1); node != nil {
			return node
		}
	}
	switch {
	case v.IsLibrary() && v.Made != nil && len(v.Made.Args.Keywords) > 0:
		return c.libraryRecord(v, depth)
	case v.Usual != nil && v.Usual.Kind != value.None:
		return c.JSON(v.Usual, depth+1)
	}
	return c.Unknown()
}

// libraryRecord converts one of the SDK's models, such as ToolAnnotations(…).
func (c *Converter) libraryRecord(v *Value, depth int) *model.Value {
	node := c.Object()
	for _, keyword := range v.Made.Args.Keywords {
		if keyword.Value.Present() != nil {
			c.addMember(node, model.Text{Value: FieldName(keyword.Name), Span: keyword.Span}, keyword.Value, depth)
		}
	}
	return node
}

func (c *Converter) addMember(node *model.Value, key model.Text, v *Value, depth int) {
	outer := c.Span
	if key.Span.IsZero() {
		key.Span = outer
	}
	c.Span = key.Span
	if member := c.JSON(v, depth+1); member != nil {
		node.Members = append(node.Members, model.Member{Key: key, Value: member})
	}
	c.Span = outer
}

func (c *Converter) container(v *Value, depth int) *model.Value {
	o := v.Obj
	if slices.Contains(c.within, o) {
		return c.Unknown()
	}
	c.within = append(c.within, o)
	defer func() { c.within = c.within[:len(c.within)-1] }()
	switch o.Kind {
	case value.List:
		node := &model.Value{Kind: model.Array, Span: o.Span, Open: !o.Exact()}
		for _, item := range o.Items {
			if converted := c.JSON(item, depth+1); converted != nil {
				node.Items = append(node.Items, converted)
			}
		}
		return node
	case value.Record, value.Dict:
		node := &model.Value{Kind: model.Object, Span: o.Span, Open: o.Rest.V != nil || HasUnknownBase(v)}
		for _, field := range o.Fields {
			if field.V != nil && !field.V.Is(value.Function) {
				held := field.V
				if held.Kind >= value.Link {
					held = c.M.Attribute(v, field.Name)
				}
				c.addMember(node, KeyText(field), held, depth)
			}
		}
		return node
	default:
		return c.Unknown()
	}
}

// KeyText returns the key of a field, as it was written where that is known.
func KeyText(field *value.Field) model.Text {
	if field.Key != nil && field.Key.Kind == value.Literal {
		return *field.Key.Text
	}
	return model.Text{Value: field.Name}
}

// HasUnknownBase reports whether an object may have more fields than were seen.
func HasUnknownBase(object *Value) bool {
	return slices.ContainsFunc(object.Obj.Bases, func(base *Value) bool { return base.Kind == value.Unknown })
}

// FieldName returns the protocol's spelling of a field that Python writes in snake case.
func FieldName(name string) string {
	if name == "meta" || name == "_meta" {
		return "_meta"
	}
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		if words[i] != "" {
			words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
		}
	}
	return strings.Join(words, "")
}
