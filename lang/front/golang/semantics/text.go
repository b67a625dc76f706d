package semantics

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/builtin"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// format is fmt.Sprintf.
func format(m *eval.Machine, args value.Args, span model.Span) *Value {
	operands := args.List[min(1, len(args.List)):]
	return args.At(0).Present().Or(value.AnyString).Map(func(template *Value) *Value {
		var parts []*Value
		next, isOpen := 0, false
		for _, piece := range template.Pieces() {
			if piece.Kind != value.Literal {
				parts, isOpen = append(parts, piece), true
				continue
			}
			parts = fillVerbs(m, parts, piece, func(verb string) *Value {
				if open, end := strings.IndexByte(verb, '['), strings.IndexByte(verb, ']'); open >= 0 && end > open {
					position, _ := value.ParseNumber(verb[open+1 : end]).Int()
					next = position - 1
				}
				next += 1 + strings.Count(verb, "*")
				return formatted(value.Positional(operands...).At(next-1).Or(args.More).Or(value.AnyString), verb[len(verb)-1], span)
			})
		}
		if isOpen {
			parts = append(parts, operands[min(max(next, 0), len(operands)):]...)
		}
		return m.Splice(span, parts...)
	})
}

// fillVerbs appends the pieces of a constant format, with what operand gives for each verb.
func fillVerbs(m *eval.Machine, parts []*Value, template *Value, operand func(verb string) *Value) []*Value {
	text, done := template.Text.Value, 0
	for m.Spend(1) {
		start := done + strings.IndexByte(text[done:], '%')
		if start < done {
			break
		}
		end := len(text) - len(strings.TrimLeft(text[start+1:], "+-# .*[]0123456789")) + 1
		if end > len(text) {
			break
		}
		if text[end-1] == '%' {
			parts = append(parts, value.OfText(template.Text.Slice(done, start+1)))
		} else {
			parts = append(parts, value.OfText(template.Text.Slice(done, start)), operand(text[start:end]))
		}
		done = end
	}
	return append(parts, value.OfText(template.Text.Slice(done, len(text))))
}

func formatted(v *Value, verb byte, span model.Span) *Value {
	switch {
	case v.Kind == value.Number || verb == 's' || verb == 'v' || verb == 'w' || verb == 'c':
		return v
	case verb == 'q':
		return quoted(v, span)
	case verb == 'x' || verb == 'X':
		return guard.Marked(value.Encoded, v)
	case verb == 'T' || verb == 'p':
		return value.AnyString
	}
	return guard.AsNumber(v)
}

// quoted puts text between double quotes, as Go does. A shell still expands what is in them.
func quoted(v *Value, span model.Span) *Value {
	mark := value.OfString(`"`, span)
	escaped := guard.Weak(model.ClassShell, model.PartialEscape, span).And(value.Assurance{Escaped: value.Characters(`"\`)})
	return value.Splice(mark, value.Assure(value.AsText(v), escaped), mark)
}

// textMethod calls a method that the languages share on the first argument.
func textMethod(m *eval.Machine, name string, site *value.Site) *Value {
	rest := value.Positional(site.Args.List[min(1, len(site.Args.List)):]...)
	return site.Arg(0).Present().Or(value.Empty).Map(func(v *Value) *Value {
		return builtin.SharedMethod(m, &eval.Method{Recv: value.AsText(v), Name: name, Args: rest, Span: site.Span})
	})
}

// cut is strings.Cut, CutPrefix or CutSuffix.
func cut(m *eval.Machine, site *value.Site) *Value {
	switch site.Name.Last {
	case "CutPrefix":
		return newTuple(m, site.Span, textMethod(m, "removeprefix", site), textMethod(m, "startswith", site))
	case "CutSuffix":
		return newTuple(m, site.Span, textMethod(m, "removesuffix", site), textMethod(m, "endswith", site))
	}
	text, constant := site.Arg(0).Str()
	if separator, known := site.Arg(1).Str(); constant && known {
		head, tail, found := strings.Cut(text, separator)
		whole := site.Arg(0).Text
		return newTuple(m, site.Span, value.OfText(whole.Slice(0, len(head))), value.OfText(whole.Slice(len(text)-len(tail), len(text))), value.OfBool(found))
	}
	pieces := textMethod(m, "partition", site).Or(value.Any)
	part := func(i float64) *Value { return m.Index(pieces, value.OfNumber(i), site.Span) }
	return newTuple(m, site.Span, part(0), part(1), m.Contains(value.AsText(site.Arg(0)), site.Arg(1), site.Span))
}

// containsAny is strings.ContainsAny.
func containsAny(m *eval.Machine, site *value.Site) *Value {
	characters, constant := site.Arg(1).Str()
	if text, known := site.Arg(0).Str(); constant && known {
		m.Scan(site.Arg(0))
		return value.OfBool(strings.ContainsAny(text, characters))
	}
	return value.Verdict(m.Prover().Proof(site.Arg(0), func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		if t.View > value.Canonical || !constant {
			return guard.Nothing, guard.Nothing
		}
		return guard.Nothing, guard.Excluding(value.Characters(characters), model.Denylist, site.Span)
	}), site.Args.List...)
}

// replaceEach is Replace of a strings.Replacer.
func replaceEach(m *eval.Machine, site *value.Site) *Value {
	text := site.Arg(0)
	if site.Recv.Made == nil {
		return value.Derive(value.AString, value.Uncertain, text)
	}
	for pairs := site.Recv.Made.Args.List; len(pairs) > 1 && m.Spend(1); pairs = pairs[2:] {
		text = builtin.Replace(m, text, pairs[0], pairs[1], true, site.Span)
	}
	return text
}

func patternMethod(m *eval.Machine, c *eval.Method) *Value {
	shared := *c
	switch {
	case strings.HasPrefix(c.Name, "Match"):
		shared.Name = "test"
	case strings.HasSuffix(c.Name, "Func") && slices.ContainsFunc(c.Arg(0).Choices(), func(v *Value) bool { return v.Kind == value.Concat }):
		return replaceInHoles(m, c)
	case strings.HasPrefix(c.Name, "ReplaceAll"):
		shared.Name, shared.Args = "sub", value.Positional(c.Arg(1), c.Arg(0))
	case c.Name == "FindStringSubmatch" || c.Name == "FindSubmatch":
		shared.Name = "exec"
	}
	return builtin.PatternMethod(m, &shared)
}

// replaceInHoles is ReplaceAllFunc of text with holes. Its constants are kept, since they say what kind of text it is.
func replaceInHoles(m *eval.Machine, c *eval.Method) *Value {
	return c.Arg(0).Map(func(text *Value) *Value {
		parts := slices.Clone(text.Pieces())
		for i, part := range parts {
			if part.Kind != value.Literal {
				parts[i] = builtin.Replace(m, part, c.Recv, c.Arg(1), true, c.Span)
			}
		}
		return m.Splice(c.Span, parts...)
	})
}

// buffer is the Data of a strings.Builder or a bytes.Buffer, whose one field is its text.
type buffer struct{}

const bufferText = "text"

func isBuffer(v *Value) bool { return v.Is(value.Record) && v.Obj.Data == buffer{} }

func newBuffer(m *eval.Machine, site *value.Site) *Value {
	o := m.NewObject(value.Record, site.Span).Put(bufferText, site.Args.At(0).Present().Or(value.Empty))
	o.Data = buffer{}
	return o.Value()
}

// textOf returns what a buffer holds. One that the program has not written to is for a library to fill.
func textOf(m *eval.Machine, b *Value) *Value {
	if text := m.ReadCell(&b.Obj.Find(bufferText).Cell); text != value.Empty {
		return text
	}
	return value.AnyString
}

// write hands text to any io.Writer.
func write(m *eval.Machine, writer, text *Value, span model.Span) *Value {
	return m.CallMethod(writer, "Write", value.Positional(text), span)
}

func bufferMethod(m *eval.Machine, c *eval.Method) *Value {
	switch o := c.Recv.Obj; c.Name {
	case "Write", "WriteString", "WriteByte", "WriteRune", "ReadFrom":
		m.SetField(o, bufferText, nil, m.Splice(c.Span, o.Get(bufferText), plain(m, c.Arg(0))), false)
	case "Reset":
		m.SetField(o, bufferText, nil, value.Empty, false)
	case "Len":
		return m.Length(textOf(m, c.Recv))
	case "Grow":
		m.Repetition(c.Arg(0), c.Span)
	case "Encode", "Decode":
		return plainMethod(m, c)
	default:
		return textOf(m, c.Recv)
	}
	return value.Any
}
