package guard

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// equalTo is what it proves that a view equals, or is one of, some trusted values.
func equalTo(t *value.Taint, text string, span model.Span) (ifTrue, ifFalse value.Assurance) {
	switch t.View {
	case value.Whole, value.Derived:
		return listed(t, text, span)
	case value.Stem:
		return Weak(model.ClassPath, model.PrefixOnly, span), Nothing
	case value.Canonical, value.Ancestor:
		return Sufficient(model.ClassPath, span), Nothing
	case value.Relative:
		if text == ".." {
			return Nothing, Sufficient(model.ClassPath, span)
		}
		return Sufficient(model.ClassPath, span), Nothing
	case value.Fragment:
		if text == "-" {
			return Nothing, Excluding(value.LeadingDash, model.Denylist, span)
		}
		return Weak(TextClasses, model.PartOnly, span), Nothing
	case value.Extension:
		return Weak(model.ClassPath, model.ExtensionOnly, span), Nothing
	case value.Scheme:
		return Weak(model.ClassURL, model.SchemeOnly, span).And(value.Assurance{Lacks: value.LeadingDash}), Nothing
	case value.Host:
		return Sufficient(model.ClassURL, span), Weak(model.ClassURL, model.HostText, span)
	case value.Address:
		if text == "unicast" {
			return Public(span), Nothing
		}
		return Nothing, Public(span)
	case value.TypeName:
		return typeIs(text)
	default:
		return Nothing, Nothing
	}
}

// listed is equalTo for text. It is one of the constants if text is "", and else that one.
func listed(t *value.Taint, text string, span model.Span) (ifTrue, ifFalse value.Assurance) {
	if !value.HoldsAll(t) {
		return Nothing, Nothing
	}
	separators, each := value.SeparatorsOf(t.Source)
	switch {
	case each && separators == "" && len(text) == 1:
		return inAlphabet(text, span)
	case each && separators != "" && text == "..":
		return Nothing, Excluding(value.DotDot, model.Denylist, span)
	}
	// One arm of a choice among modes is no check.
	if ifTrue = value.Harmless; text == "" || t.Source.Piece {
		ifTrue.Check = &span
	}
	return ifTrue, Nothing
}

// OneOf is the test that a value is among the members of a container, which hold no argument. Text is its own one member.
func OneOf(container *Value, members []*Value, span model.Span) Test {
	return func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		ifTrue, ifFalse = equalTo(t, "", span)
		if t.View == value.Host && !slices.ContainsFunc(members, (*Value).IsConstant) {
			return ifTrue, Nothing
		}
		separators, each := value.SeparatorsOf(t.Source)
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
	return Excluding(value.AllCharacters&^listed, model.Denylist, span), Excluding(listed, model.Denylist, span)
}

func typeIs(name string) (ifTrue, ifFalse value.Assurance) {
	switch name {
	case "number", "int", "float":
		return Numeric, Nothing
	case "boolean", "bool", "undefined":
		return value.Harmless, Nothing
	case "string", "str":
		// What is checked only where it is a string fails in the sink where it is not.
		return Nothing, value.Assurance{Safe: model.ClassPath | model.ClassURL}
	}
	return Nothing, Nothing
}

// withoutDots is the assurance of a path in which ".." was looked for in vain.
func withoutDots(t *value.Taint, span model.Span) value.Assurance {
	if t.View == value.Canonical && t.Marks&value.Rooted != 0 {
		return Weak(model.ClassPath, model.DotsResolved, span)
	}
	return Excluding(value.DotDot, model.Denylist, span)
}

// Containing is the test that a text holds another.
func Containing(part *Value, span model.Span) Test {
	text, constant := part.Str()
	return func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		switch {
		case t.View == value.Ancestor:
			return Sufficient(model.ClassPath, span), Nothing
		case t.View == value.Address:
			return Nothing, Public(span)
		case t.View == value.Host:
			return Weak(model.ClassURL, model.LoosePattern, span), Weak(model.ClassURL, model.HostText, span)
		case t.View == value.Relative && text == "..":
			return Nothing, Sufficient(model.ClassPath, span)
		case t.View > value.Canonical:
			return Nothing, Nothing
		case strings.Trim(text, `/\`) == ".." && text[0] == '.':
			return Nothing, withoutDots(t, span)
		case len(text) == 1:
			return Nothing, Excluding(value.Characters(text), model.Denylist, span)
		case !constant:
			return Nothing, Nothing
		case strings.Contains(text, ".") && !strings.ContainsAny(text, `/\`) || text == "localhost":
			return Weak(model.ClassURL, model.LoosePattern, span), Weak(model.ClassURL, model.HostText, span).With(model.ClassPath, model.Denylist, &span)
		case text == "://":
			return Nothing, value.Assurance{Lacks: value.OwnScheme}
		case text == "//":
			return Nothing, value.Assurance{Lacks: value.OwnScheme | value.OwnHost}
		case strings.Contains(text, "://"):
			return Nothing, Nothing
		case strings.ContainsAny(text, `/\`):
			return Nothing, Weak(model.ClassPath, model.Denylist, span)
		}
		return Nothing, Weak(TextClasses, model.Denylist, span)
	}
}

// Equality is the proof of subject == other.
func (p Prover) Equality(subject, other *Value, span model.Span) *value.Proof {
	if other.HasArgument() {
		return p.unchanged(subject, other, span)
	}
	if value.IsMeasure(subject) && subject.Num == 1 && other.Kind == value.Number && other.Num >= 1 && subject.Taints != nil && subject.Taints[0].View == value.Derived {
		return &value.Proof{True: subject.Proof.True}
	}
	text, _ := other.Str()
	return p.Proof(subject, func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		switch {
		case t.View == value.Listing && other.Kind == value.None:
			return Nothing, value.Assurance{Safe: model.ClassSQL}
		case (t.View == value.Length || t.View == value.Fragment && text == "/") && p.Proved(t).Has(model.PrefixOnly):
			// The path ends with the root, or a separator follows it.
			return Sufficient(model.ClassPath, span), Nothing
		case t.View == value.Host && !other.IsConstant():
			return Sufficient(model.ClassURL, span), Nothing
		case other.Kind != value.None && (other.Kind != value.Literal || text != ""):
			return equalTo(t, text, span)
		case t.Marks&(value.Indirect|value.Uncertain) == 0 && t.View != value.Extension && t.View != value.Fragment && t.View != value.Scheme:
			return value.Harmless, Nothing
		}
		return Nothing, Nothing
	}, other.Choices()...)
}

// unchanged is the proof of an equality with an argument on both sides. That
// cleaning x leaves it as it is passes on to x what is known of the result.
func (p Prover) unchanged(a, b *Value, span model.Span) *value.Proof {
	if len(a.Taints) != 1 || len(b.Taints) != 1 || value.WholeOf(a.Taints[0].Source) != value.WholeOf(b.Taints[0].Source) {
		confined := func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
			if t.View == value.Canonical || t.View == value.Ancestor {
				return Sufficient(model.ClassPath, span), Nothing
			}
			return Nothing, Nothing
		}
		return p.Proof(value.Tainted(value.AString, append(value.WithoutRoot(a, b).Taints, value.WithoutRoot(b, a).Taints...)), confined)
	}
	x, y := a.Taints[0], b.Taints[0]
	shared := value.Assurance{Safe: x.Safe | y.Safe, Lacks: x.Lacks | y.Lacks, Check: &span}.AsTried()
	return &value.Proof{True: value.Outcome{Facts: (*value.Facts)(nil).Add(x.Source, shared).Add(y.Source, shared)}}
}

// TypeTest is the proof of a test that a value is of a built-in type.
func (p Prover) TypeTest(v *Value, name string) *value.Proof {
	return p.Proof(v, func(t *value.Taint) (a, b value.Assurance) {
		if t.View != value.Whole {
			return Nothing, Nothing
		}
		return typeIs(name)
	})
}

// Ordering is the proof of x < y: a number below a trusted one is capped.
func (p Prover) Ordering(x, y *Value, span model.Span) *value.Proof {
	capped := func(below bool) Test {
		return func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
			switch {
			case t.View == value.Address:
				return Nothing, Public(span)
			case t.View > value.Fragment:
				return Nothing, Nothing
			case below:
				return value.Assurance{Safe: model.ClassSize}, Nothing
			}
			return Nothing, value.Assurance{Safe: model.ClassSize}
		}
	}
	switch {
	case !y.HasArgument() && len(x.Taints) > 0:
		return p.Proof(x, capped(true), y)
	case !x.HasArgument() && x.Kind == value.Number, !x.HasArgument() && value.IsSetting(x):
		return p.Proof(y, capped(false), x)
	}
	return nil
}

// ListedBy marks what a table of constants gives for an argument: finding
// something there proves that the argument is one of its keys.
func (p Prover) ListedBy(found, key *Value, span model.Span) *Value {
	if found == nil || !key.HasArgument() || found.HasArgument() {
		return found
	}
	proof := p.Proof(key, func(t *value.Taint) (a, b value.Assurance) { return equalTo(t, "", span) })
	return found.Map(func(choice *Value) *Value {
		if choice.Kind == value.Ref || choice.Kind == value.None {
			return choice
		}
		choice = choice.Copy()
		choice.Proof = proof
		return choice
	})
}
