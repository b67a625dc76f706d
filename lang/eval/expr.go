package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// eval returns the value of an expression, never nil.
func (m *Machine) eval(node ir.Node) *Value {
	if !m.Spend(1) {
		return value.Any
	}
	// Go cannot recover from a full stack.
	if m.nesting >= maxNesting {
		m.exit = aborted
		return value.Any
	}
	m.nesting++
	v := m.evalNode(node).Or(value.Any)
	m.nesting--
	m.steps += (v.Size() + m.facts.Size()) / sizePerStep
	return v
}

func (m *Machine) evalNode(node ir.Node) *Value {
	switch e := node.(type) {
	case *ir.Name:
		m.visit(e.End)
		return value.MarkUsed(m.narrowError(m.variable(e)))
	case *ir.Attr:
		of := m.eval(e.X)
		m.visit(e.End)
		return value.MarkUsed(m.Attr(of, e.Name, m.Span(e.Pos)))
	case *ir.Call:
		return m.evalCall(e)
	case *ir.Str:
		cached := &m.literals[int(e.Start)%len(m.literals)]
		if *cached == nil || (*cached).Text != &e.Text {
			*cached = &Value{Kind: value.Literal, Text: &e.Text}
		}
		return *cached
	case *ir.Assign:
		return m.evalAssign(e)
	case *ir.Index:
		m.visit(e.End)
		return value.MarkUsed(m.Index(m.eval(e.X), m.eval(e.Key), m.Span(e.Pos)))
	case *ir.Binary:
		return m.evalBinary(e)
	case *ir.Unary:
		return m.evalUnary(e)
	case *ir.Template:
		return m.Splice(m.Span(e.Pos), m.evalAll(e.Parts)...)
	case *ir.Dict:
		return m.evalDict(e)
	case *ir.List:
		return m.evalList(e)
	case *ir.Func:
		return m.newFunction(e)
	case *ir.None:
		if e.Undefined {
			return value.Undefined
		}
		return value.Null
	case *ir.Bool:
		return value.OfBool(e.Value)
	case *ir.Number:
		return value.OfNumber(e.Value)
	case *ir.This:
		return m.frame.this.Or(value.Undefined)
	case *ir.Cond:
		test := m.eval(e.Test)
		m.recordCheck(e, e.Test, test, false)
		return m.Branch(test, m.Span(e.Test.Range()), func() *Value { return m.eval(e.Then) }, func() *Value { return m.eval(e.Else) })
	}
	return m.evalRare(node)
}

func (m *Machine) evalRare(node ir.Node) *Value {
	switch e := node.(type) {
	case *ir.Seq:
		last := value.Undefined
		for _, item := range e.Items {
			last = m.eval(item)
		}
		return last
	case *ir.Primitive:
		return m.applyPrimitive(e, m.evalAll(e.Operands))
	case *ir.Class:
		return m.evalClass(e)
	case *ir.Super:
		return m.super()
	case *ir.Regex:
		return m.NewPattern(e.Pattern, e.Flags, m.Span(e.Pos))
	case *ir.Slice:
		return m.evalSlice(e)
	case *ir.Collect:
		return m.evalCollect(e)
	case *ir.Yield:
		return m.evalYield(e)
	case *ir.Enter:
		return m.enterContext(m.eval(e.X), m.Span(e.Pos))
	case *ir.Load:
		m.visit(e.End)
		return m.ImportValue(m.eval(e.Specifier), m.Span(e.Pos))
	case *ir.Spread:
		return m.eval(e.X)
	case *ir.Unknown:
		return value.Derive(value.Anything, value.Uncertain, m.evalAll(e.Parts)...)
	case *ir.Default, nil:
		return value.Any
	}
	m.statement(node)
	return value.Undefined
}

func (m *Machine) evalAll(nodes []ir.Node) []*Value {
	values := make([]*Value, len(nodes))
	for i, node := range nodes {
		values[i] = m.eval(node)
	}
	return values
}

func (m *Machine) slot(name *ir.Name) *value.Cell {
	f := m.frame
	for depth := name.Depth; depth > 0 && f.parent != nil; depth-- {
		f = f.parent
	}
	if int(name.Slot) >= len(f.slots) {
		return &value.Cell{Born: m.clock}
	}
	return &f.slots[name.Slot]
}

func (m *Machine) variable(name *ir.Name) *Value {
	if name.Slot == ir.Global {
		return m.global(m.frame.module, name.Name, m.Span(name.Pos))
	}
	v := m.read(m.slot(name))
	if v == nil && m.Traits().HasUndefined && m.run.forces == nil {
		return value.Undefined
	}
	return m.Follow(v, nil, m.Span(name.Pos))
}

func (m *Machine) evalAssign(e *ir.Assign) *Value {
	if sum, ok := e.Value.(*ir.Binary); ok && e.Update && sum.Op == ir.Add && m.Traits().ExtendsInPlace {
		x, y := m.eval(sum.X), m.eval(sum.Y)
		if x.Is(value.List) {
			m.Extend(x.Obj, y)
			return x
		}
		m.runOperator(ir.Add, x, y, m.Span(sum.Pos))
		v := m.add(x, y, m.Span(sum.Pos))
		m.assign(e.Target, v)
		return v
	}
	v := m.eval(e.Value)
	if e.Type != nil {
		v = m.typed(v, e.Type)
	}
	if m.exit == running {
		m.assign(e.Target, v)
	}
	return v
}

func (m *Machine) assign(target ir.Node, v *Value) {
	switch t := target.(type) {
	case *ir.Name:
		if t.Slot == ir.Global {
			m.write(change{cell: &m.frame.module.Globals.Field(t.Name).Cell, v: v})
		} else {
			m.write(change{cell: m.slot(t), v: v, local: t.Depth == 0 && m.call.outer != nil})
		}
	case *ir.Attr:
		owner := m.eval(t.X)
		if variable, isName := t.X.(*ir.Name); isName && owner.Name != nil {
			if changed := m.libraries.Changed(m, owner, t.Name, v, m.Span(t.Pos)); changed != nil {
				m.assign(variable, changed)
			}
		}
		m.SetAttribute(owner, t.Name, v, m.Span(t.Pos))
	case *ir.Index:
		m.SetIndex(m.eval(t.X), m.eval(t.Key), v, m.Span(t.Pos))
	case *ir.Default:
		if m.isForced() {
			m.eval(t.Value)
		}
		m.assign(t.Target, m.orDefault(v, t.Value))
	case *ir.List:
		m.unpackList(t, v)
	case *ir.Dict:
		m.unpackDict(t, v)
	}
}

// orDefault replaces what is undefined in v. An unknown v may be undefined too.
func (m *Machine) orDefault(v *Value, fallback ir.Node) *Value {
	defined := v.Filter(func(choice *Value) bool { return choice.Kind != value.None || choice.Absence == value.IsNull })
	switch {
	case defined != v:
		return value.Join(defined, m.eval(fallback))
	case v.Kind == value.Unknown && !v.IsLibrary() && v.Usual.Absent() && !v.HasArgument():
		return m.WithFallback(v, m.eval(fallback))
	}
	return v
}

// OrDefault is orDefault for a fallback that is already a value. v may be nil.
func (m *Machine) OrDefault(v, fallback *Value) *Value {
	if v != nil && v.Kind == value.Unknown && !v.HasArgument() {
		return m.WithFallback(v, fallback)
	}
	return v.Present().Or(fallback)
}

func (m *Machine) unpackList(pattern *ir.List, v *Value) {
	span := m.Span(pattern.Pos)
	for i, target := range pattern.Items {
		position := value.OfNumber(float64(i))
		switch t := target.(type) {
		case nil:
		case *ir.Spread:
			m.assign(t.X, m.Slice(v, position, nil, span))
		default:
			m.assign(t, m.Index(v, position, span))
		}
	}
}

func (m *Machine) unpackDict(pattern *ir.Dict, v *Value) {
	var taken []string
	for _, entry := range pattern.Entries {
		span := m.Span(entry.Value.Range())
		if entry.Key != nil {
			key := m.eval(entry.Key)
			name, _ := key.Key()
			taken = append(taken, name)
			m.assign(entry.Value, m.Index(v, key, span))
			continue
		}
		if v.Kind == value.Unknown {
			m.assign(entry.Value, v)
			continue
		}
		rest := m.NewObject(value.Record, span)
		m.CopyFields(rest, v)
		for _, name := range taken {
			if field := rest.Find(name); field != nil {
				field.V = nil
			}
		}
		m.assign(entry.Value, rest.Value())
	}
}

func (m *Machine) evalList(e *ir.List) *Value {
	list := m.NewObject(value.List, m.Span(e.Pos))
	list.Items = make([]*Value, 0, min(len(e.Items), MaxItems))
	for _, item := range e.Items {
		if spread, ok := item.(*ir.Spread); ok {
			m.Extend(list, m.eval(spread.X))
		} else {
			m.Push(list, m.eval(item))
		}
	}
	return list.Value()
}

func (m *Machine) evalDict(e *ir.Dict) *Value {
	object := m.NewObject(m.literalKind(), m.Span(e.Pos))
	object.Fields = make([]*value.Field, 0, len(e.Entries))
	for _, entry := range e.Entries {
		if entry.Key == nil {
			m.CopyFields(object, m.eval(entry.Value))
			continue
		}
		key, v := m.eval(entry.Key), m.eval(entry.Value)
		if entry.Getter {
			v = &Value{Kind: value.Getter, Parts: []*Value{v}}
		} else if key.Kind == value.Literal && v.Is(value.Function) {
			m.NoteSetter(key.Text.Value)
		}
		m.SetKey(object, key, v)
	}
	if !m.run.handler {
		m.models.Object(object)
	} else if object.Kind == value.Record {
		m.runImplicit(object.Value(), object, object.Span)
	}
	return object.Value()
}

// literalKind is what braces make in the language being run.
func (m *Machine) literalKind() value.ObjectKind {
	if !m.Traits().KeysAreAttributes {
		return value.Dict
	}
	return value.Record
}

func (m *Machine) evalSlice(e *ir.Slice) *Value {
	bound := func(node ir.Node) *Value {
		if node == nil {
			return nil
		}
		return m.eval(node)
	}
	v, low, high := m.eval(e.X), bound(e.Low), bound(e.High)
	if step := bound(e.Step); step != nil {
		if n, _ := step.Int(); n == -1 && low == nil && high == nil && v.Kind == value.Literal {
			reversed := []rune(v.Text.Value)
			slices.Reverse(reversed)
			return value.OfString(string(reversed), m.Span(e.Pos))
		}
		return value.Derive(v.Hint, 0, v)
	}
	return m.Slice(v, low, high, m.Span(e.Pos))
}

// Splice joins values as text, and notes on an argument's trail where it went in.
func (m *Machine) Splice(span model.Span, parts ...*Value) *Value {
	for i, part := range parts {
		// An object that prints itself may leave out what it holds.
		var hook *Value
		for _, name := range slices.Backward(m.Traits().Text) {
			hook = m.SpecialMethod(part, name, span).Or(hook)
		}
		if hook != nil {
			part = m.Call(hook, value.Args{}, span)
			parts[i] = part
		}
		if part.Kind == value.Literal {
			m.steps += len(part.Text.Value)/256 + len(part.Text.Segments)/8
		} else if len(parts) > 1 {
			parts[i] = part.Retaint(func(t *value.Taint) *value.Taint { return m.noteSplice(t, span) })
		}
	}
	return value.Splice(parts...)
}

func (m *Machine) noteSplice(t *value.Taint, span model.Span) *value.Taint {
	if t.Escape(); !t.Direct() || t.Trail != nil {
		return t
	}
	t = t.Copy()
	t.Trail = &value.Step{Span: span, Message: "is spliced into this text", Stack: m.call.stack}
	return t
}
