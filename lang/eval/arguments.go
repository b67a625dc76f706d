package eval

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// argumentPart returns the taint of a field or an item of an argument.
func (m *Machine) argumentPart(t *value.Taint, key string, span model.Span) *value.Taint {
	if key == "host" && t.Schema.Get("format").Str() == "uri" {
		return t.As(value.Host, 0) // a schema library hands on an object for a URL
	}
	source, added := t.Source.Child(key)
	switch {
	case added && t.Source.Origin == nil:
		source.Origin = m.argumentOrigin(key, span)
	case added:
		source.Piece = t.Source.Piece
	}
	part := &value.Taint{Source: source, Marks: t.Marks, Assurance: t.Assurance, Trail: t.Trail}
	if part.Schema = guard.Subschema(t.Schema, key); part.Schema != nil {
		part.Assurance = part.And(m.Patterns.Enforced(part.Schema))
	}
	return part
}

func (m *Machine) argumentOrigin(name string, span model.Span) *model.Origin {
	origin := &model.Origin{Kind: model.FromArgument, Name: name, Span: span, Owner: m.Ledger.Owner}
	if name == "[]" {
		origin.Name = "arguments"
	}
	if m.run.of == nil {
		return origin
	}
	for _, member := range m.run.of.Schema.Get("properties").Fields() {
		if member.Key.Value == name {
			origin.Numeric = guard.HintOf(member.Value) == value.ANumber
			if span.IsZero() {
				origin.Span = member.Key.Span
			}
		}
	}
	if origin.Span.IsZero() {
		origin.Span = m.Ledger.Behavior().Span
	}
	return origin
}

// Validate returns a value as it is once a schema library has checked it.
// The value that went in has passed too, so the path learns that.
func (m *Machine) Validate(v *Value, schema *model.Value) *Value {
	if v.Is(value.Record) || v.Is(value.Dict) {
		for _, member := range schema.Get("properties").Fields() {
			if field := v.Obj.Get(member.Key.Value); field != nil {
				m.Validate(field, member.Value)
			}
		}
		return v
	}
	return v.Map(func(choice *Value) *Value {
		if len(choice.Taints) == 1 && choice.Taints[0].View == value.Whole && choice.HasArgument() {
			m.proveFields(choice, schema)
		}
		assurance := m.Patterns.Enforced(schema)
		m.facts = m.facts.And(guard.Prove(choice, func(*value.Taint) value.Assurance { return assurance }))
		return choice.Retaint(func(t *value.Taint) *value.Taint {
			if t.View != value.Whole || !t.Source.IsArgument() {
				return t
			}
			t = t.Copy()
			t.Schema, t.Assurance = schema, t.And(assurance)
			return t
		})
	})
}

// proveFields notes what a schema proves of an argument's fields, for code that goes on with the original.
func (m *Machine) proveFields(object *Value, schema *model.Value) {
	for _, member := range schema.Get("properties").Fields() {
		if known := m.Patterns.Enforced(member.Value); known.Lacks != 0 && m.Spend(1) {
			m.facts = m.facts.And(guard.Prove(m.Part(object, member.Key.Value, model.Span{}), func(*value.Taint) value.Assurance { return known }))
		}
	}
}

// Tested runs a validation whose failure does not raise. What it proves holds only where its verdict does.
func (m *Machine) Tested(validation func() *Value) (result, passed *Value) {
	before := m.facts
	result = validation()
	learnt := m.facts.Since(before).Proved()
	if m.facts = before; learnt == nil {
		return result, value.AnyBool
	}
	return learnt.Apply(result), value.Verdict(&value.Proof{True: value.Outcome{Facts: learnt}})
}

// Failure returns the error that a validation reports, which is absent where it has passed.
func (m *Machine) Failure(passed *Value) *Value {
	return &Value{Proof: m.Not(passed).Proof}
}

// Validated runs a validator that a library calls, and goes on as if it had not
// raised. It returns the validator's result, or nil if it always raises.
func (m *Machine) Validated(validator func() *Value) *Value {
	if m.exit != running {
		return nil
	}
	m.tries++
	throws := m.call.throws
	a := m.attempt(validator)
	m.tries, m.call.throws = m.tries-1, throws
	if a.exit != running {
		return nil
	}
	m.facts = a.facts
	for _, c := range a.changes {
		m.write(c)
	}
	return a.result
}

// Holds goes on as if a validator's verdict, which may be nil, were true.
func (m *Machine) Holds(verdict *Value) {
	if verdict != nil {
		m.facts = m.facts.And(m.outcome(verdict, true).Facts)
	}
}

// Rejection returns a function by which a validator refuses its value.
func (m *Machine) Rejection(span model.Span) *Value {
	return m.NewNative(span, func(value.Args, model.Span) *Value { m.Throw(); return nil })
}

// Argument returns one argument out of the object of all of them.
func (m *Machine) Argument(arguments *Value, name string, span model.Span) *Value {
	return m.Part(arguments, name, span)
}

// offers reports whether spread keywords may hold one of a name that has a default.
func (m *Machine) offers(keywords *Value, name string) bool {
	return slices.ContainsFunc(keywords.Taints, func(t *value.Taint) bool {
		return t.Direct() && (t.Schema == nil || guard.Subschema(t.Schema, name) != nil)
	})
}

// inputs lists the declared arguments, and then the others that the code read.
func inputs(arguments *value.Source, schema *model.Value, finished bool) []model.Input {
	var all []model.Input
	read := map[string]*value.Source{}
	for _, source := range arguments.Children {
		read[source.Key()] = source
	}
	for _, member := range schema.Get("properties").Fields() {
		input := model.Input{Name: member.Key.Value, Span: member.Key.Span, Declared: true, Used: arguments.Escaped || !finished}
		if source := read[input.Name]; source != nil {
			input.Span, input.Used = source.Origin.Span, input.Used || source.Used
			if !source.Tested {
				input.UsedAs = source.UsedAs
			}
			delete(read, input.Name)
		}
		all = append(all, input)
	}
	for _, source := range arguments.Children {
		if name := source.Key(); read[name] != nil && source.Used && name != "[]" && name != "0" && !strings.HasPrefix(name, "__") {
			all = append(all, model.Input{Name: name, Span: source.Origin.Span, Used: true})
		}
	}
	return all
}
