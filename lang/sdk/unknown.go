package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// An SDK's next release may add a way to register. What the tables do not know
// must then end in a gap, and not pass in silence.

// noteUnknownCall marks the list as incomplete where a server's method that has no role is handed a definition.
func (r *Registry) noteUnknownCall(site *value.Site) {
	if !isServerMethod(site.Name) || site.Name.Listed() || slices.Contains(Listed("known-methods"), site.Name.Last) {
		return
	}
	if slices.ContainsFunc(site.Args.Values(), func(arg *Value) bool { return r.mayDefine(arg, 1) }) {
		r.Incomplete(site.Span, "the server's method %s, which is not known, is handed a function or a definition", site.Name.Last)
	}
}

// noteUnknownOptions does the same for the named arguments of a server's constructor.
func (r *Registry) noteUnknownOptions(site *value.Site) {
	for _, keyword := range site.Args.Keywords {
		isKnown := strings.HasPrefix(keyword.Name, "on_") || slices.Contains(Listed("known-options"), keyword.Name) || slices.Contains(Listed("dynamic-options"), keyword.Name)
		if !isKnown && r.mayDefine(keyword.Value, 1) {
			r.Incomplete(site.Span, "the server's option %s, which is not known, is given a function or a definition", keyword.Name)
		}
	}
}

// isServerMethod reports whether a name is that of a method of a server or of its parts, or of the decorator that one returns.
func isServerMethod(name *calls.Name) bool {
	made, rest, found := strings.Cut(strings.TrimSuffix(name.Text, "()"), "().")
	return found && name.Resolved() && !strings.Contains(rest, "()") && (isServerRole(Role(made[strings.LastIndexByte(made, '.')+1:])) || name.HasRole(isServerRole))
}

// mayDefine reports whether a value is code, has words for the model, or holds such a value as far down as depth.
func (r *Registry) mayDefine(v *Value, depth int) bool {
	inner := func(held *Value) bool { return depth > 0 && r.mayDefine(held, depth-1) }
	return slices.ContainsFunc(v.Choices(), func(choice *Value) bool {
		switch o := choice.Obj; {
		case choice.Kind != value.Ref:
			return WrappedFunction(choice) != nil || choice.IsLibrary() && choice.Made != nil && choice.Made.Args.Keyword("description") != nil
		case o.Kind == value.Function || o.Get("description") != nil:
			return true
		case len(o.Bases) > 0 && o.Bases[0].Is(value.Class):
			return slices.ContainsFunc(eval.ForeignBases(o.Bases[0]), func(base *Value) bool { return r.IsMCP(base.Name) })
		default:
			return o.Kind <= value.List && (slices.ContainsFunc(o.Items, inner) || slices.ContainsFunc(o.Fields, func(f *value.Field) bool { return inner(f.V) }))
		}
	})
}

// storeInTable reads a tool that is written straight into the SDK's own table.
func (r *Registry) storeInTable(s *Server, key, v *Value, span model.Span) {
	if _, named := key.Strings(); !named || slices.ContainsFunc(v.Present().Choices(), func(choice *Value) bool { return !choice.Is(value.Record) && WrappedFunction(choice) == nil }) {
		r.Incomplete(span, "tools are written straight into the SDK's table")
		return
	}
	r.RegisterValue(Tool, s, v, key, span)
}

// redescribe notes that start-up code gives a registered definition another description.
func (r *Registry) redescribe(handle, description *Value, span model.Span) {
	found := false
	for _, d := range slices.Clone(r.definitions) {
		if isHandleOf(handle, d) {
			changed := *d
			changed.Description, changed.FromDocstring, changed.replaces, found = description, false, true, true
			r.Add(&changed)
		}
	}
	if !found {
		r.Incomplete(span, "a description is replaced here, and it is not known whose")
	}
}

// isHandleOf reports whether a value is what a definition's registration returned, or was looked up by its name.
func isHandleOf(handle *Value, d *Definition) bool {
	if handle.Made == nil || d.replaces {
		return false
	}
	name, constant := d.Name.Str()
	key, _ := handle.Made.Args.At(0).Str()
	return handle.Made.Span == d.Site || constant && (key == name || handle.Name.Last == name)
}
