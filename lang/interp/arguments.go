package interp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// argumentPart returns the taint of a field or an item of an argument.
func (m *Machine) argumentPart(t *value.Taint, key string, span model.Span) *value.Taint {
	if key == "host" && t.Schema.Get("format").Str() == "uri" {
		return t.As(value.Host, 0) // pydantic hands on an object for a URL
	}
	source, added := t.Source.Child(key)
	switch {
	case added && t.Source.Origin == nil:
		source.Origin = m.argumentOrigin(key, span)
	case added:
		source.Piece = t.Source.Piece
	}
	part := &value.Taint{Source: source, Marks: t.Marks, Assurance: t.Assurance, Trail: t.Trail}
	if part.Schema = subschema(t.Schema, key); part.Schema != nil {
		part.Assurance = part.And(m.enforced(part.Schema))
	}
	return part
}

func (m *Machine) argumentOrigin(name string, span model.Span) *model.Origin {
	origin := &model.Origin{Kind: model.FromArgument, Name: name, Span: span, Owner: m.run.owner}
	if name == "[]" {
		origin.Name = "arguments"
	}
	if m.run.of == nil {
		return origin
	}
	for _, member := range m.run.of.Schema.Get("properties").Fields() {
		if member.Key.Value == name {
			origin.Numeric = hintOf(member.Value) == value.ANumber
			if span.IsZero() {
				origin.Span = member.Key.Span
			}
		}
	}
	if origin.Span.IsZero() {
		origin.Span = m.run.behavior.Span
	}
	return origin
}

// subschema returns the schema of a field or of the items, or nil.
func subschema(schema *model.Value, key string) *model.Value {
	if schema == nil {
		return nil
	}
	options := nonNull(schema)
	if len(options) > 1 {
		return eitherOf(options, key)
	} else if len(options) == 1 {
		schema = options[0]
	}
	if _, err := strconv.Atoi(key); err == nil || key == "[]" {
		if items := schema.Get("items"); items != nil {
			return items
		}
		return schema.Get("additionalProperties")
	}
	return schema.Get("properties", key)
}

// eitherOf is subschema for alternatives. An object that does not name a field is taken to drop it.
func eitherOf(options []*model.Value, key string) *model.Value {
	either := &model.Value{Kind: model.Array}
	for _, option := range options {
		if part := subschema(option, key); part != nil {
			either.Items = append(either.Items, part)
		} else if kind := option.Get("type").Str(); option.Get("properties") == nil && (kind == "" || kind == "object" || key == "[]" && kind != "boolean") {
			return nil
		}
	}
	if len(either.Items) == 0 {
		return nil
	}
	return &model.Value{Kind: model.Object, Members: []model.Member{{Key: model.Text{Value: "anyOf"}, Value: either}}}
}

// nonNull returns the alternatives of a schema that are not null.
func nonNull(schema *model.Value) []*model.Value {
	options := schema.Get("anyOf").Elements()
	if options == nil {
		return []*model.Value{schema}
	}
	return slices.DeleteFunc(slices.Clone(options), func(option *model.Value) bool { return option.Get("type").Str() == "null" })
}

func hintOf(schema *model.Value) value.Hint {
	options := nonNull(schema)
	if len(options) != 1 {
		return value.Anything
	}
	switch options[0].Get("type").Str() {
	case "string":
		return value.AString
	case "integer", "number":
		return value.ANumber
	}
	return value.Anything
}

// enforced returns what passing a schema proves of a value.
func (m *Machine) enforced(schema *model.Value) value.Assurance {
	if options := schema.Get("anyOf"); options != nil {
		met := value.Harmless
		for _, option := range options.Items {
			met = met.Meet(m.enforced(option))
		}
		return met
	}
	if schema.Get("enum") != nil || schema.Get("const") != nil {
		return value.Harmless
	}
	switch schema.Get("type").Str() {
	case "boolean", "null":
		return value.Harmless
	case "integer", "number":
		if schema.Get("maximum") != nil || schema.Get("exclusiveMaximum") != nil {
			return value.Harmless
		}
		return numeric
	}
	if slices.Contains(strings.Fields("uuid date date-time time duration"), schema.Get("format").Str()) {
		return value.Harmless
	}
	if source := schema.Get("pattern").AsText(); source.Value != "" && !source.HasHoles() {
		return m.pattern(source.Value, "").matched(search, source.Span)
	}
	return value.Assurance{}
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
		assurance := m.enforced(schema)
		m.facts = m.facts.And(prove(choice, func(*value.Taint) value.Assurance { return assurance }))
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
		if known := m.enforced(member.Value); known.Lacks != 0 && m.spend(1) {
			m.facts = m.facts.And(prove(m.part(object, member.Key.Value, model.Span{}), func(*value.Taint) value.Assurance { return known }))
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
	return learnt.Apply(result), verdict(&value.Proof{True: value.Outcome{Facts: learnt}})
}

// Failure returns the error that a validation reports, which is absent where it has passed.
func (m *Machine) Failure(passed *Value) *Value {
	return &Value{Proof: m.not(passed).Proof}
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

// CallMethod calls a method of any value.
func (m *Machine) CallMethod(recv *Value, name string, span model.Span, args ...*Value) *Value {
	return m.callMethod(recv, name, value.Positional(args...), span)
}

// Rejection returns a function by which a validator refuses its value.
func (m *Machine) Rejection(span model.Span) *Value {
	return m.NewNative(span, func(value.Args, model.Span) *Value { m.throw(); return nil })
}

// Argument returns one argument out of the object of all of them.
func (m *Machine) Argument(arguments *Value, name string, span model.Span) *Value {
	return m.part(arguments, name, span)
}

// offers reports whether spread keywords may hold one of a name that has a default.
func (m *Machine) offers(keywords *Value, name string) bool {
	return slices.ContainsFunc(keywords.Taints, func(t *value.Taint) bool {
		return t.Direct() && (t.Schema == nil || subschema(t.Schema, name) != nil)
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

type sourceKey struct {
	kind model.OriginKind
	name string
	span model.Span
}

// outside returns an unknown value that comes from outside the program.
func (m *Machine) outside(kind model.OriginKind, name string, span model.Span) *Value {
	key := sourceKey{kind, name, span}
	v := m.sources[key]
	if v == nil {
		source := &value.Source{Origin: &model.Origin{Kind: kind, Name: name, Span: span}}
		v = &Value{Taints: []*value.Taint{{Source: source}}}
		m.sources[key] = v
	}
	return v
}

// Request returns the caller's headers, token or identity.
func (m *Machine) Request(name string, span model.Span) *Value {
	return m.outside(model.FromRequest, name, span)
}

// isEnvironment reports whether a taint is the table of all environment variables.
func isEnvironment(t *value.Taint) bool {
	return t.View == value.Whole && t.Source.Origin != nil && t.Source.Origin.Kind == model.FromEnvironment && t.Source.Origin.Name == ""
}

// variableOf reads one environment variable.
func (m *Machine) variableOf(name string, span model.Span) *Value {
	if name == "HOME" || name == "USERPROFILE" {
		return value.OfString("~", span)
	}
	site := &Site{Name: m.Name("environment"), Span: span}
	m.recordEffect(&recording{site: site}, &effect{kind: model.Env, detail: name, target: value.OfString(name, span)})
	v := m.outside(model.FromEnvironment, name, span).Copy()
	v.Usual = value.Undefined
	return v
}
