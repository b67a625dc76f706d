package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// replace returns subject with old replaced. On an argument it notes which
// characters are gone or escaped.
func (m *Machine) replace(subject, old, with *Value, everywhere bool, span model.Span) *Value {
	p := m.patternOf(old)
	if old.Is(value.Pattern) {
		everywhere = everywhere || strings.Contains(p.flags, "g")
	}
	if with.Is(value.Function) {
		with = m.perhaps(func() *Value { return m.Call(with, m.unknownArgs(value.Derive(value.AString, 0, subject)), span) }).Or(value.Any)
		return m.replaced(value.Derive(value.AString, 0, subject), old, value.Derive(value.AString, 0, with), everywhere, span)
	}
	if old.Is(value.Pattern) && !subject.IsConstant() && endsWithSeparator(with) && (strings.HasSuffix(p.source, "?$") || strings.HasSuffix(p.source, "*$")) {
		// The pattern always matches at the end, so this makes sure of a last separator.
		return value.Splice(asText(subject), with)
	}
	return subject.Map(func(choice *Value) *Value {
		parts := slices.Clone(asText(choice).Pieces())
		for i, part := range parts {
			if part.Kind == value.Literal {
				parts[i] = m.replaceConstant(part, old, with, everywhere, span)
			} else {
				parts[i] = m.replaced(part, old, with, everywhere, span)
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

func (m *Machine) replaceConstant(subject, old, with *Value, everywhere bool, span model.Span) *Value {
	text := subject.Text.Value
	m.steps += len(text) / 32
	source, constant := old.Str()
	if old.Is(value.Pattern) && m.patternOf(old).regexp() != nil {
		source = ""
	} else if !constant || source == "" {
		return value.Derive(value.AString, 0, subject, with)
	}
	var found [][]int
	limit := 1
	if everywhere {
		limit = maxItems
	}
	if source == "" {
		found = m.patternOf(old).compiled.FindAllStringSubmatchIndex(text, limit)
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
			next = value.OfString(string(m.patternOf(old).compiled.ExpandString(nil, template, text, match)), span)
		}
		parts = append(parts, value.OfText(subject.Text.Slice(done, match[0])), next)
		done = match[1]
	}
	return m.splice(span, append(parts, value.OfText(subject.Text.Slice(done, len(text))))...)
}

func (m *Machine) replaced(subject, old, with *Value, everywhere bool, span model.Span) *Value {
	result := asText(subject).Copy()
	if len(with.Taints) > 0 && result.Kind == value.Unknown {
		result.Taints = value.MergeTaints(result.Taints, value.Derive(value.AString, 0, with).Taints)
	}
	if !subject.HasArgument() {
		return result
	}
	var gone value.Traits
	if text, ok := old.Str(); ok && len(text) == 1 {
		gone = value.Characters(text)
	} else if old.Is(value.Pattern) && m.patternOf(old).parse() != nil {
		gone = singles(m.patternOf(old).tree)
	}
	if !everywhere {
		gone &= value.LeadingDash | value.LeadingSlash
	}
	text, constant := with.Str()
	source, _ := PatternSource(old)
	dots := strings.Contains(source, "..") || strings.Contains(source, `\.\.`)
	switch {
	case dots && everywhere && (source == ".." || source == `\.\.` || source == `\.\.+`), dots && strings.HasPrefix(source, "^(") && isNormalized(subject):
		gone |= value.DotDot
	case dots && gone&value.Characters("/") == 0:
		// Removing "../" from "....//" leaves one.
		return assure(result, weak(model.ClassPath, model.Denylist, span).And(value.Assurance{Lacks: gone &^ value.DotDot}))
	}
	switch {
	case gone == 0:
		return result
	case gone&value.Characters(`"`) != 0 && strings.Contains(text, `"`) && m.isOnWindows():
		return assure(result, value.Assurance{Safe: model.ClassShell})
	case !constant || strings.HasPrefix(text, `\`):
		if gone == value.Characters(`\`) {
			// Doubling the backslashes undoes those that were put in before.
			result = result.Retaint(func(t *value.Taint) *value.Taint { t = t.Copy(); t.Escaped = 0; return t })
		}
		return assure(result, weak(textClasses, model.PartialEscape, span).And(value.Assurance{Escaped: gone}))
	case strings.ContainsAny(text, `'"`+"`]"):
		// Doubling a quote, or leaving and re-entering the quotes, is how SQL and the shell escape one.
		return assure(result, excluding(gone, model.PartialEscape, span))
	}
	return assure(result, excluding(gone&^value.Characters(text), model.Denylist, span))
}

// isNormalized reports whether every ".." of a path has been moved to its start.
func isNormalized(path *Value) bool {
	return slices.ContainsFunc(path.Taints, func(t *value.Taint) bool { return t.View == value.Canonical && t.Marks&value.Rooted == 0 })
}

// isOnWindows reports whether the path is that for Windows, whose shell expands no command between double quotes.
func (m *Machine) isOnWindows() bool {
	for c := m.conditions; c.level() > m.call.entered.conditions.level(); c = c.outer {
		test := strings.ToLower(c.span.Source())
		if slices.ContainsFunc([]string{"win32", "windows", `"nt"`, "'nt'"}, func(mark string) bool { return strings.Contains(test, mark) }) {
			return c.holds != (strings.Contains(test, "!") || strings.HasPrefix(test, "not "))
		}
	}
	return false
}

// translate notes the characters that the third argument of str.maketrans removes.
func (m *Machine) translate(c *method) *Value {
	table := c.arg(0)
	if !table.IsLibrary() || table.Name.Last != "maketrans" || table.Made == nil {
		return nil
	}
	removed, _ := table.Made.Args.At(2).Str()
	return assure(value.Derive(value.AString, 0, c.recv), excluding(value.Characters(removed), model.Denylist, c.span))
}
