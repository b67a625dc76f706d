package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/project"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A Primitive is the Meaning of an ir.Primitive. It may return nil for an unknown value.
type Primitive func(m *Machine, operands []*Value, span model.Span) *Value

// Conventions is for a Language whose collections and libraries work in ways of its own.
type Conventions interface {
	// Item returns an item of one of the program's objects, or nil to leave that to the evaluator.
	Item(m *Machine, of, key *Value, span model.Span) *Value
	// CallLibrary makes a call that leaves the program, with the help of the library. It never returns nil.
	CallLibrary(m *Machine, site *value.Site, library Library) *Value
	// Assigned sees each attribute that is stored, in any value.
	Assigned(m *Machine, target *Value, name string, v *Value, span model.Span)
}

// A Label is Data that only says what kind of object it is on, and holds none of the program's values.
type Label interface{ IsLabel() }

func (m *Machine) applyPrimitive(e *ir.Primitive, operands []*Value) *Value {
	apply, _ := e.Meaning.(Primitive)
	if m.exit != running {
		return value.Any
	}
	return apply(m, operands, m.Span(e.Pos)).Or(value.Any)
}

func (m *Machine) callLibrary(site *value.Site) *Value {
	if own := m.frame.module.conventions; own != nil {
		return own.CallLibrary(m, site, m.libraries)
	}
	return m.libraries.Call(m, site)
}

// extendClass adds the members of a partial class. One that is there already may be either.
func (m *Machine) extendClass(class *value.Object, e *ir.Class) *Value {
	outer := m.frame
	m.frame = m.newFrame(outer, e.Slots)
	m.frame.this, m.frame.home, m.frame.isClass = class.Value(), class, true
	for i := range e.Members {
		name, v := e.Members[i].Name, m.eval(e.Members[i].Value)
		if v.Is(value.Function) && class.Get(name) == nil {
			m.methods[name] = append(m.methods[name], class)
		}
		m.SetField(class, name, nil, value.Join(class.Get(name), v), false)
	}
	m.frame = outer
	return class.Value()
}

// ClassesWith returns the program's classes that have a method of this name.
func (m *Machine) ClassesWith(method string) []*value.Object { return slices.Clip(m.methods[method]) }

// DeclaredArguments returns the names in the schema of the running handler.
func (m *Machine) DeclaredArguments() (names []string) {
	if m.run.of != nil {
		for _, member := range m.run.of.Schema.Get("properties").Fields() {
			names = append(names, member.Key.Value)
		}
	}
	return names
}

// Load evaluates a module, unless that has been done or begun.
func (m *Machine) Load(place project.Module) *Module { return m.load(place) }

// Loaded returns the module that has this code.
func (m *Machine) Loaded(code *ir.Module) *Module { return m.byCode[code] }

// CellOf returns where a variable of the running code is kept, for a pointer to it.
func (m *Machine) CellOf(name *ir.Name) *value.Cell {
	if name.Slot == ir.Global {
		return &m.frame.module.Globals.Field(name.Name).Cell
	}
	return m.slot(name)
}

// ReadCell returns what a cell holds, or nil.
func (m *Machine) ReadCell(cell *value.Cell) *Value { return m.read(cell) }

// WriteCell stores a value through a pointer.
func (m *Machine) WriteCell(cell *value.Cell, v *Value) {
	m.write(change{cell: cell, v: m.facts.Apply(v)})
}

// Captured returns what the variables around a closure hold, the nearest first, after its receiver.
func Captured(fn *Value) (values []*Value) {
	if fn.Made != nil {
		values = append(values, fn.Made.From)
	}
	for f := functionOf(fn).frame; f != nil; f = f.parent {
		for i := range f.slots {
			values = append(values, f.slots[i].V)
		}
	}
	return slices.DeleteFunc(values, (*Value).Absent)
}
