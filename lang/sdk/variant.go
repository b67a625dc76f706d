package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A variant tells two registrations of one name apart.
type variant struct {
	kind                           Kind
	name, description, annotations string
	handler                        model.Span
}

// sharing returns what the variants of a name must have in common for one run of their code to serve all.
func (key variant) sharing(schema *model.Value) variant {
	key.description, key.annotations = "", ""
	for _, member := range schema.Get("properties").Fields() {
		key.annotations += member.Key.Value + ","
	}
	return key
}

func (d *Definition) handlerSpan() model.Span {
	fn := d.Function
	if d.Route != nil {
		fn = d.Route.Function
	}
	if fn = eval.Unwrap(fn); fn != nil && fn.Kind == value.Ref {
		return fn.Obj.Span
	}
	return model.Span{}
}

// outline spells the keys of an object and its scalar values.
func outline(node *model.Value) string {
	var text strings.Builder
	for _, member := range node.Fields() {
		text.WriteString(member.Key.Value + "=" + member.Value.Text.Value + member.Value.Get("description").Str() + ",")
	}
	return text.String()
}

// withoutSubsumed drops each variant of a tool that says and takes no more than another with the same code.
func withoutSubsumed(tools []*model.Tool) []*model.Tool {
	const compared = 64
	byName, subsumed := map[string][]*model.Tool{}, map[*model.Tool]bool{}
	for _, t := range tools {
		peers := byName[t.Name.Value]
		for _, peer := range peers[:min(len(peers), compared)] {
			if !subsumed[peer] && !subsumed[t] {
				subsumed[t] = includes(peer, t)
				subsumed[peer] = !subsumed[t] && includes(t, peer)
			}
		}
		byName[t.Name.Value] = append(peers, t)
	}
	return slices.DeleteFunc(tools, func(t *model.Tool) bool { return subsumed[t] })
}

func includes(whole, part *model.Tool) bool {
	if whole.Handler == nil || part.Handler == nil || whole.Handler.Span != part.Handler.Span ||
		outline(whole.Definition.Get("annotations")) != outline(part.Definition.Get("annotations")) {
		return false
	}
	return strings.Contains(whole.Description.Value, part.Description.Value) && !slices.ContainsFunc(part.Parameters(), func(p model.Member) bool {
		other := whole.InputSchema.Get("properties", p.Key.Value)
		return other == nil || outline(other) != outline(p.Value)
	})
}

// spellings returns the names that a value can be. Where the operator may rename
// a tool or put a prefix on it, the tool is the same and the default spelling is enough.
func spellings(name *Value) (names []*Value, complete bool) {
	pieces := slices.Clone(name.Pieces())
	if plain := pieces[0].Filter(func(choice *Value) bool { return !isSetting(choice) }); plain != nil && plain != pieces[0] {
		pieces[0] = plain
		name = value.Splice(pieces...)
	}
	return name.Strings()
}

// isSetting reports whether all that is unknown about a value comes from the operator.
func isSetting(v *Value) bool {
	return len(v.Taints) > 0 && v.Kind != value.Literal && !slices.ContainsFunc(v.Taints, func(t *value.Taint) bool {
		return t.Source.Origin == nil || t.Source.Origin.Kind != model.FromEnvironment
	})
}
