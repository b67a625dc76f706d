package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// textMethod returns a method of strings in either language, or nil.
func textMethod(name string) methodFunc {
	switch name {
	case "strip", "lstrip", "rstrip", "trim", "trimStart", "trimEnd", "removeprefix", "removesuffix":
		return (*Machine).trim
	case "lower", "casefold", "toLowerCase", "toLocaleLowerCase", "upper", "toUpperCase", "title", "capitalize":
		return (*Machine).changeCase
	case "toString", "valueOf", "encode", "decode", "normalize", "expandtabs", "ljust", "rjust", "zfill", "padStart", "padEnd", "toFixed":
		return (*Machine).sameText
	case "split", "rsplit", "splitlines", "partition", "rpartition":
		return (*Machine).split
	case "startswith", "startsWith", "endswith", "endsWith":
		return (*Machine).testEnd
	case "isalnum", "isalpha", "isdigit", "isdecimal", "isnumeric", "isidentifier", "isspace":
		return (*Machine).testAlphabet
	case "replace", "replaceAll":
		return func(m *Machine, c *method) *Value {
			return m.replace(c.recv, c.arg(0), c.arg(1), m.Python() || c.name == "replaceAll", c.span)
		}
	case "translate":
		return (*Machine).translate
	case "format", "format_map":
		return (*Machine).format
	case "join":
		return func(m *Machine, c *method) *Value { return m.joinText(c.arg(0), c.recv, c.span) }
	case "concat":
		return func(m *Machine, c *method) *Value {
			return m.splice(c.span, append([]*Value{c.recv}, c.args.List...)...)
		}
	case "slice", "substring", "substr":
		return func(m *Machine, c *method) *Value { return m.slice(c.recv, c.args.At(0), c.args.At(1), c.span) }
	case "charAt":
		return func(m *Machine, c *method) *Value { return m.index(asText(c.recv), c.arg(0), c.span) }
	case "includes":
		return func(m *Machine, c *method) *Value { return m.contains(c.recv, c.arg(0), c.span) }
	case "indexOf", "lastIndexOf", "find", "rfind":
		return (*Machine).position
	case "match", "matchAll":
		return func(m *Machine, c *method) *Value { return m.match(m.patternOf(c.arg(0)), c.recv, search, c.span) }
	case "group", "groups", "groupdict":
		return func(m *Machine, c *method) *Value { return m.part(c.recv, "[]", c.span) }
	case "repeat":
		return func(m *Machine, c *method) *Value {
			m.repetition(c.arg(0), c.span)
			return asText(value.Derive(value.AString, 0, c.recv))
		}
	}
	return nil
}

// applyText runs a string's method. On a setting it works out the default result too.
func (m *Machine) applyText(c *method) *Value {
	run := textMethod(c.name)
	if run == nil {
		return nil
	}
	m.scan(c.recv)
	result := run(m, c)
	if usual := c.recv.Usual; usual != nil && result != nil && result.Kind == value.Unknown {
		if usual.Kind == value.Literal {
			usual = run(m, &method{usual, c.name, c.args, c.span})
		} else if result.Hint == value.ABool {
			usual = value.False
		}
		if result = result.Copy(); usual != nil && usual.IsConstant() {
			result.Usual = usual
		}
	}
	return result
}

// scan charges for going through a constant text.
func (m *Machine) scan(v *Value) {
	const bytesPerStep = 128
	if v.Kind == value.Literal {
		m.steps += len(v.Text.Value) / bytesPerStep
	}
}

// asText returns v as a plain string.
func asText(v *Value) *Value {
	return v.Map(func(choice *Value) *Value {
		switch {
		case choice.Kind == value.Unknown && (choice.Hint != value.AString || choice.Name != nil):
			text := value.Derive(value.AString, 0, choice).Copy()
			text.Usual = choice.Usual
			return text
		case choice.Kind == value.Literal || choice.Kind == value.Concat || choice.Kind == value.Unknown:
			return named(choice, nil)
		}
		return value.Splice(choice)
	})
}

func (m *Machine) sameText(c *method) *Value {
	if encoding, _ := c.arg(0).Str(); c.name == "toString" && isBinaryEncoding(encoding) {
		return marked(value.Encoded, c.recv)
	}
	return asText(c.recv)
}

func isBinaryEncoding(name string) bool { return name == "hex" || strings.HasPrefix(name, "base64") }

func (m *Machine) trim(c *method) *Value {
	cutset, given := c.arg(0).Str()
	if !given {
		cutset = " \t\r\n"
	}
	front := !slices.Contains([]string{"rstrip", "trimEnd", "removesuffix"}, c.name)
	back := !slices.Contains([]string{"lstrip", "trimStart", "removeprefix"}, c.name)
	left, right := strings.TrimLeft, strings.TrimRight
	if strings.HasPrefix(c.name, "remove") {
		left, right = strings.TrimPrefix, strings.TrimSuffix
	}
	parts := slices.Clone(asText(c.recv).Pieces())
	if text, ok := parts[0].Str(); ok && front {
		parts[0] = value.OfText(parts[0].Text.Slice(len(text)-len(left(text, cutset)), len(text)))
	} else if front && given && c.name != "removeprefix" {
		parts[0] = assure(parts[0], value.Assurance{Lacks: leadingTraits(value.Characters(cutset))})
	}
	last := len(parts) - 1
	if text, ok := parts[last].Str(); ok && back {
		parts[last] = value.OfText(parts[last].Text.Slice(0, len(right(text, cutset))))
	}
	return value.Splice(parts...)
}

func (m *Machine) changeCase(c *method) *Value {
	change := strings.ToLower
	switch c.name {
	case "upper", "toUpperCase":
		change = strings.ToUpper
	case "title", "capitalize":
		change = func(s string) string {
			if s == "" || !isASCII(s[:1]) {
				return s
			}
			return strings.ToUpper(s[:1]) + strings.ToLower(s[1:])
		}
	}
	text, constant := c.recv.Str()
	if !constant {
		return asText(c.recv)
	}
	changed := *c.recv.Text
	if changed.Value = change(text); changed.Value == text {
		return c.recv
	} else if len(changed.Value) != len(text) {
		changed.Segments = nil
	}
	return value.OfText(changed)
}

func (m *Machine) testAlphabet(c *method) *Value {
	absent := plainWord
	switch c.name {
	case "isdigit", "isdecimal", "isnumeric":
		absent |= value.AllCharacters
	case "isspace":
		absent = (absent | value.AllCharacters) &^ value.Characters(spaces)
	}
	return verdict(m.proof(c.recv, func(t *value.Taint) (a, b value.Assurance) {
		if !holdsAll(t) {
			return none, none
		}
		// What was removed before the test may still be there.
		return excluding(absent, model.LoosePattern, c.span), none
	}), c.recv)
}

func (m *Machine) position(c *method) *Value {
	text, constant := c.recv.Str()
	if part, ok := c.arg(0).Str(); ok && constant && isASCII(text) && len(c.args.List) == 1 {
		if c.name == "lastIndexOf" || c.name == "rfind" {
			return value.OfNumber(float64(strings.LastIndex(text, part)))
		}
		return value.OfNumber(float64(strings.Index(text, part)))
	}
	present := m.toBool(m.contains(c.recv, c.arg(0), c.span))
	if present.Kind == value.Bool && !present.Truth {
		return value.OfNumber(-1)
	}
	if present.Proof == nil {
		present = &Value{Proof: &value.Proof{}, Taints: present.Taints}
	}
	found := measure(present, 0, present.Taints)
	if c.recv.IsText() && c.recv.HasArgument() {
		found.Made = &value.Made{From: c.recv, Args: c.args, Span: c.span}
	}
	return found
}
