package value

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Dedent removes the indentation that a text's lines share. With skipFirst the
// first line does not count, as in a docstring.
func Dedent(v *Value, skipFirst bool) *Value {
	if v.Kind != Literal {
		return v
	}
	const unset = 1 << 30
	common, first := unset, skipFirst
	for line := range strings.Lines(v.Text.Value) {
		if strings.TrimSpace(line) != "" && !first {
			common = min(common, len(line)-len(strings.TrimLeft(line, " \t")))
		}
		first = false
	}
	if common == unset || common == 0 {
		return v
	}
	var b model.TextBuilder
	offset := 0
	for line := range strings.Lines(v.Text.Value) {
		indent := min(common, len(line)-len(strings.TrimLeft(line, " \t")))
		b.AddText(v.Text.Slice(offset+indent, offset+len(line)))
		offset += len(line)
	}
	return OfText(b.Text(v.Text.Span))
}

// Trim removes the white space around a constant.
func Trim(v *Value) *Value {
	text, constant := v.Str()
	if !constant {
		return v
	}
	start := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return OfText(v.Text.Slice(start, max(start, len(strings.TrimRight(text, " \t\r\n")))))
}
