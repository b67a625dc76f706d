package eval

import (
	"slices"
	"strconv"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Index returns v[key], never nil.
func (m *Machine) Index(v, key *Value, span model.Span) *Value {
	switch v.Kind {
	case value.Union:
		m.steps += len(v.Parts)
		return v.Present().Or(value.Any).Map(func(choice *Value) *Value { return m.Index(choice, key, span) })
	case value.Ref:
		return m.objectIndex(v, key, span)
	case value.Literal:
		if i, ok := key.Int(); ok && i >= 0 {
			return m.Slice(v, key, value.OfNumber(float64(i+1)), span)
		}
	default:
	}
	if v.IsLibrary() {
		if found := m.libraries.Index(m, v, key, span); found != nil {
			return found
		}
	}
	name, constant := key.Key()
	switch {
	case !m.Traits().KeysAreAttributes && v.IsLibrary() && len(v.Taints) == 0 && !v.Name.Instance:
		return m.subscript(v, key, span)
	case !constant && v.IsLibrary() && len(v.Taints) == 0:
		return v
	case !constant && isEnvironment(v) && !slices.ContainsFunc(key.Taints, isOfAllVariables):
		// A name that does not come from the environment itself picks one variable.
		return m.ExternalValue(model.FromEnvironment, key.Render().Value, span)
	case !constant && value.IsSplit(v):
		return m.Part(v, "-1", span)
	case !constant:
		for _, t := range v.Taints {
			t.Escape()
		}
		return m.Part(v, "[]", span)
	case key.Kind == value.Number && v.IsText():
		return value.Viewed(v, value.AString, value.Fragment, 0)
	case key.Kind == value.Number || !m.Traits().KeysAreAttributes && !v.IsLibrary():
		return m.Part(v, name, span)
	}
	return m.Attr(v, name, span)
}

// subscript records a type's arguments, as in list[str].
func (m *Machine) subscript(generic, key *Value, span model.Span) *Value {
	args := value.Positional(key)
	if key.Is(value.List) {
		args.List = key.Obj.Items
	}
	return &Value{Name: generic.Name, Made: &value.Made{From: generic, Args: args, Span: span, Subscript: true}}
}

func (m *Machine) objectIndex(v, key *Value, span model.Span) *Value {
	if own := m.frame.module.conventions; own != nil {
		if item := own.Item(m, v, key, span); item != nil {
			return item
		}
	}
	o := v.Obj
	switch {
	case o.Kind == value.List && key.Kind != value.Literal:
		return m.ListItem(o, key)
	case o.Kind == value.Class && !m.Traits().KeysAreAttributes:
		return value.JoinAll(m.EnumMembers(v)).Or(v)
	case o.Kind == value.Dict:
		return m.DictItem(v, key, span).Present().Or(value.Any)
	}
	if hook := m.SpecialMethod(v, m.Traits().Index, span); hook != nil {
		return m.Call(hook, value.Positional(key), span)
	}
	if trap := m.trap(v, "get"); trap != nil && key.Kind != value.Literal {
		return m.Call(trap, value.Positional(v, key, v), span)
	}
	return m.DictItem(v, key, span)
}

// ListItem returns list[key], never nil.
func (m *Machine) ListItem(list *value.Object, key *Value) *Value {
	i, constant := key.Int()
	if constant && i < 0 && list.Exact() {
		i += len(list.Items)
	}
	switch {
	case constant && i >= 0 && i < list.Certain():
		return value.Join(list.Items[i], m.read(&list.Rest))
	case constant && list.Exact() && !m.IsShared(&list.Rest) && m.Traits().HasUndefined:
		return value.Undefined
	case constant && i > 0 && list.Certain() < len(list.Items):
		return value.JoinAll(list.Items[list.Certain():])
	}
	item := value.ProvedBy(m.AnyItem(list.Value()).Or(value.Any), list.Proof.Of(true).Facts)
	if constant && item.Kind == value.Ref && m.Traits().HasUndefined {
		return value.Join(item, value.Undefined) // the list may be empty
	}
	return item
}

// DictItem returns what a dict or object holds under a key, with Undefined as a choice where it may lack it.
func (m *Machine) DictItem(v, key *Value, span model.Span) *Value {
	o := v.Obj
	m.noteLookup(o, key)
	return key.Map(func(one *Value) *Value {
		name, constant := one.Key()
		switch {
		case constant && o.Kind == value.Dict:
			if found := m.Lookup(o, v, name, span, 0); found != nil {
				return found
			}
			return value.Join(m.read(&o.Rest), m.absentFrom(o))
		case constant:
			return m.Attr(v, name, span)
		case one.Kind == value.None && one.Absence != value.IsUnset:
			return value.Undefined
		}
		held := m.Entries(v, ValuesOnly, span)
		found := m.AnyItem(held)
		if o.Kind == value.Record && len(o.Bases) > 0 {
			found = value.Join(found, m.MembersLike(v, one, span))
		}
		if found != nil && found.Kind == value.Unknown && value.HoldsFunction(held, 1) {
			m.Ledger.Unresolved(span, "this table holds too many functions to follow them all")
		}
		return value.Join(m.Prover().ListedBy(found, one, span), m.absentFrom(o))
	})
}

func (m *Machine) absentFrom(o *value.Object) *Value {
	if m.IsShared(&o.Rest) && len(o.Fields) == 0 {
		return value.Unset
	}
	return value.Undefined
}

// SetIndex stores target[key].
func (m *Machine) SetIndex(target, key, v *Value, span model.Span) {
	present := target.Present()
	for _, choice := range present.Choices() {
		m.RunSpecial(choice, m.Traits().SetIndex, span, key, v)
		switch {
		case choice.Is(value.List) && key.Kind != value.Literal:
			m.setItem(choice.Obj, key, v)
		case choice.Kind == value.Ref && present.Kind == value.Union && key.Kind == value.Literal:
			m.SetField(choice.Obj, key.Text.Value, key, v, true)
		case choice.Kind == value.Ref:
			m.SetKey(choice.Obj, key, v)
		case key.Kind == value.Literal:
			m.SetAttribute(choice, key.Text.Value, v, span)
		default:
			m.models.Stored(choice, key, v, span)
		}
	}
}

func (m *Machine) setItem(list *value.Object, key, v *Value) {
	i, constant := key.Int()
	switch m.touch(&list.Rest); {
	case !constant || i < 0 || i >= len(list.Items) || m.IsShared(&list.Rest):
		if !constant {
			list.Loosen()
		}
		m.Push(list, v)
	case list.Born() < m.epoch:
		list.Items[i] = value.Join(list.Items[i], v)
	default:
		list.Items[i] = v
	}
}

// SetKey stores a value under a key that may be one of several, or unknown.
func (m *Machine) SetKey(o *value.Object, key, v *Value) {
	for _, one := range key.Choices() {
		name, constant := one.Key()
		usual, hasUsual := one.Usual.Str()
		switch {
		case constant:
			m.SetField(o, name, one, v, key.Kind == value.Union)
		case hasUsual:
			m.SetField(o, usual, one.Usual, v, true)
		case one.IsLibrary() && !one.Name.Instance && m.isImplicit(one.Name.Text) && v.Is(value.Function):
			m.SetField(o, one.Name.Text, nil, v, false)
		case one.Is(value.Record) && o.Kind == value.Dict && !m.run.handler:
			m.SetField(o, m.nameForKey(o, one), one, v, key.Kind == value.Union)
		case v.Kind != value.Getter:
			m.AddRest(o, v)
		}
	}
}

// nameForKey returns the field of a dict that has an object as its key, as a table of handlers by their definitions does.
func (m *Machine) nameForKey(dict *value.Object, key *Value) string {
	m.steps += len(dict.Fields) / sizePerStep
	if i := slices.IndexFunc(dict.Fields, func(f *value.Field) bool { return f.Key != nil && f.Key.Obj == key.Obj }); i >= 0 {
		return dict.Fields[i].Name
	}
	return "\x00" + strconv.Itoa(len(dict.Fields))
}
