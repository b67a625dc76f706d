package guard

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// AsNumber returns a number computed from the values. It can still be too large.
func AsNumber(from ...*Value) *Value {
	return value.Assure(value.Derive(value.ANumber, 0, from...), Numeric)
}

// The characters by which a value gets out of its place, where no quotes surround it.
const (
	shellSpecials    = "\n;&|`$<>"
	querySpecials    = "';("
	codeSpecials     = "(`;="
	templateSpecials = "{<$"
	filterSpecials   = "()*'"
	patternSpecials  = "*|("
	hostSpecials     = "/@#?\\"
)

// Judge says for which classes of sink an argument is harmless where it
// stands, and which checks fell short.
func Judge(t *value.Taint, before, after string, redirects bool) (model.Class, []model.Guard) {
	a := t.Assurance
	// Only the same line is looked at, since a longer script has apostrophes that are no quotation marks.
	if t.Marks&value.Quoted != 0 && a.Lacks != value.AllTraits && snippet.OpenQuote(before[strings.LastIndexByte(before, '\n')+1:]) != "" {
		if undone := a.Safe & (model.ClassShell | model.ClassCode); t.Trail != nil {
			a = a.With(undone, model.QuotedTwice, &t.Trail.Span)
		}
		a.Safe &^= model.ClassShell | model.ClassCode
	}
	// Quoting a whole script only gets it to the inner shell intact.
	if a.Safe&TextClasses == model.ClassShell && a.Check == nil {
		if script, inner := snippet.InnerScript(before); inner && (script == "" || t.Marks&value.Quoted == 0) {
			a.Safe &^= model.ClassShell
		}
	}
	if a.Lacks == 0 && a.Escaped == 0 || a.Safe == model.AllClasses {
		return a.Safe, a.Guards()
	}
	lacks := func(characters string) bool {
		return a.Lacks&value.Characters(characters) == value.Characters(characters)
	}
	// An escaped character is harmless only where the backslash is escaped or absent too.
	tamed := func(characters string) bool {
		need := value.Characters(characters + `\`)
		return lacks(characters) || (a.Lacks|a.Escaped)&need == need
	}
	mark := func(class model.Class, safe bool) {
		if safe {
			a.Safe |= class
		}
	}
	switch quote := snippet.OpenQuote(before); quote {
	case "":
		mark(model.ClassShell, tamed(shellSpecials))
		mark(model.ClassSQL, lacks(querySpecials) || strings.HasSuffix(before, "[") && lacks("]"))
		mark(model.ClassCode, lacks(codeSpecials) || lacks(value.Letter+`[\`))
	case "'":
		mark(model.ClassShell, lacks(quote))
		mark(model.ClassSQL|model.ClassCode, tamed(quote))
	default:
		mark(model.ClassShell, tamed(quote+"$`"))
		mark(model.ClassSQL, tamed(quote))
		mark(model.ClassCode, tamed(quote) && (quote != "`" || tamed("$")))
	}
	mark(model.ClassTemplate, lacks(templateSpecials))
	mark(model.ClassFilter, tamed(filterSpecials))
	mark(model.ClassPattern, tamed(patternSpecials))
	mark(model.ClassEntities, lacks("<") || lacks("&"))
	mark(model.ClassArgv, a.Lacks&value.LeadingDash != 0 || lacks("-"))
	mark(model.ClassURL, lacks("./:") || lacks(hostSpecials) && strings.HasPrefix(after, ".") || a.Lacks&value.PrivateAddress != 0 && !redirects)
	mark(model.ClassURL, a.Lacks&value.Unrooted != 0 && before != "" && !strings.HasSuffix(before, "/"))

	staysBelow := a.Lacks&value.DotDot != 0 || lacks(".")
	rooted := a.Lacks&value.LeadingSlash != 0 || before != "" && before != "/" && t.Marks&value.Rebased == 0
	mark(model.ClassPath, lacks("/") || staysBelow && rooted)

	if a.Check != nil && a.Lacks&value.PrivateAddress != 0 && redirects {
		return a.Safe, append([]model.Guard{{Classes: model.ClassURL, Weakness: model.RedirectsUnchecked, Span: *a.Check}}, a.Guards()...)
	}
	if a.Check != nil && staysBelow {
		a = a.With(model.ClassPath, model.DotsOnly, a.Check)
	}
	return a.Safe, a.Guards()
}

// IsConfined reports whether a path was found to lie inside a folder, as against having no way of leaving one.
func IsConfined(a value.Assurance) bool {
	return a.Tried&a.Safe&model.ClassPath != 0 && a.Lacks&(value.DotDot|value.Characters("/")) == 0
}

// MayBeParent reports whether an argument is harmless as a path only because its slashes were cut off, which leaves "..".
func MayBeParent(a value.Assurance) bool {
	return a.Tried&model.ClassPath == 0 && a.Lacks&(value.DotDot|value.Characters("/.")) == value.Characters("/")
}

// PlainWord is what a string of letters and digits lacks.
var PlainWord = value.AllCharacters&^value.Characters(value.Letter) | value.DotDot | value.LeadingDash | value.LeadingSlash

// Numeric is the assurance of a number. It can still be too large.
var Numeric = value.Assurance{Safe: model.AllClasses &^ model.ClassSize, Lacks: value.AllTraits}

// Sufficient is the assurance of a check that is enough for some classes.
func Sufficient(classes model.Class, span model.Span) value.Assurance {
	return value.Assurance{Safe: classes, Check: &span}
}

// Weak is the assurance of a check that falls short.
func Weak(classes model.Class, weakness model.Weakness, span model.Span) value.Assurance {
	return value.Assurance{Check: &span}.With(classes, weakness, &span)
}

// TextClasses are those against which a list of characters or words is tried.
const TextClasses = model.ClassShell | model.ClassSQL | model.ClassCode | model.ClassTemplate | model.ClassFilter

// Excluding is the assurance of a check that rules out some traits. It may be
// enough, together with others; if it is not, the weakness says why.
func Excluding(traits value.Traits, weakness model.Weakness, span model.Span) value.Assurance {
	a := value.Assurance{Lacks: traits, Check: &span}
	a.Safe, _ = Judge(&value.Taint{Assurance: a}, "", "", true)
	a.Safe &^= model.ClassPattern | model.ClassEntities // No check is meant for these, so none may count as tried.
	if quotes := value.Characters("'\"`$\\"); traits&quotes != quotes {
		a.Safe &^= TextClasses
	}
	classes := TextClasses
	if weakness == model.LoosePattern {
		classes |= model.ClassPath | model.ClassArgv | model.ClassURL
	} else if traits&(value.Characters(shellSpecials+querySpecials+`"`)) == 0 {
		classes = 0
	}
	return a.With(classes&^a.Safe, weakness, &span)
}

// Quoted returns text that has been put in quotation marks for some classes of sink.
func Quoted(text *Value, classes model.Class) *Value {
	if text.Kind == value.Concat {
		// The marks go around all of it, so they do not stand next to the arguments.
		return value.Assure(text, value.Assurance{Safe: classes})
	}
	return value.Assure(text, value.Assurance{Safe: classes}).Retaint(func(t *value.Taint) *value.Taint {
		if !t.Direct() {
			return t
		}
		return t.As(max(t.View, value.Derived), value.Quoted)
	})
}

// Marked returns unknown text that was encoded or decoded from the values.
func Marked(mark value.Marks, from ...*Value) *Value {
	text := value.Derive(value.AString, mark, from...)
	if mark == value.Encoded {
		return value.Assure(text, value.Assurance{Safe: TextClasses | model.ClassURL | model.ClassArgv})
	}
	return text.Retaint(func(t *value.Taint) *value.Taint {
		return &value.Taint{Source: t.Source, View: value.Derived, Marks: t.Marks, Trail: t.Trail}
	})
}
