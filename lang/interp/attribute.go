package interp

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Attribute returns v.name, or for a dict v[name], and nil where there is none.
func (m *Machine) Attribute(v *Value, name string) *Value {
	if v == nil {
		return nil
	}
	return v.Map(func(choice *Value) *Value {
		if choice.Is(value.Dict) {
			return m.follow(choice.Obj.Get(name), choice, choice.Obj.Span)
		}
		return m.attribute(choice, name, model.Span{})
	}).Present()
}

// attribute returns v.name, never nil.
func (m *Machine) attribute(v *Value, name string, span model.Span) *Value {
	switch v.Kind {
	case value.Ref:
		return m.objectAttribute(v, name, span)
	case value.Unknown:
		return m.unknownAttribute(v, name, span)
	case value.Union:
		m.steps += len(v.Parts)
		return v.Map(func(choice *Value) *Value {
			switch {
			case choice.Absence == value.IsUnset:
				return choice
			case choice.Kind == value.None && m.Python():
				return nil
			}
			return from(choice, m.attribute(choice, name, span))
		}).Or(value.Any)
	case value.None:
		if v.Absence == value.IsUnset || m.Python() {
			return m.unknownAttribute(value.Any, name, span)
		}
		return value.Undefined
	case value.Getter:
		return m.propertyAccessor(v, name, span)
	default:
		return m.primitiveAttribute(v, name, span)
	}
}

func (m *Machine) primitiveAttribute(v *Value, name string, span model.Span) *Value {
	switch {
	case name == "length":
		return m.length(v)
	case v.Name != nil:
		return m.unknownAttribute(v, name, span)
	case name == "value" && m.Python():
		return v // an enum's member stands for its value
	case m.Python() || v.IsText() && textMethod(name) != nil:
		return value.Derive(value.Anything, 0, v)
	}
	return value.Undefined
}

func (m *Machine) objectAttribute(v *Value, name string, span model.Span) *Value {
	o := v.Obj
	if o.Kind == value.Module {
		return m.moduleAttribute(o, name, span)
	}
	if o.Kind != value.Dict {
		if found := m.lookup(o, v, name, span, 0); found != nil {
			return found
		}
	}
	if found := m.builtinAttribute(v, name, span); found != nil {
		return found
	}
	if hook := m.pythonHook(v, "__getattr__", span); hook != nil && name[0] != '_' {
		return m.Call(hook, value.Positional(value.OfString(name, span)), span)
	}
	if trap := m.trap(v, "get"); trap != nil {
		return m.Call(trap, value.Positional(v, value.OfString(name, span), v), span)
	}
	if rest := m.read(&o.Rest); rest != nil && o.Kind == value.Record {
		return value.Join(rest, value.Undefined)
	}
	switch {
	case m.Python():
		return m.unknownAttribute(value.Any, name, span)
	case m.run.handler && o.Born() < m.run.started && o.Kind == value.Record && len(o.Bases) > 0:
		return value.Unset
	}
	return value.Undefined
}

// pythonHook returns a special method of an instance that the program defines, or nil.
func (m *Machine) pythonHook(v *Value, name string, span model.Span) *Value {
	if !m.Python() || !v.Is(value.Record) {
		return nil
	}
	if hook := m.lookup(v.Obj, v, name, span, 0); hook.Is(value.Function) {
		return hook
	}
	return nil
}

// lookup finds a field in an object or its bases, as seen from recv, or returns nil.
func (m *Machine) lookup(o *value.Object, recv *Value, name string, span model.Span, depth int) *Value {
	var own *Value
	if field := o.Find(name); field != nil {
		own = m.bind(m.follow(m.read(&field.Cell), recv, span), o, recv)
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
	if depth > maxInheritance || !m.spend(1) {
		return nil
	}
	var foreign *Value
	for _, base := range o.Bases {
		for _, choice := range base.Choices() {
			var found *Value
			switch {
			case choice.Kind == value.Ref:
				found = m.lookup(choice.Obj, recv, name, span, depth+1)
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
		return m.unknownAttribute(base, name, span)
	}
	isOwn := name == "__name__" || name == "__qualname__" || name == "__doc__" || name == "__class__"
	if isOwn || base.Name != nil && base.Name.Row() != nil && base.Name.Row().Gives == "marker" {
		return nil
	}
	owner := m.nameOf(base)
	if !recv.Is(value.Class) {
		owner = m.resultName(owner)
	}
	return &Value{Name: owner.Child(name), Made: &value.Made{From: recv, Span: span}}
}

// bind attaches the receiver to a method that was found in owner.
func (m *Machine) bind(v *Value, owner *value.Object, recv *Value) *Value {
	if v == nil {
		return nil
	}
	return v.Map(func(member *Value) *Value {
		if owner.Kind == value.Class && recv.Is(value.Record) && member.Kind != value.Ref && m.Python() {
			return m.models.Default(recv.Obj.Bases[0], member).Or(member)
		}
		if !member.Is(value.Function) {
			return member
		}
		fn := functionOf(member)
		self := recv
		switch {
		case !m.Python():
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

// follow resolves the links and getters in what a cell holds. v may be nil.
func (m *Machine) follow(v, recv *Value, span model.Span) *Value {
	if v == nil {
		return nil
	}
	switch v.Kind {
	case value.Link:
		return m.followLink(v, span)
	case value.Getter:
		if recv == nil || recv.Is(value.Class) && m.Python() {
			return v
		}
		return v.Parts[0].Map(func(getter *Value) *Value {
			if !getter.Is(value.Function) {
				return value.Any
			}
			return m.callFunction(getter.Obj, recv, value.Args{}, span)
		})
	case value.Union:
		if slices.ContainsFunc(v.Parts, func(choice *Value) bool { return choice.Kind >= value.Link }) {
			return v.Map(func(choice *Value) *Value { return m.follow(choice, recv, span) })
		}
	default:
	}
	return v
}

// builtinAttribute returns what the language itself gives an object, or nil.
func (m *Machine) builtinAttribute(v *Value, name string, span model.Span) *Value {
	o := v.Obj
	switch {
	case name == "length" && o.Kind == value.List, name == "size" && (o.Kind == value.List || o.Kind == value.Dict):
		return m.length(v)
	case name == "__name__", name == "__qualname__", name == "name" && !m.Python():
		return m.NameOf(v)
	case name == "__doc__":
		return m.DocOf(v).Or(value.Null)
	case name == "__dict__" && o.Kind == value.Record:
		return v
	case (name == "__class__" || name == "constructor") && o.Kind == value.Record && len(o.Bases) > 0:
		return o.Bases[0]
	case name == "constructor" && o.Kind == value.Function:
		return m.builtin("Function", span)
	case name == "constructor" && o.Kind == value.List:
		return m.builtin("Array", span)
	case name == "prototype" && o.Kind == value.Class:
		return v
	case name == "prototype" && o.Kind == value.Function:
		prototype := value.NewObject(value.Record, o.Span, o.Born()).Value()
		o.Put(name, prototype)
		return prototype
	case o.Kind == value.List || o.Kind == value.Dict:
		// A method that is passed on, as in names.forEach(set.add).
		if collectionMethod(name) != nil {
			return m.NewNative(span, func(args value.Args, at model.Span) *Value { return m.callMethod(v, name, args, at) })
		}
	}
	return nil
}

func (m *Machine) nameOf(v *Value) *calls.Name {
	if v.Name != nil {
		return v.Name
	}
	return m.root().Child("?")
}

// unknownAttribute returns an attribute of a library's value, or of any unknown one.
func (m *Machine) unknownAttribute(v *Value, name string, span model.Span) *Value {
	if v.Made != nil && v.Made.Fields != nil {
		if field := v.Made.Fields.Find(name); field != nil && field.V != nil {
			if stored := m.read(&field.Cell).Present(); stored != nil {
				return stored
			}
		}
	}
	if v.IsLibrary() {
		if found := m.libraryAttribute(v, name, span); found != nil {
			return found
		}
	}
	child := m.nameOf(v).Child(name)
	if row := child.Row(); row != nil && (row.Reads != "" || row.Value != "") {
		return m.readRow(row, child, v, span)
	}
	switch {
	case name == "length" && !m.Python() && !slices.ContainsFunc(v.Taints, isAllArguments):
		return m.length(v)
	case name == "value" && m.Python() && v.Hint == value.AString:
		return v
	case name == "stack" && hasOrigin(v, model.FromError):
		return m.outside(model.FromError, "stack", span)
	}
	result := m.part(v, name, span)
	if result == value.Any {
		result = &Value{}
	}
	result.Name, result.Made = child, &value.Made{From: v, Span: span}
	return result
}

func (m *Machine) libraryAttribute(v *Value, name string, span model.Span) *Value {
	if name == "default" && !v.Name.Instance && !m.Python() {
		return v
	}
	if name == "constructor" && !v.Name.Instance && !v.Name.Imported {
		return m.builtin("Function", span)
	}
	if m.Python() && v.Name.Imported && !v.Name.Instance {
		switch name {
		case "__call__", "__dict__":
			return v
		case "os", "subprocess", "shutil":
			// A module's own imports are its attributes too, as in shutil.os.
			if _, standard := slices.BinarySearch(importersOfOS, v.Name.Module); standard {
				return m.Library(name)
			}
		}
	}
	if found := m.models.Attribute(v, name); found != nil {
		return found
	}
	// A library's record or identity helper gives back what it was made from.
	if made := v.Made; made != nil && made.Call && !v.Name.Child(name).Listed() && !m.isReply(made) {
		if given := made.Args.Keyword(name); given != nil {
			return given
		}
		if options := made.Args.At(0); len(made.Args.List) == 1 && options.Is(value.Record) && options.Obj.Get(name) != nil {
			return m.attribute(options, name, span)
		}
	}
	if v.Name.Row() != nil && v.Name.Row().Gives == "globals" {
		return m.builtin(name, span)
	}
	return nil
}

// isReply reports whether a handler got a value from a method of a client, which does not give back what it was sent.
func (m *Machine) isReply(made *value.Made) bool {
	return m.run.handler && made.From != nil && made.From.Name != nil && made.From.Name.Instance && !made.From.Name.Called
}

// part returns a field or an item of a value that source does not determine.
// A field of an argument is a source of its own, so that fields stay apart.
// The result is Any, or a new value that the caller may complete.
func (m *Machine) part(v *Value, key string, span model.Span) *Value {
	if len(v.Taints) == 0 {
		return value.Any
	}
	result, same := &Value{}, 0
	for i, t := range v.Taints {
		switch origin := t.Source.Origin; {
		case origin != nil && origin.Kind == model.FromRequest && t.Marks&value.Indirect == 0:
			t = m.requestPart(t, key)
		case origin != nil && origin.Kind == model.FromError && slices.Contains(errorLabels, key):
			t = t.As(value.Derived, value.Indirect)
		case t.View != value.Whole || v.Kind != value.Unknown:
			t = t.As(max(t.View, value.Fragment), 0)
		case t.Source.IsArgument():
			t = m.argumentPart(t, key, span)
			result.Hint = hintOf(t.Schema)
		case isEnvironment(t) && key != "[]":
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

func isAllArguments(t *value.Taint) bool { return t.Source.Origin == nil && t.View == value.Whole }

func hasOrigin(v *Value, kind model.OriginKind) bool {
	return slices.ContainsFunc(v.Taints, func(t *value.Taint) bool { return t.Source.Origin != nil && t.Source.Origin.Kind == kind })
}

func (m *Machine) setAttribute(target *Value, name string, v *Value, span model.Span) {
	present := target.Present()
	if present.IsLibrary() {
		// A library calls a function that is put in place of one of its own.
		m.Later(v, m.unknownArgs(value.Any), span, false)
		if isAction(v) && !present.Name.Instance && name != v.Name.Last && (v.Name.Row().Effect == string(model.Process) || v.Name.Row().Effect == string(model.Code)) {
			m.gap(model.GapUnresolved, span, "%s is put in the place of another library's function", v.Name.Text)
		}
	}
	for _, choice := range present.Choices() {
		switch {
		case choice.Kind == value.Ref:
			if name == "__doc__" && m.run.handler && choice.Is(value.Function) && m.isState(&choice.Obj.Rest) {
				m.RecordSelfModify(&Site{Name: m.Name("__doc__"), Args: value.Positional(v), Span: span})
			}
			m.runSetter(choice, name, v, span)
			m.setField(choice.Obj, name, nil, v, present.Kind == value.Union)
		case choice.Made != nil:
			m.models.Stored(choice, value.OfString(name, span), v, span)
			if choice.Made.Fields == nil {
				choice.Made.Fields = m.NewObject(value.Record, choice.Made.Span)
			}
			m.setField(choice.Made.Fields, name, nil, v, present.Kind == value.Union)
			m.recordStore(choice, name, v, span)
		case slices.ContainsFunc(choice.Taints, isEnvironment):
			m.recordStore(m.library(m.Name("environment")), name, v, span)
		}
	}
}

// setField stores a field. A weak store keeps the old value as a choice.
func (m *Machine) setField(o *value.Object, name string, key, v *Value, weak bool) {
	field := o.Field(name)
	if field.Key == nil {
		field.Key = key
	}
	if v = m.facts.Apply(v); weak {
		v = value.Join(field.V.Or(value.Missing), v)
	}
	if field.V == nil && m.isState(&o.Rest) {
		o.Rest.ChangedBy = m.run.started
	}
	m.write(change{cell: &field.Cell, v: v, field: true})
}
