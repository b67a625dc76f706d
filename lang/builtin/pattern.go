package builtin

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// PatternMethod runs a method of a compiled regular expression.
func PatternMethod(m *eval.Machine, c *eval.Method) *Value {
	p := m.Patterns.Of(c.Recv)
	switch c.Name {
	case "test":
		return m.ToBool(Match(m, p, c.Arg(0), guard.Anywhere, c.Span))
	case "exec", "search":
		return Match(m, p, c.Arg(0), guard.Anywhere, c.Span)
	case "match":
		return Match(m, p, c.Arg(0), guard.AtStart, c.Span)
	case "fullmatch":
		return Match(m, p, c.Arg(0), guard.Throughout, c.Span)
	case "sub":
		return Replace(m, c.Arg(1), c.Recv, c.Arg(0), true, c.Span)
	}
	return value.Cut(value.Derive(value.Anything, 0, c.Args.Values()...), "#"+c.Name)
}

// Match applies a pattern to a string. The result is true where it matches,
// and holds pieces of the string.
func Match(m *eval.Machine, p *guard.Pattern, subject *Value, how guard.Anchoring, span model.Span) *Value {
	subject = subject.Or(value.Any)
	if text, constant := subject.Str(); constant && p != nil && len(text) < 1000 && p.Compiled() != nil {
		m.Charge(len(text))
		if found := p.Compiled().FindStringSubmatchIndex(text); found == nil {
			return value.Null
		} else if how == guard.Anywhere && m.Traits().MatchIsList {
			return groups(m, subject, found, span)
		}
	}
	result := value.Cut(subject, "#match").Copy()
	if p == nil {
		return result
	}
	result.Proof = m.Prover().Proof(subject, p.Test(how, span))
	if result.Proof != nil && p.IsUnderstood() {
		// A group holds only what the pattern admits, wherever it matched.
		result = value.Assure(result, value.Assurance{Lacks: value.AllCharacters &^ p.InGroups()})
	}
	return result
}

func groups(m *eval.Machine, subject *Value, found []int, span model.Span) *Value {
	list := m.NewObject(value.List, span)
	for i := 0; i < len(found); i += 2 {
		if found[i] < 0 {
			m.Push(list, value.Undefined)
		} else {
			m.Push(list, value.OfText(subject.Text.Slice(found[i], found[i+1])))
		}
	}
	return list.Value()
}
