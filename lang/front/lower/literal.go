package lower

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// Number lowers a numeric literal of either language.
func Number(n syntax.Node) *ir.Number {
	// A longer integer is beyond a float64, and would take quadratic time to read.
	const maxDigits = 1100
	text := strings.TrimRight(n.Text(), "nlLjJ")
	number := &ir.Number{Pos: n.Pos()}
	if len(text) > 1 && len(text) < maxDigits && text[0] == '0' {
		if integer, ok := new(big.Int).SetString(text, 0); ok {
			number.Value, _ = integer.Float64()
			return number
		}
	}
	// Out of range, ParseFloat gives an infinity, as the languages do.
	number.Value, _ = strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	return number
}

// Word returns a string that the source at n implies, such as a key written without quotes.
func Word(n syntax.Node, value string) *ir.Str {
	span := n.Span()
	return &ir.Str{Pos: n.Pos(), Text: model.Text{Value: value, Span: span, Segments: []model.Segment{{Span: span}}}}
}

// A Dialect says how the inside of a string literal is decoded.
type Dialect struct {
	// Special has the bytes at which an escape may begin, and must include CR.
	Special string
	// Escape decodes the start of rest, and returns how many bytes that took.
	// Zero means that the byte stands for itself.
	Escape func(rest string) (decoded string, width int)
	// DropsCR is true where a CR is no line end, and is left out.
	DropsCR bool
}

// Decode returns the text of the source in span, with CRLF and CR as LF.
func (d Dialect) Decode(span model.Span) model.Text {
	source := span.Source()
	if !strings.ContainsAny(source, d.Special) {
		return model.Verbatim(span)
	}
	part := func(start, end int) model.Span {
		return model.Span{File: span.File, Start: span.Start + start, End: span.Start + end}
	}
	var text model.TextBuilder
	done := 0
	for i := 0; ; {
		next := strings.IndexAny(source[i:], d.Special)
		if next < 0 {
			break
		}
		i += next
		decoded, width := "\n", LineEnd(source[i:])
		if d.DropsCR && width > 0 {
			decoded, width = "", 1
		} else if width == 0 {
			decoded, width = d.Escape(source[i:])
		}
		if width == 0 {
			i++
			continue
		}
		text.Add(source[done:i], part(done, i))
		text.Add(decoded, part(i, i+width))
		i += width
		done = i
	}
	text.Add(source[done:], part(done, len(source)))
	return text.Text(span)
}

// LineEnd returns the length of the line end with which s begins, or zero.
func LineEnd(s string) int {
	switch {
	case strings.HasPrefix(s, "\r\n"):
		return 2
	case s != "" && (s[0] == '\r' || s[0] == '\n'):
		return 1
	}
	return 0
}

// CommonEscape decodes the escapes that mean the same in both languages: a
// joined line, and the control characters that have a letter. It gives the
// code of an octal or \x escape. rest begins with the backslash.
func CommonEscape(rest string) (code rune, width int) {
	if end := LineEnd(rest[1:]); end > 0 {
		return Nothing, 1 + end
	}
	if len(rest) < 2 {
		return 0, 0
	}
	if i := strings.IndexByte(`bfnrtv\'"`, rest[1]); i >= 0 {
		return rune("\b\f\n\r\t\v\\'\""[i]), 2
	}
	if rest[1] == 'x' {
		return HexEscape(rest, 2)
	}
	for width = 1; width < min(len(rest), 4) && '0' <= rest[width] && rest[width] <= '7'; width++ {
		code = code*8 + rune(rest[width]-'0')
	}
	if width == 1 {
		return 0, 0
	}
	return code, width
}

// Nothing is the code of an escape that stands for no character.
const Nothing rune = -1

// Character returns the text of a code, which may be Nothing.
func Character(code rune) string {
	if code == Nothing {
		return ""
	}
	return string(code)
}

// HexEscape decodes a backslash, a letter and so many hexadecimal digits.
func HexEscape(rest string, digits int) (code rune, width int) {
	if width = 2 + digits; width > len(rest) {
		return 0, 0
	}
	value, err := strconv.ParseUint(rest[2:width], 16, 31)
	if err != nil {
		return 0, 0
	}
	return rune(value), width
}

// Str returns the string that text gives to the literal at whole.
func Str(text model.Text, whole model.Span) *ir.Str {
	text.Span = whole
	return &ir.Str{Pos: ir.Pos{Start: int32(whole.Start), End: int32(whole.End)}, Text: text}
}

// Template joins parts as text. If all are strings, the result is one too.
func Template(n syntax.Node, parts []ir.Node) ir.Node {
	for _, part := range parts {
		if _, constant := part.(*ir.Str); !constant {
			return &ir.Template{Pos: n.Pos(), Parts: parts}
		}
	}
	if len(parts) == 1 {
		return Str(parts[0].(*ir.Str).Text, n.Span())
	}
	var text model.TextBuilder
	for _, part := range parts {
		if piece := part.(*ir.Str).Text; piece.Value != "" {
			text.AddText(piece)
		}
	}
	return Str(text.Text(n.Span()), n.Span())
}

// Interpolate appends to parts the pieces of the literal n, whose inside is
// the span inside: its decoded text, and what expand makes of each interpolation.
func (d Dialect) Interpolate(parts []ir.Node, n syntax.Node, inside model.Span, expand func([]ir.Node, syntax.Node) []ir.Node) []ir.Node {
	addText := func(end int) {
		if end > inside.Start {
			span := model.Span{File: inside.File, Start: inside.Start, End: end}
			parts = append(parts, Str(d.Decode(span), span))
		}
	}
	for child := range n.Children() {
		if child.Kind() == syntax.Interpolation {
			addText(child.Span().Start)
			parts = expand(parts, child)
			inside.Start = child.Span().End
		}
	}
	addText(inside.End)
	return parts
}
