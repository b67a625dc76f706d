package javascript

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// literal lowers an expression that has no parts, and returns nil for any other.
func literal(n syntax.Node) ir.Node {
	switch n.Kind() {
	case syntax.String:
		return stringLiteral(n)
	case syntax.Number:
		return lower.Number(n)
	case syntax.True, syntax.False:
		return &ir.Bool{Pos: n.Pos(), Value: n.Kind() == syntax.True}
	case syntax.Null, syntax.Undefined:
		return &ir.None{Pos: n.Pos(), Undefined: n.Kind() == syntax.Undefined}
	case syntax.This:
		return &ir.This{Pos: n.Pos()}
	case syntax.Super:
		return &ir.Super{Pos: n.Pos()}
	case syntax.Regex:
		text := strings.TrimPrefix(n.Text(), "/")
		flags := text[strings.LastIndexByte(text, '/')+1:]
		return &ir.Regex{Pos: n.Pos(), Pattern: strings.TrimSuffix(text[:len(text)-len(flags)], "/"), Flags: flags}
	}
	return nil
}

func stringLiteral(n syntax.Node) *ir.Str { return lower.Str(dialect().Decode(inside(n)), n.Span()) }

// inside returns a literal's span without its quotes.
func inside(n syntax.Node) model.Span {
	span := n.Span()
	if text := n.Text(); text != "" {
		span.Start++
		span.End = span.Start + len(strings.TrimSuffix(text[1:], text[:1]))
	}
	return span
}

// identifier returns a name as JavaScript reads it: "\u0065val" is "eval".
func identifier(n syntax.Node) string {
	text := n.Text()
	if strings.IndexByte(text, '\\') >= 0 {
		return dialect().Decode(n.Span()).Value
	}
	return text
}

// propertyName returns what a name, string or number means as a key.
func propertyName(n syntax.Node) string {
	switch n.Kind() {
	case syntax.String:
		return stringLiteral(n).Text.Value
	case syntax.Number:
		return strconv.FormatFloat(lower.Number(n).Value, 'f', -1, 64)
	}
	return identifier(n)
}

func dialect() lower.Dialect { return lower.Dialect{Special: "\r\\", Escape: escape} }

func escape(rest string) (string, int) {
	if strings.HasPrefix(rest, `\u`) {
		code, width := unicodeEscape(rest)
		if low, more := unicodeEscape(rest[width:]); utf16.DecodeRune(code, low) != utf8.RuneError {
			code, width = utf16.DecodeRune(code, low), width+more
		}
		return string(code), width
	}
	if code, width := lower.CommonEscape(rest); width > 0 {
		return lower.Character(code), width
	}
	// Any other character stands for itself.
	_, size := utf8.DecodeRuneInString(rest[1:])
	return rest[1 : 1+size], 1 + size
}

// unicodeEscape decodes \u0041 or \u{41}.
func unicodeEscape(rest string) (code rune, width int) {
	digits, braced := strings.CutPrefix(rest, `\u{`)
	if !braced {
		if !strings.HasPrefix(rest, `\u`) {
			return 0, 0
		}
		return lower.HexEscape(rest, 4)
	}
	count := len(digits) - len(strings.TrimLeft(digits, "0123456789abcdefABCDEF"))
	value, err := strconv.ParseUint(digits[:count], 16, 31)
	if err != nil || !strings.HasPrefix(digits[count:], "}") {
		return 0, 0
	}
	return rune(value), len(`\u{}`) + count
}
