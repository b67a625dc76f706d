package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/internal/value"
)

func (m *Machine) testEnd(c *method) *Value {
	atStart := strings.HasPrefix(c.name, "start")
	var test func(end *Value) *Value
	test = func(end *Value) *Value {
		pieces := c.recv.Pieces()
		known, has := pieces[0], strings.HasPrefix
		if !atStart {
			known, has = pieces[len(pieces)-1], strings.HasSuffix
		}
		switch {
		case end.Is(value.List):
			return m.some(end, c.span, true, func(one, _ *Value) *Value { return one.Map(test) })
		case known.Kind == value.Literal && end.Kind == value.Literal && (len(pieces) == 1 || len(known.Text.Value) >= len(end.Text.Value)) &&
			!slices.ContainsFunc(c.recv.Taints, func(t *value.Taint) bool { return t.View == value.Canonical }):
			return value.OfBool(has(known.Text.Value, end.Text.Value))
		case atStart:
			return m.startsWith(c.recv, end, c.span)
		}
		return m.endsWith(c.recv, end, c.span)
	}
	if end := c.arg(0); end.Kind == value.Union && endsWithSeparator(end) && atStart {
		return m.startsWith(c.recv, end, c.span)
	}
	return c.arg(0).Map(test)
}

// startsWith is subject.startswith(prefix), where it is not known.
func (m *Machine) startsWith(subject, prefix *Value, span model.Span) *Value {
	if prefix.HasArgument() {
		return verdict(nil, subject, prefix)
	}
	text := prefix.Render().Value
	bounded := endsWithSeparator(prefix)
	return verdict(m.proof(subject, func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		switch {
		case t.View == value.Address:
			return none, public(span)
		case t.View == value.Host:
			return none, weak(model.ClassURL, model.HostText, span)
		case t.View == value.Relative && strings.HasPrefix(text, ".."):
			return none, sufficient(model.ClassPath, span)
		case t.View == value.Canonical && strings.HasPrefix(text, ".."):
			return none, excluding(value.DotDot, model.Denylist, span)
		case text == "/" && prefix.Kind == value.Literal && t.View <= value.Canonical:
			return rootTest(t, span)
		case t.View == value.Canonical && bounded:
			return sufficient(model.ClassPath, span), weak(model.ClassPath, model.Denylist, span)
		case t.View == value.Canonical:
			return weak(model.ClassPath, model.PrefixOnly, span), weak(model.ClassPath, model.Denylist, span)
		case t.View > value.Derived || subject.Kind == value.Concat && subject.Parts[0].Kind == value.Literal:
			return none, none
		}
		return textPrefix(text, span)
	}, prefix), subject, prefix)
}

// rootTest is a test for a leading slash. On a canonical path it is the
// confinement to a root that is the whole file system.
func rootTest(t *value.Taint, span model.Span) (ifTrue, ifFalse value.Assurance) {
	if t.View == value.Canonical {
		ifTrue = value.Assurance{Lacks: value.LeadingDash}
	}
	return ifTrue.And(value.Assurance{Lacks: value.LeadingDash | value.FreeStart}), excluding(value.LeadingSlash, model.Denylist, span)
}

func textPrefix(text string, span model.Span) (ifTrue, ifFalse value.Assurance) {
	if text == "-" {
		return none, excluding(value.LeadingDash, model.Denylist, span)
	}
	if text == "" || text[0] == '-' {
		return none, none
	}
	ifTrue = value.Assurance{Lacks: value.LeadingDash}
	_, authority, isURL := strings.Cut(text, "://")
	switch {
	case isURL && strings.Contains(authority, "/"):
		return ifTrue.And(sufficient(model.ClassURL, span)), none
	case isURL && authority != "":
		return ifTrue.And(weak(model.ClassURL, model.PrefixOnly, span)), weak(model.ClassURL, model.HostText, span)
	case isURL || strings.HasPrefix(text, "http"):
		return ifTrue.And(weak(model.ClassURL, model.SchemeOnly, span)), none
	case !strings.ContainsAny(text, "/\\") && text != model.HoleMark:
		ifTrue.Lacks |= value.FreeStart
		return ifTrue.And(weak(textClasses, model.PartOnly, span)), none
	}
	return ifTrue.And(weak(model.ClassPath, model.NotCanonical, span)), none
}

func endsWithSeparator(v *Value) bool {
	return slices.ContainsFunc(v.Choices(), func(choice *Value) bool {
		pieces := choice.Pieces()
		if last := pieces[len(pieces)-1]; last.Kind == value.Union {
			return endsWithSeparator(last)
		} else if text, ok := last.Str(); ok {
			return strings.HasSuffix(text, "/") || strings.HasSuffix(text, `\`)
		}
		return false
	})
}

// endsWith is subject.endswith(suffix), where it is not known.
func (m *Machine) endsWith(subject, suffix *Value, span model.Span) *Value {
	text := suffix.Render().Value
	return verdict(m.proof(subject, func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		switch {
		case suffix.HasArgument():
			return none, none
		case t.View == value.Host && strings.HasPrefix(text, "."):
			return sufficient(model.ClassURL, span), weak(model.ClassURL, model.HostText, span)
		case t.View == value.Host:
			return weak(model.ClassURL, model.LoosePattern, span), weak(model.ClassURL, model.HostText, span)
		case strings.HasPrefix(text, "."):
			return weak(model.ClassPath, model.ExtensionOnly, span), none
		}
		return none, none
	}, suffix), subject, suffix)
}
