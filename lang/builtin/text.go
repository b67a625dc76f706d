package builtin

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// TextMethod returns a method of strings in either language, or nil.
func TextMethod(name string) MethodFunc {
	switch name {
	case "strip", "lstrip", "rstrip", "trim", "trimStart", "trimEnd", "removeprefix", "removesuffix":
		return trimText
	case "lower", "casefold", "toLowerCase", "toLocaleLowerCase", "upper", "toUpperCase", "title", "capitalize":
		return changeCase
	case "toString", "valueOf", "encode", "decode", "normalize", "expandtabs", "ljust", "rjust", "zfill", "padStart", "padEnd", "toFixed":
		return sameText
	case "split", "rsplit", "splitlines", "partition", "rpartition":
		return splitText
	case "startswith", "startsWith", "endswith", "endsWith":
		return (*eval.Machine).TestEnd
	case "isalnum", "isalpha", "isdigit", "isdecimal", "isnumeric", "isidentifier", "isspace":
		return testAlphabet
	case "replace", "replaceAll":
		return func(m *eval.Machine, c *eval.Method) *Value {
			return Replace(m, c.Recv, c.Arg(0), c.Arg(1), m.Traits().ReplacesAll || c.Name == "replaceAll", c.Span)
		}
	case "translate":
		return translateText
	case "format", "format_map":
		return formatText
	case "join":
		return func(m *eval.Machine, c *eval.Method) *Value { return JoinText(m, c.Arg(0), c.Recv, c.Span) }
	case "concat":
		return func(m *eval.Machine, c *eval.Method) *Value {
			return m.Splice(c.Span, append([]*Value{c.Recv}, c.Args.List...)...)
		}
	case "slice", "substring", "substr":
		return func(m *eval.Machine, c *eval.Method) *Value {
			return m.Slice(c.Recv, c.Args.At(0), c.Args.At(1), c.Span)
		}
	case "charAt":
		return func(m *eval.Machine, c *eval.Method) *Value { return m.Index(value.AsText(c.Recv), c.Arg(0), c.Span) }
	case "includes":
		return func(m *eval.Machine, c *eval.Method) *Value { return m.Contains(c.Recv, c.Arg(0), c.Span) }
	case "indexOf", "lastIndexOf", "find", "rfind":
		return positionOf
	case "match", "matchAll":
		return func(m *eval.Machine, c *eval.Method) *Value {
			return Match(m, m.Patterns.Of(c.Arg(0)), c.Recv, guard.Anywhere, c.Span)
		}
	case "group", "groups", "groupdict":
		return func(m *eval.Machine, c *eval.Method) *Value { return m.Part(c.Recv, "[]", c.Span) }
	case "repeat":
		return func(m *eval.Machine, c *eval.Method) *Value {
			m.Repetition(c.Arg(0), c.Span)
			return value.AsText(value.Derive(value.AString, 0, c.Recv))
		}
	}
	return nil
}

// applyText runs a string's method. On a setting it works out the default result too.
func applyText(m *eval.Machine, c *eval.Method) *Value {
	run := TextMethod(c.Name)
	if run == nil {
		return nil
	}
	m.Scan(c.Recv)
	result := run(m, c)
	if usual := c.Recv.Usual; usual != nil && result != nil && result.Kind == value.Unknown {
		if usual.Kind == value.Literal {
			usual = run(m, &eval.Method{Recv: usual, Name: c.Name, Args: c.Args, Span: c.Span})
		} else if result.Hint == value.ABool {
			usual = value.False
		}
		if result = result.Copy(); usual != nil && usual.IsConstant() {
			result.Usual = usual
		}
	}
	return result
}

func sameText(_ *eval.Machine, c *eval.Method) *Value {
	if encoding, _ := c.Arg(0).Str(); c.Name == "toString" && IsBinaryEncoding(encoding) {
		return guard.Marked(value.Encoded, c.Recv)
	}
	return value.AsText(c.Recv)
}

// IsBinaryEncoding reports whether an encoding turns bytes into text that hides them.
func IsBinaryEncoding(name string) bool { return name == "hex" || strings.HasPrefix(name, "base64") }

func trimText(_ *eval.Machine, c *eval.Method) *Value {
	cutset, given := c.Arg(0).Str()
	if !given {
		cutset = " \t\r\n"
	}
	front := !slices.Contains([]string{"rstrip", "trimEnd", "removesuffix"}, c.Name)
	back := !slices.Contains([]string{"lstrip", "trimStart", "removeprefix"}, c.Name)
	left, right := strings.TrimLeft, strings.TrimRight
	if strings.HasPrefix(c.Name, "remove") {
		left, right = strings.TrimPrefix, strings.TrimSuffix
	}
	parts := slices.Clone(value.AsText(c.Recv).Pieces())
	if text, ok := parts[0].Str(); ok && front {
		parts[0] = value.OfText(parts[0].Text.Slice(len(text)-len(left(text, cutset)), len(text)))
	} else if front && given && c.Name != "removeprefix" {
		parts[0] = value.Assure(parts[0], value.Assurance{Lacks: guard.LeadingTraits(value.Characters(cutset))})
	}
	last := len(parts) - 1
	if text, ok := parts[last].Str(); ok && back {
		parts[last] = value.OfText(parts[last].Text.Slice(0, len(right(text, cutset))))
	}
	return value.Splice(parts...)
}

func changeCase(_ *eval.Machine, c *eval.Method) *Value {
	change := strings.ToLower
	switch c.Name {
	case "upper", "toUpperCase":
		change = strings.ToUpper
	case "title", "capitalize":
		change = func(s string) string {
			if s == "" || !eval.IsASCII(s[:1]) {
				return s
			}
			return strings.ToUpper(s[:1]) + strings.ToLower(s[1:])
		}
	}
	text, constant := c.Recv.Str()
	if !constant {
		return value.AsText(c.Recv)
	}
	changed := *c.Recv.Text
	if changed.Value = change(text); changed.Value == text {
		return c.Recv
	} else if len(changed.Value) != len(text) {
		changed.Segments = nil
	}
	return value.OfText(changed)
}

func testAlphabet(m *eval.Machine, c *eval.Method) *Value {
	absent := guard.PlainWord
	switch c.Name {
	case "isdigit", "isdecimal", "isnumeric":
		absent |= value.AllCharacters
	case "isspace":
		absent = (absent | value.AllCharacters) &^ value.Characters(value.Spaces)
	}
	return value.Verdict(m.Prover().Proof(c.Recv, func(t *value.Taint) (a, b value.Assurance) {
		if !value.HoldsAll(t) {
			return guard.Nothing, guard.Nothing
		}
		// What was removed before the test may still be there.
		return guard.Excluding(absent, model.LoosePattern, c.Span), guard.Nothing
	}), c.Recv)
}

func positionOf(m *eval.Machine, c *eval.Method) *Value {
	text, constant := c.Recv.Str()
	if part, ok := c.Arg(0).Str(); ok && constant && eval.IsASCII(text) && len(c.Args.List) == 1 {
		if c.Name == "lastIndexOf" || c.Name == "rfind" {
			return value.OfNumber(float64(strings.LastIndex(text, part)))
		}
		return value.OfNumber(float64(strings.Index(text, part)))
	}
	present := m.ToBool(m.Contains(c.Recv, c.Arg(0), c.Span))
	if present.Kind == value.Bool && !present.Truth {
		return value.OfNumber(-1)
	}
	if present.Proof == nil {
		present = &Value{Proof: &value.Proof{}, Taints: present.Taints}
	}
	found := value.Measure(present, 0, present.Taints)
	if c.Recv.IsText() && c.Recv.HasArgument() {
		found.Made = &value.Made{From: c.Recv, Args: c.Args, Span: c.Span}
	}
	return found
}
