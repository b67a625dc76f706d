package wire

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// either converts a choice of objects to one that has the members of all. A flag that they disagree on is unknown.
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
				c.Prefer(all.Members[i].Value, member.Value)
			}
		}
	}
	all.Open = true
	return all
}

// Prefer returns the first of two nodes that the model may be given. It keeps the other, if that has other words, for TakeOthers.
func (r *Reader) Prefer(first, other *model.Value) *model.Value {
	if SaysMore(other, first) {
		r.others = append(r.others, other)
	}
	return first
}

// TakeOthers returns the nodes that Prefer has passed over since it was last asked.
func (r *Reader) TakeOthers() []*model.Value {
	others := r.others
	r.others = nil
	return others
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
