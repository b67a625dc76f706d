package builtin

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// CollectionMethod returns a method of lists, sets, dicts or maps in either
// language, or nil. Its receiver may be unknown.
func CollectionMethod(name string) MethodFunc {
	switch name {
	case "append", "push", "add", "extend", "update", "insert", "unshift", "appendleft":
		return addItems
	case "pop", "shift", "popleft", "splice", "remove", "discard", "delete", "clear":
		return removeItems
	case "get", "setdefault":
		return getItem
	case "set":
		return func(m *eval.Machine, c *eval.Method) *Value {
			m.SetIndex(c.Recv, c.Arg(0), c.Arg(1), c.Span)
			return c.Recv
		}
	case "has", "includes":
		return func(m *eval.Machine, c *eval.Method) *Value { return m.Contains(c.Recv, c.Arg(0), c.Span) }
	case "indexOf":
		return positionOf
	case "keys", "values", "items", "entries":
		return listEntries
	case "map", "flatMap", "filter", "forEach":
		return mapItems
	case "some", "every", "find", "findLast", "findIndex":
		return searchItems
	case "reduce":
		return reduce
	case "join":
		return func(m *eval.Machine, c *eval.Method) *Value {
			return JoinText(m, c.Recv, c.Args.At(0).Or(value.OfString(",", c.Span)), c.Span)
		}
	case "slice":
		return func(m *eval.Machine, c *eval.Method) *Value {
			return m.Slice(c.Recv, c.Args.At(0), c.Args.At(1), c.Span)
		}
	case "at":
		return func(m *eval.Machine, c *eval.Method) *Value { return m.Index(c.Recv, c.Arg(0), c.Span) }
	case "concat", "union", "flat":
		return concatenate
	case "copy":
		return func(m *eval.Machine, c *eval.Method) *Value { return CopyOf(m, c.Recv, c.Span) }
	case "sort", "toSorted":
		return sortItems
	case "reverse", "toReversed":
		return reversed
	case "toArray", "fill":
		return func(_ *eval.Machine, c *eval.Method) *Value { return c.Recv }
	case "difference", "intersection":
		return func(m *eval.Machine, c *eval.Method) *Value {
			return FilterSet(m, c.Recv, c.Arg(0), c.Name == "intersection", c.Span)
		}
	case "issubset", "isdisjoint":
		return func(m *eval.Machine, c *eval.Method) *Value {
			return m.Not(FilterSet(m, c.Recv, c.Arg(0), c.Name == "isdisjoint", c.Span))
		}
	}
	return nil
}

// FilterSet returns the items of a set that are in another, or are not. Only an argument's are tested.
func FilterSet(m *eval.Machine, set, other *Value, inside bool, span model.Span) *Value {
	if inside && !slices.ContainsFunc(value.DeepTaints(set), (*value.Taint).Direct) {
		set, other = other, set
	}
	items, _ := m.Items(set)
	if len(items) != 1 || !items[0].HasArgument() {
		return m.UnorderedCopy(set, span)
	}
	kept := m.NewObject(value.List, span)
	m.Branch(m.NegatedUnless(inside, m.Contains(other, items[0], span)), span, func() *Value { m.Push(kept, items[0]); return nil }, eval.Nothing)
	return kept.Value()
}

// CopyOf returns a shallow copy of a list, dict or record, and any other value as it is.
func CopyOf(m *eval.Machine, v *Value, span model.Span) *Value {
	return v.Map(func(choice *Value) *Value {
		if choice.Kind != value.Ref || choice.Obj.Kind > value.List {
			return choice
		}
		fresh := m.NewObject(choice.Obj.Kind, span)
		if choice.Is(value.List) {
			m.Extend(fresh, choice)
		} else {
			fresh.Bases = slices.DeleteFunc(slices.Clone(choice.Obj.Bases), func(base *Value) bool { return base.Kind != value.Ref })
			m.CopyFields(fresh, choice)
		}
		return fresh.Value()
	})
}

func addItems(m *eval.Machine, c *eval.Method) *Value {
	if c.Recv.Kind != value.Ref {
		Absorb(m, c.Recv, c.Args.Values()...)
		return value.Undefined
	}
	o := c.Recv.Obj
	switch {
	case o.Kind != value.List:
		m.CopyFields(o, m.FromPairs(c.Args.At(0), value.Dict, c.Span))
		for _, keyword := range c.Args.Keywords {
			m.SetField(o, keyword.Name, value.OfString(keyword.Name, keyword.Span), keyword.Value, false)
		}
	case c.Name == "extend" || c.Name == "update":
		m.Extend(o, c.Arg(0))
	case c.Name == "insert":
		position, _ := c.Arg(0).Int()
		m.Insert(o, position, c.Arg(1))
	case c.Name == "unshift" || c.Name == "appendleft":
		m.Insert(o, 0, c.Args.List...)
	default:
		if c.Args.More != nil {
			o.Loosen()
		}
		for _, item := range c.Args.List {
			if c.Name != "add" || !slices.ContainsFunc(o.Items[:min(len(o.Items), 64)], func(known *Value) bool { return known == item }) {
				m.Push(o, item)
			}
		}
	}
	if c.Name == "push" || c.Name == "unshift" {
		return value.AnyNumber
	}
	return c.Recv
}

// Absorb notes that a library's object now carries some values, as a form or a
// URL's query does. They are data in it, and no longer choose anything.
func Absorb(m *eval.Machine, container *Value, values ...*Value) {
	for container.Made != nil && !container.Made.Call && container.Made.From != nil {
		container = container.Made.From
	}
	carried := value.Assure(value.Derive(value.Anything, 0, values...), value.Harmless)
	if container.Made == nil || len(carried.Taints) == 0 {
		return
	}
	if container.Made.Fields == nil {
		container.Made.Fields = m.NewObject(value.Record, container.Made.Span)
	}
	m.AddRest(container.Made.Fields, carried)
}

func removeItems(m *eval.Machine, c *eval.Method) *Value {
	if len(c.Args.List) == 0 && value.IsSplit(c.Recv) {
		return m.Part(c.Recv, map[bool]string{true: "-1", false: "0"}[c.Name == "pop"], c.Span)
	}
	if !c.Recv.Is(value.List) {
		removed := getItem(m, c)
		if key, ok := c.Arg(0).Key(); ok && c.Recv.Kind == value.Ref && c.Recv.Obj.Find(key) != nil {
			m.SetField(c.Recv.Obj, key, nil, value.Missing, false)
		}
		return removed
	}
	list := c.Recv.Obj
	position, given := c.Arg(0).Int()
	fromFront := c.Name == "shift" || c.Name == "popleft" || c.Name == "pop" && given && position == 0
	if fromFront {
		if first := m.TakeFirst(list); first != nil {
			return first
		}
	}
	m.TakeAny(list)
	if c.Name == "splice" {
		for _, item := range c.Args.List[min(2, len(c.Args.List)):] {
			m.Push(list, item)
		}
		return m.UnorderedCopy(c.Recv, c.Span)
	}
	return m.AnyItem(c.Recv).Or(value.Any)
}

func getItem(m *eval.Machine, c *eval.Method) *Value {
	fallback := c.Args.Either(1, "default")
	if c.Recv.Kind != value.Ref {
		if slices.ContainsFunc(c.Recv.Taints, value.IsEnvironment) {
			return m.EnvironmentGet(c.Arg(0), fallback, c.Span)
		}
		key, constant := c.Arg(0).Key()
		if !constant {
			return value.Join(m.Index(c.Recv, c.Arg(0), c.Span), fallback)
		}
		found := value.MarkUsed(m.Part(c.Recv, key, c.Span))
		if fallback.Absent() || found.HasArgument() && fallback.IsConstant() {
			return found
		}
		return m.WithFallback(found, fallback)
	}
	found := m.DictItem(c.Recv, c.Arg(0), c.Span)
	held := found.Filter(func(choice *Value) bool { return choice.Kind != value.None || choice.Absence == value.IsNull })
	if held == found || fallback == nil {
		return value.MarkUsed(found)
	}
	if c.Name == "setdefault" {
		m.SetKey(c.Recv.Obj, c.Arg(0), value.Join(held, fallback))
	}
	return value.Join(held, fallback)
}

func listEntries(m *eval.Machine, c *eval.Method) *Value {
	switch c.Name {
	case "keys":
		return m.Entries(c.Recv, eval.KeysOnly, c.Span)
	case "values":
		return m.Entries(c.Recv, eval.ValuesOnly, c.Span)
	}
	return m.Entries(c.Recv, eval.KeysAndValues, c.Span)
}

// visitItem calls a callback on an item as JavaScript does.
func visitItem(m *eval.Machine, c *eval.Method, item, index *Value) *Value {
	if c.Recv.Is(value.Dict) && item.Is(value.List) && len(item.Obj.Items) == 2 {
		item, index = item.Obj.Items[1], item.Obj.Items[0]
	}
	if c.Arg(0).Kind == value.Unknown {
		return m.Call(c.Arg(0), value.Positional(item), c.Span)
	}
	return m.Call(c.Arg(0), value.Positional(item, index, c.Recv), c.Span)
}

func mapItems(m *eval.Machine, c *eval.Method) *Value {
	if c.Recv.Kind != value.Ref && !slices.ContainsFunc(c.Arg(0).Choices(), func(v *Value) bool { return v.Kind == value.Ref || v.IsLibrary() }) {
		return nil
	}
	result := m.NewObject(value.List, c.Span)
	m.Each(c.Recv, c.Span, func(item, index *Value) {
		mapped := visitItem(m, c, item, index)
		switch {
		case !m.Running() || c.Name == "forEach":
		case c.Name == "filter":
			m.Branch(mapped, c.Span, func() *Value { m.Push(result, item.Present().Or(item)); return nil }, eval.Nothing)
		case c.Name == "flatMap" && slices.ContainsFunc(mapped.Choices(), func(v *Value) bool { return v.Is(value.List) }):
			flatten(m, result, mapped)
		default:
			m.Push(result, mapped)
		}
	})
	if c.Name == "map" && result.Certain() == 0 && m.IsFilled(c.Recv) {
		filled := result.Value().Copy()
		filled.Truth = true
		return filled
	}
	return result.Value()
}

// flatten adds a value to a list, or its items where it is a list.
func flatten(m *eval.Machine, into *value.Object, v *Value) {
	if v.Kind == value.Union {
		into.Loosen()
	}
	for _, choice := range v.Choices() {
		if choice.Is(value.List) || choice.Kind == value.Unknown && choice.Hint != value.AString {
			m.Extend(into, choice)
		} else {
			m.Push(into, choice)
		}
	}
}

func concatenate(m *eval.Machine, c *eval.Method) *Value {
	result := m.NewObject(value.List, c.Span)
	if c.Name == "flat" {
		m.Each(c.Recv, c.Span, func(item, _ *Value) { flatten(m, result, item) })
		return result.Value()
	}
	m.Extend(result, c.Recv)
	for _, more := range c.Args.List {
		flatten(m, result, more)
	}
	return result.Value()
}

func searchItems(m *eval.Machine, c *eval.Method) *Value {
	if c.Recv.Kind != value.Ref && c.Arg(0).Kind != value.Ref && (!c.Arg(0).IsLibrary() || !c.Recv.HasArgument()) {
		return nil
	}
	test := func(item, index *Value) *Value { return visitItem(m, c, item, index) }
	switch c.Name {
	case "some":
		return m.AnyMatches(c.Recv, c.Span, true, test)
	case "every":
		return m.Not(m.AnyMatches(c.Recv, c.Span, false, test))
	case "findIndex":
		return m.Find(c.Recv, c.Span, true, test, func(_, index *Value) *Value { return index }, value.OfNumber(-1))
	}
	return m.Find(c.Recv, c.Span, true, test, func(item, _ *Value) *Value {
		return value.ProvedBy(item, m.Facts())
	}, value.Undefined)
}

// sortItems leaves the order as it is, and runs a handler's comparison once for what it reads.
func sortItems(m *eval.Machine, c *eval.Method) *Value {
	if compare := c.Args.Either(0, "key"); m.InHandler() && compare.Is(value.Function) {
		item := m.AnyItem(c.Recv).Or(value.Any)
		m.Optionally(func() *Value { return m.Call(compare, value.Positional(item, item), c.Span) })
	}
	return c.Recv
}

func reduce(m *eval.Machine, c *eval.Method) *Value {
	return m.Fold(c.Recv, c.Args.At(1), c.Span, func(total, item, index *Value) *Value {
		if total == nil {
			return item
		}
		return m.Call(c.Arg(0), value.Positional(total, item, index), c.Span)
	}).Or(value.Any)
}

// reversed returns a list's items in the other order, as a list of its own, where they are certain.
func reversed(m *eval.Machine, c *eval.Method) *Value {
	if !c.Recv.Is(value.List) || !c.Recv.Obj.Exact() || m.IsShared(&c.Recv.Obj.Rest) {
		return c.Recv
	}
	items := slices.Clone(c.Recv.Obj.Items)
	m.Charge(len(items) / 4)
	slices.Reverse(items)
	return m.NewList(c.Span, items...)
}
