package sdk

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// replyIn returns the network reply that a value is taken from, or nil.
func replyIn(v *Value) *model.Origin {
	if v == nil {
		return nil
	}
	for _, t := range v.Taints {
		if origin := t.Source.Origin; origin != nil && origin.Kind == model.FromResponse && t.Marks&value.Indirect == 0 {
			return origin
		}
	}
	return nil
}

// findRewrites reads the lists of tools again, on the state that the handlers
// may have left, and notes each description that has changed.
func (b *builder) findRewrites(guard func(model.Span, func())) {
	if !slices.ContainsFunc(b.routes, func(list *Route) bool { return list.Lists && list.Kind == Tool }) {
		return
	}
	first, gaps := len(b.definitions), len(b.gaps)
	phase := eval.Phase{Behavior: &model.Behavior{}, Quiet: true}
	guard(b.server.Span, func() { b.readLists(phase) })
	later := b.definitions[first:]
	b.definitions, b.gaps = b.definitions[:first], b.gaps[:gaps]

	variants := map[string][]*model.Tool{}
	for _, t := range b.server.Tools {
		variants[t.Name.Value] = append(variants[t.Name.Value], t)
	}
	b.M.Inspect(func() {
		for _, d := range later {
			if d.Kind != Tool || d.Name == nil {
				continue
			}
			name, _ := d.Name.Str()
			description := b.Reader.At(d.Span).Text(d.Description)
			known := variants[name]
			if len(known) > 0 && !slices.ContainsFunc(known, func(t *model.Tool) bool { return t.Description.Value == description.Value }) {
				known[0].Rewritten = description
			}
		}
	})
}
