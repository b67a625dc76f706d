// Package zod models zod, and valibot, joi, yup and TypeBox, which are used in
// the same way. A schema is kept as the chain of calls that built it, and read
// only when something needs it.
package zod

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/value"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// Value is the interpreter's picture of a run-time value.
type Value = value.Value

var sections = sync.OnceValue(func() map[string][]string { return table.Sections("engine/zod.txt") })

func list(section string) []string { return sections()[section] }

// A Library is the model for one machine.
type Library struct {
	m       *eval.Machine
	reader  *wire.Reader
	schemas map[*value.Made]*model.Value
	// checking caches runsCode.
	checking map[*Value]bool
}

// New returns the model, and adds it to the reader's libraries.
func New(reader *wire.Reader) *Library {
	lib := &Library{m: reader.M, reader: reader, schemas: map[*value.Made]*model.Value{}, checking: map[*Value]bool{}}
	reader.Libraries = append(reader.Libraries, lib)
	return lib
}

type converter struct{ *wire.Converter }

func (lib *Library) converter(span model.Span) converter { return converter{lib.reader.At(span)} }

// Input implements wire.Library, for a shape: an object of schemas that is not itself JSON Schema.
func (*Library) Input(c *wire.Converter, v *Value) *model.Value {
	if isPlain(v) && v.Obj.Get("type").Or(value.Any).Kind != value.Literal && !isPlain(v.Obj.Get("properties")) {
		return converter{c}.shape(v, 0)
	}
	return nil
}

func isPlain(v *Value) bool { return v.Is(value.Record) || v.Is(value.Dict) }

// Nested implements wire.Library.
func (*Library) Nested(c *wire.Converter, v *Value, depth int) *model.Value {
	if IsSchema(v) {
		return converter{c}.schema(v, depth)
	}
	return nil
}

// A link is one call of such a chain.
type link struct {
	name string
	args value.Args
	// of is the schema whose method it is, and nil for the first call.
	of   *Value
	span model.Span
}

// IsSchema reports whether a value was built by a schema library.
func IsSchema(v *Value) bool {
	if !v.IsLibrary() || v.Made == nil || !v.Made.Call {
		return false
	}
	return slices.Contains(list("schema-libraries"), v.Name.Module) || strings.Contains(v.Name.Text, ".z.") || strings.Contains(v.Name.Text, ".zod.")
}

func lastLink(v *Value) link {
	l := link{name: v.Name.Last, args: v.Made.Args, span: v.Made.Span}
	if callee := v.Made.From; callee != nil && callee.Made != nil && IsSchema(callee.Made.From) {
		l.of = callee.Made.From
	}
	return l
}

// jsonSchema returns a schema as JSON Schema.
func (lib *Library) jsonSchema(v *Value) *model.Value {
	if v.Made == nil {
		return lib.converter(model.Span{}).schema(v, 0)
	}
	if lib.schemas[v.Made] == nil {
		lib.schemas[v.Made] = lib.converter(v.Made.Span).schema(v, 0)
	}
	return lib.schemas[v.Made]
}

func isOptional(v *Value, depth int) bool {
	if v == nil || !IsSchema(v) || depth > wire.MaxDepth {
		return false
	}
	l := lastLink(v)
	name, inner := l.kind()
	switch name {
	case "optional", "nullish", "default", "prefault", "catch":
		return true
	case "array", "nonoptional":
		return false
	case "preprocess":
		return isOptional(l.args.At(1), depth+1)
	}
	return isOptional(l.of.Or(inner.Get("innerType")), depth+1)
}

// definitionFields are the fields of the object that an inlined zod passes to its classes.
type definitionFields struct{ *value.Object }

// Get returns a field, or nil.
func (f definitionFields) Get(name string) *Value {
	if f.Object == nil {
		return nil
	}
	return f.Object.Get(name)
}

// kind returns what a link does, in the words of zod's functions, and the definition if it calls an inlined class.
func (l link) kind() (string, definitionFields) {
	name, isClass := strings.CutPrefix(l.name, "Zod")
	if isClass && l.args.At(0).Is(value.Record) {
		return strings.ToLower(name), definitionFields{l.args.At(0).Obj}
	}
	return strings.ToLower(name), definitionFields{}
}
