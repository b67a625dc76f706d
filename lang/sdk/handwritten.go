package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A server with no SDK spells out the protocol's methods. Its tools are then
// found by their shape, and its dispatcher is the function that names tools/call.

// readHandwritten looks for such a server. It is for a package in which no SDK was seen.
func (r *Registry) readHandwritten(phase eval.Phase) {
	var lists, calls, schemas []model.Span
	listMethod, callMethod, schemaKey := markers("list-method"), markers("call-method"), markers("schema-key")
	for _, module := range r.m.Modules {
		lists = append(lists, r.marks(module.Code.File, listMethod)...)
	}
	for i := 0; len(lists) > 0 && i < len(r.m.Modules); i++ {
		file := r.m.Modules[i].Code.File
		calls, schemas = append(calls, r.marks(file, callMethod)...), append(schemas, r.marks(file, schemaKey)...)
	}
	index := r.newIndex()
	var dispatcher *value.Object
	for _, mark := range calls {
		if fn := index.around(mark); fn != nil && dispatcher == nil {
			dispatcher = fn
		}
	}
	for _, mark := range schemas {
		for fn := index.waiting(mark); fn != nil; fn = index.waiting(mark) {
			r.m.Enter(fn, phase)
		}
	}
	if len(r.shaped) == 0 || len(lists) == 0 {
		return
	}
	s := &server{span: lists[0], certain: true}
	r.servers = append(r.servers, s)
	if dispatcher != nil {
		module := eval.ModuleOf(dispatcher.Value())
		r.m.Do(module, dispatcher.Span, phase, func() {
			r.routes = append(r.routes, &route{server: s, kind: tool, fn: r.m.Callable(dispatcher), convention: withMessage, span: dispatcher.Span, module: module})
		})
	}
}

// message returns the arguments for a hand-written dispatcher, going by the names of its parameters.
func (r *Registry) message(rt *route, params []value.Keyword) value.Args {
	object := func(fields ...value.Keyword) *Value {
		v := r.record(rt.span, fields...)
		if r.inPython() {
			v.Obj.Kind = value.Dict
		}
		return v
	}
	fields := append(slices.Clone(params), value.Keyword{Name: "params", Value: object(params...)}, value.Keyword{Name: "method", Value: value.OfString("tools/call", rt.span)})
	whole := object(fields[len(params):]...)
	args := value.Args{More: value.Any}
	for i, p := range r.m.Signature(rt.fn) {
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

// noteOwnDecorator takes the method "tool" of a class that speaks the protocol itself for the SDK's.
func (r *Registry) noteOwnDecorator(callee, fn *Value, span model.Span) {
	if !fn.Is(value.Function) || !callee.Is(value.Function) || callee.Made == nil {
		return
	}
	class := eval.OwnerOf(callee.Obj)
	if class == nil || class.Obj.Get("tool").Or(value.Any).Obj != callee.Obj || !strings.Contains(class.Obj.Span.Source(), "tools/list") {
		return
	}
	s := r.serverOf(callee.Made.From, &value.Site{Name: r.m.Library("mcp").Name, Span: class.Obj.Span})
	d := r.newDefinition(tool, s, span)
	d.fn = fn
	r.completePython(d)
	r.add(d)
}
