package golang

import (
	"go/ast"

	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
)

// A localType is an entry of a list of type names, the innermost first.
type localType struct {
	outer *localType
	name  string
	*semantics.Type
}

var predeclared = map[string]semantics.Kind{
	"string": semantics.Text, "bool": semantics.Bool, "error": semantics.Interface, "any": semantics.Interface,
	"float32": semantics.Number, "float64": semantics.Number, "byte": semantics.Character, "rune": semantics.Character,
	"int": semantics.Integer, "int8": semantics.Integer, "int16": semantics.Integer, "int32": semantics.Integer, "int64": semantics.Integer,
	"uint": semantics.Integer, "uint8": semantics.Integer, "uint16": semantics.Integer, "uint32": semantics.Integer, "uint64": semantics.Integer,
}

func (l lowerer) localType(name string) *semantics.Type {
	for t := l.types; t != nil; t = t.outer {
		if t.name == name {
			return t.Type
		}
	}
	return nil
}

// withTypeParameters declares types of which nothing is known. The values that have them carry their own.
func (l lowerer) withTypeParameters(list *ast.FieldList) lowerer {
	eachField(func(name *ast.Ident, _ *ast.Field) { l = l.withTypeParameter(name) }, list)
	return l
}

func (l lowerer) withTypeParameter(name ast.Expr) lowerer {
	if name, ok := name.(*ast.Ident); ok && name != nil {
		l.types = &localType{l.types, name.Name, &semantics.Type{}}
	}
	return l
}

// withReceiver declares the type parameters of a method's receiver, and returns the name of its type, or nil.
func (l lowerer) withReceiver(e ast.Expr) (lowerer, *ast.Ident) {
	switch t := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return l.withReceiver(t.X)
	case *ast.IndexExpr:
		return l.withTypeParameter(t.Index).withReceiver(t.X)
	case *ast.IndexListExpr:
		for _, name := range t.Indices {
			l = l.withTypeParameter(name)
		}
		return l.withReceiver(t.X)
	case *ast.Ident:
		return l, t
	}
	return l, nil
}

// typeOf lowers a type, which may be nil. A generic type's arguments are dropped.
func (l lowerer) typeOf(e ast.Expr) *semantics.Type {
	if e == nil {
		return &semantics.Type{}
	}
	l, ok := l.deeper(e)
	if !ok {
		return &semantics.Type{}
	}
	switch t := ast.Unparen(e).(type) {
	case *ast.Ident:
		if local := l.localType(t.Name); local != nil {
			return local
		}
		if kind, known := predeclared[t.Name]; known {
			return &semantics.Type{Kind: kind, Name: t.Name}
		}
		return &semantics.Type{Kind: semantics.Named, Name: t.Name, In: l.module}
	case *ast.SelectorExpr:
		return &semantics.Type{Kind: semantics.Named, Name: t.Sel.Name, Package: l.globalName(nameOf(t.X)), In: l.module}
	case *ast.IndexExpr:
		return l.typeOf(t.X)
	case *ast.IndexListExpr:
		return l.typeOf(t.X)
	case *ast.StarExpr:
		return &semantics.Type{Kind: semantics.Pointer, Elem: l.typeOf(t.X)}
	case *ast.ArrayType:
		if nameOf(t.Elt) == "byte" || nameOf(t.Elt) == "rune" {
			return &semantics.Type{Kind: semantics.Bytes}
		}
		return &semantics.Type{Kind: semantics.Slice, Elem: l.typeOf(t.Elt), IsArray: t.Len != nil}
	case *ast.MapType:
		return &semantics.Type{Kind: semantics.Map, Elem: l.typeOf(t.Value)}
	case *ast.ChanType:
		return &semantics.Type{Kind: semantics.Channel}
	case *ast.FuncType:
		return &semantics.Type{Kind: semantics.Func}
	case *ast.InterfaceType:
		return &semantics.Type{Kind: semantics.Interface, Fields: l.fields(t.Methods)}
	case *ast.StructType:
		return &semantics.Type{Kind: semantics.Struct, Fields: l.fields(t.Fields)}
	}
	return &semantics.Type{}
}

func (l lowerer) fields(list *ast.FieldList) (fields []semantics.Field) {
	var shared *ast.Field // "a, b T" has one type
	var next semantics.Field
	eachField(func(name *ast.Ident, field *ast.Field) {
		if field != shared {
			shared, next = field, semantics.Field{Type: l.typeOf(field.Type), Span: l.span(l.pos(field.Type))}
			if field.Tag != nil {
				next.Tag = l.stringOf(field.Tag).Text
			}
		}
		switch next.Embedded = name == nil; {
		case name != nil:
			next.Name, next.Span = name.Name, l.span(l.pos(name))
		case next.Type.Kind == semantics.Pointer:
			next.Name = next.Type.Elem.Name
		default:
			next.Name = next.Type.Name
		}
		fields = append(fields, next)
	}, list)
	return fields
}

// isType reports whether an expression can only be a type. A name of the package's, or of another's, may be either.
func (l lowerer) isType(e ast.Expr) bool {
	switch t := ast.Unparen(e).(type) {
	case *ast.Ident:
		_, known := predeclared[t.Name]
		return (known || l.localType(t.Name) != nil) && !l.isLocal(t.Name)
	case *ast.StarExpr:
		return l.isType(t.X)
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.InterfaceType, *ast.StructType:
		return true
	}
	return false
}
