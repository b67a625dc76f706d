package value

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// ObjectKind is the kind of an Object.
type ObjectKind uint8

// The kinds of Object.
const (
	// Record is a JavaScript object or an instance of a class.
	Record ObjectKind = iota
	// Dict is a Python dict or a JavaScript Map: its keys are not attributes.
	Dict
	// List is a list, tuple, set or array, or what a generator yields.
	List
	Function
	Class
	Module
	// Pattern is a compiled regular expression.
	Pattern
)

// A Cell is a variable or a field: the only thing that a program changes.
type Cell struct {
	// V is nil until the cell is first set.
	V *Value
	// Born is the interpreter's clock when the cell's owner was made. The other
	// stamps are the interpreter's notes on merging and on shared state.
	Born, Merged, ReadBy, ChangedBy int32
}

// A Field is a cell with a constant key.
type Field struct {
	Cell
	Name string
	// Key is the key as written, or nil.
	Key *Value
}

// An Object lives on the heap.
type Object struct {
	Kind ObjectKind
	// Inexact marks a list whose items from Sure on may be absent or repeated.
	Inexact bool
	// Shrunk marks a list from which an item may have been removed.
	Shrunk bool
	// Serial is the interpreter's number for it, or 0.
	Serial uint32
	Sure   int
	Span   model.Span
	Items  []*Value
	// Fields are in the order of their first setting.
	Fields []*Field
	// Rest holds what was stored under unknown keys.
	Rest Cell
	// Bases are where a missing field is looked for: an instance's class, a
	// class's parents, a prototype, or an unknown value that was spread into it.
	Bases []*Value
	// Data is the interpreter's own part of a function, class, module or pattern.
	Data any
	// Proof is what follows from a list having items, and from its being empty, or nil.
	Proof *Proof

	self  Value
	index map[string]*Field
}

// NewObject returns an empty object, born at the given clock.
func NewObject(kind ObjectKind, span model.Span, born int32) *Object {
	object := &Object{Kind: kind, Span: span, Rest: Cell{Born: born}}
	object.self = Value{Kind: Ref, Obj: object}
	return object
}

// Value returns the reference to the object.
func (o *Object) Value() *Value { return &o.self }

// Born returns the interpreter's clock when the object was made.
func (o *Object) Born() int32 { return o.Rest.Born }

// Find returns a field, set or not, or nil.
func (o *Object) Find(name string) *Field {
	if o.index != nil {
		return o.index[name]
	}
	for _, field := range o.Fields {
		if field.Name == name {
			return field
		}
	}
	return nil
}

// Get returns what a field holds, or nil.
func (o *Object) Get(name string) *Value {
	if field := o.Find(name); field != nil {
		return field.V
	}
	return nil
}

// Field returns a field, adding it unset where there is none.
func (o *Object) Field(name string) *Field {
	if field := o.Find(name); field != nil {
		return field
	}
	field := &Field{Cell: Cell{Born: o.Born()}, Name: name}
	o.Fields = append(o.Fields, field)
	// Up to this many fields, a scan is faster than a map.
	const scanned = 10
	switch {
	case o.index != nil:
		o.index[name] = field
	case len(o.Fields) > scanned:
		o.index = make(map[string]*Field, 2*len(o.Fields))
		for _, known := range o.Fields {
			o.index[known.Name] = known
		}
	}
	return field
}

// Put sets a field of an object that is still being built, and returns the object.
func (o *Object) Put(name string, v *Value) *Object {
	o.Field(name).V = v
	return o
}

// Exact reports whether a list's items are exactly these.
func (o *Object) Exact() bool { return !o.Inexact && o.Rest.V == nil }

// Loosen notes that the items added from now on may be absent or repeated.
func (o *Object) Loosen() {
	if !o.Inexact {
		o.Inexact, o.Sure = true, len(o.Items)
	}
}

// Certain returns how many leading items are certainly there.
func (o *Object) Certain() int {
	if o.Inexact {
		return min(o.Sure, len(o.Items))
	}
	return len(o.Items)
}

// IsPlain reports whether an object holds only data, as far as [Object.Reaches] looks.
func (o *Object) IsPlain(depth int) bool {
	isInstance := func(o *Object) bool {
		return slices.ContainsFunc(o.Bases, func(base *Value) bool { return base.Kind == Ref })
	}
	return !o.Reaches(depth+1, func(o *Object, depthLeft int) bool { return o.Kind > List || depthLeft > 0 && isInstance(o) })
}

// Reaches reports whether an object, or one as far down in it as depth, passes a test.
// It looks at the first few entries of each, the nearest first, and at a bounded number in all.
func (o *Object) Reaches(depth int, test func(o *Object, depthLeft int) bool) bool {
	const entries, objects, choices = 16, 48, 400
	var room [objects]*Object
	queue, left := append(room[:0], o), choices
	passes := func(v *Value) bool {
		for _, choice := range v.Choices() {
			if left--; choice.Kind != Ref {
				continue
			}
			if test(choice.Obj, depth) {
				return true
			}
			if depth > 0 && choice.Obj.Kind <= List && len(queue) < objects {
				queue = append(queue, choice.Obj)
			}
		}
		return false
	}
	if test(o, depth) {
		return true
	}
	for i, levelEnd := 0, 0; i < len(queue) && left > 0; i++ {
		if i == levelEnd {
			depth, levelEnd = depth-1, len(queue)
		}
		o := queue[i]
		if slices.ContainsFunc(o.Items[:min(len(o.Items), entries)], passes) ||
			slices.ContainsFunc(o.Fields[:min(len(o.Fields), entries)], func(f *Field) bool { return passes(f.V) }) {
			return true
		}
	}
	return false
}

// isNamed reports whether an object has a name, or is a list that starts with such an object.
func (o *Object) isNamed() bool {
	if len(o.Items) > 0 && o.Items[0].Kind == Ref {
		o = o.Items[0].Obj
	}
	return o.Find("name") != nil
}
