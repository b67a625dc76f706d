package value

import (
	"slices"
	"strconv"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

const (
	// MaxText is the most bytes that computing may put into a constant string.
	MaxText = 1 << 20
	// maxWeight is the most nodes of a string with holes. Past it the end is one hole.
	maxWeight = 400
)

// Pieces returns the parts of a Concat, and any other value as its one piece.
func (v *Value) Pieces() []*Value {
	if v.Kind == Concat {
		return v.Parts
	}
	return []*Value{v}
}

// Splice returns the string that the values make together.
func Splice(values ...*Value) *Value {
	parts := make([]*Value, 0, len(values)+2)
	for _, v := range values {
		switch {
		case v.Kind == Concat:
			parts = append(parts, v.Parts...)
		case v.Kind == Number:
			parts = append(parts, OfString(FormatNumber(v.Num), model.Span{}))
		case v.Kind == Literal && v.Text.Value == "":
		case v.Kind == Ref:
			parts = append(parts, Derive(AString, 0, v))
		case v.Kind == None, v.Kind == Bool:
			parts = append(parts, AnyString)
		default:
			parts = append(parts, v)
		}
	}
	if len(parts) == 0 {
		return Empty
	}
	if !slices.ContainsFunc(parts, func(part *Value) bool { return part.Kind != Literal }) {
		return fold(parts)
	}
	if len(parts) == 1 && parts[0].IsText() {
		return parts[0]
	}
	text := &Value{Kind: Concat, Parts: parts}
	if text.gather(); text.weight > maxWeight {
		text.truncate()
	}
	return text
}

func fold(parts []*Value) *Value {
	if len(parts) == 1 {
		return parts[0]
	}
	var b model.TextBuilder
	size, segments := 0, 0
	for _, part := range parts {
		size, segments = size+len(part.Text.Value), segments+len(part.Text.Segments)
		if size > MaxText || segments > MaxText/64 {
			return &Value{Kind: Concat, Parts: []*Value{parts[0], AnyString}, weight: 2}
		}
		b.AddText(*part.Text)
	}
	return OfText(b.Text(firstSpan(parts)))
}

func firstSpan(parts []*Value) model.Span {
	for _, part := range parts {
		if part.Kind == Literal && !part.Text.Span.IsZero() {
			return part.Text.Span
		}
	}
	return model.Span{}
}

// truncate keeps the start of a long string, and the origins of the rest.
func (v *Value) truncate() {
	kept, weight := 0, int32(0)
	for weight+v.Parts[kept].weight < maxWeight/2 {
		weight += v.Parts[kept].weight + 1
		kept++
	}
	rest := &Value{Hint: AString}
	for _, part := range v.Parts[kept:] {
		rest.Taints = MergeTaints(rest.Taints, part.Taints)
	}
	v.Parts = append(v.Parts[:kept:kept], rest)
	v.gather()
}

// FormatNumber spells a number as JSON does.
func FormatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// Key returns a constant as the key of a field, and whether v is one.
func (v *Value) Key() (string, bool) {
	switch v.Kind {
	case Literal:
		return v.Text.Value, true
	case Number:
		return FormatNumber(v.Num), true
	case Bool:
		return strconv.FormatBool(v.Truth), true
	default:
		return "", false
	}
}

// Render returns v as text, with a hole for each part that source does not
// determine. A part that the operator may set has its default value.
func (v *Value) Render() model.Text {
	if v.Kind == Literal {
		return *v.Text
	}
	var b model.TextBuilder
	v.render(&b)
	return b.Text(firstSpan(v.Pieces()))
}

func (v *Value) render(b *model.TextBuilder) {
	if v.Usual != nil && v.Usual.Kind != None {
		v = v.Usual
	}
	switch v.Kind {
	case Literal:
		b.AddText(*v.Text)
	case Number, Bool:
		key, _ := v.Key()
		b.Add(key, model.Span{})
	case Concat:
		for _, part := range v.Parts {
			part.render(b)
		}
	case Union:
		v.renderChoices(b)
	default:
		b.AddHole(model.Span{})
	}
}

// renderChoices shows the start that all the choices share.
func (v *Value) renderChoices(b *model.TextBuilder) {
	present := v.Present()
	if present != nil && present.Kind != Union {
		present.render(b)
		return
	}
	var start *Value
	for _, choice := range present.Choices() {
		first := choice.Pieces()[0]
		start = commonStart(start, first.Usual.Or(first))
	}
	if start != nil {
		b.AddText(*start.Text)
	}
	b.AddHole(model.Span{})
}

// Strings returns every constant string that v can be, and whether it can be nothing else.
func (v *Value) Strings() (all []*Value, complete bool) {
	switch v.Kind {
	case Literal:
		return []*Value{v}, true
	case Number:
		return []*Value{Splice(v)}, true
	case None:
		return nil, true
	case Union:
		complete = true
		for _, choice := range v.Parts {
			some, whole := choice.Strings()
			all, complete = append(all, some...), complete && whole
		}
		return all, complete
	case Concat:
		return v.products()
	default:
		if v.Usual != nil && v.Usual.Kind == Literal {
			return []*Value{v.Usual}, true
		}
		return nil, false
	}
}

func (v *Value) products() (all []*Value, complete bool) {
	all, complete = []*Value{Empty}, true
	for _, part := range v.Parts {
		endings, whole := part.Strings()
		if len(endings) == 0 || len(all)*len(endings) > maxChoices {
			return nil, false
		}
		var longer []*Value
		for _, start := range all {
			for _, ending := range endings {
				if next := Splice(start, ending); next.Kind == Literal {
					longer = append(longer, next)
				}
			}
		}
		all, complete = longer, complete && whole
	}
	return all, complete
}
