package interp

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// collectionMethod returns a method of lists, sets, dicts or maps in either
// language, or nil. Its receiver may be unknown.
func collectionMethod(name string) methodFunc {
	switch name {
	case "append", "push", "add", "extend", "update", "insert", "unshift", "appendleft":
		return (*Machine).addItems
	case "pop", "shift", "popleft", "splice", "remove", "discard", "delete", "clear":
		return (*Machine).removeItems
	case "get", "setdefault":
		return (*Machine).getItem
	case "set":
		return func(m *Machine, c *method) *Value { m.setIndex(c.recv, c.arg(0), c.arg(1), c.span); return c.recv }
	case "has", "includes":
		return func(m *Machine, c *method) *Value { return m.contains(c.recv, c.arg(0), c.span) }
	case "indexOf":
		return (*Machine).position
	case "keys", "values", "items", "entries":
		return (*Machine).listEntries
	case "map", "flatMap", "filter", "forEach":
		return (*Machine).mapItems
	case "some", "every", "find", "findLast", "findIndex":
		return (*Machine).searchItems
	case "reduce":
		return (*Machine).reduce
	case "join":
		return func(m *Machine, c *method) *Value {
			return m.joinText(c.recv, c.args.At(0).Or(value.OfString(",", c.span)), c.span)
		}
	case "slice":
		return func(m *Machine, c *method) *Value { return m.slice(c.recv, c.args.At(0), c.args.At(1), c.span) }
	case "at":
		return func(m *Machine, c *method) *Value { return m.index(c.recv, c.arg(0), c.span) }
	case "concat", "union", "flat":
		return (*Machine).concatenate
	case "copy":
		return func(m *Machine, c *method) *Value { return m.copyOf(c.recv, c.span) }
	case "sort", "toSorted":
		return (*Machine).sortItems
	case "reverse", "toReversed":
		return (*Machine).reversed
	case "toArray", "fill":
		return func(_ *Machine, c *method) *Value { return c.recv }
	case "difference", "intersection":
		return func(m *Machine, c *method) *Value { return m.sift(c.recv, c.arg(0), c.name == "intersection", c.span) }
	case "issubset", "isdisjoint":
		return func(m *Machine, c *method) *Value {
			return m.not(m.sift(c.recv, c.arg(0), c.name == "isdisjoint", c.span))
		}
	}
	return nil
}

// sift returns the items of a set that are in another, or are not. Only an argument's are tested.
func (m *Machine) sift(set, other *Value, inside bool, span model.Span) *Value {
	if inside && !slices.ContainsFunc(value.DeepTaints(set), (*value.Taint).Direct) {
		set, other = other, set
	}
	items, _ := m.Items(set)
	if len(items) != 1 || !items[0].HasArgument() {
		return m.loose(set, span)
	}
	kept := m.NewObject(value.List, span)
	m.branch(m.when(inside, m.contains(other, items[0], span)), span, func() *Value { m.push(kept, items[0]); return nil }, nothing)
	return kept.Value()
}

func (m *Machine) copyOf(v *Value, span model.Span) *Value {
	return v.Map(func(choice *Value) *Value {
		if choice.Kind != value.Ref || choice.Obj.Kind > value.List {
			return choice
		}
		fresh := m.NewObject(choice.Obj.Kind, span)
		if choice.Is(value.List) {
			m.extend(fresh, choice)
		} else {
			fresh.Bases = slices.DeleteFunc(slices.Clone(choice.Obj.Bases), func(base *Value) bool { return base.Kind != value.Ref })
			m.copyFields(fresh, choice)
		}
		return fresh.Value()
	})
}

func (m *Machine) addItems(c *method) *Value {
	if c.recv.Kind != value.Ref {
		m.absorb(c.recv, c.args.Values()...)
		return value.Undefined
	}
	o := c.recv.Obj
	switch {
	case o.Kind != value.List:
		m.copyFields(o, m.fromPairs(c.args.At(0), value.Dict, c.span))
		for _, keyword := range c.args.Keywords {
			m.setField(o, keyword.Name, value.OfString(keyword.Name, keyword.Span), keyword.Value, false)
		}
	case c.name == "extend" || c.name == "update":
		m.extend(o, c.arg(0))
	case c.name == "insert":
		position, _ := c.arg(0).Int()
		m.insert(o, position, c.arg(1))
	case c.name == "unshift" || c.name == "appendleft":
		m.insert(o, 0, c.args.List...)
	default:
		if c.args.More != nil {
			o.Loosen()
		}
		for _, item := range c.args.List {
			if c.name != "add" || !slices.ContainsFunc(o.Items[:min(len(o.Items), 64)], func(known *Value) bool { return known == item }) {
				m.push(o, item)
			}
		}
	}
	if c.name == "push" || c.name == "unshift" {
		return value.AnyNumber
	}
	return c.recv
}

func (m *Machine) insert(list *value.Object, position int, items ...*Value) {
	before := len(list.Items)
	for _, item := range items {
		m.push(list, item)
	}
	if position >= 0 && position < before && len(list.Items) > before {
		m.steps += before / 16
		list.Items = slices.Concat(list.Items[:position], list.Items[before:], list.Items[position:before])
		list.Sure = min(list.Sure, position)
	}
}

// absorb notes that a library's object now carries some values, as a form or a
// URL's query does. They are data in it, and no longer choose anything.
func (m *Machine) absorb(container *Value, values ...*Value) {
	for container.Made != nil && !container.Made.Call && container.Made.From != nil {
		container = container.Made.From
	}
	carried := assure(value.Derive(value.Anything, 0, values...), value.Harmless)
	if container.Made == nil || len(carried.Taints) == 0 {
		return
	}
	if container.Made.Fields == nil {
		container.Made.Fields = m.NewObject(value.Record, container.Made.Span)
	}
	m.addRest(container.Made.Fields, carried)
}

func (m *Machine) removeItems(c *method) *Value {
	if len(c.args.List) == 0 && isSplit(c.recv) {
		return m.part(c.recv, map[bool]string{true: "-1", false: "0"}[c.name == "pop"], c.span)
	}
	if !c.recv.Is(value.List) {
		removed := m.getItem(c)
		if key, ok := c.arg(0).Key(); ok && c.recv.Kind == value.Ref && c.recv.Obj.Find(key) != nil {
			m.setField(c.recv.Obj, key, nil, value.Missing, false)
		}
		return removed
	}
	list := c.recv.Obj
	m.touch(&list.Rest)
	position, given := c.arg(0).Int()
	fromFront := c.name == "shift" || c.name == "popleft" || c.name == "pop" && given && position == 0
	if fromFront && list.Certain() > 0 && list.Born() >= m.epoch && !m.isState(&list.Rest) {
		first := list.Items[0]
		list.Items, list.Sure = list.Items[1:], max(list.Sure-1, 0)
		return first
	}
	m.noteTaken(list)
	list.Inexact, list.Sure = true, 0
	if c.name == "splice" {
		for _, item := range c.args.List[min(2, len(c.args.List)):] {
			m.push(list, item)
		}
		return m.loose(c.recv, c.span)
	}
	return m.anyItem(c.recv).Or(value.Any)
}

func (m *Machine) getItem(c *method) *Value {
	fallback := c.args.Either(1, "default")
	if c.recv.Kind != value.Ref {
		if slices.ContainsFunc(c.recv.Taints, isEnvironment) {
			return m.environmentGet(c.arg(0), fallback, c.span)
		}
		key, constant := c.arg(0).Key()
		if !constant {
			return value.Join(m.index(c.recv, c.arg(0), c.span), fallback)
		}
		found := used(m.part(c.recv, key, c.span))
		if fallback.Absent() || found.HasArgument() && fallback.IsConstant() {
			return found
		}
		return m.usually(found, fallback)
	}
	found := m.dictItem(c.recv, c.arg(0), c.span)
	held := found.Filter(func(choice *Value) bool { return choice.Kind != value.None || choice.Absence == value.IsNull })
	if held == found || fallback == nil {
		return used(found)
	}
	if c.name == "setdefault" {
		m.setKey(c.recv.Obj, c.arg(0), value.Join(held, fallback))
	}
	return value.Join(held, fallback)
}

func (m *Machine) listEntries(c *method) *Value {
	switch c.name {
	case "keys":
		return m.entries(c.recv, keysOnly, c.span)
	case "values":
		return m.entries(c.recv, valuesOnly, c.span)
	}
	return m.entries(c.recv, keysAndValues, c.span)
}

// visit calls a callback on an item as JavaScript does.
func (m *Machine) visit(c *method, item, index *Value) *Value {
	if c.recv.Is(value.Dict) && item.Is(value.List) && len(item.Obj.Items) == 2 {
		item, index = item.Obj.Items[1], item.Obj.Items[0]
	}
	if c.arg(0).Kind == value.Unknown {
		return m.Call(c.arg(0), value.Positional(item), c.span)
	}
	return m.Call(c.arg(0), value.Positional(item, index, c.recv), c.span)
}

func (m *Machine) mapItems(c *method) *Value {
	if c.recv.Kind != value.Ref && !slices.ContainsFunc(c.arg(0).Choices(), func(v *Value) bool { return v.Kind == value.Ref || v.IsLibrary() }) {
		return nil
	}
	result := m.NewObject(value.List, c.span)
	m.each(c.recv, c.span, func(item, index *Value) {
		mapped := m.visit(c, item, index)
		switch {
		case m.exit != running || c.name == "forEach":
		case c.name == "filter":
			m.branch(mapped, c.span, func() *Value { m.push(result, item.Present().Or(item)); return nil }, nothing)
		case c.name == "flatMap" && slices.ContainsFunc(mapped.Choices(), func(v *Value) bool { return v.Is(value.List) }):
			m.flatten(result, mapped)
		default:
			m.push(result, mapped)
		}
	})
	return result.Value()
}

// flatten adds a value to a list, or its items where it is a list.
func (m *Machine) flatten(into *value.Object, v *Value) {
	if v.Kind == value.Union {
		into.Loosen()
	}
	for _, choice := range v.Choices() {
		if choice.Is(value.List) || choice.Kind == value.Unknown && choice.Hint != value.AString {
			m.extend(into, choice)
		} else {
			m.push(into, choice)
		}
	}
}

func (m *Machine) concatenate(c *method) *Value {
	result := m.NewObject(value.List, c.span)
	if c.name == "flat" {
		m.each(c.recv, c.span, func(item, _ *Value) { m.flatten(result, item) })
		return result.Value()
	}
	m.extend(result, c.recv)
	for _, more := range c.args.List {
		m.flatten(result, more)
	}
	return result.Value()
}

// search runs a test on each item until one has the wanted truth, and returns
// what hit gives for that item, or else miss. It is a loop that returns early.
func (m *Machine) search(collection *Value, span model.Span, wanted bool, test func(item, index *Value) *Value, hit func(item, index *Value) *Value, miss *Value) *Value {
	m.clock++
	call := &activation{outer: m.call, stack: m.call.stack, depth: m.call.depth, started: m.clock, entered: m.path}
	m.call = call
	m.each(collection, span, func(item, index *Value) {
		found := func() *Value { m.leave(hit(item, index)); return nil }
		if outcome := test(item, index); wanted {
			m.branch(outcome, span, found, nothing)
		} else {
			m.branch(outcome, span, nothing, found)
		}
	})
	if m.exit == running {
		m.leave(miss)
	}
	m.call = call.outer
	return m.resume(call)
}

// some reports whether the test has the wanted truth for any item.
func (m *Machine) some(collection *Value, span model.Span, wanted bool, test func(item, index *Value) *Value) *Value {
	return m.descend(span, func() *Value {
		return m.search(collection, span, wanted, test, func(_, _ *Value) *Value { return value.True }, value.False)
	})
}

func (m *Machine) searchItems(c *method) *Value {
	if c.recv.Kind != value.Ref && c.arg(0).Kind != value.Ref && (!c.arg(0).IsLibrary() || !c.recv.HasArgument()) {
		return nil
	}
	test := func(item, index *Value) *Value { return m.visit(c, item, index) }
	switch c.name {
	case "some":
		return m.some(c.recv, c.span, true, test)
	case "every":
		return m.not(m.some(c.recv, c.span, false, test))
	case "findIndex":
		return m.search(c.recv, c.span, true, test, func(_, index *Value) *Value { return index }, value.OfNumber(-1))
	}
	return m.search(c.recv, c.span, true, test, func(item, _ *Value) *Value {
		return provedBy(item, m.facts)
	}, value.Undefined)
}

// sortItems leaves the order as it is, and runs a handler's comparison once for what it reads.
func (m *Machine) sortItems(c *method) *Value {
	if compare := c.args.Either(0, "key"); m.run.handler && compare.Is(value.Function) {
		item := m.anyItem(c.recv).Or(value.Any)
		m.perhaps(func() *Value { return m.Call(compare, value.Positional(item, item), c.span) })
	}
	return c.recv
}

func (m *Machine) reduce(c *method) *Value {
	total := &value.Cell{V: c.args.At(1), Born: m.clock}
	m.each(c.recv, c.span, func(item, index *Value) {
		if total.V != nil {
			item = m.Call(c.arg(0), value.Positional(total.V, item, index), c.span)
		}
		m.write(change{cell: total, v: item})
	})
	return total.V.Or(value.Any)
}

// reversed returns a list's items in the other order, as a list of its own, where they are certain.
func (m *Machine) reversed(c *method) *Value {
	if !c.recv.Is(value.List) || !c.recv.Obj.Exact() || m.isState(&c.recv.Obj.Rest) {
		return c.recv
	}
	items := slices.Clone(c.recv.Obj.Items)
	m.steps += len(items) / 4
	slices.Reverse(items)
	return m.NewList(c.span, items...)
}
