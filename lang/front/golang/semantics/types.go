package semantics

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Kind is the form of a Type.
type Kind uint8

// The kinds of Type.
const (
	// Opaque is a type parameter, or a type that was not found.
	Opaque Kind = iota
	Named
	Text
	// Bytes is a slice of bytes or runes, and Character one of them. Both are kept as text.
	Bytes
	Character
	Integer
	Number
	Bool
	Pointer
	Slice
	Map
	Channel
	Func
	Interface
	Struct
)

// A Type is a type as it is written. It is immutable, and its names are looked up when it is used.
type Type struct {
	Kind    Kind
	IsArray bool
	// Name is that of a named or predeclared type. Package is the global that holds its package, or "".
	Name, Package string
	In            *ir.Module
	Elem          *Type
	// Fields are those of a struct, or the methods of an interface.
	Fields []Field

	// named is what the name stands for, where a value has shown that.
	named *Value
}

// A Field is one of a struct.
type Field struct {
	Name     string
	Span     model.Span
	Type     *Type
	Tag      model.Text
	Embedded bool
}

// TypeMember is the member of a class that holds what its type was declared as.
const TypeMember = "type"

// A declaration is the Data of a value that stands for a type.
type declaration struct {
	*Type
	isAlias bool
}

// Declared is a type as a value.
func Declared(t *Type, isAlias bool) eval.Primitive {
	return func(m *eval.Machine, _ []*Value, span model.Span) *Value {
		o := m.NewObject(value.Record, span)
		o.Data = declaration{t, isAlias}
		return o.Value()
	}
}

// TypeIn returns the type that a value, which may be nil, stands for, or nil.
func TypeIn(v *Value) *Type {
	switch {
	case v.Is(value.Class), v.IsLibrary() && !v.Name.Instance:
		return &Type{Kind: Named, named: v}
	case v.Is(value.Record):
		d, _ := v.Obj.Data.(declaration)
		return d.Type
	}
	return nil
}

// A resolved is what lies under a type's names. That of a library is still Named.
type resolved struct {
	*Type
	// class has its methods, and library is the library's type. Both may be nil.
	class, library *Value
}

var opaque = &Type{}

func resolve(m *eval.Machine, t *Type) (r resolved) {
	const maxNames = 16
	for range maxNames {
		if t == nil {
			break
		}
		if r.Type = t; t.Kind != Named {
			return r
		}
		named := t.lookUp(m)
		if named.IsLibrary() {
			r.library = named
			return r
		}
		if !named.Is(value.Class) || named.Obj.Get(TypeMember) == nil {
			break
		}
		d, _ := named.Obj.Get(TypeMember).Choices()[0].Obj.Data.(declaration)
		if t = d.Type; !d.isAlias {
			r.class = r.class.Or(named)
		}
	}
	r.Type = opaque
	return r
}

// resolveThrough is resolve for what a type points to, if it is a pointer.
func resolveThrough(m *eval.Machine, t *Type) (r resolved, isPointer bool) {
	if r = resolve(m, t); r.Kind == Pointer {
		return resolve(m, r.Elem), true
	}
	return r, false
}

// Underlying returns what lies under the names and the pointer of a type that may be nil, and the name of a library's type, or "".
func Underlying(m *eval.Machine, t *Type) (under *Type, library string) {
	r, _ := resolveThrough(m, t)
	if r.library != nil {
		library = r.library.Name.Text
	}
	return r.Type, library
}

func (t *Type) lookUp(m *eval.Machine) *Value {
	if t.named != nil {
		return t.named
	}
	module := m.Loaded(t.In)
	owner := module.Globals.Value()
	if t.Package != "" {
		if owner = module.Globals.Get(t.Package); owner == nil {
			owner = importNamed(m, module, t.Package)
		}
	}
	switch {
	case owner.Is(value.Module):
		return owner.Obj.Get(t.Name)
	case owner.IsLibrary():
		return m.LibraryValue(owner.Name.Child(t.Name))
	}
	return nil
}

// admits reports whether a value that is no struct may have the type.
func (r resolved) admits(v *Value) bool {
	switch r.Kind {
	case Text, Bytes, Character:
		return v.IsText()
	case Integer, Number:
		return v.Kind == value.Number || v.Hint == value.ANumber
	case Bool:
		return v.Kind == value.Bool
	case Slice, Channel:
		return v.Is(value.List)
	case Map:
		return v.Is(value.Dict)
	case Func:
		return v.Is(value.Function)
	default:
		return r.Kind != Struct
	}
}

// Is is the test that a value has a type.
func Is(t *Type) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, _ model.Span) *Value {
		return operands[0].Map(func(v *Value) *Value { return hasType(m, v, t) })
	}
}

func hasType(m *eval.Machine, v *Value, t *Type) *Value {
	r, _ := resolveThrough(m, t)
	s := structOf(v)
	switch {
	case v.Kind == value.Unknown || v.Absence == value.IsUnset:
		return value.Verdict(nil, value.MarkTested(v))
	case v.Kind == value.None:
		return value.False
	case s != nil && s.Type != nil && r.Kind == Interface:
		return implements(m, v, r.Type)
	case s != nil && classOf(v) != nil && r.Kind == Struct && r.class != nil:
		return value.OfBool(classOf(v).Obj == r.class.Obj)
	case s != nil && r.library != nil && LibraryOf(v) != nil && LibraryOf(v).Name == r.library.Name.Result():
		return value.True
	case s != nil && r.Kind == Struct, pointerOf(v) != nil || isBuffer(v):
		return value.AnyBool
	case !r.admits(v):
		return value.False
	case t.Kind == Text || t.Kind == Bool:
		return value.True
	}
	return value.AnyBool
}

func implements(m *eval.Machine, v *Value, wanted *Type) *Value {
	isEmbedded := func(f Field) bool { return f.Embedded }
	switch lacks := slices.ContainsFunc(wanted.Fields, func(method Field) bool { return !method.Embedded && !hasMember(m, v, method.Name, 0) }); {
	case wanted.Name == "error", slices.ContainsFunc(wanted.Fields, isEmbedded) && !lacks, lacks && slices.ContainsFunc(structOf(v).Fields, isEmbedded):
		return value.AnyBool
	default:
		return value.OfBool(!lacks)
	}
}

// Assert is x.(T).
func Assert(t *Type) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, span model.Span) *Value {
		return asserted(m, operands[0], t, span)
	}
}

// TryAssert is x.(T) with its second result.
func TryAssert(t *Type) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, span model.Span) *Value {
		return m.NewList(span, asserted(m, operands[0], t, span), Is(t)(m, operands, span))
	}
}

func asserted(m *eval.Machine, v *Value, t *Type, span model.Span) *Value {
	if v = v.Filter(func(choice *Value) bool { return hasType(m, choice, t) != value.False }); v == nil {
		return zeroOf(m, t, span, 0)
	}
	return convert(m, v, t, span)
}

// As gives a value the type that it is declared to have.
func As(t *Type) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, span model.Span) *Value {
		return convert(m, operands[0], t, span)
	}
}

// Instance is the result of f[T](…). Where that is what a tool was given, the function has decoded it into a T.
func Instance(t *Type) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, span model.Span) *Value {
		if resolve(m, t).Kind != Struct {
			return operands[0]
		}
		typed := func(v *Value) *Value {
			if content := pointee(m, v); value.IsPlainArgument(content) && content.HasArgument() {
				return decoded(m, content, resolve(m, t), content != v, 0)
			}
			return v
		}
		return operands[0].Map(func(result *Value) *Value {
			if !isTuple(result) {
				return typed(result)
			}
			return newTuple(m, span, append([]*Value{result.Obj.Items[0].Map(typed)}, result.Obj.Items[1:]...)...)
		})
	}
}

// Conversion is T(x).
func Conversion(t *Type) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, span model.Span) *Value {
		v := operands[0]
		if code, constant := v.Int(); constant && t.Kind == Text {
			return value.OfString(string(rune(code)), span) //nolint:gosec // what overflows is no character
		}
		if v.Kind == value.Literal && t.Kind == Integer {
			return value.AnyNumber
		}
		return convert(m, v, t, span)
	}
}

// Parameter is the type of a parameter. One that the function changes gets a copy.
func Parameter(t *Type, isChanged bool) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, span model.Span) *Value {
		if len(operands) == 0 {
			return Declared(t, false)(m, nil, span)
		}
		v := convert(m, operands[0], t, span)
		if isChanged && t.Kind != Pointer {
			v = copyOf(m, v, copying{slices: true, always: resolve(m, t).Kind == Struct}, span)
		}
		return v
	}
}

// convert lets a type say what evaluation could not. It also decodes the arguments of a tool into a struct.
func convert(m *eval.Machine, v *Value, t *Type, span model.Span) *Value {
	if v.Kind > value.None && v.Kind < value.Ref || t.Kind == Opaque || t.Kind == Interface || t.Kind == Func {
		return v
	}
	r, isPointer := resolveThrough(m, t)
	return v.Map(func(choice *Value) *Value {
		switch s := structOf(choice); {
		case s != nil:
			s.isAddressed = s.isAddressed || isPointer
		case choice.Is(value.Dict) && r.Kind == Struct:
			return decoded(m, choice, r, isPointer, 0)
		case choice.Kind == value.Unknown && (!choice.IsLibrary() || r.Kind == Integer || r.Kind == Number):
			return convertUnknown(m, choice, r, isPointer, span)
		case v.Absence == value.IsUnset && (r.Kind == Struct || r.library != nil):
			return value.Join(convertUnknown(m, value.Any, r, isPointer, span), v)
		}
		return choice
	})
}

func convertUnknown(m *eval.Machine, v *Value, r resolved, isPointer bool, span model.Span) *Value {
	switch {
	case r.Kind == Text && v.Hint == value.Anything:
		v = v.Copy()
		v.Hint = value.AString
	case (r.Kind == Integer || r.Kind == Number) && v.Hint != value.ANumber:
		number := guard.AsNumber(v).Copy()
		number.Usual = v.Usual
		return number
	case r.Kind == Bool:
		return value.Assure(v, value.Harmless)
	case r.Kind == Struct && v.HasArgument():
		return decoded(m, v, r, isPointer, 0)
	case r.Kind == Struct && r.class != nil && len(r.class.Obj.Fields) > 1 && !slices.ContainsFunc(v.Taints, isData):
		return m.Example(r.class).Or(v)
	case r.library != nil && r.library.Name.Row() != nil && r.library.Name.Row().Tag == "request" && len(v.Taints) == 0:
		return m.Request("request", span)
	case r.library != nil && (isPointer || !v.HasArgument()) && !value.HasOrigin(v, model.FromRequest):
		return &Value{Name: r.library.Name.Result(), Taints: v.Taints, Made: &value.Made{From: r.library, Span: span, Call: true}}
	}
	return v
}

func isData(t *value.Taint) bool { return t.Marks&value.Indirect == 0 }
