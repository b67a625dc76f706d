package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A listing says what entries gives for each field.
type listing uint8

// The listings.
const (
	KeysOnly listing = iota
	ValuesOnly
	KeysAndValues
)

// Entries lists a value's keys, values or pairs.
func (m *Machine) Entries(v *Value, what listing, span model.Span) *Value {
	list := m.NewObject(value.List, span)
	add := func(key, held *Value) {
		switch what {
		case KeysOnly:
			m.Push(list, key)
		case ValuesOnly:
			m.Push(list, held)
		default:
			m.Push(list, m.NewList(span, key, held))
		}
	}
	present := v.Present().Or(v)
	if present.Kind != value.Ref {
		list.Loosen()
	}
	for _, choice := range present.Choices() {
		m.addEntries(choice, list, add)
	}
	return list.Value()
}

func (m *Machine) addEntries(v *Value, list *value.Object, add func(key, held *Value)) {
	switch {
	case v.Is(value.List):
		items, certain := m.Items(v)
		for i, item := range items {
			if i == certain {
				list.Loosen()
			}
			add(value.OfNumber(float64(i)), item)
		}
	case v.Kind == value.Ref:
		m.eachField(v, func(field *value.Field, held *Value) {
			if slices.Contains(field.V.Choices(), value.Missing) {
				list.Loosen()
			}
			add(field.Key.Or(value.OfString(field.Name, v.Obj.Span)), held)
		})
		if rest := m.read(&v.Obj.Rest); rest != nil {
			list.Loosen()
			add(value.AnyString, rest)
		}
		for _, base := range v.Obj.Bases {
			if v.Obj.Kind == value.Module && base.Is(value.Module) && m.depthLeft() {
				m.nested(func() { m.addEntries(base, list, add) })
			} else if base.Kind == value.Unknown && v.Obj.Kind <= value.Dict {
				list.Loosen()
				m.addEntries(base, list, add)
			}
		}
	case v.Kind == value.Unknown || v.Absence == value.IsUnset:
		for _, t := range v.Taints {
			t.Escape()
		}
		for _, member := range m.declaredIn(v) {
			add(value.OfText(member.Key), m.Part(v, member.Key.Value, list.Span))
		}
		add(m.keyOf(v, list.Span), m.Part(v, "[]", list.Span))
	}
}

// declaredIn returns the parameters of the running tool, if v is the object of all its arguments.
// Listing them keeps them apart in a copy, and lets a loop check each. Many would cost too much.
func (m *Machine) declaredIn(v *Value) []model.Member {
	const few = 12
	if len(v.Taints) != 1 || v.Taints[0].Source != m.run.arguments || v.Taints[0].View != value.Whole {
		return nil
	}
	if members := m.run.of.Schema.Get("properties").Fields(); len(members) <= few {
		return members
	}
	return nil
}

// keyOf returns some key of an unknown object.
func (m *Machine) keyOf(v *Value, span model.Span) *Value {
	if slices.ContainsFunc(v.Taints, func(t *value.Taint) bool { return t.Direct() && t.Source.Origin != nil }) {
		return m.Part(v, "[key]", span)
	}
	return value.Tainted(value.AString, value.Shadows(v.Taints))
}
