package interp

import (
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// format is Python's str.format.
func (m *Machine) format(c *method) *Value {
	if c.recv.Kind != value.Literal {
		if m.Python() && !c.recv.IsLibrary() && c.recv.HasArgument() && c.recv.Kind == value.Unknown && len(c.args.Values()) > 0 {
			site := &Site{Name: m.Name("str.format"), Recv: c.recv, Args: c.args, Span: c.span}
			m.recordSink(&recording{site: site}, model.ClassTemplate, c.recv)
		}
		return m.splice(c.span, append([]*Value{asText(c.recv)}, c.args.Values()...)...)
	}
	next := 0
	return m.fill(c.recv, "{}", c.span, func(rest string) (int, *Value) {
		if strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}") {
			return 2, value.OfString(rest[:1], c.span)
		}
		end := strings.IndexByte(rest, '}')
		if end <= 0 {
			return 1, value.OfString(rest[:1], c.span)
		}
		name := rest[1:strings.IndexAny(rest, "}:!.[")]
		if position, err := strconv.Atoi(name); err == nil {
			next, name = position, ""
		}
		if name == "" {
			next++
			return end + 1, c.args.At(next - 1).Or(c.args.More)
		}
		if more := c.args.MoreKeywords.Or(c.args.At(0)); more != nil && c.args.Keyword(name) == nil {
			return end + 1, m.index(more, value.OfString(name, c.span), c.span)
		}
		return end + 1, c.args.Keyword(name)
	})
}

// percentFormat is Python's "format % values".
func (m *Machine) percentFormat(format, values *Value, span model.Span) *Value {
	if format.Kind != value.Literal {
		return m.splice(span, format, values)
	}
	next := 0
	return m.fill(format, "%", span, func(rest string) (int, *Value) {
		v, from := values, 1
		if name, _, named := strings.Cut(rest, ")"); named && strings.HasPrefix(name, "%(") {
			v, from = m.index(values, value.OfString(name[2:], span), span), len(name)+1
		} else if values.Is(value.List) {
			v = m.listItem(values.Obj, value.OfNumber(float64(next)))
		}
		end := strings.IndexAny(rest[from:], "%srdifxeg")
		switch {
		case end < 0 || rest[from+end] == '%':
			return from + end + 1, value.OfString("%", span)
		case rest[from+end] != 's' && rest[from+end] != 'r':
			v = number(v)
		}
		next++
		return from + end + 1, v
	})
}

// fill replaces the placeholders of a constant. At each mark, field returns the
// placeholder's length and its value, which may be nil.
func (m *Machine) fill(template *Value, marks string, span model.Span, field func(rest string) (int, *Value)) *Value {
	text := template.Text.Value
	var parts []*Value
	done := 0
	for m.spend(1) {
		i := strings.IndexAny(text[done:], marks)
		if i < 0 {
			break
		}
		length, v := field(text[done+i:])
		parts = append(parts, value.OfText(template.Text.Slice(done, done+i)), v.Or(value.Any))
		done += i + max(length, 1)
	}
	return m.splice(span, append(parts, value.OfText(template.Text.Slice(done, len(text))))...)
}

// Dedent removes the indentation that a text's lines share. With skipFirst the
// first line does not count, as in a docstring.
func Dedent(v *Value, skipFirst bool) *Value {
	if v.Kind != value.Literal {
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
	return value.OfText(b.Text(v.Text.Span))
}

// Trim removes the white space around a constant.
func Trim(v *Value) *Value {
	text, constant := v.Str()
	if !constant {
		return v
	}
	start := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return value.OfText(v.Text.Slice(start, max(start, len(strings.TrimRight(text, " \t\r\n")))))
}
