package guard

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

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
		return Nothing, Excluding(value.LeadingDash, model.Denylist, span)
	}
	if text == "" || text[0] == '-' {
		return Nothing, Nothing
	}
	ifTrue = value.Assurance{Lacks: value.LeadingDash}
	_, authority, isURL := strings.Cut(text, "://")
	switch {
	case text == "//":
		return ifTrue, value.Assurance{Lacks: value.OwnHost}
	case strings.HasPrefix(text, "file:"):
		return ifTrue, Nothing
	case isURL && strings.Contains(authority, "/"):
		return ifTrue.And(Sufficient(model.ClassURL, span)), Nothing
	case isURL && authority != "":
		return ifTrue.And(Weak(model.ClassURL, model.PrefixOnly, span)), Weak(model.ClassURL, model.HostText, span)
	case isURL || strings.HasPrefix(text, "http"):
		return ifTrue.And(Weak(model.ClassURL, model.SchemeOnly, span)), value.Assurance{Lacks: value.OwnScheme}
	case strings.Trim(text, `~./\`) == "":
		return ifTrue, Nothing
	case strings.HasPrefix(text, model.HoleMark) && strings.Contains(text, "/"):
		ifTrue = ifTrue.And(Sufficient(model.ClassURL, span))
	case text == model.HoleMark:
		ifTrue = ifTrue.And(Weak(model.ClassURL, model.PrefixOnly, span))
	case !strings.ContainsAny(text, `/\`):
		ifTrue.Lacks |= value.FreeStart
		return ifTrue.And(Weak(TextClasses, model.PartOnly, span)), Nothing
	}
	return ifTrue.And(Weak(model.ClassPath, model.NotCanonical, span)), Nothing
}

// StartsWith is subject.startswith(prefix), where it is not known.
func (p Prover) StartsWith(subject, prefix *Value, inCaseOfRoot bool, span model.Span) *Value {
	text := prefix.Render().Value
	bounded := value.EndsWithSeparator(prefix)
	return value.Verdict(p.Proof(value.WithoutRoot(subject, prefix), func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		switch {
		case t.View == value.Address:
			return Nothing, Public(span)
		case t.View == value.Host:
			return Nothing, Weak(model.ClassURL, model.HostText, span)
		case t.View == value.Relative && strings.HasPrefix(text, ".."):
			return Nothing, Sufficient(model.ClassPath, span)
		case t.View == value.Canonical && strings.HasPrefix(text, ".."):
			return Nothing, withoutDots(t, span)
		case t.View == value.Canonical && (text == "/" || len(text) == 2 && text[1] == ':') && inCaseOfRoot:
			return Sufficient(model.ClassPath, span), Nothing
		case text == "/" && prefix.Kind == value.Literal && t.View <= value.Canonical:
			return value.Assurance{Lacks: value.LeadingDash | value.Unrooted}, Excluding(value.LeadingSlash, model.Denylist, span)
		case t.View == value.Canonical && !mayBeRoot(prefix, text):
			return Nothing, Excluding(LeadingTraits(value.Characters(text[:min(len(text), 1)])), model.Denylist, span)
		case t.View == value.Canonical && bounded:
			return Sufficient(model.ClassPath, span), Weak(model.ClassPath, model.Denylist, span)
		case t.View == value.Canonical:
			return Weak(model.ClassPath, model.PrefixOnly, span), Weak(model.ClassPath, model.Denylist, span)
		case prefix.HasArgument() || t.View > value.Derived:
			return Nothing, Nothing
		case subject.Kind == value.Concat && !subject.Parts[0].HasArgument():
			if _, authority, _ := strings.Cut(text, "://"); strings.Contains(authority, "/") {
				return Sufficient(model.ClassURL, span), Nothing
			}
			if isFolder(text) || text == model.HoleMark {
				return Weak(model.ClassPath, model.NotCanonical, span), Nothing
			}
			return Nothing, Nothing
		}
		return textPrefix(text, span)
	}, prefix), subject, prefix)
}

// EndsWith is subject.endswith(suffix), where it is not known.
func (p Prover) EndsWith(subject, suffix *Value, span model.Span) *Value {
	text := suffix.Render().Value
	return value.Verdict(p.Proof(subject, func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		switch {
		case suffix.HasArgument():
			return Nothing, Nothing
		case t.View == value.Host && strings.HasPrefix(text, "."+model.HoleMark):
			return Sufficient(model.ClassURL, span), Nothing
		case t.View == value.Host && strings.HasPrefix(text, "."):
			return Sufficient(model.ClassURL, span), Weak(model.ClassURL, model.HostText, span)
		case t.View == value.Host:
			return Weak(model.ClassURL, model.LoosePattern, span), Weak(model.ClassURL, model.HostText, span)
		case strings.HasPrefix(text, "."):
			return Weak(model.ClassPath, model.ExtensionOnly, span), Nothing
		}
		return Nothing, Nothing
	}, suffix), subject, suffix)
}
