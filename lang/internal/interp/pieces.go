package interp

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/internal/value"
)

// splitKey names the source of the pieces that a string was split into.
const splitKey = "#split"

// piece returns a part cut out of the text of v, as a source of its own.
func (m *Machine) piece(v *Value, how string) *Value {
	taints, _ := value.MapTaints(v.Taints, func(t *value.Taint) *value.Taint {
		if !t.Direct() || t.View > value.Fragment || t.Source.Origin == nil {
			return t
		}
		if t.Source.Piece && how != splitKey {
			return t
		}
		source, added := t.Source.Child(how)
		source.Piece = source.Piece || added
		cut := &value.Taint{Source: source, Marks: t.Marks, Assurance: t.Assurance, Trail: t.Trail}
		if cut.Safe != model.AllClasses {
			cut.Lacks &^= value.LeadingDash | value.LeadingSlash
		}
		return cut
	})
	return value.Tainted(value.Anything, taints)
}

func (m *Machine) split(c *method) *Value {
	separator, given := c.arg(0).Str()
	if c.name == "splitlines" {
		separator, given = "\n", true
	}
	words := separator == " " || c.arg(0).Absent() && !given
	if p := m.patternOf(c.arg(0)); c.arg(0).Is(value.Pattern) && strings.HasPrefix(p.source, `\s`) {
		words = true
	}
	text, constant := c.recv.Str()
	switch {
	case words && (c.recv.Kind == value.Concat || constant && !given) && len(c.args.List) < 2:
		return m.splitWords(c.recv, c.span)
	case constant && given && len(c.args.List) < 2 && !strings.HasSuffix(c.name, "partition") && strings.Count(text, separator) < maxItems:
		list, offset := m.NewObject(value.List, c.span), 0
		for piece := range strings.SplitSeq(text, separator) {
			m.spend(1)
			m.push(list, value.OfText(c.recv.Text.Slice(offset, offset+len(piece))))
			offset += len(piece) + len(separator)
		}
		return list.Value()
	}
	pieces := m.piece(c.recv, splitKey)
	if len(separator) == 1 && len(c.args.List) < 2 && !strings.HasSuffix(c.name, "partition") && separator == "/" {
		pieces = assure(pieces, value.Assurance{Lacks: value.Characters(separator)})
	}
	return pieces
}

// splitWords splits a command line at its spaces. A hole may stand for several words.
func (m *Machine) splitWords(line *Value, span model.Span) *Value {
	return line.Map(func(choice *Value) *Value {
		if choice.Kind == value.Unknown {
			return m.piece(choice, splitKey)
		}
		list := m.NewObject(value.List, span)
		var word []*Value
		end := func() {
			if len(word) > 0 {
				m.push(list, value.Splice(word...))
			}
			word = nil
		}
		for _, part := range choice.Pieces() {
			text, constant := part.Str()
			if !constant {
				list.Loosen()
				word = append(word, part)
			}
			for start := 0; start < len(text) && m.spend(1); {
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

// joinText joins a collection's items with a separator.
func (m *Machine) joinText(collection, separator *Value, span model.Span) *Value {
	items, certain := m.Items(collection)
	parts := make([]*Value, 0, 2*len(items))
	for i, item := range items {
		if item = item.Present(); item == nil {
			continue
		}
		if len(parts) > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, item)
		if i >= certain && i == len(items)-1 && item.Kind == value.Literal && len(items) == 1 {
			parts = append(parts, value.AnyString)
		}
	}
	m.steps += len(parts) / 4
	return m.splice(span, parts...)
}
