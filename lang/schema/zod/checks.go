package zod

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// What a schema checks by running code cannot be said in JSON Schema. That code
// is run on the arguments before the handler, as the library would run it.

// Refined runs the checks of a zod schema or shape, and returns the value as its transforms leave it.
func (lib *Library) Refined(schema, v *Value, depth int) *Value {
	if schema == nil || v == nil || depth > wire.MaxDepth || !lib.m.InHandler() || !lib.runsCode(schema, 0) || !lib.m.Spend(1) {
		return v
	}
	if schema.Is(value.Record) {
		return lib.refinedFields(schema, v, depth)
	}
	l := lastLink(schema)
	if l.of == nil {
		return lib.refinedInside(l, v, depth)
	}
	return lib.checked(l, lib.Refined(l.of, v, depth+1), depth)
}

// checked applies one method of a schema, or one step of a pipe.
func (lib *Library) checked(l link, v *Value, depth int) *Value {
	arg := l.args.At(0)
	call := func(args ...*Value) *Value {
		return lib.m.Validated(func() *Value { return lib.m.Call(arg, value.Positional(args...), l.span) })
	}
	reject := lib.m.Rejection(l.span)
	context := lib.reader.Record(l.span, value.Keyword{Name: "addIssue", Value: reject})
	switch {
	case formatOf(l.name) != "":
		c := lib.converter(l.span)
		lib.m.Validate(v, c.With(c.Object(), "pattern", c.Str(formatOf(l.name))))
	case arg == nil:
	case l.name == "refine" || l.name == "check" && l.of == nil:
		lib.m.Holds(call(v))
	case l.name == "superRefine":
		call(v, context)
	case l.name == "transform":
		return call(v, context).Or(v)
	case l.name == "pipe" && IsSchema(arg):
		return lib.Refined(arg, lib.m.Validate(v, lib.jsonSchema(arg)), depth+1)
	case l.name == "test" && l.args.At(len(l.args.List)-1).Is(value.Function):
		arg = l.args.At(len(l.args.List) - 1)
		lib.m.Holds(call(v))
	case l.name == "regex" || l.name == "pattern" || l.name == "matches":
		lib.m.Holds(lib.m.CallMethod(arg, "test", value.Positional(v), l.span))
	case l.name == "startsWith" || l.name == "endsWith":
		lib.m.Holds(lib.m.CallMethod(v, l.name, value.Positional(arg), l.span))
	case l.name == "extend" || l.name == "merge" || l.name == "keys" || l.name == "shape":
		return lib.Refined(arg, v, depth+1)
	}
	return v
}

func (lib *Library) refinedInside(l link, v *Value, depth int) *Value {
	switch l.name {
	case "array":
		item := lib.m.Argument(v, "[]", l.span)
		if changed := lib.Refined(l.args.At(0), item, depth+1); changed != item {
			list := lib.m.NewList(l.span, changed)
			list.Obj.Inexact = true
			return list
		}
		return v
	case "preprocess":
		return lib.Refined(l.args.At(1), v, depth+1)
	case "pipe":
		for _, step := range l.args.List {
			v = lib.Refined(step, v, depth+1)
		}
		return v
	}
	if isCheck(l.name) {
		return lib.checked(l, v, depth)
	}
	return lib.Refined(l.args.At(0), v, depth+1)
}

func (lib *Library) refinedFields(shape, v *Value, depth int) *Value {
	result := v
	lib.m.Spend(len(shape.Obj.Fields) / 8)
	for _, field := range shape.Obj.Fields {
		if !lib.runsCode(field.V, 0) {
			continue
		}
		given := lib.m.Attribute(v, field.Name)
		if changed := lib.Refined(field.V, given, depth+1); changed != given {
			if result == v {
				result = lib.m.NewObject(value.Record, shape.Obj.Span).Value()
				result.Obj.Bases = []*Value{v}
			}
			result.Obj.Put(field.Name, changed)
		}
	}
	return result
}

// runsCode reports whether a schema or shape has a check that its JSON Schema leaves out.
func (lib *Library) runsCode(schema *Value, depth int) bool {
	switch {
	case !schema.Is(value.Record) && !IsSchema(schema):
		return false
	case depth > wire.MaxDepth && schema.Made != nil:
		lib.reader.CutShort(schema.Made.Span)
		return false
	}
	known, seen := lib.checking[schema]
	if seen {
		return known
	}
	lib.checking[schema] = false
	inner := func(v *Value) bool { return lib.runsCode(v, depth+1) }
	if schema.Is(value.Record) {
		known = slices.ContainsFunc(schema.Obj.Fields, func(f *value.Field) bool { return !f.V.Is(value.Record) && inner(f.V) })
	} else {
		l := lastLink(schema)
		known = isCheck(l.name) || inner(l.of) || slices.ContainsFunc(l.args.List, inner)
	}
	lib.checking[schema] = known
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
