package python

import (
	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

func (l lowerer) match(body []ir.Node, n syntax.Node) []ir.Node {
	var subjects []ir.Node
	for child := range n.Children() {
		if child.Field() == syntax.SubjectField {
			subjects = append(subjects, l.expr(child))
		}
	}
	var subject ir.Node = &ir.List{Pos: n.Pos(), Items: subjects}
	if len(subjects) == 1 {
		subject = subjects[0]
	}
	// A variable or its field is tested itself, so that each arm learns about it.
	if !isPath(subject) {
		name := lower.Unspellable("match", n.Pos())
		l.scope.Declare(name)
		held := l.scope.Resolve(name, subject.Range())
		body, subject = append(body, &ir.Assign{Pos: held.Pos, Target: held, Value: subject}), held
	}
	var arms []lower.Arm
	var otherwise []ir.Node
	for clause := range n.Child(syntax.BodyField).Children() {
		if arm := l.arm(clause, subject); arm.Test != nil {
			arms = append(arms, arm)
		} else {
			otherwise = append(otherwise, arm.Body...)
		}
	}
	return append(body, lower.Conditions(arms, otherwise)...)
}

func isPath(node ir.Node) bool {
	if attr, ok := node.(*ir.Attr); ok {
		return isPath(attr.X)
	}
	_, ok := node.(*ir.Name)
	return ok
}

// arm lowers one case. Its Test is nil if it matches anything.
func (l lowerer) arm(clause syntax.Node, subject ir.Node) lower.Arm {
	if clause.Kind() != syntax.CaseClause {
		return lower.Arm{Body: l.statement(nil, clause)}
	}
	m := &matcher{lowerer: l}
	var test ir.Node
	if clause.Nth(1).Kind() == syntax.CasePattern {
		test = m.sequence(clause, subject)
	} else {
		test = m.pattern(clause.First(), subject)
	}
	if guard := clause.Child(syntax.GuardField); guard.Exists() {
		guarded := l.expr(guard.First())
		if len(m.captured) > 0 {
			guarded, m.captured = &ir.Seq{Pos: guard.Pos(), Items: append(m.captured, guarded)}, nil
		}
		test = all(test, guarded)
	}
	return lower.Arm{Pos: clause.Pos(), Test: test, Body: append(m.captured, l.suite(clause)...)}
}

// all joins tests by And. A nil test always holds.
func all(tests ...ir.Node) ir.Node {
	var open []ir.Node
	for _, test := range tests {
		if test != nil {
			open = append(open, test)
		}
	}
	if len(open) == 0 {
		return nil
	}
	return lower.Join(ir.And, open)
}

// A matcher turns a pattern into a test, and collects the assignments of its captures.
type matcher struct {
	lowerer
	captured []ir.Node
}

func (m *matcher) pattern(n syntax.Node, subject ir.Node) ir.Node {
	switch n.Kind() {
	case syntax.CasePattern, syntax.UnionPattern:
		return m.alternatives(n, subject, false)
	case syntax.AsPattern:
		m.capture(n.Nth(1), subject)
		return m.pattern(n.First(), subject)
	case syntax.SplatPattern:
		m.capture(n.First(), subject)
		return nil
	case syntax.KeywordPattern:
		return m.alternatives(n, &ir.Attr{Pos: n.Pos(), X: subject, Name: identifier(n.First())}, true)
	case syntax.TuplePattern:
		if !n.HasToken(",") && n.Count() == 1 {
			return m.pattern(n.First(), subject)
		}
		return m.sequence(n, subject)
	case syntax.List:
		return m.sequence(n, subject)
	case syntax.DictPattern:
		return m.mapping(n, subject)
	case syntax.ClassPattern:
		return m.instance(n, subject)
	case syntax.DottedName:
		if n.Count() == 1 {
			m.capture(n.First(), subject)
			return nil
		}
	}
	return lower.Operation(n.Pos(), "==", subject, m.value(n))
}

// alternatives joins the patterns in n by Or. Signs and wildcards are tokens of n.
func (m *matcher) alternatives(n syntax.Node, subject ir.Node, afterKeyword bool) ir.Node {
	var tests []ir.Node
	negative, always := false, false
	for child := range n.All() {
		switch {
		case afterKeyword:
			afterKeyword = false
		case child.Kind() == syntax.Token:
			negative, always = child.Text() == "-", always || child.Text() == "_"
		case negative:
			tests = append(tests, lower.Operation(child.Pos(), "==", subject, lower.Unary(child.Pos(), "-", m.expr(child))))
		default:
			test := m.pattern(child, subject)
			tests, always = append(tests, test), always || test == nil
		}
	}
	if always || len(tests) == 0 {
		return nil
	}
	return lower.Join(ir.Or, tests)
}

func (m *matcher) capture(name syntax.Node, value ir.Node) {
	if name.Kind() == syntax.Identifier {
		m.captured = append(m.captured, &ir.Assign{Pos: name.Pos(), Target: m.variable(name), Value: value})
	}
}

func (m *matcher) value(n syntax.Node) ir.Node {
	const maxNames = 32
	if n.Kind() != syntax.DottedName || n.Count() > maxNames {
		return m.expr(n)
	}
	var value ir.Node = m.variable(n.First())
	for name := range n.Children() {
		if name != n.First() {
			value = &ir.Attr{Pos: n.Pos(), X: value, Name: identifier(name)}
		}
	}
	return value
}

// derived is a value that depends on the subject in a way that the IR cannot say.
func derived(n syntax.Node, subject ir.Node) ir.Node {
	return &ir.Unknown{Pos: n.Pos(), Parts: []ir.Node{subject}}
}

func (m *matcher) sequence(n syntax.Node, subject ir.Node) ir.Node {
	tests := []ir.Node{derived(n, subject)}
	counted := true // positions are known up to the first "*"
	for child := range n.Children() {
		if child.Kind() != syntax.CasePattern {
			continue
		}
		item := derived(child, subject)
		if counted = counted && !starred(child); counted {
			item = &ir.Index{Pos: child.Pos(), X: subject, Key: &ir.Number{Pos: child.Pos(), Value: float64(len(tests) - 1)}}
		}
		tests = append(tests, m.pattern(child, item))
	}
	return all(tests...)
}

func (m *matcher) mapping(n syntax.Node, subject ir.Node) ir.Node {
	tests := []ir.Node{derived(n, subject)}
	item := subject
	for child := range n.Children() {
		if child.Field() == syntax.KeyField {
			item = &ir.Index{Pos: child.Pos(), X: subject, Key: m.value(child)}
		} else {
			tests, item = append(tests, m.pattern(child, item)), subject
		}
	}
	return all(tests...)
}

func (m *matcher) instance(n syntax.Node, subject ir.Node) ir.Node {
	tests := []ir.Node{derived(n, subject)}
	for child := range n.Children() {
		switch {
		case child.First().Kind() == syntax.KeywordPattern:
			tests = append(tests, m.pattern(child, subject))
		case child.Kind() == syntax.CasePattern:
			tests = append(tests, m.pattern(child, derived(child, subject)))
		}
	}
	return all(tests...)
}
