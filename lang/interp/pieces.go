package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// splitKey starts the key of the pieces that a string was split into. The
// characters that it was split at follow, and there are none between its characters.
const splitKey = "#split"

// spaces are the characters between words.
const spaces = " \n"

// separatorsOf returns what a string was split at, if the source stands for each of its pieces.
// The items of an argument whose type is not known may be its characters.
func separatorsOf(source *value.Source) (string, bool) {
	if source.Key() != "[]" || source.Parent.Origin == nil {
		return "", false
	}
	if !source.Piece {
		return "", true
	}
	return strings.CutPrefix(source.Parent.Key(), splitKey)
}

// isSplit reports whether a value is the list of an argument's pieces.
func isSplit(v *Value) bool {
	return len(v.Taints) == 1 && v.Taints[0].Source.Piece && strings.HasPrefix(v.Taints[0].Source.Key(), splitKey)
}

// proveOfWhole adds what a test of a piece says of the string that it was cut from.
func proveOfWhole(facts *value.Facts, piece *value.Source, a value.Assurance) *value.Facts {
	separators, each := separatorsOf(piece)
	switch {
	case piece.Key() == value.DecodedKey:
		return facts.Add(piece.Parent, a)
	case !piece.Piece && each && a.Safe == numeric.Safe:
		return facts.Add(piece.Parent, a)
	case !piece.Piece && (!each || a.Check == nil || a.Safe == model.AllClasses):
	case !piece.Piece && a.Lacks&value.AllCharacters == 0:
		// A list whose items have each been confined may be handed on whole.
		return facts.Add(piece.Parent, a)
	case each && a.Lacks != 0:
		lacks := a.Lacks & value.AllCharacters &^ value.Characters(separators)
		if separators != "" && !strings.Contains(separators, ".") {
			lacks |= a.Lacks & (value.DotDot | value.LeadingDash | value.LeadingSlash)
		}
		if separators == "." {
			lacks |= a.Lacks & value.LeadingDash
		}
		whole := value.Assurance{Lacks: lacks}
		if a.Check != nil {
			whole = excluding(lacks, model.Denylist, *a.Check)
		}
		if piece.Piece {
			piece = piece.Parent
		}
		return facts.Add(piece.Parent, whole.AsTried())
	case piece.Piece && a.Check != nil && a.Safe != 0:
		return facts.Add(wholeOf(piece), weak(a.Safe&^model.ClassSize, model.PartOnly, *a.Check))
	}
	return facts
}

// rejoined returns pieces that are being joined again, so that they no longer lack the separator.
func rejoined(pieces *Value, separator string) *Value {
	back := value.Characters(separator) &^ value.Characters(`'"`+"`]")
	return pieces.Retaint(func(t *value.Taint) *value.Taint {
		if _, each := separatorsOf(t.Source); !each || t.Lacks&back == 0 || t.Safe == model.AllClasses {
			return t
		}
		t = t.Copy()
		t.Lacks &^= back
		return t
	})
}

// piece returns a part cut out of the text of v, as a source of its own.
func (m *Machine) piece(v *Value, how string) *Value {
	taints, _ := value.MapTaints(v.Taints, func(t *value.Taint) *value.Taint {
		if !t.Direct() || t.View > value.Fragment || t.Source.Origin == nil {
			return t
		}
		if how == "#match" && t.Source.Key() == how {
			return t
		}
		source, added := t.Source.Child(how)
		source.Piece = source.Piece || added
		cut := &value.Taint{Source: source, Marks: t.Marks &^ value.Rooted, Assurance: t.Assurance, Trail: t.Trail}
		if cut.Safe != model.AllClasses {
			cut.Lacks &^= value.Leading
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
	var gone value.Traits
	switch p := m.patternOf(c.arg(0)); {
	case words:
		separator = spaces
	case c.arg(0).Is(value.Pattern) && p.parse() != nil:
		separator, gone = characters(p.tree).String(), singles(p.tree)&value.AllCharacters
	case !given:
		separator = value.AllCharacters.String()
	case len(separator) == 1:
		gone = value.Characters(separator)
	}
	// A split that stops early leaves separators in the rest. One from the right at "/" is made for its last piece.
	if (len(c.args.Values()) > 1 || strings.HasSuffix(c.name, "partition")) && (c.name[0] != 'r' || separator != "/") {
		gone = 0
	}
	return assure(m.piece(c.recv, splitKey+separator), value.Assurance{Lacks: gone})
}

// splitWords splits a command line at its spaces. A hole may stand for several words.
func (m *Machine) splitWords(line *Value, span model.Span) *Value {
	return line.Map(func(choice *Value) *Value {
		if choice.Kind == value.Unknown {
			return m.piece(choice, splitKey+spaces)
		}
		list := m.NewObject(value.List, span)
		var word []*Value
		end := func() {
			if len(word) > 0 {
				m.push(list, value.Splice(word...))
			}
			for _, part := range word {
				if slices.ContainsFunc(part.Taints, m.mayBeWords) {
					m.push(list, m.piece(part, splitKey+spaces))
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

// mayBeWords reports whether an argument can hold a space that is not quoted.
func (m *Machine) mayBeWords(t *value.Taint) bool {
	return t.Direct() && t.Marks&value.Quoted == 0 && m.proved(t).Lacks&value.Characters(" ") == 0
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
		if i >= certain && separator.Kind == value.Literal {
			item = rejoined(item, separator.Text.Value)
		}
		parts = append(parts, item)
		if i >= certain && i == len(items)-1 && item.Kind == value.Literal && len(items) == 1 {
			parts = append(parts, value.AnyString)
		}
	}
	m.steps += len(parts) / 4
	return m.splice(span, parts...)
}
