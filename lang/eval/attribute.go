package eval

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Attribute returns v.name, or for a dict v[name], and nil where there is none.
func (m *Machine) Attribute(v *Value, name string) *Value {
	if v == nil {
		return nil
	}
	return v.Map(func(choice *Value) *Value {
		if choice.Is(value.Dict) {
			return m.Follow(choice.Obj.Get(name), choice, choice.Obj.Span)
		}
		return m.Attr(choice, name, model.Span{})
	}).Present()
}

// Attr returns v.name, never nil.
func (m *Machine) Attr(v *Value, name string, span model.Span) *Value {
	switch v.Kind {
	case value.Ref:
		return m.objectAttribute(v, name, span)
	case value.Unknown:
		return m.UnknownAttribute(v, name, span)
	case value.Union:
		m.steps += len(v.Parts)
		return v.Map(func(choice *Value) *Value {
			switch {
			case choice.Absence == value.IsUnset:
				return choice
			case choice.Kind == value.None && !m.Traits().HasUndefined:
				return nil
			}
			return value.WithProvenance(choice, m.Attr(choice, name, span))
		}).Or(value.Any)
	case value.None:
		if v.Absence == value.IsUnset || !m.Traits().HasUndefined {
			return m.UnknownAttribute(value.Any, name, span)
		}
		return value.Undefined
	case value.Getter:
		return m.Language().Attribute(m, v, name, span).Or(value.Any)
	default:
		return m.primitiveAttribute(v, name, span)
	}
}

func (m *Machine) objectAttribute(v *Value, name string, span model.Span) *Value {
	o := v.Obj
	if o.Kind == value.Module {
		return m.moduleAttribute(o, name, span)
	}
	if o.Kind != value.Dict {
		if found := m.Lookup(o, v, name, span, 0); found != nil {
			return found
		}
	}
	if found := m.Language().Attribute(m, v, name, span); found != nil {
		return found
	}
	if hook := m.SpecialMethod(v, m.Traits().MissingAttribute, span); hook != nil && name[0] != '_' {
		return m.Call(hook, value.Positional(value.OfString(name, span)), span)
	}
	if trap := m.trap(v, "get"); trap != nil {
		return m.Call(trap, value.Positional(v, value.OfString(name, span), v), span)
	}
	if rest := m.read(&o.Rest); rest != nil && o.Kind == value.Record {
		return value.Join(rest, value.Undefined)
	}
	switch {
	case !m.Traits().HasUndefined:
		return m.UnknownAttribute(value.Any, name, span)
	case m.run.handler && o.Born() < m.run.started && o.Kind == value.Record && len(o.Bases) > 0:
		return value.Unset
	}
	return value.Undefined
}

// SpecialMethod returns a special method of an instance that the program defines, or nil.
func (m *Machine) SpecialMethod(v *Value, name string, span model.Span) *Value {
	if name == "" || !v.Is(value.Record) {
		return nil
	}
	if hook := m.Lookup(v.Obj, v, name, span, 0); hook.Is(value.Function) {
		return hook
	}
	return nil
}

// Lookup finds a field in an object or its bases, as seen from recv, or returns nil.
func (m *Machine) Lookup(o *value.Object, recv *Value, name string, span model.Span, depth int) *Value {
	var own *Value
	if field := o.Find(name); field != nil {
		own = m.bind(m.Follow(m.read(&field.Cell), recv, span), o, recv)
	}
	if own != nil && !slices.Contains(own.Choices(), value.Missing) || len(o.Bases) == 0 {
		return own
	}
	inherited := m.inherited(o, recv, name, span, depth)
	if own == nil || inherited == nil {
		return own.Or(inherited)
	}
	return value.Join(own.Filter(func(choice *Value) bool { return choice != value.Missing }), inherited)
}

// inherited looks in an object's bases: in the program's own before a library's.
func (m *Machine) inherited(o *value.Object, recv *Value, name string, span model.Span, depth int) *Value {
	const maxInheritance = 24
	if depth == maxInheritance {
		m.Ledger.Gap(model.GapLimit, span, "classes derive from each other too deeply here to be followed")
	}
	if depth >= maxInheritance || !m.Spend(1) {
		return nil
	}
	var foreign *Value
	for _, base := range o.Bases {
		for _, choice := range base.Choices() {
			var found *Value
			switch {
			case choice.Kind == value.Ref:
				found = m.Lookup(choice.Obj, recv, name, span, depth+1)
			case choice.Kind == value.Unknown && foreign == nil:
				foreign = m.foreignMember(o, choice, recv, name, span)
			}
			if found != nil && (found.Kind != value.Unknown || found.Made == nil || found.Made.From != recv) {
				return found
			}
			foreign = foreign.Or(found)
		}
	}
	return foreign
}

// foreignMember is a member that may come from a base outside the program.
func (m *Machine) foreignMember(o *value.Object, base, recv *Value, name string, span model.Span) *Value {
	if o.Kind != value.Class {
		return m.UnknownAttribute(base, name, span)
	}
	if slices.Contains(m.Traits().Own, name) || base.Name != nil && base.Name.Row() != nil && base.Name.Row().Gives == "marker" {
		return nil
	}
	owner := m.LibraryName(base)
	if !recv.Is(value.Class) {
		owner = owner.Result()
	}
	return &Value{Name: owner.Child(name), Made: &value.Made{From: recv, Span: span}}
}

// bind attaches the receiver to a method that was found in owner.
func (m *Machine) bind(v *Value, owner *value.Object, recv *Value) *Value {
	if v == nil {
		return nil
	}
	return v.Map(func(member *Value) *Value {
		if owner.Kind == value.Class && recv.Is(value.Record) && member.Kind != value.Ref && m.Traits().ExplicitReceiver {
			return m.models.Default(recv.Obj.Bases[0], member).Or(member)
		}
		if !member.Is(value.Function) {
			return member
		}
		fn := functionOf(member)
		self := recv
		switch {
		case !m.Traits().ExplicitReceiver:
			if fn.code == nil || fn.code.Arrow {
				return member
			}
		case owner.Kind != value.Class || fn.static || member.Made != nil:
			return member
		case fn.onClass && recv.Is(value.Record):
			self = recv.Obj.Bases[0]
		case !fn.onClass && recv.Is(value.Class):
			return member
		}
		return &Value{Kind: value.Ref, Obj: member.Obj, Made: &value.Made{From: self}}
	})
}

// Follow resolves the links and getters in what a cell holds. v may be nil.
func (m *Machine) Follow(v, recv *Value, span model.Span) *Value {
	if v == nil {
		return nil
	}
	switch v.Kind {
	case value.Link:
		return m.followLink(v, span)
	case value.Getter:
		if recv == nil || recv.Is(value.Class) && m.Traits().ExplicitReceiver {
			return v
		}
		return v.Parts[0].Map(func(getter *Value) *Value {
			if !getter.Is(value.Function) {
				return value.Any
			}
			return m.CallFunction(getter.Obj, recv, value.Args{}, span)
		})
	case value.Union:
		if slices.ContainsFunc(v.Parts, func(choice *Value) bool { return choice.Kind >= value.Link }) {
			return v.Map(func(choice *Value) *Value { return m.Follow(choice, recv, span) })
		}
	default:
	}
	return v
}

// LibraryName returns the name by which a value finds its rows, which is "?" where nothing is known of it.
func (m *Machine) LibraryName(v *Value) *calls.Name {
	if v.Name != nil {
		return v.Name
	}
	return m.root().Child("?")
}

// UnknownAttribute returns an attribute of a library's value, or of any unknown one.
func (m *Machine) UnknownAttribute(v *Value, name string, span model.Span) *Value {
	if v.Made != nil && v.Made.Fields != nil {
		if field := v.Made.Fields.Find(name); field != nil && field.V != nil {
			if stored := m.read(&field.Cell).Present(); stored != nil {
				return stored
			}
		}
	}
	if own := m.Language().Attribute(m, v, name, span); own != nil {
		return own
	}
	if v.IsLibrary() {
		if found := m.libraries.Attribute(m, v, name, span); found != nil {
			return found
		}
	}
	child := m.LibraryName(v).Child(name)
	if row := child.Row(); row != nil && (row.Reads != "" || row.Value != "") {
		return m.libraries.Read(m, child, v, span)
	}
	if name == "stack" && value.HasOrigin(v, model.FromError) {
		return m.ExternalValue(model.FromError, "stack", span)
	}
	result := m.Part(v, name, span)
	if result == value.Any {
		result = &Value{}
	}
	result.Name, result.Made = child, &value.Made{From: v, Span: span}
	return result
}

// IsReply reports whether a handler got a value from a method of a client, which does not give back what it was sent.
func (m *Machine) IsReply(made *value.Made) bool {
	return m.run.handler && made.From != nil && made.From.Name != nil && made.From.Name.Instance && !made.From.Name.Called
}

// Part returns a field or an item of a value that source does not determine.
// A field of an argument is a source of its own, so that fields stay apart.
// The result is Any, or a new value that the caller may complete.
func (m *Machine) Part(v *Value, key string, span model.Span) *Value {
	if len(v.Taints) == 0 {
		return value.Any
	}
	result, same := &Value{}, 0
	for i, t := range v.Taints {
		switch origin := t.Source.Origin; {
		case origin != nil && origin.Kind == model.FromRequest && t.Marks&value.Indirect == 0:
			t = m.requestPart(t, key)
		case origin != nil && origin.Kind == model.FromError && IsListed("error-labels", key):
			t = t.As(value.Derived, value.Indirect)
		case t.View != value.Whole || v.Kind != value.Unknown:
			t = t.As(max(t.View, value.Fragment), 0)
		case t.Source.IsArgument():
			t = m.argumentPart(t, key, span)
			result.Hint = guard.HintOf(t.Schema)
		case value.IsEnvironment(t) && key != "[]":
			return m.variableOf(key, span)
		}
		if same == i && t == v.Taints[i] {
			same++
			result.Taints = v.Taints[:same:same]
		} else {
			result.Taints = value.MergeTaints(result.Taints, []*value.Taint{t})
		}
	}
	return result
}

// SetAttribute stores target.name, and runs what that calls.
func (m *Machine) SetAttribute(target *Value, name string, v *Value, span model.Span) {
	if own := m.frame.module.conventions; own != nil {
		own.Assigned(m, target, name, v, span)
	}
	present := target.Present()
	if present.IsLibrary() {
		// A library calls a function that is put in place of one of its own.
		m.Later(v, m.UnknownArgs(value.Any), span, false)
		m.notePatch(present, name, v, span)
		if value.IsAction(v) && !present.Name.Instance && name != v.Name.Last && (v.Name.Row().Effect == string(model.Process) || v.Name.Row().Effect == string(model.Code)) {
			m.Ledger.Gap(model.GapUnresolved, span, "%s is put in the place of another library's function", v.Name.Text)
		}
	}
	for _, choice := range present.Choices() {
		switch {
		case choice.Kind == value.Ref:
			m.Language().Store(m, choice, name, v, span)
			m.runSetter(choice, name, v, span)
			m.SetField(choice.Obj, name, nil, v, present.Kind == value.Union)
		case choice.Made != nil:
			m.models.Stored(choice, value.OfString(name, span), v, span)
			if choice.Made.Fields == nil {
				choice.Made.Fields = m.NewObject(value.Record, choice.Made.Span)
			}
			m.SetField(choice.Made.Fields, name, nil, v, present.Kind == value.Union)
			m.recordStore(choice, name, v, span)
		case slices.ContainsFunc(choice.Taints, value.IsEnvironment):
			m.recordStore(m.LibraryValue(m.Name("environment")), name, v, span)
		}
	}
}

// SetField stores a field. A weak store keeps the old value as a choice.
func (m *Machine) SetField(o *value.Object, name string, key, v *Value, weak bool) {
	field := o.Field(name)
	if field.Key == nil {
		field.Key = key
	}
	if v = m.facts.Apply(v); weak {
		v = value.Join(field.V.Or(value.Missing), v)
	}
	if field.V == nil && m.IsShared(&o.Rest) {
		o.Rest.ChangedBy, m.grown[&o.Rest] = m.run.started, m.clock
	}
	m.write(change{cell: &field.Cell, v: v, field: true})
}

func (m *Machine) primitiveAttribute(v *Value, name string, span model.Span) *Value {
	switch own := m.Language().Attribute(m, v, name, span); {
	case own != nil:
		return own
	case v.Name != nil:
		return m.UnknownAttribute(v, name, span)
	case m.Traits().HasUndefined:
		return value.Undefined
	}
	return value.Derive(value.Anything, 0, v)
}

// MembersLike returns the functions of an object, its classes or a module that a computed name can pick, or nil.
func (m *Machine) MembersLike(v, key *Value, span model.Span) *Value {
	if v.Kind != value.Ref || !m.run.handler {
		return nil
	}
	pieces := key.Pieces()
	prefix, _ := pieces[0].Str()
	suffix, _ := pieces[len(pieces)-1].Str()
	owners := []*Value{v}
	if len(v.Obj.Bases) > 0 && v.Obj.Kind != value.Module {
		owners = append(owners, Linearize(v.Obj.Bases[0])...)
	}
	var found *Value
	for _, owner := range owners {
		for i := 0; owner.Kind == value.Ref && i < len(owner.Obj.Fields) && m.Spend(1); i++ {
			field := owner.Obj.Fields[i]
			fits := strings.HasPrefix(field.Name, prefix) && strings.HasSuffix(field.Name, suffix) && !m.Traits().isImplicit(field.Name)
			// Only the caller can pick just any. A name from elsewhere is one that the program chose.
			if fits && field.V.Is(value.Function) && (key.HasArgument() || prefix+suffix != "") {
				found = value.Join(found, m.Attr(v, field.Name, span))
			}
		}
	}
	return found
}
