package semantics

import (
	"fmt"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/project"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// registry returns a table that a library keeps for the whole program. No folder has its name.
func registry(m *eval.Machine, name string) *value.Object {
	return m.Load(project.Module{Dir: " " + name}).Globals
}

// Contexts pass through the SDK between a middleware and a handler, so all of them share one table.
func contextKey(key *Value) (name string, known bool) {
	if structOf(key) != nil && classOf(key) != nil {
		at := classOf(key).Obj.Span
		return fmt.Sprint(at.File.Path, ":", at.Start), true
	}
	return key.Key()
}

// withValue is context.WithValue.
func (c call) withValue() *Value {
	if name, known := contextKey(c.Arg(1)); known {
		c.m.SetField(registry(c.m, "context"), name, nil, c.Arg(2), true)
	}
	return c.Arg(0)
}

// contextValue is Value of a context. It returns nil for a key that nothing was seen to set.
func (c call) contextValue() *Value {
	name, known := contextKey(c.Arg(0))
	if !known {
		return nil
	}
	held := c.m.ReadCell(&registry(c.m, "context").Field(name).Cell).Present()
	if held == nil {
		return nil
	}
	// A library may set a constant key too, so a constant is not all that it can hold.
	if held.Filter((*Value).IsConstant) != nil {
		return value.Join(held, value.Any)
	}
	return value.Join(held, value.Missing)
}

// wrapsField is the field of a closure that holds the function which it wraps.
const wrapsField = " wraps"

// Wrapper is a closure that wraps the second operand.
func Wrapper(_ *eval.Machine, operands []*Value, _ model.Span) *Value {
	if wrapped := operands[1].Present(); wrapped != nil && wrapped.Filter(eval.HasCode) == wrapped {
		operands[0].Obj.Put(wrapsField, wrapped)
	}
	return operands[0]
}

// Wrapped returns the function that another wraps, or nil.
func Wrapped(fn *Value) *Value {
	if !fn.Is(value.Function) {
		return nil
	}
	return fn.Obj.Get(wrapsField)
}
