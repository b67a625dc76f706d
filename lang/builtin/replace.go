package builtin

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Replace returns subject with old replaced. On an argument it notes which
// characters are gone or escaped.
func Replace(m *eval.Machine, subject, old, with *Value, everywhere bool, span model.Span) *Value {
	p := m.Patterns.Of(old)
	if old.Is(value.Pattern) {
		everywhere = everywhere || strings.Contains(p.Flags, "g")
	}
	if with.Is(value.Function) {
		with = m.Optionally(func() *Value { return m.Call(with, m.UnknownArgs(value.Derive(value.AString, 0, subject)), span) }).Or(value.Any)
		return replaced(m, value.Derive(value.AString, 0, subject), old, value.Derive(value.AString, 0, with), everywhere, span)
	}
	if old.Is(value.Pattern) && !subject.IsConstant() && value.EndsWithSeparator(with) && (strings.HasSuffix(p.Source, "?$") || strings.HasSuffix(p.Source, "*$")) {
		// The pattern always matches at the end, so this makes sure of a last separator.
		return value.Splice(value.AsText(subject), with)
	}
	return subject.Map(func(choice *Value) *Value {
		parts := slices.Clone(value.AsText(choice).Pieces())
		for i, part := range parts {
			if part.Kind == value.Literal {
				parts[i] = replaceConstant(m, part, old, with, everywhere, span)
			} else {
				parts[i] = replaced(m, part, old, with, everywhere, span)
			}
		}
		if len(parts) == 1 {
			return parts[0]
		}
		return value.Splice(parts...)
	})
}

// groupReferences respells both languages' references to a group for Go.
var groupReferences = strings.NewReplacer("$1", "${1}", "$2", "${2}", `\1`, "${1}", `\2`, "${2}")

func replaceConstant(m *eval.Machine, subject, old, with *Value, everywhere bool, span model.Span) *Value {
	text := subject.Text.Value
	m.Charge(len(text) / 32)
	source, constant := old.Str()
	if old.Is(value.Pattern) && m.Patterns.Of(old).Compiled() != nil {
		source = ""
	} else if !constant || source == "" {
		return value.Derive(value.AString, 0, subject, with)
	}
	var found [][]int
	limit := 1
	if everywhere {
		limit = eval.MaxItems
	}
	if source == "" {
		found = m.Patterns.Of(old).Compiled().FindAllStringSubmatchIndex(text, limit)
	}
	for at := 0; source != "" && len(found) < limit && strings.Contains(text[at:], source); {
		at += strings.Index(text[at:], source) + len(source)
		found = append(found, []int{at - len(source), at})
	}
	var parts []*Value
	done := 0
	for _, match := range found {
		next := with
		if template, ok := with.Str(); ok && len(match) > 2 && strings.ContainsAny(template, `$\`) {
			template = groupReferences.Replace(template)
			next = value.OfString(string(m.Patterns.Of(old).Compiled().ExpandString(nil, template, text, match)), span)
		}
		parts = append(parts, value.OfText(subject.Text.Slice(done, match[0])), next)
		done = match[1]
	}
	return m.Splice(span, append(parts, value.OfText(subject.Text.Slice(done, len(text))))...)
}

func replaced(m *eval.Machine, subject, old, with *Value, everywhere bool, span model.Span) *Value {
	result := value.AsText(subject).Copy()
	if len(with.Taints) > 0 && result.Kind == value.Unknown {
		result.Taints = value.MergeTaints(result.Taints, value.Derive(value.AString, 0, with).Taints)
	}
	if !subject.HasArgument() {
		return result
	}
	var gone value.Traits
	if text, ok := old.Str(); ok && len(text) == 1 {
		gone = value.Characters(text)
	} else if old.Is(value.Pattern) && m.Patterns.Of(old).IsUnderstood() {
		_, gone = m.Patterns.Of(old).Alphabet()
	}
	if !everywhere {
		gone &= value.LeadingDash | value.LeadingSlash
	}
	text, constant := with.Str()
	source, _ := guard.PatternSource(old)
	dots := strings.Contains(source, "..") || strings.Contains(source, `\.\.`)
	switch {
	case dots && everywhere && (source == ".." || source == `\.\.` || source == `\.\.+`), dots && strings.HasPrefix(source, "^(") && isNormalized(subject):
		gone |= value.DotDot
	case dots && gone&value.Characters("/") == 0:
		// Removing "../" from "....//" leaves one.
		return value.Assure(result, guard.Weak(model.ClassPath, model.Denylist, span).And(value.Assurance{Lacks: gone &^ value.DotDot}))
	}
	switch {
	case gone == 0:
		return result
	case gone&value.Characters(`"`) != 0 && strings.Contains(text, `"`) && m.IsOnWindows():
		return value.Assure(result, value.Assurance{Safe: model.ClassShell})
	case !constant || strings.HasPrefix(text, `\`):
		if gone == value.Characters(`\`) {
			// Doubling the backslashes undoes those that were put in before.
			result = result.Retaint(func(t *value.Taint) *value.Taint { t = t.Copy(); t.Escaped = 0; return t })
		}
		return value.Assure(result, guard.Weak(guard.TextClasses, model.PartialEscape, span).And(value.Assurance{Escaped: gone}))
	case strings.ContainsAny(text, `'"`+"`]"):
		// Doubling a quote, or leaving and re-entering the quotes, is how SQL and the shell escape one.
		return value.Assure(result, guard.Excluding(gone, model.PartialEscape, span))
	}
	return value.Assure(result, guard.Excluding(gone&^value.Characters(text), model.Denylist, span))
}

// isNormalized reports whether every ".." of a path has been moved to its start.
func isNormalized(path *Value) bool {
	return slices.ContainsFunc(path.Taints, func(t *value.Taint) bool { return t.View == value.Canonical && t.Marks&value.Rooted == 0 })
}

// translateText notes the characters that the third argument of str.maketrans removes.
func translateText(_ *eval.Machine, c *eval.Method) *Value {
	table := c.Arg(0)
	if !table.IsLibrary() || table.Name.Last != "maketrans" || table.Made == nil {
		return nil
	}
	removed, _ := table.Made.Args.At(2).Str()
	return value.Assure(value.Derive(value.AString, 0, c.Recv), guard.Excluding(value.Characters(removed), model.Denylist, c.Span))
}
