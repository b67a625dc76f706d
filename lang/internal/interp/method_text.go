package interp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/internal/value"
)

// splitKey names the source of the pieces that a string was split into.
const splitKey = "#split"

// textMethod returns a method of strings in either language, or nil.
func textMethod(name string) methodFunc {
	switch name {
	case "strip", "lstrip", "rstrip", "trim", "trimStart", "trimEnd", "removeprefix", "removesuffix":
		return (*Machine).trim
	case "lower", "casefold", "toLowerCase", "toLocaleLowerCase", "upper", "toUpperCase", "title", "capitalize":
		return (*Machine).changeCase
	case "toString", "valueOf", "encode", "decode", "normalize", "expandtabs", "ljust", "rjust", "zfill", "padStart", "padEnd", "toFixed":
		return (*Machine).sameText
	case "split", "rsplit", "splitlines", "partition", "rpartition":
		return (*Machine).split
	case "startswith", "startsWith", "endswith", "endsWith":
		return (*Machine).testEnd
	case "isalnum", "isalpha", "isdigit", "isdecimal", "isnumeric", "isidentifier":
		return (*Machine).testAlphabet
	case "replace", "replaceAll":
		return func(m *Machine, c *method) *Value {
			return m.replace(c.recv, c.arg(0), c.arg(1), m.Python() || c.name == "replaceAll", c.span)
		}
	case "format", "format_map":
		return (*Machine).format
	case "join":
		return func(m *Machine, c *method) *Value { return m.joinText(c.arg(0), c.recv, c.span) }
	case "concat":
		return func(m *Machine, c *method) *Value {
			return m.splice(c.span, append([]*Value{c.recv}, c.args.List...)...)
		}
	case "slice", "substring", "substr":
		return func(m *Machine, c *method) *Value { return m.slice(c.recv, c.args.At(0), c.args.At(1), c.span) }
	case "charAt":
		return func(m *Machine, c *method) *Value { return m.index(asText(c.recv), c.arg(0), c.span) }
	case "includes":
		return func(m *Machine, c *method) *Value { return m.contains(c.recv, c.arg(0), c.span) }
	case "indexOf", "lastIndexOf", "find", "rfind":
		return (*Machine).position
	case "match", "matchAll":
		return func(m *Machine, c *method) *Value { return m.match(m.patternOf(c.arg(0)), c.recv, search, c.span) }
	case "group", "groups", "groupdict":
		return func(m *Machine, c *method) *Value { return m.part(c.recv, "[]", c.span) }
	case "repeat":
		return func(m *Machine, c *method) *Value {
			m.repetition(c.arg(0), c.span)
			return asText(value.Derive(value.AString, 0, c.recv))
		}
	}
	return nil
}

// applyText runs a string's method. On a setting it works out the default result too.
func (m *Machine) applyText(c *method) *Value {
	run := textMethod(c.name)
	if run == nil {
		return nil
	}
	result := run(m, c)
	if usual := c.recv.Usual; usual != nil && result != nil && result.Kind == value.Unknown {
		if usual.Kind == value.Literal {
			usual = run(m, &method{usual, c.name, c.args, c.span})
		} else if result.Hint == value.ABool {
			usual = value.False
		}
		if result = result.Copy(); usual != nil && usual.IsConstant() {
			result.Usual = usual
		}
	}
	return result
}

// asText returns v as a plain string.
func asText(v *Value) *Value {
	return v.Map(func(choice *Value) *Value {
		switch {
		case choice.Kind == value.Unknown && (choice.Hint != value.AString || choice.Name != nil):
			text := value.Derive(value.AString, 0, choice).Copy()
			text.Usual = choice.Usual
			return text
		case choice.Kind == value.Literal || choice.Kind == value.Concat || choice.Kind == value.Unknown:
			return named(choice, nil)
		}
		return value.Splice(choice)
	})
}

func (m *Machine) sameText(c *method) *Value {
	if encoding, _ := c.arg(0).Str(); c.name == "toString" && isBinaryEncoding(encoding) {
		return marked(value.Encoded, c.recv)
	}
	return asText(c.recv)
}

func isBinaryEncoding(name string) bool { return name == "hex" || strings.HasPrefix(name, "base64") }

func (m *Machine) trim(c *method) *Value {
	cutset, given := c.arg(0).Str()
	if !given {
		cutset = " \t\r\n"
	}
	front := !slices.Contains([]string{"rstrip", "trimEnd", "removesuffix"}, c.name)
	back := !slices.Contains([]string{"lstrip", "trimStart", "removeprefix"}, c.name)
	left, right := strings.TrimLeft, strings.TrimRight
	if strings.HasPrefix(c.name, "remove") {
		left, right = strings.TrimPrefix, strings.TrimSuffix
	}
	parts := slices.Clone(asText(c.recv).Pieces())
	if text, ok := parts[0].Str(); ok && front {
		parts[0] = value.OfText(parts[0].Text.Slice(len(text)-len(left(text, cutset)), len(text)))
	} else if front && given && c.name != "removeprefix" {
		parts[0] = assure(parts[0], value.Assurance{Lacks: leadingTraits(value.Characters(cutset))})
	}
	last := len(parts) - 1
	if text, ok := parts[last].Str(); ok && back {
		parts[last] = value.OfText(parts[last].Text.Slice(0, len(right(text, cutset))))
	}
	return value.Splice(parts...)
}

func (m *Machine) changeCase(c *method) *Value {
	change := strings.ToLower
	switch c.name {
	case "upper", "toUpperCase":
		change = strings.ToUpper
	case "title", "capitalize":
		change = func(s string) string {
			if s == "" || !isASCII(s[:1]) {
				return s
			}
			return strings.ToUpper(s[:1]) + strings.ToLower(s[1:])
		}
	}
	text, constant := c.recv.Str()
	if !constant {
		return asText(c.recv)
	}
	changed := *c.recv.Text
	if changed.Value = change(text); changed.Value == text {
		return c.recv
	} else if len(changed.Value) != len(text) {
		changed.Segments = nil
	}
	return value.OfText(changed)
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

func (m *Machine) testEnd(c *method) *Value {
	atStart := strings.HasPrefix(c.name, "start")
	var test func(end *Value) *Value
	test = func(end *Value) *Value {
		pieces := c.recv.Pieces()
		known, has := pieces[0], strings.HasPrefix
		if !atStart {
			known, has = pieces[len(pieces)-1], strings.HasSuffix
		}
		switch {
		case end.Is(value.List):
			return m.some(end, c.span, true, func(one, _ *Value) *Value { return one.Map(test) })
		case known.Kind == value.Literal && end.Kind == value.Literal && (len(pieces) == 1 || len(known.Text.Value) >= len(end.Text.Value)) &&
			!slices.ContainsFunc(c.recv.Taints, func(t *value.Taint) bool { return t.View == value.Canonical }):
			return value.OfBool(has(known.Text.Value, end.Text.Value))
		case atStart:
			return m.startsWith(c.recv, end, c.span)
		}
		return m.endsWith(c.recv, end, c.span)
	}
	if end := c.arg(0); end.Kind == value.Union && endsWithSeparator(end) && atStart {
		return m.startsWith(c.recv, end, c.span)
	}
	return c.arg(0).Map(test)
}

func (m *Machine) testAlphabet(c *method) *Value {
	return verdict(m.proof(c.recv, func(t *value.Taint) (a, b value.Assurance) {
		if t.View > value.Derived {
			return none, none
		}
		// What was removed before the test may still be there.
		return excluding(value.AllTraits&^value.PrivateAddress&^value.FreeStart, model.LoosePattern, c.span), none
	}), c.recv)
}

func (m *Machine) position(c *method) *Value {
	text, constant := c.recv.Str()
	if part, ok := c.arg(0).Str(); ok && constant && isASCII(text) && len(c.args.List) == 1 {
		if c.name == "lastIndexOf" || c.name == "rfind" {
			return value.OfNumber(float64(strings.LastIndex(text, part)))
		}
		return value.OfNumber(float64(strings.Index(text, part)))
	}
	present := m.toBool(m.contains(c.recv, c.arg(0), c.span))
	if present.Kind == value.Bool && !present.Truth {
		return value.OfNumber(-1)
	}
	if present.Proof == nil {
		present = &Value{Proof: &value.Proof{}, Taints: present.Taints}
	}
	return measure(present, 0, present.Taints)
}

// replace returns subject with old replaced. On an argument it notes which
// characters are gone or escaped.
func (m *Machine) replace(subject, old, with *Value, everywhere bool, span model.Span) *Value {
	p := m.patternOf(old)
	if old.Is(value.Pattern) {
		everywhere = everywhere || strings.Contains(p.flags, "g")
	}
	if with.Is(value.Function) {
		with = m.perhaps(func() *Value { return m.Call(with, m.unknownArgs(value.Derive(value.AString, 0, subject)), span) }).Or(value.Any)
		return m.replaced(value.Derive(value.AString, 0, subject), old, value.Derive(value.AString, 0, with), everywhere, span)
	}
	return subject.Map(func(choice *Value) *Value {
		parts := slices.Clone(asText(choice).Pieces())
		for i, part := range parts {
			if part.Kind == value.Literal {
				parts[i] = m.replaceConstant(part, old, with, everywhere, span)
			} else {
				parts[i] = m.replaced(part, old, with, everywhere, span)
			}
		}
		if len(parts) == 1 {
			return parts[0]
		}
		return value.Splice(parts...)
	})
}

func (m *Machine) replaceConstant(subject, old, with *Value, everywhere bool, span model.Span) *Value {
	text := subject.Text.Value
	m.steps += len(text) / 32
	source, constant := old.Str()
	if old.Is(value.Pattern) && m.patternOf(old).regexp() != nil {
		source, constant = "", true
	} else if !constant || source == "" {
		return value.Derive(value.AString, 0, subject, with)
	}
	var found [][]int
	limit := 1
	if everywhere {
		limit = maxItems
	}
	if source == "" {
		found = m.patternOf(old).compiled.FindAllStringSubmatchIndex(text, limit)
	}
	for at := 0; source != "" && len(found) < limit && strings.Contains(text[at:], source); {
		at += strings.Index(text[at:], source) + len(source)
		found = append(found, []int{at - len(source), at})
	}
	var parts []*Value
	done := 0
	for _, match := range found {
		next := with
		if template, ok := with.Str(); ok && len(match) > 2 && strings.ContainsAny(template, `$\`) {
			template = strings.NewReplacer("$1", "${1}", "$2", "${2}", `\1`, "${1}", `\2`, "${2}").Replace(template)
			next = value.OfString(string(m.patternOf(old).compiled.ExpandString(nil, template, text, match)), span)
		}
		parts = append(parts, value.OfText(subject.Text.Slice(done, match[0])), next)
		done = match[1]
	}
	return m.splice(span, append(parts, value.OfText(subject.Text.Slice(done, len(text))))...)
}

func (m *Machine) replaced(subject, old, with *Value, everywhere bool, span model.Span) *Value {
	result := asText(subject).Copy()
	if len(with.Taints) > 0 && result.Kind == value.Unknown {
		result.Taints = value.MergeTaints(result.Taints, value.Derive(value.AString, 0, with).Taints)
	}
	if !subject.HasArgument() {
		return result
	}
	var gone value.Traits
	if text, ok := old.Str(); ok && len(text) == 1 {
		gone = value.Characters(text)
	} else if old.Is(value.Pattern) && m.patternOf(old).parse() != nil {
		gone = singles(m.patternOf(old).tree)
	}
	if !everywhere {
		gone &= value.LeadingDash | value.LeadingSlash
	}
	text, constant := with.Str()
	if removed := old.Render().Value; strings.Contains(removed, "..") || gone&value.DotDot != 0 {
		// Removing "../" from "....//" leaves one.
		return assure(result, weak(model.ClassPath, model.Denylist, span).And(value.Assurance{Lacks: gone &^ value.DotDot}))
	}
	switch {
	case gone == 0:
		return result
	case !constant || strings.HasPrefix(text, `\`):
		return assure(result, weak(textClasses, model.PartialEscape, span).And(value.Assurance{Escaped: gone}))
	case strings.ContainsAny(text, `'"`+"`]"):
		// Doubling a quote, or leaving and re-entering the quotes, is how SQL and the shell escape one.
		return assure(result, excluding(gone, model.PartialEscape, span))
	}
	return assure(result, excluding(gone&^value.Characters(text), model.Denylist, span))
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

// format is Python's str.format.
func (m *Machine) format(c *method) *Value {
	if c.recv.Kind != value.Literal {
		if c.recv.HasArgument() && c.recv.Kind == value.Unknown && len(c.args.Values()) > 0 {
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
