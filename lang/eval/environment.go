package eval

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

type sourceKey struct {
	kind model.OriginKind
	name string
	span model.Span
}

// ExternalValue returns an unknown value that comes from outside the program.
func (m *Machine) ExternalValue(kind model.OriginKind, name string, span model.Span) *Value {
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
	return m.ExternalValue(model.FromRequest, name, span)
}

// variableOf reads one environment variable.
func (m *Machine) variableOf(name string, span model.Span) *Value {
	if IsListed("home-variables", name) {
		return value.OfString("~", span)
	}
	site := &value.Site{Name: m.Name("environment"), Span: span}
	m.Ledger.Effect(&ledger.Recording{Site: site}, &ledger.Effect{Kind: model.Env, Detail: name, Target: value.OfString(name, span)})
	v := m.ExternalValue(model.FromEnvironment, name, span).Copy()
	v.Usual = value.Undefined
	return v
}

// recordStore hands the analyzers a setting that is made by assignment, where it has a row.
func (m *Machine) recordStore(in *Value, name string, v *Value, span model.Span) {
	child := m.LibraryName(in).Child(name)
	if child.Listed() && child.Row().Tag != "" {
		m.Ledger.Call(&value.Site{Name: child, Recv: in, Args: value.Positional(v), Span: span}, child.Row().Tag)
	}
}

// recordEnvironment adds the effect of a handler that used all the variables at once.
func (m *Machine) recordEnvironment() {
	if origin := m.Ledger.Environment(); origin != nil && m.exit != aborted {
		m.exit, m.path = running, path{}
		site := &value.Site{Name: m.Name("environment"), Span: origin.Span}
		m.Ledger.Effect(&ledger.Recording{Site: site}, &ledger.Effect{Kind: model.Env, Detail: "*"})
	}
}

// EnvironmentGet reads the variables that a key can name. The fallback may be nil.
func (m *Machine) EnvironmentGet(key, fallback *Value, span model.Span) *Value {
	return key.Map(func(one *Value) *Value {
		name, constant := one.Str()
		if !constant {
			name = one.Render().Value
		}
		v := m.variableOf(name, span)
		if fallback.Absent() || v.Kind != value.Unknown {
			return v
		}
		return m.WithFallback(v, fallback)
	})
}

// isEnvironment reports whether a value is the environment and nothing else.
func isEnvironment(v *Value) bool { return len(v.Taints) == 1 && value.IsEnvironment(v.Taints[0]) }

// isOfAllVariables reports whether a taint comes from the environment as a whole, as its keys do.
func isOfAllVariables(t *value.Taint) bool {
	origin := t.Source.Origin
	return origin != nil && origin.Kind == model.FromEnvironment && origin.Name == ""
}
