package semantics

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/builtin"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/library"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// maxNested bounds the structs within structs that are made, copied or decoded at once.
const maxNested = 4

// A structure is the Data of a record that stands for a struct.
type structure struct {
	// Type is nil for a library's struct, and for one whose literal does not name its type.
	*Type
	// isAddressed is set once there is a pointer to it. From then on it is taken for that pointer, and is not copied.
	isAddressed bool
}

// IsLabel implements eval.Label.
func (*structure) IsLabel() {}

func structOf(v *Value) *structure {
	if !v.Is(value.Record) {
		return nil
	}
	s, _ := v.Obj.Data.(*structure)
	return s
}

// StructType returns the type of a struct of the program's, and nil for any other value.
func StructType(v *Value) *Type {
	if s := structOf(v); s != nil {
		return s.Type
	}
	return nil
}

func classOf(v *Value) *Value {
	if bases := v.Obj.Bases; len(bases) > 0 && bases[0].Is(value.Class) {
		return bases[0]
	}
	return nil
}

// NewRecord returns a library's struct that is kept field by field. Any other member is the library's, as of the value instance.
func NewRecord(m *eval.Machine, instance *Value, fields []value.Keyword, span model.Span) *Value {
	o := m.NewObject(value.Record, span)
	o.Data, o.Bases = &structure{}, instance.Choices()
	for _, field := range fields {
		m.SetField(o, field.Name, value.OfString(field.Name, field.Span), field.Value, false)
	}
	return o.Value()
}

// RecordOf is NewRecord for a literal.
func RecordOf(m *eval.Machine, site *value.Site) *Value {
	bare := *site
	bare.Args = value.Args{}
	return NewRecord(m, library.Result(&bare), site.Args.Keywords, site.Span)
}

// LibraryOf returns the instance that NewRecord was given, or nil.
func LibraryOf(v *Value) *Value {
	if structOf(v) != nil && len(v.Obj.Bases) > 0 && v.Obj.Bases[0].IsLibrary() {
		return v.Obj.Bases[0]
	}
	return nil
}

// Zero is the zero value of a type.
func Zero(t *Type) eval.Primitive {
	return func(m *eval.Machine, _ []*Value, span model.Span) *Value { return zeroOf(m, t, span, 0) }
}

func zeroOf(m *eval.Machine, t *Type, span model.Span, depth int) *Value {
	switch r := resolve(m, t); r.Kind {
	case Text:
		return value.Empty
	case Bytes:
		return value.AnyString // It is mostly filled in place.
	case Integer, Number:
		return value.OfNumber(0)
	case Bool:
		return value.False
	case Slice:
		list := m.NewList(span)
		list.Obj.Inexact = r.IsArray
		return list
	case Pointer, Map, Channel, Func, Interface:
		return value.Null
	case Struct:
		if depth < maxNested && m.Spend(1) {
			return newStruct(m, r, span, func(field Field) *Value { return zeroOf(m, field.Type, span, depth+1) })
		}
	case Named:
		if row := r.library.Name.Row(); row != nil && slices.Contains(zeroWords, row.Gives) {
			return m.Call(r.library, value.Args{}, span)
		}
		return &Value{Name: r.library.Name.Result(), Made: &value.Made{From: r.library, Span: span, Call: true}}
	default:
	}
	return value.Any
}

func newStruct(m *eval.Machine, r resolved, span model.Span, each func(Field) *Value) *Value {
	o := m.NewObject(value.Record, span)
	setFields(m, o, r, each)
	return o.Value()
}

func setFields(m *eval.Machine, o *value.Object, r resolved, each func(Field) *Value) {
	o.Data, o.Bases = &structure{Type: r.Type}, r.class.Choices()
	m.Charge(len(r.Fields) / 4)
	for _, field := range r.Fields {
		o.Put(field.Name, m.Facts().Apply(each(field)))
	}
}

// Literal is a composite literal of a type that has no name, or that the literal does not show. Each name is a field's, or "".
func Literal(t *Type, names []string) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, span model.Span) *Value {
		var args value.Args
		for i, v := range operands {
			if names[i] == "" {
				args.List = append(args.List, v)
			} else {
				args.Keywords = append(args.Keywords, value.Keyword{Name: names[i], Span: span, Value: v})
			}
		}
		o := m.NewObject(value.Record, span)
		fill(m, o, resolve(m, t), args, span)
		return o.Value()
	}
}

// Composite marks a literal of a library's type, which is never nil.
func Composite(_ *eval.Machine, operands []*Value, _ model.Span) *Value {
	v := operands[0]
	if v.IsLibrary() && v.Hint == value.Anything {
		v = v.Copy()
		v.Hint = value.AnObject
	}
	return v
}

// fill makes a new object what a literal's elements say. With args.More, that stands for every field.
func fill(m *eval.Machine, o *value.Object, r resolved, args value.Args, span model.Span) {
	switch {
	case r.Kind == Struct:
		position := -1
		setFields(m, o, r, func(field Field) *Value {
			position++
			if given := args.Either(position, field.Name).Or(args.More); given != nil {
				return convert(m, given, field.Type, span)
			}
			return zeroOf(m, field.Type, span, 1)
		})
		m.Models().Constructed(o.Value())
	case args.More != nil:
		o.Bases = append(o.Bases, args.More)
	case r.Kind == Map:
		o.Kind, o.Bases = value.Dict, nil
		for _, entry := range args.Keywords {
			m.SetKey(o, m.Module().Globals.Get(entry.Name).Or(value.AnyString), element(m, entry.Value, r.Elem))
		}
	case r.Kind == Slice || len(args.List) > 0:
		o.Kind, o.Bases = value.List, nil
		for _, item := range args.Values() {
			m.Push(o, element(m, item, r.Elem))
		}
	default:
		o.Data, o.Bases = &structure{}, r.class.Choices()
		for _, field := range args.Keywords {
			m.SetField(o, field.Name, value.OfString(field.Name, field.Span), field.Value, false)
		}
	}
}

// element gives its type to a literal that left it out.
func element(m *eval.Machine, v *Value, t *Type) *Value {
	r, isPointer := resolveThrough(m, t)
	var args value.Args
	switch s := structOf(v); {
	case r.Kind != Struct:
		return v
	case v.Is(value.List):
		args.List = v.Obj.Items
	case s != nil && s.Type == nil:
		args = m.AsKeywords(v)
	default:
		return v
	}
	o := m.NewObject(value.Record, v.Obj.Span)
	fill(m, o, r, args, o.Span)
	structOf(o.Value()).isAddressed = isPointer
	return o.Value()
}

type copying struct {
	// slices copies a list too, and always a struct that has been pointed to.
	slices, always bool
	depth          int
}

// Copy is a value as an assignment leaves it: a struct is copied, and so is a slice that will be appended to.
func Copy(ofSlices bool) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, span model.Span) *Value {
		return copyOf(m, operands[0], copying{slices: ofSlices}, span)
	}
}

func copyOf(m *eval.Machine, v *Value, how copying, span model.Span) *Value {
	return v.Map(func(choice *Value) *Value {
		s := structOf(choice)
		if choice.Is(value.List) && how.slices {
			return builtin.CopyOf(m, choice, span)
		}
		if s == nil || s.isAddressed && !how.always || how.depth > maxNested || !m.Spend(1+len(choice.Obj.Fields)/4) {
			return choice
		}
		o := m.NewObject(value.Record, choice.Obj.Span)
		o.Data, o.Bases = &structure{Type: s.Type}, slices.Clip(choice.Obj.Bases)
		for _, field := range choice.Obj.Fields {
			if held := m.ReadCell(&field.Cell); held != nil {
				o.Put(field.Name, copyOf(m, held, copying{depth: how.depth + 1}, span)).Find(field.Name).Key = field.Key
			}
		}
		return o.Value()
	})
}
