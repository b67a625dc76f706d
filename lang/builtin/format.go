package builtin

import (
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// formatText is Python's str.format.
func formatText(m *eval.Machine, c *eval.Method) *Value {
	if c.Recv.Kind != value.Literal {
		if m.Traits().FormatReadsAttributes && !c.Recv.IsLibrary() && c.Recv.HasArgument() && c.Recv.Kind == value.Unknown && len(c.Args.Values()) > 0 {
			site := &value.Site{Name: m.Name("str.format"), Recv: c.Recv, Args: c.Args, Span: c.Span}
			m.Ledger.Sink(&ledger.Recording{Site: site}, model.ClassTemplate, c.Recv)
		}
		return m.Splice(c.Span, append([]*Value{value.AsText(c.Recv)}, c.Args.Values()...)...)
	}
	next := 0
	return fillTemplate(m, c.Recv, "{}", c.Span, func(rest string) (int, *Value) {
		if strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}") {
			return 2, value.OfString(rest[:1], c.Span)
		}
		end := strings.IndexByte(rest, '}')
		if end <= 0 {
			return 1, value.OfString(rest[:1], c.Span)
		}
		name := rest[1:strings.IndexAny(rest, "}:!.[")]
		if position, err := strconv.Atoi(name); err == nil {
			next, name = position, ""
		}
		if name == "" {
			next++
			return end + 1, c.Args.At(next - 1).Or(c.Args.More)
		}
		if more := c.Args.MoreKeywords.Or(c.Args.At(0)); more != nil && c.Args.Keyword(name) == nil {
			return end + 1, m.Index(more, value.OfString(name, c.Span), c.Span)
		}
		return end + 1, c.Args.Keyword(name)
	})
}

// PercentFormat is Python's "format % values".
func PercentFormat(m *eval.Machine, format, values *Value, span model.Span) *Value {
	if format.Kind != value.Literal {
		return m.Splice(span, format, values)
	}
	next := 0
	return fillTemplate(m, format, "%", span, func(rest string) (int, *Value) {
		v, from := values, 1
		if name, _, named := strings.Cut(rest, ")"); named && strings.HasPrefix(name, "%(") {
			v, from = m.Index(values, value.OfString(name[2:], span), span), len(name)+1
		} else if values.Is(value.List) {
			v = m.ListItem(values.Obj, value.OfNumber(float64(next)))
		}
		end := strings.IndexAny(rest[from:], "%srdifxeg")
		switch {
		case end < 0 || rest[from+end] == '%':
			return from + end + 1, value.OfString("%", span)
		case rest[from+end] != 's' && rest[from+end] != 'r':
			v = guard.AsNumber(v)
		}
		next++
		return from + end + 1, v
	})
}

// fillTemplate replaces the placeholders of a constant. At each mark, field returns the
// placeholder's length and its value, which may be nil.
func fillTemplate(m *eval.Machine, template *Value, marks string, span model.Span, field func(rest string) (int, *Value)) *Value {
	text := template.Text.Value
	var parts []*Value
	done := 0
	for m.Spend(1) {
		i := strings.IndexAny(text[done:], marks)
		if i < 0 {
			break
		}
		length, v := field(text[done+i:])
		parts = append(parts, value.OfText(template.Text.Slice(done, done+i)), v.Or(value.Any))
		done += i + max(length, 1)
	}
	return m.Splice(span, append(parts, value.OfText(template.Text.Slice(done, len(text))))...)
}
