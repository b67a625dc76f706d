package wire

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// either converts a choice of objects to one that has the members and the words of all. A flag that they disagree on is unknown.
func (c *Converter) either(v *Value, depth int) *model.Value {
	all := c.Object()
	for _, choice := range v.Parts {
		node := c.JSON(choice, depth+1)
		if !node.Is(model.Object) {
			return c.Unknown()
		}
		for _, member := range node.Members {
			i := slices.IndexFunc(all.Members, func(known model.Member) bool { return known.Key.Value == member.Key.Value })
			switch {
			case i < 0:
				all.Members = append(all.Members, member)
			case all.Members[i].Value.Is(model.Bool) && all.Members[i].Value.Text.Value != member.Value.Text.Value:
				all.Members[i].Value = c.Unknown()
			default:
				all.Members[i].Value = c.mergedMember(member.Key.Value, all.Members[i].Value, member.Value)
			}
		}
	}
	all.Open = true
	return all
}

// Merged returns a schema with the descriptions and parameters of another too, where the model may be given either.
func (c *Converter) Merged(first, other *model.Value) *model.Value {
	for _, member := range other.Fields() {
		key, known := member.Key.Value, first.Get(member.Key.Value)
		if known == nil && (key == "description" || member.Value.Is(model.Object) && SaysMore(member.Value, nil)) {
			first = c.With(first, key, member.Value)
		} else if merged := c.mergedMember(key, known, member.Value); merged != known {
			first = c.With(first, key, merged)
		}
	}
	return first
}

func (c *Converter) mergedMember(key string, first, other *model.Value) *model.Value {
	switch {
	case first.Is(model.Object):
		return c.Merged(first, other)
	case key != "description" && key != "title" || !first.Is(model.String) || !other.Is(model.String) || strings.Contains(first.Str(), other.Str()):
		return first
	}
	var both model.TextBuilder
	both.AddText(first.Text)
	both.Add("\n", model.Span{})
	both.AddText(other.Text)
	return &model.Value{Kind: model.String, Span: first.Span, Text: both.Text(first.Span)}
}

// SaysMore reports whether a node has a text that another, which may be nil, lacks in the same place.
func SaysMore(node, than *model.Value) bool {
	if node.Is(model.String) {
		return node.Str() != than.Str()
	}
	for i, item := range node.Elements() {
		if i >= len(than.Elements()) && SaysMore(item, nil) || i < len(than.Elements()) && SaysMore(item, than.Items[i]) {
			return true
		}
	}
	return slices.ContainsFunc(node.Fields(), func(member model.Member) bool { return SaysMore(member.Value, than.Get(member.Key.Value)) })
}
