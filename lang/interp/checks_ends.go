package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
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
			holds := has(known.Text.Value, end.Text.Value)
			if !holds || !atStart || !c.recv.HasArgument() {
				return value.OfBool(holds)
			}
			return &Value{Kind: value.Bool, Truth: true, Proof: m.startsWith(c.recv, end, c.span).Proof}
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
	text := prefix.Render().Value
	bounded := endsWithSeparator(prefix)
	return verdict(m.proof(besides(subject, prefix), func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		switch {
		case t.View == value.Address:
			return none, public(span)
		case t.View == value.Host:
			return none, weak(model.ClassURL, model.HostText, span)
		case t.View == value.Relative && strings.HasPrefix(text, ".."):
			return none, sufficient(model.ClassPath, span)
		case t.View == value.Canonical && strings.HasPrefix(text, ".."):
			return none, withoutDots(t, span)
		case t.View == value.Canonical && (text == "/" || len(text) == 2 && text[1] == ':') && m.inCaseOfRoot():
			return sufficient(model.ClassPath, span), none
		case text == "/" && prefix.Kind == value.Literal && t.View <= value.Canonical:
			return value.Assurance{Lacks: value.LeadingDash | value.Unrooted}, excluding(value.LeadingSlash, model.Denylist, span)
		case t.View == value.Canonical && !mayBeRoot(prefix, text):
			return none, excluding(leadingTraits(value.Characters(text[:min(len(text), 1)])), model.Denylist, span)
		case t.View == value.Canonical && bounded:
			return sufficient(model.ClassPath, span), weak(model.ClassPath, model.Denylist, span)
		case t.View == value.Canonical:
			return weak(model.ClassPath, model.PrefixOnly, span), weak(model.ClassPath, model.Denylist, span)
		case prefix.HasArgument() || t.View > value.Derived:
			return none, none
		case subject.Kind == value.Concat && !subject.Parts[0].HasArgument():
			if _, authority, _ := strings.Cut(text, "://"); strings.Contains(authority, "/") {
				return sufficient(model.ClassURL, span), none
			}
			if isFolder(text) || text == model.HoleMark {
				return weak(model.ClassPath, model.NotCanonical, span), none
			}
			return none, none
		}
		return textPrefix(text, span)
	}, prefix), subject, prefix)
}

// inCaseOfRoot reports whether the function has just singled out a case by a test
// that no argument is in. Confinement does so for a root that is a whole file system.
func (m *Machine) inCaseOfRoot() bool {
	c := m.conditions
	return c.level() > m.call.entered.conditions.level() && c.holds &&
		!slices.ContainsFunc(c.test.Taints, func(t *value.Taint) bool { return t.Source.IsArgument() })
}

// looksLikeRoot reports whether a prefix may be a folder, and not the mark of a kind of path such as "~/" or "//".
func looksLikeRoot(text string) bool {
	return text == "." || text == "./" || text == "~" || strings.Trim(text, `~./\-`) != "" && !strings.Contains(text, ":/")
}

// mayBeRoot is looksLikeRoot for a test of a resolved path. The working and the
// home folder are spelled "." and "~", which as written in the source are no folders.
func mayBeRoot(prefix *Value, text string) bool {
	if prefix.Kind == value.Literal && !strings.ContainsAny(text, `/\`) {
		return (text == "." || text == "~") && len(prefix.Text.Span.Source()) > len(`"."`)
	}
	return looksLikeRoot(text)
}

func isFolder(text string) bool { return strings.Contains(text, "/") && looksLikeRoot(text) }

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
	case text == "//":
		return ifTrue, value.Assurance{Lacks: value.OwnHost}
	case strings.HasPrefix(text, "file:"):
		return ifTrue, none
	case isURL && strings.Contains(authority, "/"):
		return ifTrue.And(sufficient(model.ClassURL, span)), none
	case isURL && authority != "":
		return ifTrue.And(weak(model.ClassURL, model.PrefixOnly, span)), weak(model.ClassURL, model.HostText, span)
	case isURL || strings.HasPrefix(text, "http"):
		return ifTrue.And(weak(model.ClassURL, model.SchemeOnly, span)), value.Assurance{Lacks: value.OwnScheme}
	case strings.Trim(text, `~./\`) == "":
		return ifTrue, none
	case strings.HasPrefix(text, model.HoleMark) && strings.Contains(text, "/"):
		ifTrue = ifTrue.And(sufficient(model.ClassURL, span))
	case text == model.HoleMark:
		ifTrue = ifTrue.And(weak(model.ClassURL, model.PrefixOnly, span))
	case !strings.ContainsAny(text, `/\`):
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
		case t.View == value.Host && strings.HasPrefix(text, "."+model.HoleMark):
			return sufficient(model.ClassURL, span), none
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

// matchesWildcard is a test against a pattern such as "*.example.com".
func (m *Machine) matchesWildcard(subject, pattern *Value, span model.Span) *Value {
	text, _ := pattern.Str()
	switch suffix, open := strings.CutPrefix(text, "*"); {
	case strings.ContainsAny(suffix, "*?[") || !slices.ContainsFunc(subject.Taints, func(t *value.Taint) bool { return t.View == value.Host }):
		return verdict(nil, subject, pattern)
	case open:
		return m.endsWith(subject, value.OfString(suffix, span), span)
	}
	return m.equal(subject, pattern, span)
}
