package golang

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A server for each transport may put other middleware around the same function. That is one tool, with several ways in.

type toolKey struct {
	kind              sdk.Kind
	name, description string
	own               model.Span
}

// ways holds the functions that lead to a tool's own, each with the code that it passes through.
type ways struct {
	handlers *Value
	chains   [][]model.Span
}

// unwrap makes the innermost function the definition's, and keeps the ways to it.
func (f *family) unwrap(d *sdk.Definition) {
	name, constant := d.Name.Str()
	own, _ := innermost(d.Function, 0)
	if own == nil || !constant {
		return
	}
	key := toolKey{d.Kind, name, d.Description.Or(value.Empty).Render().Value, own.Obj.Span}
	if f.wayByTool[key] == nil {
		f.wayByTool[key] = &ways{}
	}
	w := f.wayByTool[key]
	for _, handler := range d.Function.Choices() {
		f.M.Forget(handler)
		if _, chain := innermost(handler, 0); !slices.ContainsFunc(w.chains, func(known []model.Span) bool { return slices.Equal(known, chain) }) {
			w.handlers, w.chains = value.Join(w.handlers, handler), append(w.chains, chain)
		}
	}
	d.Function, f.ways[d] = own, w
}

// keysOf tells what a call may register by its constant words and its own function. It returns nil where one is not known.
func keysOf(k sdk.Kind, definition, handler *Value) (keys []toolKey) {
	for _, choice := range definition.Present().Choices() {
		if !sdk.HasField(choice, "Name") || !sdk.HasField(choice, "Description") {
			return nil
		}
		name, isNamed := choice.Obj.Get("Name").Str()
		description, isDescribed := choice.Obj.Get("Description").Str()
		for _, fn := range handler.Or(value.Any).Present().Choices() {
			own, _ := innermost(fn, 0)
			if own == nil || !isNamed || !isDescribed {
				return nil
			}
			keys = append(keys, toolKey{k, name, description, own.Obj.Span})
		}
	}
	return keys
}

// isStarted reports whether start-up code registers the same, so that doing it again changes nothing.
func (f *family) isStarted(k sdk.Kind, definition, handler *Value) bool {
	keys := keysOf(k, definition, handler)
	return len(keys) > 0 && !slices.ContainsFunc(keys, func(key toolKey) bool { return !f.started[key] })
}

// innermost returns the one function that every choice of a value is or wraps, or nil, and the code on the ways to it.
func innermost(fn *Value, depth int) (own *Value, chain []model.Span) {
	const maxWrappers, maxChoices = 6, 3
	if len(fn.Choices()) > maxChoices {
		return nil, nil
	}
	for _, choice := range fn.Choices() {
		if !choice.Is(value.Function) {
			return nil, nil
		}
		inner := choice
		chain = append(chain, choice.Obj.Span)
		if wrapped := semantics.Wrapped(choice); wrapped != nil && depth < maxWrappers {
			found, rest := innermost(wrapped, depth+1)
			inner, chain = found.Or(choice), append(chain, rest...)
		}
		if own != nil && own.Obj.Span != inner.Obj.Span {
			return nil, nil
		}
		own = inner
	}
	return own, chain
}

// handlerOf returns what the SDK may call for a definition.
func (f *family) handlerOf(d *sdk.Definition) *Value {
	if w := f.ways[d]; w != nil {
		return w.handlers
	}
	return d.Function
}
