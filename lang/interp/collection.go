package interp

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// push adds an item to a list. Lists are not undone between arms: an item that
// only some paths add stays in its place, and makes the list inexact.
func (m *Machine) push(list *value.Object, item *Value) {
	item = m.facts.Apply(item)
	if m.isState(&list.Rest) || len(list.Items) >= maxItems {
		m.addRest(list, item)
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

func (m *Machine) addRest(o *value.Object, v *Value) {
	m.write(change{cell: &o.Rest, v: value.Join(o.Rest.V, m.facts.Apply(v))})
}

func (m *Machine) extend(list *value.Object, collection *Value) {
	items, certain := m.Items(collection)
	m.steps += len(items) / 4
	// After an option, the first of an argument's items is that option's value, and the rest are words of their own.
	if n := len(list.Items); n > 0 && collection.Kind == value.Unknown && collection.HasArgument() && strings.HasPrefix(list.Items[n-1].Render().Value, "-") {
		items = append(items, items...)
	}
	for i, item := range items {
		if i == certain && !m.isState(&list.Rest) {
			list.Loosen()
		}
		m.push(list, item)
	}
}

// loose returns a list of any of a collection's items, in any number.
func (m *Machine) loose(collection *Value, span model.Span) *Value {
	list := m.NewObject(value.List, span)
	list.Loosen()
	m.extend(list, collection)
	return list.Value()
}

// anyItem returns a value that stands for each item of a collection, or nil.
func (m *Machine) anyItem(collection *Value) *Value {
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
	return n, n > 0 || !m.isState(&o.Rest)
}

func (m *Machine) length(v *Value) *Value {
	return v.Map(func(choice *Value) *Value {
		if text, ok := choice.Str(); ok {
			m.scan(choice)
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
			proof.False.Facts = m.emptiness(choice)
		case choice.Kind == value.Ref && choice.Obj.Proof != nil:
			proof = *choice.Obj.Proof
		case isConfigured(choice):
			proof.False.Facts = m.facts.Under(value.Unconfigured)
		default:
			proof.True.Facts = presence(choice, false)
		}
		taints := assure(viewed(choice, value.ANumber, value.Length, value.Indirect), value.Harmless).Taints
		if choice.Kind == value.Ref && m.isState(&choice.Obj.Rest) && choice.Obj.Rest.V != nil {
			taints = m.outside(model.FromState, "", choice.Obj.Span).Taints
		}
		return measure(&Value{Proof: &proof}, 1, taints)
	})
}

// index returns v[key], never nil.
func (m *Machine) index(v, key *Value, span model.Span) *Value {
	switch v.Kind {
	case value.Union:
		m.steps += len(v.Parts)
		return v.Present().Or(value.Any).Map(func(choice *Value) *Value { return m.index(choice, key, span) })
	case value.Ref:
		return m.objectIndex(v, key, span)
	case value.Literal:
		if i, ok := key.Int(); ok && i >= 0 {
			return m.slice(v, key, value.OfNumber(float64(i+1)), span)
		}
	default:
	}
	name, constant := key.Key()
	switch {
	case v.IsLibrary() && v.Name.Text == "sys.modules" && constant && name != "__main__":
		return m.importValue(key, span)
	case v.IsLibrary() && isPowerful(v) && (m.run.handler || m.Python()):
		// At start-up, a compiler's helpers copy each member of a module in this way.
		return m.getAttribute(&Site{Args: value.Positional(v, key), Span: span})
	case m.Python() && v.IsLibrary() && len(v.Taints) == 0 && !v.Name.Instance:
		return m.subscript(v, key, span)
	case !constant && v.IsLibrary() && len(v.Taints) == 0:
		return v
	case !constant && isSplit(v):
		return m.part(v, "-1", span)
	case !constant:
		for _, t := range v.Taints {
			t.Escape()
		}
		return m.part(v, "[]", span)
	case key.Kind == value.Number && v.IsText():
		return viewed(v, value.AString, value.Fragment, 0)
	case key.Kind == value.Number || m.Python() && !v.IsLibrary():
		return m.part(v, name, span)
	}
	return m.attribute(v, name, span)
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
	o := v.Obj
	switch {
	case o.Kind == value.List && key.Kind != value.Literal:
		return m.listItem(o, key)
	case o.Kind == value.Class && m.Python():
		return value.JoinAll(m.EnumMembers(v)).Or(v)
	case o.Kind == value.Dict:
		return m.dictItem(v, key, span).Present().Or(value.Any)
	}
	if hook := m.pythonHook(v, "__getitem__", span); hook != nil {
		return m.Call(hook, value.Positional(key), span)
	}
	if trap := m.trap(v, "get"); trap != nil && key.Kind != value.Literal {
		return m.Call(trap, value.Positional(v, key, v), span)
	}
	return m.dictItem(v, key, span)
}

func (m *Machine) listItem(list *value.Object, key *Value) *Value {
	i, constant := key.Int()
	if constant && i < 0 && list.Exact() {
		i += len(list.Items)
	}
	switch {
	case constant && i >= 0 && i < list.Certain():
		return value.Join(list.Items[i], m.read(&list.Rest))
	case constant && list.Exact() && !m.isState(&list.Rest) && !m.Python():
		return value.Undefined
	case constant && i > 0 && list.Certain() < len(list.Items):
		return value.JoinAll(list.Items[list.Certain():])
	}
	item := provedBy(m.anyItem(list.Value()).Or(value.Any), list.Proof.Of(true).Facts)
	if constant && item.Kind == value.Ref && !m.Python() {
		return value.Join(item, value.Undefined) // the list may be empty
	}
	return item
}

// provedBy marks an item that is there only where some facts hold.
func provedBy(item *Value, facts *value.Facts) *Value {
	if facts == nil {
		return item
	}
	return item.Map(func(choice *Value) *Value {
		if choice.Kind == value.Ref || choice.Kind == value.None {
			return choice
		}
		choice = choice.Copy()
		choice.Proof = &value.Proof{True: value.Outcome{Facts: facts}}
		return choice
	})
}

// dictItem returns what a dict or object holds under a key, with Undefined as a choice where it may lack it.
func (m *Machine) dictItem(v, key *Value, span model.Span) *Value {
	o := v.Obj
	m.noteLookup(o, key)
	return key.Map(func(one *Value) *Value {
		name, constant := one.Key()
		switch {
		case constant && o.Kind == value.Dict:
			if found := m.lookup(o, v, name, span, 0); found != nil {
				return found
			}
			return value.Join(m.read(&o.Rest), m.absentFrom(o))
		case constant:
			return m.attribute(v, name, span)
		case one.Kind == value.None && one.Absence != value.IsUnset:
			return value.Undefined
		}
		held := m.entries(v, valuesOnly, span)
		found := m.anyItem(held)
		if found != nil && found.Kind == value.Unknown && holdsFunction(held, 1) {
			m.unresolved(span, "this table holds too many functions to follow them all")
		}
		return value.Join(m.listedBy(found, one, span), m.absentFrom(o))
	})
}

func (m *Machine) absentFrom(o *value.Object) *Value {
	if m.isState(&o.Rest) && len(o.Fields) == 0 {
		return value.Unset
	}
	return value.Undefined
}

func (m *Machine) setIndex(target, key, v *Value, span model.Span) {
	present := target.Present()
	for _, choice := range present.Choices() {
		m.runSpecial(choice, "__setitem__", span, key, v)
		switch {
		case choice.Is(value.List) && key.Kind != value.Literal:
			m.setItem(choice.Obj, key, v)
		case choice.Kind == value.Ref && present.Kind == value.Union && key.Kind == value.Literal:
			m.setField(choice.Obj, key.Text.Value, key, v, true)
		case choice.Kind == value.Ref:
			m.setKey(choice.Obj, key, v)
		case key.Kind == value.Literal:
			m.setAttribute(choice, key.Text.Value, v, span)
		default:
			m.models.Stored(choice, key, v, span)
		}
	}
}

func (m *Machine) setItem(list *value.Object, key, v *Value) {
	i, constant := key.Int()
	switch m.touch(&list.Rest); {
	case !constant || i < 0 || i >= len(list.Items) || m.isState(&list.Rest):
		if !constant {
			list.Loosen()
		}
		m.push(list, v)
	case list.Born() < m.epoch:
		list.Items[i] = value.Join(list.Items[i], v)
	default:
		list.Items[i] = v
	}
}

func (m *Machine) setKey(o *value.Object, key, v *Value) {
	for _, one := range key.Choices() {
		if name, constant := one.Key(); constant {
			m.setField(o, name, one, v, key.Kind == value.Union)
		} else if usual, ok := one.Usual.Str(); ok {
			m.setField(o, usual, one.Usual, v, true)
		} else if one.IsLibrary() && !one.Name.Instance && strings.HasPrefix(one.Name.Text, symbolPrefix) && v.Is(value.Function) {
			m.setField(o, one.Name.Text, nil, v, false)
		} else if v.Kind != value.Getter {
			m.addRest(o, v)
		}
	}
}

// copyFields spreads a value into an object.
func (m *Machine) copyFields(into *value.Object, from *Value) {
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
			m.setField(into, field.Name, field.Key, v, weak || field.V.Kind == value.Union && slices.Contains(field.V.Parts, value.Missing))
		})
		if rest := m.read(&choice.Obj.Rest); rest != nil {
			m.addRest(into, rest)
		}
		for _, base := range choice.Obj.Bases {
			if base.Kind == value.Unknown && choice.Obj.Kind <= value.Dict {
				m.copyFields(into, base)
			}
		}
	}
}

// override notes that an unknown object was spread over the fields that an object
// has. An argument may replace any that its schema admits, and anything else the constants.
func (m *Machine) override(o *value.Object, by *Value) {
	if slices.ContainsFunc(by.Taints, isEnvironment) {
		return
	}
	for _, field := range o.Fields {
		switch old := field.V; {
		case old == nil || !m.spend(1):
		case by.HasArgument():
			declared := !slices.ContainsFunc(by.Taints, isAllArguments) || m.run.of != nil && m.run.of.Schema.Get("properties", field.Name) != nil
			if declared && m.offers(by, field.Name) {
				m.setField(o, field.Name, nil, m.part(by, field.Name, o.Span), true)
			}
		case old.IsConstant():
			m.setField(o, field.Name, nil, m.usually(m.Setting(o.Span), old), false)
		}
	}
}

// eachField visits the fields that an object may have, with links and getters followed.
func (m *Machine) eachField(v *Value, visit func(*value.Field, *Value)) {
	for _, field := range v.Obj.Fields {
		if field.V == nil || field.Name == "__esModule" || !m.spend(1) {
			continue
		}
		held := m.follow(m.read(&field.Cell), v, v.Obj.Span).Or(value.Any)
		if held = held.Filter(func(choice *Value) bool { return choice != value.Missing }); held != nil {
			visit(field, held)
		}
	}
}

// fromPairs builds a dict or object from pairs, or from another one.
func (m *Machine) fromPairs(pairs *Value, kind value.ObjectKind, span model.Span) *Value {
	if pairs != nil && pairs.Kind == value.Unknown {
		return pairs
	}
	object := m.NewObject(kind, span)
	for _, choice := range pairs.Choices() {
		if !choice.Is(value.List) {
			m.copyFields(object, choice)
			continue
		}
		items, certain := m.Items(choice)
		for i, pair := range items {
			key, held := m.index(pair, value.OfNumber(0), span), m.index(pair, value.OfNumber(1), span)
			if name, constant := key.Key(); constant {
				m.setField(object, name, key, held, i >= certain)
			} else {
				m.setKey(object, key, held)
			}
		}
	}
	return object.Value()
}
