package pydantic

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// noteValidator keeps the fields that a pydantic decorator puts a method in charge of.
func (lib *Library) noteValidator(site *value.Site) {
	fn := site.Args.At(0)
	if site.Decorator && site.Name.Module == "pydantic" && strings.HasSuffix(site.Name.Last, "validator") && fn.Is(value.Function) && site.Callee.Made != nil {
		lib.validators[fn.Obj] = site.Callee.Made.Args
	}
}

// Constructed runs a pydantic model's validators.
func (lib *Library) Constructed(instance *Value) {
	class := instance.Obj.Bases[0]
	if !lib.m.InHandler() || !slices.ContainsFunc(value.DeepTaints(instance), (*value.Taint).Direct) || !DerivesFrom(class, "BaseModel") {
		return
	}
	for _, field := range lib.m.Fields(class) {
		if given := instance.Obj.Get(field.Name); given != nil {
			instance.Obj.Put(field.Name, lib.Validated(field.Type, given, 1))
		}
	}
	for _, method := range lib.validatorsOf(class) {
		names := lib.validators[method.Obj]
		if mode, _ := names.Keyword("mode").Str(); len(names.List) == 0 && mode == "after" {
			lib.m.Validated(func() *Value { return lib.m.Call(method, value.Positional(instance), method.Obj.Span) })
		}
		for _, field := range instance.Obj.Fields {
			if field.V == nil || !slices.ContainsFunc(names.List, func(name *Value) bool { text, _ := name.Str(); return text == field.Name || text == "*" }) {
				continue
			}
			field.V = lib.m.Validated(func() *Value { return lib.m.Call(method, value.Positional(class, field.V), method.Obj.Span) }).Or(field.V)
		}
	}
}

func (lib *Library) validatorsOf(class *Value) []*Value {
	var methods []*Value
	for depth := 0; len(lib.validators) > 0 && class.Is(value.Class) && depth < eval.MaxDepth; depth++ {
		for _, field := range class.Obj.Fields {
			if !field.V.Is(value.Function) {
				continue
			}
			if _, validates := lib.validators[field.V.Obj]; validates {
				methods = append(methods, field.V)
			}
		}
		class = value.Positional(class.Obj.Bases...).At(0)
	}
	return methods
}

// Validated returns an argument as pydantic hands it on for a type that has validators.
func (lib *Library) Validated(t, v *Value, depth int) *Value {
	const maxModels = 4
	switch {
	case t == nil || depth > maxModels || !v.HasArgument() || !lib.m.Spend(1):
		return v
	case t.Is(value.Class) && len(lib.validatorsOf(t)) > 0 && v.Kind == value.Unknown && lib.building < maxModels:
		lib.building++
		defer func() { lib.building-- }()
		return lib.m.Validated(func() *Value { return lib.m.Call(t, value.Args{MoreKeywords: v}, t.Obj.Span) }).Or(v)
	case !t.IsLibrary() || t.Made == nil || !t.Made.Subscript || !slices.Contains([]string{"Annotated", "Optional", "Union"}, t.Name.Last):
		return v
	}
	for _, note := range t.Made.Args.List {
		if !note.IsLibrary() || !note.Name.Called || !strings.HasSuffix(note.Name.Last, "Validator") || note.Made == nil {
			v = lib.Validated(note, v, depth+1)
		} else if fn := note.Made.Args.Either(0, "func"); fn != nil {
			v = lib.m.Validated(func() *Value { return lib.m.Call(fn, value.Positional(v), note.Made.Span) }).Or(v)
		}
	}
	return v
}
