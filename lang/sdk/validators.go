package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/value"
)

// What a schema checks by running code cannot be said in JSON Schema. That code
// is run on the arguments before the handler, as the library would run it.

// maxValidatorDepth bounds the nesting of schemas and models that is searched for validators.
const maxValidatorDepth = 24

// refined runs the checks of a zod schema or shape, and returns the value as its transforms leave it.
func (r *Registry) refined(schema, v *Value, depth int) *Value {
	if schema == nil || v == nil || depth > maxValidatorDepth || !r.m.InHandler() || !r.runsCode(schema, 0) || !r.m.Spend(1) {
		return v
	}
	if schema.Is(value.Record) {
		return r.refinedFields(schema, v, depth)
	}
	l := lastLink(schema)
	if l.of == nil {
		return r.refinedInside(l, v, depth)
	}
	return r.checked(l, r.refined(l.of, v, depth+1), depth)
}

// checked applies one method of a schema, or one step of a pipe.
func (r *Registry) checked(l link, v *Value, depth int) *Value {
	arg := l.args.At(0)
	call := func(args ...*Value) *Value {
		return r.m.Validated(func() *Value { return r.m.Call(arg, value.Positional(args...), l.span) })
	}
	reject := r.m.Rejection(l.span)
	context := r.record(l.span, value.Keyword{Name: "addIssue", Value: reject})
	switch {
	case formatOf(l.name) != "":
		c := r.converter(l.span)
		r.m.Validate(v, c.with(c.object(), "pattern", c.str(formatOf(l.name))))
	case arg == nil:
	case l.name == "refine" || l.name == "check" && l.of == nil:
		r.m.Holds(call(v))
	case l.name == "superRefine":
		call(v, context)
	case l.name == "transform":
		return call(v, context).Or(v)
	case l.name == "pipe" && isSchema(arg):
		return r.refined(arg, r.m.Validate(v, r.jsonSchema(arg)), depth+1)
	case l.name == "test" && l.args.At(len(l.args.List)-1).Is(value.Function):
		arg = l.args.At(len(l.args.List) - 1)
		r.m.Holds(call(v))
	case l.name == "regex" || l.name == "pattern" || l.name == "matches":
		r.m.Holds(r.m.CallMethod(arg, "test", value.Positional(v), l.span))
	case l.name == "startsWith" || l.name == "endsWith":
		r.m.Holds(r.m.CallMethod(v, l.name, value.Positional(arg), l.span))
	case l.name == "extend" || l.name == "merge" || l.name == "keys" || l.name == "shape":
		return r.refined(arg, v, depth+1)
	}
	return v
}

func (r *Registry) refinedInside(l link, v *Value, depth int) *Value {
	switch l.name {
	case "array":
		item := r.m.Argument(v, "[]", l.span)
		if changed := r.refined(l.args.At(0), item, depth+1); changed != item {
			list := r.m.NewList(l.span, changed)
			list.Obj.Inexact = true
			return list
		}
		return v
	case "preprocess":
		return r.refined(l.args.At(1), v, depth+1)
	case "pipe":
		for _, step := range l.args.List {
			v = r.refined(step, v, depth+1)
		}
		return v
	}
	if isCheck(l.name) {
		return r.checked(l, v, depth)
	}
	return r.refined(l.args.At(0), v, depth+1)
}

func (r *Registry) refinedFields(shape, v *Value, depth int) *Value {
	result := v
	r.m.Spend(len(shape.Obj.Fields) / 8)
	for _, field := range shape.Obj.Fields {
		if !r.runsCode(field.V, 0) {
			continue
		}
		given := r.m.Attribute(v, field.Name)
		if changed := r.refined(field.V, given, depth+1); changed != given {
			if result == v {
				result = r.m.NewObject(value.Record, shape.Obj.Span).Value()
				result.Obj.Bases = []*Value{v}
			}
			result.Obj.Put(field.Name, changed)
		}
	}
	return result
}

// runsCode reports whether a schema or shape has a check that its JSON Schema leaves out.
func (r *Registry) runsCode(schema *Value, depth int) bool {
	switch {
	case schema == nil || depth > maxValidatorDepth:
		return false
	case !schema.Is(value.Record) && !isSchema(schema):
		return false
	}
	known, seen := r.checking[schema]
	if seen {
		return known
	}
	r.checking[schema] = false
	inner := func(v *Value) bool { return r.runsCode(v, depth+1) }
	if schema.Is(value.Record) {
		known = slices.ContainsFunc(schema.Obj.Fields, func(f *value.Field) bool { return !f.V.Is(value.Record) && inner(f.V) })
	} else {
		l := lastLink(schema)
		known = isCheck(l.name) || inner(l.of) || slices.ContainsFunc(l.args.List, inner)
	}
	r.checking[schema] = known
	return known
}

func isCheck(name string) bool {
	return slices.Contains(list("schema-checks"), name) || formatOf(name) != ""
}

// formatOf returns a pattern that every string of a format matches, or "".
func formatOf(name string) string {
	formats := list("schema-formats")
	if i := slices.Index(formats, name); i >= 0 {
		return formats[i+slices.IndexFunc(formats[i:], func(word string) bool { return word[0] == '^' })]
	}
	return ""
}

// validatedByHand runs a library that checks a value against plain JSON Schema. It returns nil for any other call.
func (r *Registry) validatedByHand(site *value.Site) *Value {
	if site.Name.Module != "jsonschema" && site.Name.Module != "ajv" || !r.m.InHandler() {
		return nil
	}
	v, schema := site.Args.Either(0, "instance"), site.Args.Either(1, "schema")
	switch made := site.Callee.Made; {
	case site.Name.Called && site.Name.Last == "compile" && made != nil:
		schema = made.Args.At(0)
	case site.Name.Last != "validate":
		return nil
	case site.Name.Module == "ajv":
		v, schema = schema, v
	}
	if v == nil || schema == nil || schema.Kind != value.Ref {
		return nil
	}
	node := r.converter(site.Span).json(schema, 0)
	validate := func() *Value { return r.m.Validate(v, node) }
	if site.Name.Module == "ajv" {
		_, passed := r.m.Tested(validate)
		return passed
	}
	validate()
	return value.Null
}

// noteValidator keeps the fields that a pydantic decorator puts a method in charge of.
func (r *Registry) noteValidator(site *value.Site) {
	fn := site.Args.At(0)
	if site.Decorator && site.Name.Module == "pydantic" && strings.HasSuffix(site.Name.Last, "validator") && fn.Is(value.Function) && site.Callee.Made != nil {
		r.validators[fn.Obj] = site.Callee.Made.Args
	}
}

// Constructed implements eval.Models. It runs a pydantic model's validators.
func (r *Registry) Constructed(instance *Value) {
	class := instance.Obj.Bases[0]
	if !r.m.InHandler() || !slices.ContainsFunc(value.DeepTaints(instance), (*value.Taint).Direct) || !derivesFrom(class, "BaseModel") {
		return
	}
	for _, field := range r.m.Fields(class) {
		if given := instance.Obj.Get(field.Name); given != nil {
			instance.Obj.Put(field.Name, r.validated(field.Type, given, 1))
		}
	}
	for _, method := range r.validatorsOf(class) {
		names := r.validators[method.Obj]
		if mode, _ := names.Keyword("mode").Str(); len(names.List) == 0 && mode == "after" {
			r.m.Validated(func() *Value { return r.m.Call(method, value.Positional(instance), method.Obj.Span) })
		}
		for _, field := range instance.Obj.Fields {
			if field.V == nil || !slices.ContainsFunc(names.List, func(name *Value) bool { text, _ := name.Str(); return text == field.Name || text == "*" }) {
				continue
			}
			field.V = r.m.Validated(func() *Value { return r.m.Call(method, value.Positional(class, field.V), method.Obj.Span) }).Or(field.V)
		}
	}
}

func (r *Registry) validatorsOf(class *Value) []*Value {
	var methods []*Value
	for depth := 0; len(r.validators) > 0 && class.Is(value.Class) && depth < maxValidatorDepth; depth++ {
		for _, field := range class.Obj.Fields {
			if !field.V.Is(value.Function) {
				continue
			}
			if _, validates := r.validators[field.V.Obj]; validates {
				methods = append(methods, field.V)
			}
		}
		class = value.Positional(class.Obj.Bases...).At(0)
	}
	return methods
}

// validated returns an argument as pydantic hands it on for a type that has validators.
func (r *Registry) validated(t, v *Value, depth int) *Value {
	const maxModels = 4
	switch {
	case t == nil || depth > maxModels || !v.HasArgument() || !r.m.Spend(1):
		return v
	case t.Is(value.Class) && len(r.validatorsOf(t)) > 0 && v.Kind == value.Unknown && r.building < maxModels:
		r.building++
		defer func() { r.building-- }()
		return r.m.Validated(func() *Value { return r.m.Call(t, value.Args{MoreKeywords: v}, t.Obj.Span) }).Or(v)
	case !t.IsLibrary() || t.Made == nil || !t.Made.Subscript || !slices.Contains([]string{"Annotated", "Optional", "Union"}, t.Name.Last):
		return v
	}
	for _, note := range t.Made.Args.List {
		if !note.IsLibrary() || !note.Name.Called || !strings.HasSuffix(note.Name.Last, "Validator") || note.Made == nil {
			v = r.validated(note, v, depth+1)
		} else if fn := note.Made.Args.Either(0, "func"); fn != nil {
			v = r.m.Validated(func() *Value { return r.m.Call(fn, value.Positional(v), note.Made.Span) }).Or(v)
		}
	}
	return v
}
