package semantics

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// pointedTo is the field of a pointer that holds what it pointed to when it was made, for the origins in that.
const pointedTo = "*"

func pointerOf(v *Value) *value.Cell {
	if !v.Is(value.Record) {
		return nil
	}
	cell, _ := v.Obj.Data.(*value.Cell)
	return cell
}

// address returns a pointer to a value that lies in a cell, or with nil in a place of its own.
func address(m *eval.Machine, v *Value, cell *value.Cell, span model.Span) *Value {
	if !slices.ContainsFunc(v.Choices(), func(choice *Value) bool {
		s := structOf(choice)
		if s != nil {
			s.isAddressed = true
		}
		return s == nil && !isBuffer(choice) && (!choice.IsLibrary() || cell != nil && (choice.Made == nil || !choice.Made.Call))
	}) {
		return v
	}
	pointer := m.NewObject(value.Record, span).Put(pointedTo, v)
	if pointer.Data = cell; cell == nil {
		pointer.Data = &pointer.Find(pointedTo).Cell
	}
	return pointer.Value()
}

// AddressOf is &x, for a variable or with nil for any other operand.
func AddressOf(variable *ir.Name) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, span model.Span) *Value {
		if variable == nil {
			return address(m, operands[0], nil, span)
		}
		return address(m, operands[0], m.CellOf(variable), span)
	}
}

// AddressOfField is &x.name.
func AddressOfField(name string) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, span model.Span) *Value {
		return operands[0].Present().Or(value.Any).Map(func(owner *Value) *Value {
			var cell *value.Cell
			if owner.Kind == value.Ref && owner.Obj.Get(name) != nil {
				cell = &owner.Obj.Find(name).Cell
			}
			return address(m, value.MarkUsed(m.Attr(owner, name, span)), cell, span)
		})
	}
}

// New is new(T), or new(x).
func New(m *eval.Machine, operands []*Value, span model.Span) *Value {
	if t := TypeIn(operands[0]); t != nil {
		return address(m, zeroOf(m, t, span, 0), nil, span)
	}
	return address(m, operands[0], nil, span)
}

// pointee returns what a pointer points to. Any other value, such as a library's pointer, stands for that already.
func pointee(m *eval.Machine, v *Value) *Value {
	return v.Map(func(choice *Value) *Value {
		if cell := pointerOf(choice); cell != nil {
			return m.ReadCell(cell).Or(choice.Obj.Get(pointedTo))
		}
		return choice
	})
}

// Dereference is *p.
func Dereference(m *eval.Machine, operands []*Value, span model.Span) *Value {
	return value.MarkUsed(operands[0].Present().Or(value.Any).Map(func(p *Value) *Value {
		if pointerOf(p) != nil {
			return pointee(m, p)
		}
		return copyOf(m, p, copying{always: true}, span)
	}))
}

// Store is *p = v.
func Store(m *eval.Machine, operands []*Value, _ model.Span) *Value {
	pointers, v := operands[0].Present(), operands[1]
	for _, p := range pointers.Choices() {
		switch cell := pointerOf(p); {
		case cell != nil && pointers.Kind == value.Union:
			m.WriteCell(cell, value.Join(cell.V, v))
		case cell != nil:
			m.WriteCell(cell, v)
		case structOf(p) != nil:
			m.CopyFields(p.Obj, v)
		}
	}
	return nil
}

// IsSet is a value that is true where its operand is not nil.
func IsSet(m *eval.Machine, operands []*Value, _ model.Span) *Value {
	return operands[0].Map(func(v *Value) *Value {
		switch {
		case v.Kind >= value.Bool && v.Kind <= value.Concat:
			return value.True
		case v.Kind == value.Unknown && v.Hint == value.ABool:
			return value.Verdict(nil, v)
		case !v.Is(value.List) || v.Obj.Certain() > 0:
			return v
		case v.Obj.Exact():
			return value.AnyBool // A slice that is nil is not told from an empty one.
		}
		return m.Length(v)
	})
}
