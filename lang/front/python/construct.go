package python

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func (language) Construct(m *eval.Machine, class, instance *value.Value, args value.Args, span model.Span) {
	runCreation(m, class, args, span)
	initialize(m, class, instance, args, span)
	runAsThread(m, class, instance, span)
}

// runCreation runs what Python calls before __init__: the metaclass's __call__, and __new__.
func runCreation(m *eval.Machine, class *value.Value, args value.Args, span model.Span) {
	var meta *value.Value
	if given := eval.ClassKeyword(class, "metaclass"); given.Is(value.Class) {
		meta = given.Obj.Get("__call__")
	}
	for _, hook := range [...]*value.Value{meta, class.Obj.Get("__new__")} {
		if hook.Is(value.Function) && m.InHandler() && !eval.IsActive(hook) {
			m.Optionally(func() *value.Value { return m.CallFunction(hook.Obj, class, args, span) })
		}
	}
}

// initialize runs a Python class's __init__. A class without one is taken for a dataclass or model.
func initialize(m *eval.Machine, class, instance *value.Value, args value.Args, span model.Span) {
	init := m.SpecialMethod(instance, "__init__", span)
	if init != nil {
		m.Call(init, args, span)
		return
	}
	for _, base := range eval.ForeignBases(class) {
		site := &value.Site{Name: base.Name.Result().Child("__init__"), Callee: base, Recv: instance, Args: args, Span: span}
		if checked := m.Models().Call(site); checked != nil && checked.Kind == value.Unknown {
			instance.Obj.Bases = append(instance.Obj.Bases, checked)
			args.MoreKeywords = nil
		}
	}
	m.ConstructForeign(class, args, span)
	m.FillFields(class, instance.Obj, args, span)
	m.Models().Constructed(instance)
	for _, name := range [...]string{"__post_init__", "model_post_init"} {
		if hook := m.SpecialMethod(instance, name, span); hook != nil {
			m.Call(hook, value.Args{}, span)
		}
	}
}

// runAsThread runs the body of a Python class that derives from a thread or a process, which start() would.
func runAsThread(m *eval.Machine, class, instance *value.Value, span model.Span) {
	if m.InHandler() && class.Obj.Get("run") != nil && slices.ContainsFunc(eval.ForeignBases(class), func(base *value.Value) bool {
		return eval.IsListed("thread-classes", base.Name.Last)
	}) {
		m.RunSpecial(instance, "run", span)
	}
}

func (language) Member(name string, v *value.Value, span model.Span) *value.Value {
	if v.IsLibrary() && v.Name.Text == "enum.auto()" {
		return value.OfString(strings.ToLower(name), span)
	}
	return nil
}

func (language) Enum(class *value.Value) []*value.Value {
	if !slices.ContainsFunc(eval.ForeignBases(class), func(base *value.Value) bool { return base.Name.Module == "enum" }) {
		return nil
	}
	members := []*value.Value{}
	for _, field := range class.Obj.Fields {
		if field.V != nil && field.V.Kind != value.Getter && !field.V.Is(value.Function) && !strings.HasPrefix(field.Name, "_") {
			members = append(members, field.V)
		}
	}
	if len(members) == 0 {
		return nil
	}
	return members
}

// Declared takes a type out of Optional, Annotated and a union with None.
func (language) Declared(written *value.Value) (inner *value.Value, optional bool) {
	t := written
	for t.IsLibrary() && t.Made != nil && t.Made.Subscript && slices.Contains([]string{"Optional", "Annotated", "Union"}, t.Name.Last) {
		i := slices.IndexFunc(t.Made.Args.List, func(arg *value.Value) bool { return arg.Kind != value.None })
		if i < 0 {
			break
		}
		t = t.Made.Args.List[i]
	}
	return t, t != written && written.Name.Last != "Annotated"
}
