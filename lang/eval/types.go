package eval

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// typed lets a declared type say what evaluation could not: which class of the
// program, or of a library, an unknown value is an instance of.
func (m *Machine) typed(v *Value, annotation ir.Node) *Value {
	if conversion, ok := annotation.(*ir.Primitive); ok {
		return m.applyPrimitive(conversion, []*Value{v})
	}
	vague := func(choice *Value) bool {
		return choice.Kind == value.Unknown && choice.Hint != value.AString && choice.Hint != value.ANumber && choice.Hint != value.ABool &&
			!choice.HasArgument() && !value.IsObject(choice) || choice.Absence == value.IsUnset && v.Kind != value.Union
	}
	if m.exit != running || !slices.ContainsFunc(v.Choices(), vague) {
		return v
	}
	declared, optional := m.Language().Declared(m.eval(annotation))
	return v.Map(func(choice *Value) *Value {
		switch {
		case !vague(choice):
			return choice
		case declared.Is(value.Class) && hasMethods(declared) && m.EnumMembers(declared) == nil:
			return value.Join(m.Example(declared), value.Unset)
		case declared.IsLibrary() && declared.Name.Imported && !choice.IsLibrary() && declared.Name.Module != m.Traits().TypeModule:
			instance := &Value{Name: declared.Name.Result(), Taints: choice.Taints, Made: &value.Made{From: declared, Call: true}}
			if optional {
				return value.Join(instance, value.Unset)
			}
			return instance
		}
		return choice
	})
}

func hasMethods(class *Value) bool {
	return slices.ContainsFunc(Linearize(class), func(c *Value) bool {
		return c.Is(value.Class) && slices.ContainsFunc(c.Obj.Fields, func(f *value.Field) bool { return f.V.Is(value.Function) })
	})
}

// Example returns an instance of a class: one that the program made, or a new
// one made with unknown arguments.
func (m *Machine) Example(v *Value) *Value {
	c := classOf(v)
	if c.example == nil {
		// What its constructor does is not this caller's doing.
		muted := m.Ledger.Muted
		m.Ledger.Muted = true
		a := m.attempt(func() *Value { return m.construct(v, m.UnknownArgs(value.Any), v.Obj.Span) })
		m.Ledger.Muted = muted
		c.example = c.example.Or(a.result)
	}
	return c.example
}

// instanceOf is Example for a class whose methods are to be called. The members of an enumeration stand for their values, and have none.
func (m *Machine) instanceOf(class *Value) *Value {
	if m.EnumMembers(class) == nil {
		return m.Example(class).Or(value.Any)
	}
	member := m.NewObject(value.Record, class.Obj.Span)
	member.Bases = []*Value{class, value.Any}
	return member.Value()
}

// UnknownArgs returns any number of arguments, each of which is the value.
func (m *Machine) UnknownArgs(each *Value) value.Args { return value.Args{More: each} }

// guessMethod returns the program's methods of a name, for a receiver that was
// lost track of, where only a few classes have one. It returns nil otherwise.
func (m *Machine) guessMethod(recv *Value, name string, span model.Span) *Value {
	const fewClasses = 4
	classes := m.methods[name]
	if len(classes) > fewClasses && m.run.handler {
		classes = slices.DeleteFunc(slices.Clone(classes), func(class *value.Object) bool { return !m.reachesSite(codeOf(class.Get(name))) })
	}
	if !m.run.handler || recv.Kind == value.Ref || len(classes) > fewClasses || m.LibraryName(recv).Child(name).Listed() || m.Language().HasMethod(name) {
		return nil
	}
	var found *Value
	for _, class := range classes {
		if class.Span.File != span.File && IsBundle(class.Span.File) {
			continue
		}
		found = value.Join(found, m.Attr(m.instanceOf(class.Value()), name, span))
	}
	if found != nil {
		m.Ledger.Incomplete()
	}
	return found
}

// IsBundle reports whether a file is so large that it must hold its dependencies too.
func IsBundle(file *model.File) bool {
	const bundleSize = 400_000
	return len(file.Data) > bundleSize
}

// A Parameter is a parameter of a function, or a declared field of a class.
type Parameter struct {
	Name string
	Span model.Span
	// Type and Default are nil where there is none.
	Type, Default *Value
	// TypeText is the annotation as written.
	TypeText string
}

// Signature returns the named parameters that a caller of a function can still give.
func (m *Machine) Signature(v *Value) []Parameter {
	if !v.Is(value.Function) {
		return nil
	}
	fn := functionOf(v)
	var params []Parameter
	if fn.wraps != nil && m.depthLeft() {
		m.nested(func() { params = m.Signature(fn.wraps) })
		params = slices.DeleteFunc(params[min(len(fn.fixed.List), len(params)):], func(p Parameter) bool { return fn.fixed.Keyword(p.Name) != nil })
	} else if fn.code != nil {
		params = m.ownSignature(fn)
	}
	if given := m.givenSignature(v); given != nil {
		params = parametersOf(given, params)
	}
	if v.Made != nil && m.Traits().ExplicitReceiver && len(params) > 0 {
		params = params[1:]
	}
	return params
}

// ReturnType returns what a function declares that it returns, or nil.
func (m *Machine) ReturnType(v *Value) *Value {
	fn := functionOf(Unwrap(v))
	if fn == nil || fn.code == nil {
		return nil
	}
	outer := m.frame
	defer func() { m.frame = outer }()
	m.frame = m.newFrame(fn.frame, fn.code.Code().Slots)
	return m.evalOptional(fn.code.Code().Returns)
}

// TakesAnyKeyword reports whether a function has a parameter for further keywords, or was given parameters whose names are not known.
func (m *Machine) TakesAnyKeyword(v *Value) bool {
	if v.Is(value.Function) && m.givenSignature(v) != nil {
		return m.givenSignature(v).Rest.V != nil
	}
	code := codeOf(Unwrap(v))
	return code != nil && slices.ContainsFunc(code.Code().Params, func(p ir.Param) bool { return p.Kind == ir.RestDict })
}

func (m *Machine) ownSignature(fn *function) []Parameter {
	code := fn.code.Code()
	outer := m.frame
	m.frame = m.newFrame(fn.frame, code.Slots)
	var params []Parameter
	for _, param := range code.Params {
		if param.Kind < ir.RestList {
			params = append(params, m.parameter(param.Name, param.Pos, param.Type, m.evalOptional(param.Default)))
		}
	}
	m.frame = outer
	return params
}

func (m *Machine) parameter(name string, pos ir.Pos, annotation ir.Node, fallback *Value) Parameter {
	p := Parameter{Name: name, Span: m.Span(pos), Type: m.evalOptional(annotation), Default: fallback}
	if annotation != nil {
		p.TypeText = m.Span(annotation.Range()).Source()
	}
	if strings.HasPrefix(p.Span.Source(), name) && name != "" {
		p.Span.End = p.Span.Start + len(name)
	}
	return p
}

func (m *Machine) evalOptional(node ir.Node) *Value {
	if node == nil {
		return nil
	}
	return m.eval(node)
}

// A declaredMember is a class attribute with an annotation.
type declaredMember struct {
	*ir.Member
	owner *Value
}

// declaredMembers returns the annotated names of a class, those of its parents first.
func declaredMembers(class *Value) []declaredMember {
	var all []declaredMember
	for _, owner := range slices.Backward(Linearize(class)) {
		c := classOf(owner)
		if c == nil {
			continue
		}
		for i := range c.code.Members {
			member := declaredMember{&c.code.Members[i], owner}
			if member.Type == nil {
				continue
			}
			if j := slices.IndexFunc(all, func(known declaredMember) bool { return known.Name == member.Name }); j >= 0 {
				all[j] = member
			} else {
				all = append(all, member)
			}
		}
	}
	return all
}

// Fields returns the declared fields of a class.
func (m *Machine) Fields(class *Value) []Parameter {
	var fields []Parameter
	outer := m.frame
	for _, member := range declaredMembers(class) {
		m.frame = classOf(member.owner).frame
		fields = append(fields, m.parameter(member.Name, member.Pos, member.Type, member.owner.Obj.Get(member.Name)))
	}
	m.frame = outer
	return fields
}

// ClassKeyword returns an argument of a class statement, or nil.
func ClassKeyword(class *Value, name string) *Value { return classOf(class).keywords.Keyword(name) }

// Unwrap returns the function that a chain of wrappers shows as its own.
func Unwrap(v *Value) *Value {
	for depth := 0; v.Is(value.Function) && functionOf(v).wraps != nil && depth < MaxDepth; depth++ {
		v = functionOf(v).wraps
	}
	return v
}

// NameOf returns the name of a function or class, or nil.
func (m *Machine) NameOf(v *Value) *Value {
	if given := m.traitsOf(v).Name; v.Kind == value.Ref && given != "" && v.Obj.Get(given) != nil {
		return v.Obj.Get(given)
	}
	v = Unwrap(v)
	var name string
	var pos ir.Pos
	switch {
	case v.Is(value.Class):
		name, pos = classOf(v).code.Name, classOf(v).code.NamePos
	case v.Is(value.Function) && functionOf(v).code != nil:
		name, pos = functionOf(v).code.Name, functionOf(v).code.NamePos
	default:
		return nil
	}
	span := model.Span{File: v.Obj.Span.File, Start: int(pos.Start), End: int(pos.End)}
	if span.Source() == name {
		return value.OfText(model.Verbatim(span))
	}
	return value.OfString(name, v.Obj.Span)
}

// DocOf returns the docstring of a function or class as written, or nil.
func (m *Machine) DocOf(v *Value) *Value {
	var doc *ir.Str
	for depth := 0; v != nil && v.Kind == value.Ref && depth < MaxDepth; depth++ {
		if set := v.Obj.Get(m.traitsOf(v).Doc); set != nil {
			return set.Present()
		}
		if v.Is(value.Record) && len(v.Obj.Bases) > 0 {
			v = v.Obj.Bases[0]
			continue
		}
		if v.Is(value.Class) {
			doc = classOf(v).code.Doc
		}
		if !v.Is(value.Function) {
			break
		}
		if functionOf(v).wraps == nil && functionOf(v).code != nil {
			doc = functionOf(v).code.Doc
		}
		v = functionOf(v).wraps
	}
	if doc == nil {
		return nil
	}
	return &Value{Kind: value.Literal, Text: &doc.Text}
}
