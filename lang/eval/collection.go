package eval

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Push adds an item to a list. Lists are not undone between arms: an item that
// only some paths add stays in its place, and makes the list inexact.
func (m *Machine) Push(list *value.Object, item *Value) {
	item = m.facts.Apply(item)
	if m.IsShared(&list.Rest) || len(list.Items) >= MaxItems {
		m.AddRest(list, item)
		return
	}
	if m.touch(&list.Rest); list.Born() < m.epoch {
		m.noteAdded(list)
		list.Loosen()
	} else {
		list.Proof = nil
	}
	list.Items = append(list.Items, item)
}

// noteAdded keeps what it will mean that a list is empty, or is not, when an item
// is added under a check. Lists of errors and filtered lists are tested so.
func (m *Machine) noteAdded(list *value.Object) {
	c := m.conditions
	if !m.run.handler || c == nil || c.born < list.Born() || c.test.Proof == nil && c.test.Kind != value.Union {
		if list.Proof != nil {
			list.Proof = &value.Proof{False: list.Proof.False}
		}
		return
	}
	proof := value.Proof{True: value.Outcome{Facts: m.facts}, False: list.Proof.Of(false)}
	if len(list.Items) > 0 {
		proof.True = proof.True.Meet(list.Proof.Of(true))
	}
	if other := m.outcome(c.test, !c.holds).Facts; other.HasNewCheck(nil) {
		proof.False.Facts = proof.False.Facts.And(other.Proved())
	}
	proof.True.Facts = proof.True.Facts.Proved()
	list.Proof = &proof
}

// AddRest adds a value that a collection holds at no known place.
func (m *Machine) AddRest(o *value.Object, v *Value) {
	m.write(change{cell: &o.Rest, v: value.Join(o.Rest.V, m.facts.Apply(v))})
}

// Extend adds a collection's items to a list.
func (m *Machine) Extend(list *value.Object, collection *Value) {
	items, certain := m.Items(collection)
	m.steps += len(items) / 4
	// After an option, the first of an argument's items is that option's value, and the rest are words of their own.
	if n := len(list.Items); n > 0 && len(items) == 1 && collection.Kind == value.Unknown && collection.HasArgument() && strings.HasPrefix(list.Items[n-1].Render().Value, "-") {
		items = append(items, items[0].Copy()) // a copy, since merging two lists drops repeats
	}
	for i, item := range items {
		if i == certain && !m.IsShared(&list.Rest) {
			list.Loosen()
		}
		m.Push(list, item)
	}
}

// UnorderedCopy returns a list of any of a collection's items, in any number.
func (m *Machine) UnorderedCopy(collection *Value, span model.Span) *Value {
	list := m.NewObject(value.List, span)
	list.Loosen()
	m.Extend(list, collection)
	return list.Value()
}

// AnyItem returns a value that stands for each item of a collection, or nil.
func (m *Machine) AnyItem(collection *Value) *Value {
	items, _ := m.Items(collection)
	m.steps += len(items)
	return value.JoinAll(items)
}

// size returns the length of a list or dict, and whether that is certain. What
// the server keeps between calls never has a certain length.
func (m *Machine) size(o *value.Object) (n int, exact bool) {
	if m.read(&o.Rest) != nil || o.Inexact || len(o.Bases) > 0 {
		return 0, false
	}
	n = len(o.Items)
	for _, field := range o.Fields {
		switch {
		case field.V == nil || field.V == value.Missing:
		case slices.Contains(field.V.Choices(), value.Missing):
			return 0, false
		default:
			n++
		}
	}
	return n, n > 0 || !m.IsShared(&o.Rest)
}

// Length returns that of a string or collection, with what a test of it would prove.
func (m *Machine) Length(v *Value) *Value {
	return v.Map(func(choice *Value) *Value {
		if text, ok := choice.Str(); ok {
			m.Scan(choice)
			return value.OfNumber(float64(utf8.RuneCountInString(text)))
		}
		if choice.Is(value.List) || choice.Is(value.Dict) {
			if n, exact := m.size(choice.Obj); exact {
				return value.OfNumber(float64(n))
			}
		}
		var proof value.Proof
		switch {
		case !m.run.handler:
		case choice.HasArgument():
			proof.False.Facts = guard.IfEmpty(choice)
		case choice.Kind == value.Ref && choice.Obj.Proof != nil:
			proof = *choice.Obj.Proof
		case value.IsConfigured(choice):
			proof.False.Facts = m.facts.Under(value.Unconfigured)
		default:
			proof.True.Facts = guard.IfPresent(choice, false)
		}
		taints := value.Assure(value.Viewed(choice, value.ANumber, value.Length, value.Indirect), value.Harmless).Taints
		if choice.Kind == value.Ref && m.IsShared(&choice.Obj.Rest) && choice.Obj.Rest.V != nil {
			taints = m.ExternalValue(model.FromState, "", choice.Obj.Span).Taints
		}
		size := value.Measure(&Value{Proof: &proof}, 1, taints)
		size.Truth = choice.Truth && m.IsFilled(choice)
		return size
	})
}

// CopyFields spreads a value into an object.
func (m *Machine) CopyFields(into *value.Object, from *Value) {
	weak := from.Kind == value.Union
	for _, choice := range from.Choices() {
		if choice.Kind == value.Unknown && len(into.Bases) < 4 && !slices.Contains(into.Bases, choice) {
			into.Bases = append(into.Bases, choice)
			m.override(into, choice)
		}
		if choice.Kind != value.Ref || choice.Obj == into {
			continue
		}
		m.eachField(choice, func(field *value.Field, v *Value) {
			m.SetField(into, field.Name, field.Key, v, weak || field.V.Kind == value.Union && slices.Contains(field.V.Parts, value.Missing))
		})
		if rest := m.read(&choice.Obj.Rest); rest != nil {
			m.AddRest(into, rest)
		}
		for _, base := range choice.Obj.Bases {
			if base.Kind == value.Unknown && choice.Obj.Kind <= value.Dict {
				m.CopyFields(into, base)
			}
		}
	}
}

// override notes that an unknown object was spread over the fields that an object
// has. An argument may replace any that its schema admits, and anything else the constants.
func (m *Machine) override(o *value.Object, by *Value) {
	if slices.ContainsFunc(by.Taints, value.IsEnvironment) {
		return
	}
	for _, field := range o.Fields {
		switch old := field.V; {
		case old == nil || !m.Spend(1):
		case by.HasArgument():
			declared := !slices.ContainsFunc(by.Taints, value.IsAllArguments) || m.run.of != nil && m.run.of.Schema.Get("properties", field.Name) != nil
			if declared && m.offers(by, field.Name) {
				m.SetField(o, field.Name, nil, m.Part(by, field.Name, o.Span), true)
			}
		case old.IsConstant():
			m.SetField(o, field.Name, nil, m.WithFallback(m.Setting(o.Span), old), false)
		}
	}
}

// eachField visits the fields that an object may have, with links and getters followed.
func (m *Machine) eachField(v *Value, visit func(*value.Field, *Value)) {
	for _, field := range v.Obj.Fields {
		if field.V == nil || v.Obj.Kind != value.Dict && field.Name == m.Traits().ExportMark || !m.Spend(1) {
			continue
		}
		held := m.Follow(m.read(&field.Cell), v, v.Obj.Span).Or(value.Any)
		if held = held.Filter(func(choice *Value) bool { return choice != value.Missing }); held != nil {
			visit(field, held)
		}
	}
}

// FromPairs builds a dict or object from pairs, or from another one.
func (m *Machine) FromPairs(pairs *Value, kind value.ObjectKind, span model.Span) *Value {
	if pairs != nil && pairs.Kind == value.Unknown {
		return pairs
	}
	object := m.NewObject(kind, span)
	for _, choice := range pairs.Choices() {
		if !choice.Is(value.List) {
			m.CopyFields(object, choice)
			continue
		}
		items, certain := m.Items(choice)
		for i, pair := range items {
			key, held := m.Index(pair, value.OfNumber(0), span), m.Index(pair, value.OfNumber(1), span)
			if name, constant := key.Key(); constant {
				m.SetField(object, name, key, held, i >= certain)
			} else {
				m.SetKey(object, key, held)
			}
		}
	}
	return object.Value()
}

// TakeFirst removes the first item of a list and returns it, where that is certain on this path. Otherwise it returns nil.
func (m *Machine) TakeFirst(list *value.Object) *Value {
	if list.Certain() == 0 || list.Born() < m.epoch || m.IsShared(&list.Rest) {
		return nil
	}
	m.touch(&list.Rest)
	first := list.Items[0]
	list.Items, list.Sure, list.Shrunk = list.Items[1:], max(list.Sure-1, 0), true
	return first
}

// TakeAny notes that some item was removed from a list, so that none is certain any more.
func (m *Machine) TakeAny(list *value.Object) {
	m.touch(&list.Rest)
	m.noteTaken(list)
	list.Inexact, list.Sure, list.Shrunk = true, 0, true
}

// Fold is a loop that carries a value from each item to the next. The first may be nil, and so may the result.
func (m *Machine) Fold(collection, first *Value, span model.Span, next func(total, item, index *Value) *Value) *Value {
	total := &value.Cell{V: first, Born: m.clock}
	m.Each(collection, span, func(item, index *Value) { m.write(change{cell: total, v: next(total.V, item, index)}) })
	return total.V
}

// Insert adds items to a list before a position, or at its end where that is out of range.
func (m *Machine) Insert(list *value.Object, position int, items ...*Value) {
	before := len(list.Items)
	for _, item := range items {
		m.Push(list, item)
	}
	if position >= 0 && position < before && len(list.Items) > before {
		m.steps += before / 16
		list.Items = slices.Concat(list.Items[:position], list.Items[before:], list.Items[position:before])
		list.Sure = min(list.Sure, position)
	}
}
