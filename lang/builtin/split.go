package builtin

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func splitText(m *eval.Machine, c *eval.Method) *Value {
	separator, given := c.Arg(0).Str()
	if c.Name == "splitlines" {
		separator, given = "\n", true
	}
	words := separator == " " || c.Arg(0).Absent() && !given
	if p := m.Patterns.Of(c.Arg(0)); c.Arg(0).Is(value.Pattern) && strings.HasPrefix(p.Source, `\s`) {
		words = true
	}
	text, constant := c.Recv.Str()
	switch {
	case words && (c.Recv.Kind == value.Concat || constant && !given) && len(c.Args.List) < 2:
		return SplitWords(m, c.Recv, c.Span)
	case constant && given && len(c.Args.List) < 2 && !strings.HasSuffix(c.Name, "partition") && strings.Count(text, separator) < eval.MaxItems:
		list, offset := m.NewObject(value.List, c.Span), 0
		for piece := range strings.SplitSeq(text, separator) {
			m.Spend(1)
			m.Push(list, value.OfText(c.Recv.Text.Slice(offset, offset+len(piece))))
			offset += len(piece) + len(separator)
		}
		return list.Value()
	}
	var gone value.Traits
	switch p := m.Patterns.Of(c.Arg(0)); {
	case words:
		separator = value.Spaces
	case c.Arg(0).Is(value.Pattern) && p.IsUnderstood():
		held, enough := p.Alphabet()
		separator, gone = held.String(), enough&value.AllCharacters
	case !given:
		separator = value.AllCharacters.String()
	case len(separator) == 1:
		gone = value.Characters(separator)
	}
	// A splitText that stops early leaves separators in the rest. One from the right at "/" is made for its last piece.
	if (len(c.Args.Values()) > 1 || strings.HasSuffix(c.Name, "partition")) && (c.Name[0] != 'r' || separator != "/") {
		gone = 0
	}
	return value.Assure(value.Cut(c.Recv, value.SplitKey+separator), value.Assurance{Lacks: gone})
}

// SplitWords splits a command line at its spaces. A hole may stand for several words.
func SplitWords(m *eval.Machine, line *Value, span model.Span) *Value {
	return line.Map(func(choice *Value) *Value {
		if choice.Kind == value.Unknown {
			return value.Cut(choice, value.SplitKey+value.Spaces)
		}
		list := m.NewObject(value.List, span)
		var word []*Value
		end := func() {
			if len(word) > 0 {
				m.Push(list, value.Splice(word...))
			}
			for _, part := range word {
				if slices.ContainsFunc(part.Taints, m.Prover().MayBeWords) {
					m.Push(list, value.Cut(part, value.SplitKey+value.Spaces))
				}
			}
			word = nil
		}
		for _, part := range choice.Pieces() {
			text, constant := part.Str()
			if !constant {
				list.Loosen()
				word = append(word, part)
			}
			for start := 0; start < len(text) && m.Spend(1); {
				stop := len(text)
				if i := strings.IndexAny(text[start:], " \t\r\n"); i >= 0 {
					stop = start + i
				}
				if stop > start {
					word = append(word, value.OfText(part.Text.Slice(start, stop)))
				}
				if start = stop + 1; stop < len(text) {
					end()
				}
			}
		}
		end()
		return list.Value()
	})
}

// JoinText joins a collection's items with a separator.
func JoinText(m *eval.Machine, collection, separator *Value, span model.Span) *Value {
	items, certain := m.Items(collection)
	parts := make([]*Value, 0, 2*len(items))
	for i, item := range items {
		if item = item.Present(); item == nil {
			continue
		}
		if len(parts) > 0 {
			parts = append(parts, separator)
		}
		if i >= certain && separator.Kind == value.Literal {
			item = value.Rejoined(item, separator.Text.Value)
		}
		parts = append(parts, item)
		if i >= certain && i == len(items)-1 && item.Kind == value.Literal && len(items) == 1 {
			parts = append(parts, value.AnyString)
		}
	}
	m.Charge(len(parts) / 4)
	return m.Splice(span, parts...)
}
