// Package handwritten finds a server that uses no SDK, and spells out the
// protocol's methods. Its tools are found by their shape, and its dispatcher is
// the function that names tools/call.
package handwritten

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

type finder struct{ *sdk.Registry }

// Add gives a registry the finder, which looks only where no SDK was seen.
func Add(r *sdk.Registry) { r.AddFinder(finder{r}.find) }

func (f finder) find(phase eval.Phase) {
	if f.IsServer() {
		return
	}
	var lists, calls, schemas []model.Span
	listMethod, callMethod, schemaKey := sdk.Markers("list-method"), sdk.Markers("call-method"), sdk.Markers("schema-key")
	for _, module := range f.M.Modules {
		lists = append(lists, f.Marks(module.Code.File, listMethod)...)
	}
	for i := 0; len(lists) > 0 && i < len(f.M.Modules); i++ {
		file := f.M.Modules[i].Code.File
		calls, schemas = append(calls, f.Marks(file, callMethod)...), append(schemas, f.Marks(file, schemaKey)...)
	}
	index := f.NewFunctionIndex()
	var dispatcher *value.Object
	for _, mark := range calls {
		if fn := index.Around(mark); fn != nil && dispatcher == nil {
			dispatcher = fn
		}
	}
	for _, mark := range schemas {
		for fn := index.Waiting(mark); fn != nil; fn = index.Waiting(mark) {
			f.M.Enter(fn, phase)
		}
	}
	if !f.HasShaped() || len(lists) == 0 {
		return
	}
	s := f.AddServer(lists[0])
	if dispatcher != nil {
		module := eval.ModuleOf(dispatcher.Value())
		f.M.Do(module, dispatcher.Span, phase, func() {
			f.AddRoute(s, "tools/call", f.M.Callable(dispatcher), f.message, dispatcher.Span).Assumed = true
		})
	}
}

// message returns the arguments for a hand-written dispatcher, going by the names of its parameters.
func (f finder) message(rt *sdk.Route, given *value.Value) value.Args {
	var params []value.Keyword
	for i := 0; given.Kind == value.Ref && i < len(given.Obj.Fields); i++ {
		params = append(params, value.Keyword{Name: given.Obj.Fields[i].Name, Value: given.Obj.Fields[i].V})
	}
	object := func(fields ...value.Keyword) *value.Value {
		v := f.Reader.Record(rt.Span, fields...)
		if !f.M.Traits().KeysAreAttributes {
			v.Obj.Kind = value.Dict
		}
		return v
	}
	fields := append(slices.Clone(params), value.Keyword{Name: "params", Value: object(params...)}, value.Keyword{Name: "method", Value: value.OfString("tools/call", rt.Span)})
	whole := object(fields[len(params):]...)
	args := value.Args{More: value.Any}
	for i, p := range f.M.Signature(rt.Function) {
		v := whole
		if j := slices.IndexFunc(fields, func(field value.Keyword) bool { return field.Name == p.Name }); j >= 0 {
			v = fields[j].Value
		} else if i > 0 && p.Name != "" || strings.Contains(p.Name, "id") {
			v = value.Any
		}
		args.List = append(args.List, v)
	}
	return args
}
