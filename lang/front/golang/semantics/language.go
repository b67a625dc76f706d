// Package semantics says what Go's values do: it is the eval.Language of Go, and
// the meaning of each primitive that the lowering uses.
//
// A named type is a class, and a struct a record. A pointer to a struct is that
// record, and a pointer to anything else a record that knows the cell. A map is
// a dict, and a slice or a channel a list.
package semantics

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Name is the language's name in the tables.
const Name ir.Language = "go"

// Value is the picture of a run-time value.
type Value = value.Value

// Language is Go, as the evaluator needs it.
var Language eval.Language = language{}

type language struct{}

var _ eval.Conventions = language{}

var traits = eval.Traits{
	ExplicitReceiver: true, ReplacesAll: true, PrefersText: true, MatchIsList: true, TypesConvert: true, CapitalsExport: true,
	Special: eval.Special{Text: []string{"Error", "String"}, Implicit: []string{"Error", "String", "MarshalJSON"}},
}

func (language) Traits() *eval.Traits { return &traits }

func (language) Exports(module *eval.Module) *Value { return module.Globals.Value() }

func (language) Imported(*eval.Machine, *Value, string, model.Span) *Value { return nil }

// Attribute looks through a pointer, and into the embedded fields of a struct.
func (language) Attribute(m *eval.Machine, v *Value, name string, span model.Span) (found *Value) {
	if pointerOf(v) != nil {
		m.Deeper(func() { found = m.Attr(pointee(m, v), name, span) })
	} else if s := structOf(v); s != nil && s.Type != nil {
		found = promoted(m, v, s.Type, name, span)
	} else if v.Kind == value.Unknown && v.Name == nil && slices.ContainsFunc(v.Taints, value.IsAllArguments) {
		found = argumentNamed(m, v, name, span)
	}
	return found
}

// argumentNamed reads a field of the arguments where generic code has hidden their struct, and with it the tags. It returns nil where no name is alike.
func argumentNamed(m *eval.Machine, arguments *Value, field string, span model.Span) *Value {
	for _, name := range m.DeclaredArguments() {
		if strings.EqualFold(strings.ReplaceAll(name, "_", ""), field) {
			return m.Part(arguments, name, span)
		}
	}
	return nil
}

// promoted returns a member of an embedded field, of the program's own before a library's, or nil.
func promoted(m *eval.Machine, v *Value, t *Type, name string, span model.Span) (found *Value) {
	for _, own := range [...]bool{true, false} {
		for _, field := range t.Fields {
			if !field.Embedded || found != nil || v.Obj.Get(field.Name) == nil {
				continue
			}
			inner := m.Lookup(v.Obj, v, field.Name, span, 0).Present()
			if slices.ContainsFunc(inner.Choices(), func(c *Value) bool { return !own || hasMember(m, c, name, 0) }) {
				m.Deeper(func() { found = m.Attr(inner, name, span) })
			}
		}
	}
	return found
}

// hasMember reports whether a struct of the program's has a field or a method, of its own or promoted.
func hasMember(m *eval.Machine, v *Value, name string, depth int) bool {
	const maxEmbedding = 8
	s := structOf(v)
	switch {
	case s == nil || depth > maxEmbedding || !m.Spend(1):
		return false
	case v.Obj.Get(name) != nil || classOf(v) != nil && classOf(v).Obj.Get(name) != nil:
		return true
	}
	return s.Type != nil && slices.ContainsFunc(s.Fields, func(field Field) bool {
		return field.Embedded && slices.ContainsFunc(v.Obj.Get(field.Name).Choices(), func(c *Value) bool { return hasMember(m, c, name, depth+1) })
	})
}

// Store shows the models a struct that start-up code gives another name, as it does to make an alias of a tool.
func (language) Store(m *eval.Machine, target *Value, field string, v *Value, span model.Span) {
	if field == "Name" && v.Kind == value.Literal && !m.InHandler() && StructType(target) != nil {
		renamed := copyOf(m, target, copying{always: true}, span)
		if renamed != target {
			m.Models().Constructed(renamed.Obj.Put(field, v).Value())
		}
	}
}

// Method runs those of the standard types that are kept as plain values, and those of a named type that is no struct.
func (language) Method(m *eval.Machine, c *eval.Method) (result *Value) {
	switch recv := c.Recv; {
	case recv.Kind == value.Union || recv.Is(value.Module) || recv.Is(value.Class) || structOf(recv) != nil:
		return nil
	case pointerOf(recv) != nil && c.Name == "Interface":
		return recv // A reflect.Value is kept as the value itself.
	case pointerOf(recv) != nil:
		if result = namedMethod(m, pointee(m, recv), c); result == nil {
			m.Deeper(func() { result = m.CallMethod(pointee(m, recv), c.Name, c.Args, c.Span) })
		}
		return result
	case isBuffer(recv):
		return bufferMethod(m, c)
	case recv.Is(value.Pattern):
		return patternMethod(m, c)
	}
	if result = namedMethod(m, c.Recv, c); result == nil {
		result = plainMethod(m, c)
	}
	return result
}

// namedMethod calls the methods of the types that a value may be of, which does not carry its type. It returns nil where there are none.
func namedMethod(m *eval.Machine, v *Value, c *eval.Method) (result *Value) {
	if v.Kind == value.Unknown && v.Hint != value.AString && v.Hint != value.ANumber || v.Name != nil {
		return nil
	}
	var methods *Value
	for _, class := range m.ClassesWith(c.Name) {
		if r := resolve(m, TypeIn(class.Value())); r.Kind != Struct && r.library == nil && slices.ContainsFunc(v.Choices(), r.admits) {
			methods = value.Join(methods, class.Get(c.Name))
		}
	}
	if methods == nil {
		return nil
	}
	args := c.Args
	args.List = append([]*Value{c.Recv}, args.List...)
	return m.Call(methods, args, c.Span)
}

func (language) HasMethod(string) bool { return false }

func (language) Operator(*eval.Machine, ir.Op, *Value, *Value, model.Span) *Value { return nil }

// Construct fills in a composite literal of a named type.
func (language) Construct(m *eval.Machine, class, instance *Value, args value.Args, span model.Span) {
	m.Deeper(func() { fill(m, instance.Obj, resolve(m, TypeIn(class)), args, span) })
}

func (language) Member(string, *Value, model.Span) *Value { return nil }

func (language) Enum(*Value) []*Value { return nil }

func (language) Declared(written *Value) (inner *Value, optional bool) { return written, false }

func (language) Swallows(*eval.Machine, ir.Node) bool { return false }
