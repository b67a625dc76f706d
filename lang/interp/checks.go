package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// This file says what each kind of test proves. A test is judged by what it
// compares, and by the view of the argument that it looks at, never by a name.

// An outcomes gives the assurances of a test's two results, for one taint.
type outcomes func(t *value.Taint) (ifTrue, ifFalse value.Assurance)

var none value.Assurance

// proof builds the proof of a test of subject. matches are the constants that it then holds.
func (m *Machine) proof(subject *Value, test outcomes, matches ...*Value) *value.Proof {
	if !m.run.handler || len(subject.Taints) == 0 {
		return nil
	}
	// A host that is written as an address is that address.
	subject = subject.Retaint(func(t *value.Taint) *value.Taint {
		if t.View == value.Host && m.proved(t).Lacks&value.HostName != 0 {
			return t.As(value.Address, 0)
		}
		return t
	})
	p := &value.Proof{
		True:  value.Outcome{Facts: prove(subject, func(t *value.Taint) value.Assurance { a, _ := test(t); return a })},
		False: value.Outcome{Facts: prove(subject, func(t *value.Taint) value.Assurance { _, a := test(t); return a })},
	}
	for _, match := range matches {
		if match.Kind == value.Literal || match.Kind == value.Number {
			p.True.Matches = append(p.True.Matches, match)
		}
	}
	return p
}

// public is the assurance of an address that was found not to be private. Code
// tests for the private ranges one by one, so any test that fails counts.
func public(span model.Span) value.Assurance {
	return value.Assurance{Lacks: value.PrivateAddress, Check: &span}
}

// equality is the proof of subject == other.
func (m *Machine) equality(subject, other *Value, span model.Span) *value.Proof {
	if subject.Is(value.List) && other.Is(value.List) {
		return m.sameItems(subject.Obj.Items, other.Obj.Items, span)
	}
	if other.HasArgument() {
		return m.unchanged(subject, other, span)
	}
	if isMeasure(subject) && subject.Num == 1 && other.Kind == value.Number && other.Num >= 1 && subject.Taints != nil && subject.Taints[0].View == value.Derived {
		return &value.Proof{True: subject.Proof.True}
	}
	text, _ := other.Str()
	return m.proof(subject, func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		switch {
		case t.View == value.Listing && other.Kind == value.None:
			return none, value.Assurance{Safe: model.ClassSQL}
		case (t.View == value.Length || t.View == value.Fragment && text == "/") && m.proved(t).Has(model.PrefixOnly):
			// The path ends with the root, or a separator follows it.
			return sufficient(model.ClassPath, span), none
		case t.View == value.Host && !other.IsConstant():
			return sufficient(model.ClassURL, span), none
		case other.Kind != value.None && (other.Kind != value.Literal || text != ""):
			return equalTo(t, text, span)
		case t.Marks&(value.Indirect|value.Uncertain) == 0 && t.View != value.Extension && t.View != value.Fragment && t.View != value.Scheme:
			return value.Harmless, none
		}
		return none, none
	}, other.Choices()...)
}

// sameItems is the proof of an equality of two tuples.
func (m *Machine) sameItems(a, b []*Value, span model.Span) *value.Proof {
	var all *value.Facts
	for i := 0; i < len(a) && len(a) == len(b) && m.spend(1); i++ {
		if x, y := a[i], b[i]; x.HasArgument() != y.HasArgument() {
			all = all.And(m.outcome(m.equal(x, y, span), true).Facts)
		}
	}
	if all == nil {
		return nil
	}
	return &value.Proof{True: value.Outcome{Facts: all.Proved()}}
}

// unchanged is the proof of an equality with an argument on both sides. That
// cleaning x leaves it as it is passes on to x what is known of the result.
func (m *Machine) unchanged(a, b *Value, span model.Span) *value.Proof {
	if len(a.Taints) != 1 || len(b.Taints) != 1 || wholeOf(a.Taints[0].Source) != wholeOf(b.Taints[0].Source) {
		confined := func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
			if t.View == value.Canonical || t.View == value.Ancestor {
				return sufficient(model.ClassPath, span), none
			}
			return none, none
		}
		return m.proof(value.Tainted(value.AString, append(besides(a, b).Taints, besides(b, a).Taints...)), confined)
	}
	x, y := a.Taints[0], b.Taints[0]
	shared := value.Assurance{Safe: x.Safe | y.Safe, Lacks: x.Lacks | y.Lacks, Check: &span}.AsTried()
	return &value.Proof{True: value.Outcome{Facts: (*value.Facts)(nil).Add(x.Source, shared).Add(y.Source, shared)}}
}

// besides returns a value with those origins of a path that its root lacks. Lying
// under a root that the caller chose confines the rest of the path, and not the root.
func besides(path, root *Value) *Value {
	if !root.HasArgument() {
		return path
	}
	return value.Tainted(value.AString, slices.DeleteFunc(slices.Clone(path.Taints), func(t *value.Taint) bool {
		return slices.ContainsFunc(root.Taints, func(other *value.Taint) bool { return wholeOf(other.Source) == wholeOf(t.Source) })
	}))
}

// equalTo is what it proves that a view equals, or is one of, some trusted values.
func equalTo(t *value.Taint, text string, span model.Span) (ifTrue, ifFalse value.Assurance) {
	switch t.View {
	case value.Whole, value.Derived:
		return listed(t, text, span)
	case value.Stem:
		return weak(model.ClassPath, model.PrefixOnly, span), none
	case value.Canonical, value.Ancestor:
		return sufficient(model.ClassPath, span), none
	case value.Relative:
		if text == ".." {
			return none, sufficient(model.ClassPath, span)
		}
		return sufficient(model.ClassPath, span), none
	case value.Fragment:
		if text == "-" {
			return none, excluding(value.LeadingDash, model.Denylist, span)
		}
		return weak(textClasses, model.PartOnly, span), none
	case value.Extension:
		return weak(model.ClassPath, model.ExtensionOnly, span), none
	case value.Scheme:
		return weak(model.ClassURL, model.SchemeOnly, span).And(value.Assurance{Lacks: value.LeadingDash}), none
	case value.Host:
		return sufficient(model.ClassURL, span), weak(model.ClassURL, model.HostText, span)
	case value.Address:
		if text == "unicast" {
			return public(span), none
		}
		return none, public(span)
	case value.TypeName:
		return typeIs(text)
	default:
		return none, none
	}
}

// listed is equalTo for text. It is one of the constants if text is "", and else that one.
func listed(t *value.Taint, text string, span model.Span) (ifTrue, ifFalse value.Assurance) {
	if !holdsAll(t) {
		return none, none
	}
	separators, each := separatorsOf(t.Source)
	switch {
	case each && separators == "" && len(text) == 1:
		return inAlphabet(text, span)
	case each && separators != "" && text == "..":
		return none, excluding(value.DotDot, model.Denylist, span)
	}
	// One arm of a choice among modes is no check.
	if ifTrue = value.Harmless; text == "" || t.Source.Piece {
		ifTrue.Check = &span
	}
	return ifTrue, none
}

// oneOf is the test that a value is among the members of a container, which hold no argument. Text is its own one member.
func oneOf(container *Value, members []*Value, span model.Span) outcomes {
	return func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		ifTrue, ifFalse = equalTo(t, "", span)
		if t.View == value.Host && !slices.ContainsFunc(members, (*Value).IsConstant) {
			return ifTrue, none
		}
		separators, each := separatorsOf(t.Source)
		if !each && t.View != value.Relative {
			return ifTrue, ifFalse
		}
		alphabet, words := "", []string(nil)
		for _, member := range members {
			if text, constant := member.Str(); len(text) == 1 || member == container {
				alphabet += text
			} else if constant {
				words = append(words, text)
			}
		}
		switch {
		case slices.Contains(words, ".."):
			if ifTrue, ifFalse = equalTo(t, "..", span); slices.Contains(words, "") || strings.Contains(alphabet, "/") {
				ifFalse.Lacks |= value.LeadingSlash
			}
		case each && separators == "" && len(alphabet) > len(words):
			return inAlphabet(alphabet, span)
		}
		return ifTrue, ifFalse
	}
}

// inAlphabet is the test that a character is one of some.
func inAlphabet(alphabet string, span model.Span) (ifTrue, ifFalse value.Assurance) {
	listed := value.Characters(alphabet)
	return excluding(value.AllCharacters&^listed, model.Denylist, span), excluding(listed, model.Denylist, span)
}

func typeIs(name string) (ifTrue, ifFalse value.Assurance) {
	switch name {
	case "number", "int", "float":
		return numeric, none
	case "boolean", "bool", "undefined":
		return value.Harmless, none
	case "string", "str":
		// What is checked only where it is a string fails in the sink where it is not.
		return none, value.Assurance{Safe: model.ClassPath | model.ClassURL}
	}
	return none, none
}

func (m *Machine) typeTest(v *Value, name string) *value.Proof {
	return m.proof(v, func(t *value.Taint) (a, b value.Assurance) {
		if t.View != value.Whole {
			return none, none
		}
		return typeIs(name)
	})
}

// ordering is the proof of x < y: a number below a trusted one is capped.
func (m *Machine) ordering(x, y *Value, span model.Span) *value.Proof {
	capped := func(below bool) outcomes {
		return func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
			switch {
			case t.View == value.Address:
				return none, public(span)
			case t.View > value.Fragment:
				return none, none
			case below:
				return value.Assurance{Safe: model.ClassSize}, none
			}
			return none, value.Assurance{Safe: model.ClassSize}
		}
	}
	switch {
	case !y.HasArgument() && len(x.Taints) > 0:
		return m.proof(x, capped(true), y)
	case !x.HasArgument() && x.Kind == value.Number, !x.HasArgument() && isSetting(x):
		return m.proof(y, capped(false), x)
	}
	return nil
}

// contains is "item in container", for text and for collections.
func (m *Machine) contains(container, item *Value, span model.Span) *Value {
	if test := m.nodeTest(item, span); test != nil && item.Taints[0].View == value.TypeName {
		return test
	}
	return container.Map(func(c *Value) *Value {
		switch {
		case c.Kind == value.Ref:
			return from(c, m.hasMember(c, item, span))
		case c.Kind == value.Literal && item.Kind == value.Literal:
			m.scan(c)
			return value.OfBool(strings.Contains(c.Text.Value, item.Text.Value))
		case c.Kind == value.None && c.Absence != value.IsUnset:
			return value.False
		case item.HasArgument() && !c.HasArgument():
			return verdict(m.proof(item, oneOf(c, []*Value{c}, span)), c, item)
		}
		return item.Map(func(one *Value) *Value { return m.holdsText(c, one, span) })
	})
}

func (m *Machine) holdsText(c, item *Value, span model.Span) *Value {
	text, constant := item.Str()
	if constant && len(c.Taints) == 1 && c.Taints[0].View == value.Whole && c.Taints[0].Source.Origin == nil {
		// Asking whether an argument was given is reading it.
		argument := used(m.part(c, text, span))
		return verdict(&value.Proof{False: value.Outcome{Facts: m.emptiness(argument)}}, argument)
	}
	if (text == "/" || text == "*") && m.run.handler && isConfigured(c) && !c.HasArgument() {
		// An operator who lists everything has opted out.
		return verdict(&value.Proof{True: value.Outcome{Facts: m.facts.Under(value.OptedOut)}}, c)
	}
	subject := c
	if isSplit(c) && text == ".." {
		subject = m.part(c, "[]", span)
	}
	result := verdict(m.proof(subject, func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		switch {
		case t.View == value.Ancestor:
			return sufficient(model.ClassPath, span), none
		case t.View == value.Address:
			return none, public(span)
		case t.View == value.Host:
			return weak(model.ClassURL, model.LoosePattern, span), weak(model.ClassURL, model.HostText, span)
		case t.View == value.Relative && text == "..":
			return none, sufficient(model.ClassPath, span)
		case t.View > value.Canonical:
			return none, none
		case strings.Trim(text, `/\`) == ".." && text[0] == '.':
			return none, withoutDots(t, span)
		case len(text) == 1:
			return none, excluding(value.Characters(text), model.Denylist, span)
		case !constant:
			return none, none
		case strings.Contains(text, ".") && !strings.ContainsAny(text, `/\`) || text == "localhost":
			return weak(model.ClassURL, model.LoosePattern, span), weak(model.ClassURL, model.HostText, span).With(model.ClassPath, model.Denylist, &span)
		case text == "://":
			return none, value.Assurance{Lacks: value.OwnScheme}
		case text == "//":
			return none, value.Assurance{Lacks: value.OwnScheme | value.OwnHost}
		case strings.Contains(text, "://"):
			return none, none
		case strings.ContainsAny(text, `/\`):
			return none, weak(model.ClassPath, model.Denylist, span)
		}
		return none, weak(textClasses, model.Denylist, span)
	}, item), c, item)
	return m.withDefault(result, c, item, func(c, item *Value) *Value { return m.contains(c, item, span) })
}

// withoutDots is the assurance of a path in which ".." was looked for in vain.
func withoutDots(t *value.Taint, span model.Span) value.Assurance {
	if t.View == value.Canonical && t.Marks&value.Rooted != 0 {
		return weak(model.ClassPath, model.DotsResolved, span)
	}
	return excluding(value.DotDot, model.Denylist, span)
}

// hasMember tests for an item of a list, or a key of a dict or object.
func (m *Machine) hasMember(collection, item *Value, span model.Span) *Value {
	if name, constant := item.Key(); constant && !collection.Is(value.List) && !collection.Is(value.Class) {
		m.noteLookup(collection.Obj, item)
		return m.hasKey(collection, name, span)
	}
	if !collection.Is(value.List) && m.EnumMembers(collection) == nil {
		collection = m.entries(collection, keysOnly, span)
	}
	members, certain := m.Items(collection)
	m.steps += len(members) / 4
	return item.Map(func(one *Value) *Value {
		possible := m.isState(&collection.Obj.Rest) && len(members) == 0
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
		result := verdict(m.proof(one, oneOf(collection, members, span), members...), one)
		return m.withDefault(result, one, value.Null, func(usual, _ *Value) *Value { return m.hasMember(collection, usual, span) })
	})
}

func (m *Machine) hasKey(collection *Value, name string, span model.Span) *Value {
	o := collection.Obj
	found := m.lookup(o, collection, name, span, 0)
	switch {
	case found != nil && found.Kind != value.Unknown && !slices.Contains(found.Choices(), value.Missing), o.Get(name) != nil && found.Kind == value.Unknown:
		return value.True
	case found != nil && found != value.Missing || m.read(&o.Rest) != nil || m.absentFrom(o) == value.Unset:
		return value.AnyBool
	}
	return value.False
}

// listedBy marks what a table of constants gives for an argument: finding
// something there proves that the argument is one of its keys.
func (m *Machine) listedBy(found, key *Value, span model.Span) *Value {
	if found == nil || !key.HasArgument() || found.HasArgument() {
		return found
	}
	proof := m.proof(key, func(t *value.Taint) (a, b value.Assurance) { return equalTo(t, "", span) })
	return found.Map(func(choice *Value) *Value {
		if choice.Kind == value.Ref || choice.Kind == value.None {
			return choice
		}
		choice = choice.Copy()
		choice.Proof = proof
		return choice
	})
}
