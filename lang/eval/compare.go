package eval

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// sameItems is the proof of an equality of two tuples.
func (m *Machine) sameItems(a, b []*Value, span model.Span) *value.Proof {
	var all *value.Facts
	for i := 0; i < len(a) && len(a) == len(b) && m.Spend(1); i++ {
		if x, y := a[i], b[i]; x.HasArgument() != y.HasArgument() {
			all = all.And(m.outcome(m.Equal(x, y, span), true).Facts)
		}
	}
	if all == nil {
		return nil
	}
	return &value.Proof{True: value.Outcome{Facts: all.Proved()}}
}

// Contains is "item in container", for text and for collections.
func (m *Machine) Contains(container, item *Value, span model.Span) *Value {
	if test := m.Prover().NodeTest(item, span); test != nil && item.Taints[0].View == value.TypeName {
		return test
	}
	// In `x or default`, the default stands only for an empty x, of which every test holds.
	if given := item.Filter(func(choice *Value) bool { return !choice.IsConstant() }); given != item && given != nil && isTruthy(given) && given.HasArgument() {
		if test := m.Contains(container, given, span); m.isTest(test) {
			return test
		}
	}
	return container.Map(func(c *Value) *Value {
		switch {
		case c.Kind == value.Ref:
			return value.WithProvenance(c, m.hasMember(c, item, span))
		case c.Kind == value.Literal && item.Kind == value.Literal:
			m.Scan(c)
			return value.OfBool(strings.Contains(c.Text.Value, item.Text.Value))
		case c.Kind == value.None && c.Absence != value.IsUnset:
			return value.False
		case item.HasArgument() && !c.HasArgument():
			return value.Verdict(m.Prover().Proof(item, guard.OneOf(c, []*Value{c}, span)), c, item)
		}
		return item.Map(func(one *Value) *Value { return m.holdsText(c, one, span) })
	})
}

func (m *Machine) holdsText(c, item *Value, span model.Span) *Value {
	text, constant := item.Str()
	if constant && len(c.Taints) == 1 && c.Taints[0].View == value.Whole && c.Taints[0].Source.Origin == nil {
		// Asking whether an argument was given is reading it.
		argument := value.MarkUsed(m.Part(c, text, span))
		return value.Verdict(&value.Proof{False: value.Outcome{Facts: guard.IfEmpty(argument)}}, argument)
	}
	if (text == "/" || text == "*") && m.run.handler && value.IsConfigured(c) && !c.HasArgument() {
		// An operator who lists everything has opted out.
		return value.Verdict(&value.Proof{True: value.Outcome{Facts: m.facts.Under(value.OptedOut)}}, c)
	}
	subject := c
	if value.IsSplit(c) && text == ".." {
		subject = m.Part(c, "[]", span)
	}
	result := value.Verdict(m.Prover().Proof(subject, guard.Containing(item, span), item), c, item)
	return m.withDefault(result, c, item, func(c, item *Value) *Value { return m.Contains(c, item, span) })
}

// hasMember tests for an item of a list, or a key of a dict or object.
func (m *Machine) hasMember(collection, item *Value, span model.Span) *Value {
	if name, constant := item.Key(); constant && !collection.Is(value.List) && !collection.Is(value.Class) {
		m.noteLookup(collection.Obj, item)
		return m.hasKey(collection, name, span)
	}
	if !collection.Is(value.List) && m.EnumMembers(collection) == nil {
		collection = m.Entries(collection, KeysOnly, span)
	}
	members, certain := m.Items(collection)
	m.steps += len(members) / 4
	return item.Map(func(one *Value) *Value {
		possible := m.IsShared(&collection.Obj.Rest) && len(members) == 0
		for i, member := range members {
			for _, choice := range member.Choices() {
				equal, sure := same(choice, one)
				if equal && sure && i < certain && member.Kind != value.Union {
					return value.True
				}
				possible = possible || equal || !sure
			}
		}
		if !possible {
			return value.False
		}
		if slices.ContainsFunc(members, (*Value).HasArgument) {
			return m.holdsText(value.Derive(value.Anything, 0, collection), one, span)
		}
		result := value.Verdict(m.Prover().Proof(one, guard.OneOf(collection, members, span), members...), one)
		return m.withDefault(result, one, value.Null, func(usual, _ *Value) *Value { return m.hasMember(collection, usual, span) })
	})
}

func (m *Machine) hasKey(collection *Value, name string, span model.Span) *Value {
	o := collection.Obj
	found := m.Lookup(o, collection, name, span, 0)
	switch {
	case found != nil && found.Kind != value.Unknown && !slices.Contains(found.Choices(), value.Missing), o.Get(name) != nil && found.Kind == value.Unknown:
		return value.True
	case found != nil && found != value.Missing || m.read(&o.Rest) != nil || m.absentFrom(o) == value.Unset:
		return value.AnyBool
	}
	return value.False
}

// TestEnd is a test of a string's start or end, as the method's name says.
func (m *Machine) TestEnd(c *Method) *Value {
	atStart := strings.HasPrefix(c.Name, "start")
	var test func(end *Value) *Value
	test = func(end *Value) *Value {
		pieces := c.Recv.Pieces()
		known, has := pieces[0], strings.HasPrefix
		if !atStart {
			known, has = pieces[len(pieces)-1], strings.HasSuffix
		}
		switch {
		case end.Is(value.List):
			return m.AnyMatches(end, c.Span, true, func(one, _ *Value) *Value { return one.Map(test) })
		case c.Recv.Kind == value.Literal && c.Recv.Text.Value == "" && end.Kind == value.Concat && slices.ContainsFunc(end.Parts, (*Value).IsConstant):
			return value.False
		case known.Kind == value.Literal && end.Kind == value.Literal && (len(pieces) == 1 || len(known.Text.Value) >= len(end.Text.Value)) &&
			!slices.ContainsFunc(c.Recv.Taints, func(t *value.Taint) bool { return t.View == value.Canonical }):
			holds := has(known.Text.Value, end.Text.Value)
			if !holds || !atStart || !c.Recv.HasArgument() {
				return value.OfBool(holds)
			}
			return &Value{Kind: value.Bool, Truth: true, Proof: m.Prover().StartsWith(c.Recv, end, m.inCaseOfRoot(), c.Span).Proof}
		case atStart:
			return m.Prover().StartsWith(c.Recv, end, m.inCaseOfRoot(), c.Span)
		}
		return m.Prover().EndsWith(c.Recv, end, c.Span)
	}
	if end := c.Arg(0); end.Kind == value.Union && value.EndsWithSeparator(end) && atStart {
		return m.Prover().StartsWith(c.Recv, end, m.inCaseOfRoot(), c.Span)
	}
	return c.Arg(0).Map(test)
}

// inCaseOfRoot reports whether the function has just singled out a case by a test
// that no argument is in. Confinement does so for a root that is a whole file system.
func (m *Machine) inCaseOfRoot() bool {
	c := m.conditions
	return c.level() > m.call.entered.conditions.level() && c.holds &&
		!slices.ContainsFunc(c.test.Taints, func(t *value.Taint) bool { return t.Source.IsArgument() })
}
