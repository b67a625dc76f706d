package interp

import (
	"slices"
	"strings"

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
	object := m.NewObject(value.Class, m.span(e.Pos))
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
	if m.Python() {
		if hook := m.inherited(object, object.Value(), "__init_subclass__", object.Span, 0); hook.Is(value.Function) {
			m.callFunction(hook.Obj, object.Value(), c.keywords, object.Span)
		}
	}
	return object.Value()
}

func (m *Machine) defineMember(object *value.Object, member *ir.Member) {
	if member.Kind == ir.Instance || member.Value == nil {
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
	if v.IsLibrary() && v.Name.Text == "enum.auto()" {
		v = value.OfString(strings.ToLower(member.Name), m.span(member.Pos))
	}
	if member.Local != nil {
		m.assign(member.Local, v)
	}
	if v.Kind == value.Getter && len(v.Parts) > 1 {
		m.setField(object, ir.SetterPrefix+member.Name, nil, v.Parts[1], false)
		m.setters[member.Name] = true
	}
	m.noteSetter(member.Name)
	m.setMember(object, member, v)
}

func (m *Machine) setMember(object *value.Object, member *ir.Member, v *Value) {
	if member.Key != nil {
		m.setKey(object, m.eval(member.Key), v)
	} else {
		m.setField(object, member.Name, nil, v, false)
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
		instance.Bases = []*Value{m.attribute(callee, "prototype", span)}
		if result := m.callFunction(callee.Obj, instance.Value(), args, span); result.Kind == value.Ref || result.IsLibrary() {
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
	if c.frame.module.Code.Language == ir.Python {
		m.runCreation(callee, args, span)
		m.initialize(callee, instance.Value(), args, span)
		m.runAsThread(callee, instance.Value(), span)
	} else {
		m.constructOwn(callee, instance.Value(), args, span)
	}
	m.runUnprompted(instance.Value(), callee.Obj, span)
	return instance.Value()
}

// constructOwn follows recursion only so far: a field's initial value may make
// another instance, with no function between.
func (m *Machine) constructOwn(callee, instance *Value, args value.Args, span model.Span) {
	const maxNested = 3
	if c := classOf(callee); c.active < maxNested {
		c.active++
		m.runConstructor(callee, instance, args, span)
		c.active--
	}
}

// initialize runs a Python class's __init__. A class without one is taken for a dataclass or model.
func (m *Machine) initialize(class, instance *Value, args value.Args, span model.Span) {
	init := m.pythonHook(instance, "__init__", span)
	if init != nil {
		m.Call(init, args, span)
		return
	}
	for _, base := range ForeignBases(class) {
		site := &Site{Name: m.resultName(base.Name).Child("__init__"), Callee: base, Recv: instance, Args: args, Span: span}
		if checked := m.models.Call(site); checked != nil && checked.Kind == value.Unknown {
			instance.Obj.Bases = append(instance.Obj.Bases, checked)
			args.MoreKeywords = nil
		}
	}
	m.fillFields(class, instance.Obj, args, span)
	m.models.Constructed(instance)
	for _, name := range [...]string{"__post_init__", "model_post_init"} {
		if hook := m.pythonHook(instance, name, span); hook != nil {
			m.Call(hook, value.Args{}, span)
		}
	}
}

func (m *Machine) fillFields(class *Value, instance *value.Object, args value.Args, span model.Span) {
	var spread *Value
	if len(instance.Bases) > 1 {
		spread = instance.Bases[1]
	}
	spread = spread.Or(args.MoreKeywords)
	if len(args.List) > 0 || spread != nil {
		for i, member := range declaredMembers(class) {
			if given := args.At(i); given != nil {
				m.setField(instance, member.Name, nil, given, false)
			} else if spread != nil {
				m.setField(instance, member.Name, nil, m.index(spread, value.OfString(member.Name, span), span), false)
			}
		}
	}
	for _, keyword := range args.Keywords {
		m.setField(instance, keyword.Name, value.OfString(keyword.Name, keyword.Span), keyword.Value, false)
	}
}

// runConstructor runs a JavaScript class's fields and constructor on an instance.
func (m *Machine) runConstructor(callee, instance *Value, args value.Args, span model.Span) {
	if !callee.Is(value.Class) {
		m.constructAsBase(callee, instance, args, span)
		return
	}
	constructor := callee.Obj.Get("constructor")
	if constructor.Is(value.Function) {
		if len(callee.Obj.Bases) == 0 {
			m.initFields(callee, instance)
		}
		m.callFunction(constructor.Obj, instance, args, span)
		return
	}
	if len(callee.Obj.Bases) > 0 && m.depthLeft() {
		m.nested(func() { m.runConstructor(callee.Obj.Bases[0], instance, args, span) })
	}
	m.initFields(callee, instance)
}

func (m *Machine) constructAsBase(base, instance *Value, args value.Args, span model.Span) {
	switch {
	case base.Is(value.Function):
		m.callFunction(base.Obj, instance, args, span)
	case base.Kind == value.Union:
		m.runConstructor(base.Parts[0], instance, args, span)
	case base.IsLibrary():
		m.models.Call(&Site{Name: m.resultName(base.Name).Child("__init__"), Callee: base, Recv: instance, Args: args, Span: span})
		if base.Name.Text == "Error" && len(args.List) > 0 {
			m.setAttribute(instance, "message", args.List[0], span)
		}
	}
}

func (m *Machine) initFields(callee, instance *Value) {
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

// callSuper is JavaScript's super(args).
func (m *Machine) callSuper(args value.Args, span model.Span) *Value {
	if home, this := m.frame.home, m.frame.this; home != nil && this != nil && len(home.Bases) > 0 {
		m.runConstructor(home.Bases[0], this, args, span)
		m.initFields(home.Value(), this)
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
func (m *Machine) callInherited(view superView, c *method) *Value {
	next := m.NewObject(value.Class, view.home.Span)
	next.Bases = view.home.Bases
	if view.this.Is(value.Record) && len(view.this.Obj.Bases) > 0 {
		// With mixins, the next class may be a sibling of this one.
		order := linearize(view.this.Obj.Bases[0])
		if i := slices.Index(order, view.home.Value()); i >= 0 {
			for _, later := range order[i+1:] {
				if later.Is(value.Class) && later.Obj.Get(c.name) != nil {
					next.Bases = []*Value{later}
					break
				}
			}
		}
	}
	callee := m.inherited(next, view.this, c.name, c.span, 0)
	if c.name == "__init__" && !callee.Is(value.Function) && view.this.Is(value.Record) {
		m.fillFields(view.home.Value(), view.this.Obj, value.Args{Keywords: c.args.Keywords}, c.span)
	}
	if callee == nil {
		return value.Undefined
	}
	return m.Call(callee, c.args, c.span)
}

// linearize returns a class and its ancestors, each after all that derive from it.
func linearize(class *Value) []*Value {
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
	return slices.DeleteFunc(linearize(class), func(v *Value) bool { return !v.IsLibrary() })
}

// EnumMembers returns the values of a Python enum's members, and nil for any other value.
func (m *Machine) EnumMembers(class *Value) []*Value {
	if !slices.ContainsFunc(ForeignBases(class), func(base *Value) bool { return base.Name.Module == "enum" }) {
		return nil
	}
	members := []*Value{}
	for _, field := range class.Obj.Fields {
		if field.V != nil && field.V.Kind != value.Getter && !field.V.Is(value.Function) && !strings.HasPrefix(field.Name, "_") {
			members = append(members, field.V)
		}
	}
	if len(members) == 0 {
		return nil
	}
	return members
}

func (m *Machine) isInstance(v, class *Value) *Value {
	if class.Is(value.List) {
		return m.some(class, model.Span{}, true, func(one, _ *Value) *Value { return m.isInstance(v, one) })
	}
	return v.Map(func(choice *Value) *Value {
		if class.IsLibrary() && !class.Name.Imported {
			return m.isBuiltinType(choice, class.Name.Text)
		}
		switch {
		case choice.Is(value.Record) && len(choice.Obj.Bases) > 0 && class.Is(value.Class):
			return derives(choice.Obj.Bases[0], class)
		case choice.Kind == value.None && choice.Absence != value.IsUnset:
			return value.False
		case class.Is(value.Class) && hasOrigin(choice, model.FromError):
			return ownError(choice, class)
		case class.IsLibrary() && class.Name.Row() != nil && class.Name.Row().Gives == "no-data" && !choice.IsLibrary() && choice.HasArgument():
			return value.False
		}
		return verdict(nil, markTested(choice))
	})
}

func derives(class, ancestor *Value) *Value {
	if !class.Is(value.Class) || !ancestor.Is(value.Class) {
		return value.AnyBool
	}
	return value.OfBool(slices.ContainsFunc(linearize(class), func(v *Value) bool { return v.Obj == ancestor.Obj }))
}

// isBuiltinType tests a value against str, int, list, Array and their kin.
func (m *Machine) isBuiltinType(v *Value, name string) *Value {
	var is bool
	switch name {
	case "str":
		is = v.IsText() && v.Name == nil
	case "list", "tuple", "set", "Array":
		is = v.Is(value.List)
	case "dict", "Map":
		is = v.Is(value.Dict)
	case "int", "float":
		is = v.Kind == value.Number
	case "bool":
		is = v.Kind == value.Bool
	case "type":
		is = v.Is(value.Class)
	default:
		return verdict(nil, v)
	}
	if is || v.Kind != value.Unknown && v.Absence != value.IsUnset || v.Hint == value.AString {
		return value.OfBool(is)
	}
	return verdict(m.typeTest(markTested(v), name), v)
}
