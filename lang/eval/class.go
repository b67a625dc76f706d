package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A class is the Data of a class object.
type class struct {
	code     *ir.Class
	frame    *frame
	keywords value.Args
	// example is the latest instance made during discovery, or one made with unknown arguments.
	example *Value
	// active counts the instances that are being made.
	active int
	// handed is set once the class itself was given to a library.
	handed bool
}

func classOf(v *Value) *class {
	if !v.Is(value.Class) {
		return nil
	}
	c, _ := v.Obj.Data.(*class)
	return c
}

func (m *Machine) evalClass(e *ir.Class) *Value {
	if known := m.frame.module.Globals.Get(e.Name); e.Partial && known.Is(value.Class) {
		return m.extendClass(known.Obj, e)
	}
	object := m.NewObject(value.Class, m.Span(e.Pos))
	object.Bases = m.evalAll(e.Bases)
	c := &class{code: e, keywords: m.evalArgs(e.Keywords), frame: m.newFrame(m.frame, e.Slots)}
	c.frame.this, c.frame.home, c.frame.isClass = object.Value(), object, true
	object.Data = c
	outer := m.frame
	m.frame = c.frame
	if e.Self != nil {
		m.assign(e.Self, object.Value())
	}
	for i := range e.Members {
		m.defineMember(object, &e.Members[i])
	}
	m.frame = outer
	if m.run.handler {
		return object.Value()
	}
	if replaced := m.models.Class(object.Value()); replaced != nil {
		return replaced
	}
	m.Classes = append(m.Classes, object)
	for _, field := range object.Fields {
		if field.V.Is(value.Function) {
			m.methods[field.Name] = append(m.methods[field.Name], object)
		}
	}
	if name := m.Traits().Subclassed; name != "" {
		if hook := m.inherited(object, object.Value(), name, object.Span, 0); hook.Is(value.Function) {
			m.CallFunction(hook.Obj, object.Value(), c.keywords, object.Span)
		}
	}
	return object.Value()
}

func (m *Machine) defineMember(object *value.Object, member *ir.Member) {
	if m.isForced() {
		m.evalOptional(member.Type)
	}
	if member.Kind == ir.Instance && !m.isForced() || member.Value == nil {
		return
	}
	if member.Kind == ir.Statement {
		m.statement(member.Value)
		return
	}
	v := m.eval(member.Value)
	if member.Kind == ir.Getter {
		v = &Value{Kind: value.Getter, Parts: []*Value{v}}
	}
	v = m.Language().Member(member.Name, v, m.Span(member.Pos)).Or(v)
	if member.Local != nil {
		m.assign(member.Local, v)
	}
	if v.Kind == value.Getter && len(v.Parts) > 1 {
		m.SetField(object, ir.SetterPrefix+member.Name, nil, v.Parts[1], false)
		m.setters[member.Name] = true
	}
	m.NoteSetter(member.Name)
	m.setMember(object, member, v)
}

func (m *Machine) setMember(object *value.Object, member *ir.Member, v *Value) {
	if member.Key != nil {
		m.SetKey(object, m.eval(member.Key), v)
	} else {
		m.SetField(object, member.Name, nil, v, false)
	}
}

// construct makes an instance of a class, or applies "new" to a function.
func (m *Machine) construct(callee *Value, args value.Args, span model.Span) *Value {
	if members := m.EnumMembers(callee); members != nil {
		if args.At(0) != nil && args.At(0).IsConstant() {
			return args.At(0)
		}
		return value.JoinAll(members)
	}
	instance := m.NewObject(value.Record, span)
	if callee.Is(value.Function) {
		instance.Bases = []*Value{m.Attr(callee, m.Traits().Prototype, span)}
		if result := m.CallFunction(callee.Obj, instance.Value(), args, span); result.Kind == value.Ref || result.IsLibrary() {
			return result
		}
		return instance.Value()
	}
	instance.Bases = []*Value{callee.Obj.Value()}
	m.keepMessage(callee, instance, args)
	c := classOf(callee)
	if c.example == nil || !m.run.handler {
		c.example = instance.Value()
	}
	// A field's initial value may make another instance, with no function between to bound the recursion.
	const maxNested = 3
	if c.active < maxNested || !slices.ContainsFunc(c.code.Members, func(member ir.Member) bool { return member.Kind == ir.Instance }) {
		c.active++
		c.frame.module.Language.Construct(m, callee, instance.Value(), args, span)
		c.active--
	}
	m.runImplicit(instance.Value(), callee.Obj, span)
	return instance.Value()
}

// FillFields gives an instance of a class that has no constructor its declared fields from a call.
func (m *Machine) FillFields(class *Value, instance *value.Object, args value.Args, span model.Span) {
	var spread *Value
	if len(instance.Bases) > 1 {
		spread = instance.Bases[1]
	}
	spread = spread.Or(args.MoreKeywords)
	if len(args.List) > 0 || spread != nil {
		for i, member := range declaredMembers(class) {
			if given := args.At(i); given != nil {
				m.SetField(instance, member.Name, nil, given, false)
			} else if spread != nil {
				m.SetField(instance, member.Name, nil, m.Index(spread, value.OfString(member.Name, span), span), false)
			}
		}
	}
	for _, keyword := range args.Keywords {
		m.SetField(instance, keyword.Name, value.OfString(keyword.Name, keyword.Span), keyword.Value, false)
	}
}

// InitFields gives a new instance the fields that its class declares with a value for each.
func (m *Machine) InitFields(callee, instance *Value) {
	c := classOf(callee)
	outer, this := m.frame, *c.frame
	this.this = instance
	m.frame = &this
	for i := range c.code.Members {
		if member := &c.code.Members[i]; member.Kind == ir.Instance && member.Value != nil && instance.Kind == value.Ref {
			m.setMember(instance.Obj, member, m.eval(member.Value))
		}
	}
	m.frame = outer
}

// callSuper is super(args), which runs the constructor of the base.
func (m *Machine) callSuper(args value.Args, span model.Span) *Value {
	if home, this := m.frame.home, m.frame.this; home != nil && this != nil && len(home.Bases) > 0 {
		m.Language().Construct(m, home.Bases[0], this, args, span)
		m.InitFields(home.Value(), this)
	}
	return m.frame.this
}

// A superView is the Data of what "super" evaluates to.
type superView struct {
	home *value.Object
	this *Value
}

func (m *Machine) super() *Value {
	if m.frame.home == nil || m.frame.this == nil {
		return value.Any
	}
	view := m.NewObject(value.Record, m.frame.home.Span)
	view.Data = superView{m.frame.home, m.frame.this}
	return view.Value()
}

// callInherited calls the next method of a name after the class that the code stands in.
func (m *Machine) callInherited(view superView, c *Method) *Value {
	next := m.NewObject(value.Class, view.home.Span)
	next.Bases = view.home.Bases
	if view.this.Is(value.Record) && len(view.this.Obj.Bases) > 0 {
		// With mixins, the next class may be a sibling of this one.
		order := Linearize(view.this.Obj.Bases[0])
		if i := slices.Index(order, view.home.Value()); i >= 0 {
			for _, later := range order[i+1:] {
				if later.Is(value.Class) && later.Obj.Get(c.Name) != nil {
					next.Bases = []*Value{later}
					break
				}
			}
		}
	}
	callee := m.inherited(next, view.this, c.Name, c.Span, 0)
	if c.Name == m.Traits().Constructor && !callee.Is(value.Function) && view.this.Is(value.Record) {
		m.ConstructForeign(view.home.Value(), c.Args, c.Span)
		m.FillFields(view.home.Value(), view.this.Obj, value.Args{Keywords: c.Args.Keywords}, c.Span)
	}
	if callee == nil {
		return value.Undefined
	}
	return m.Call(callee, c.Args, c.Span)
}

// Linearize returns a class and its ancestors, each after all that derive from it.
func Linearize(class *Value) []*Value {
	const maxAncestors = 128
	var order []*Value
	var visit func(*Value)
	visit = func(v *Value) {
		if slices.Contains(order, v) || len(order) > maxAncestors {
			return
		}
		if v.Is(value.Class) {
			for _, base := range slices.Backward(v.Obj.Bases) {
				for _, choice := range base.Choices() {
					visit(choice)
				}
			}
		}
		order = append(order, v)
	}
	visit(class)
	slices.Reverse(order)
	return order
}

// ForeignBases returns the library classes that a class derives from.
func ForeignBases(class *Value) []*Value {
	if !class.Is(value.Class) || len(class.Obj.Bases) == 0 {
		return nil
	}
	return slices.DeleteFunc(Linearize(class), func(v *Value) bool { return !v.IsLibrary() })
}

func (m *Machine) isInstance(v, class *Value) *Value {
	if class.Is(value.List) {
		return m.AnyMatches(class, model.Span{}, true, func(one, _ *Value) *Value { return m.isInstance(v, one) })
	}
	return v.Map(func(choice *Value) *Value {
		if class.IsLibrary() && !class.Name.Imported {
			return m.IsBuiltinType(choice, class.Name.Text)
		}
		switch {
		case choice.Is(value.Record) && len(choice.Obj.Bases) > 0 && class.Is(value.Class):
			return Derives(choice.Obj.Bases[0], class)
		case choice.Kind == value.None && choice.Absence != value.IsUnset:
			return value.False
		case class.Is(value.Class) && value.HasOrigin(choice, model.FromError):
			return ownError(choice, class)
		case class.IsLibrary() && class.Name.Row() != nil && class.Name.Row().Gives == "no-data" && !choice.IsLibrary() && choice.HasArgument():
			return value.False
		}
		return value.Verdict(nil, value.MarkTested(choice))
	})
}

// Derives returns whether a class is, or descends from, another.
func Derives(class, ancestor *Value) *Value {
	if !class.Is(value.Class) || !ancestor.Is(value.Class) {
		return value.AnyBool
	}
	return value.OfBool(slices.ContainsFunc(Linearize(class), func(v *Value) bool { return v.Obj == ancestor.Obj }))
}

// IsBuiltinType tests a value against one of the types that a language has built in.
func (m *Machine) IsBuiltinType(v *Value, name string) *Value {
	var is bool
	switch {
	case IsListed("text-types", name):
		is = v.IsText() && v.Name == nil
	case IsListed("list-types", name):
		is = v.Is(value.List)
	case IsListed("dict-types", name):
		is = v.Is(value.Dict)
	case IsListed("number-types", name):
		is = v.Kind == value.Number
	case IsListed("bool-types", name):
		is = v.Kind == value.Bool
	case IsListed("class-types", name):
		is = v.Is(value.Class)
	default:
		return value.Verdict(nil, v)
	}
	if is || v.Kind != value.Unknown && v.Absence != value.IsUnset || v.Hint == value.AString {
		return value.OfBool(is)
	}
	return value.Verdict(m.Prover().TypeTest(value.MarkTested(v), name), v)
}

// EnumMembers returns the values of an enumeration's members, and nil for any other value.
func (m *Machine) EnumMembers(class *Value) []*Value {
	if c := classOf(class); c != nil {
		return c.frame.module.Language.Enum(class)
	}
	return nil
}

// NoteHanded notes that a value was given to a library, which may make instances if it is a class.
func NoteHanded(v *Value) {
	if c := classOf(v); c != nil {
		c.handed = true
	}
}

// DefinesMethod reports whether any class of the program has a method of this name.
func (m *Machine) DefinesMethod(name string) bool { return len(m.methods[name]) > 0 }

// Deeper runs Go code that may recurse as one more level of calls, unless they nest too deeply already.
func (m *Machine) Deeper(body func()) {
	if m.depthLeft() {
		m.nested(body)
	}
}

// enterContext returns what "with v as x" binds.
func (m *Machine) enterContext(v *Value, span model.Span) *Value {
	return v.Map(func(choice *Value) *Value {
		if choice.Is(value.List) {
			return m.AnyItem(choice)
		}
		for _, names := range m.Traits().Contexts {
			if hook := m.SpecialMethod(choice, names[0], span); hook != nil {
				entered := m.Call(hook, value.Args{}, span)
				// The IR does not mark the block's end, so what ends it is run here.
				m.RunSpecial(choice, names[1], span, value.Any, value.Any, value.Any)
				return entered
			}
		}
		return choice
	})
}

// ConstructForeign runs the constructors of a class's library bases that have an effect: a subclass is still that class.
func (m *Machine) ConstructForeign(class *Value, args value.Args, span model.Span) {
	for _, base := range append(ForeignBases(class), class) {
		if value.IsAction(base) {
			m.Call(base, args, span)
		}
	}
}
