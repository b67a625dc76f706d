package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Slice returns v[low:high]. The bounds may be nil.
func (m *Machine) Slice(v, low, high *Value, span model.Span) *Value {
	return v.Map(func(choice *Value) *Value {
		m.Scan(choice)
		if text, ok := choice.Str(); ok && IsASCII(text) {
			if start, end, known := bounds(low, high, len(text)); known {
				return value.OfText(choice.Text.Slice(start, end))
			}
		}
		if choice.Is(value.List) {
			return m.sliceList(choice, low, high, span)
		}
		if choice.Kind == value.Unknown && len(choice.Taints) == 1 && guard.Subschema(choice.Taints[0].Schema, "[]") != nil {
			return choice
		}
		if first, _ := low.Int(); low == nil || low.Kind == value.Number && first <= 0 {
			return choice.Retaint(func(t *value.Taint) *value.Taint { return t.As(max(t.View, value.Fragment), 0) }).Filter(
				func(cut *Value) bool { return cut.Kind != value.Literal }).Or(value.AnyString)
		}
		if first, _ := low.Int(); first < 0 && !value.IsSplit(choice) {
			return value.Cut(value.Viewed(choice, value.AString, value.Fragment, 0), "#end")
		}
		if choice.Kind == value.Unknown && choice.Hint != value.AString {
			return choice
		}
		return value.Viewed(choice, value.AString, value.Derived, 0)
	})
}

func (m *Machine) sliceList(v, low, high *Value, span model.Span) *Value {
	list := v.Obj
	start, end, known := bounds(low, high, len(list.Items))
	if !known || !list.Exact() && (high != nil || start > list.Certain()) {
		return m.UnorderedCopy(v, span)
	}
	part := m.NewList(span, slices.Clone(list.Items[start:end])...)
	part.Obj.Inexact, part.Obj.Sure, part.Obj.Rest.V = list.Inexact, max(list.Sure-start, 0), list.Rest.V
	return part
}

func bounds(low, high *Value, size int) (start, end int, known bool) {
	clamp := func(bound *Value, fallback int) (int, bool) {
		if bound.Absent() {
			return fallback, true
		}
		n, ok := bound.Int()
		if n < 0 {
			n += size
		}
		return min(max(n, 0), size), ok
	}
	start, startKnown := clamp(low, 0)
	end, endKnown := clamp(high, size)
	return start, max(start, end), startKnown && endKnown
}

// IsASCII reports whether a text's bytes are its characters, so that every language indexes it alike.
func IsASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= 0x80 {
			return false
		}
	}
	return true
}
