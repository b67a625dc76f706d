package interp

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// transform computes what a call gives, by the word of its row. The words are
// explained in the values.txt tables. It returns nil to leave the result unknown.
func (m *Machine) transform(word string, site *Site) *Value {
	family, name, _ := strings.Cut(word, ":")
	switch family {
	case "text":
		return m.transformText(name, site)
	case "path":
		return m.transformPath(name, site)
	case "url":
		return m.transformURL(name, site)
	case "list":
		return m.transformList(name, site)
	case "object":
		return m.transformObject(name, site)
	case "function":
		return m.transformFunction(name, site)
	case "regex":
		return m.transformRegex(name, site)
	case "syntax":
		return m.transformSyntax(name, site)
	case "file":
		return m.transformFile(name, site)
	}
	return m.transformPlain(word, site)
}

// subject returns what a call works on: its receiver where that is data, else its first argument.
func (site *Site) subject() *Value {
	if recv := site.Recv; recv != nil && (recv.Kind != value.Unknown || recv.Name == nil || recv.Name.Instance || !recv.Name.Resolved()) {
		return recv
	}
	return site.arg(0)
}

func (site *Site) arg(i int) *Value {
	if i == 0 && len(site.Args.List) == 0 && len(site.Args.Keywords) > 0 {
		return site.Args.Keywords[0].Value
	}
	return site.Args.At(i).Or(value.Undefined)
}

func (m *Machine) transformPlain(word string, site *Site) *Value {
	v := site.arg(0)
	switch word {
	case "same":
		return v
	case "second":
		return site.arg(1)
	case "self":
		return site.Recv
	case "bound":
		if bindsOptions(site) {
			return &Value{Name: site.Name.Call(), Made: &value.Made{From: site.Callee, Args: site.Args, Span: site.Span, Call: true}}
		}
	case "undefined":
		return value.Undefined
	case "exit":
		m.throw()
		return value.Undefined
	case "assert":
		m.branch(v, site.Span, nothing, func() *Value { m.throw(); return nil })
		return value.Undefined
	case "boolean":
		return m.toBool(v)
	case "length":
		return m.length(v)
	case "number":
		return m.asNumber(site)
	case "is-number", "is-not-number":
		return m.when(word == "is-number", m.passes(v, numeric))
	case "minimum":
		if slices.ContainsFunc(site.Args.List, func(arg *Value) bool { return !arg.HasArgument() }) && len(site.Args.List) > 1 {
			return assure(number(site.Args.List...), value.Harmless)
		}
		return number(site.Args.List...)
	case "parsed":
		m.parses(v, value.Harmless)
		return assure(m.Result(site), value.Harmless)
	case "digest":
		taints := indirect(value.DeepTaints(append(site.Args.Values(), site.Recv)...))
		if !site.Name.Imported {
			return value.Tainted(value.Anything, taints)
		}
		// The name lets its methods find their rows.
		return &Value{Name: site.Name.Call(), Taints: taints, Made: &value.Made{From: site.Callee, Span: site.Span, Call: true}}
	case "absorb":
		m.absorb(site.Recv, site.Args.Values()...)
		return site.Recv
	case "import":
		return m.importValue(v, site.Span)
	case "require":
		return m.library(m.Name("require"))
	}
	return nil
}

func (m *Machine) asNumber(site *Site) *Value {
	v := site.arg(0)
	switch name := site.Name.Last; {
	case !slices.ContainsFunc(site.Args.List, (*Value).HasArgument):
		if text, ok := v.Str(); ok {
			return toNumber(text)
		}
		if v.Kind == value.Number {
			return v
		}
	case name == "int" || name == "float" || name == "BigInt":
		m.parses(v, numeric)
	case strings.HasPrefix(name, "parse") && slices.ContainsFunc(v.Taints, holdsAll):
		// It reads the digits at the start, whatever follows them.
		return withView(number(v), value.Fragment)
	}
	return number(site.Args.List...)
}

// passes is a test that proves something of a value that it holds of.
func (m *Machine) passes(v *Value, proved value.Assurance) *Value {
	return verdict(m.proof(v, func(t *value.Taint) (a, b value.Assurance) {
		if holdsAll(t) {
			return proved, none
		}
		return none, none
	}), v)
}

// parses notes a conversion that raises for any text that it cannot read.
func (m *Machine) parses(v *Value, proved value.Assurance) {
	if v.HasArgument() {
		m.facts = m.facts.And(m.passes(v, proved).Proof.Of(true).Facts)
	}
}

// quoted returns text that has been put in quotation marks for some classes of sink.
func quoted(text *Value, classes model.Class) *Value {
	if text.Kind == value.Concat {
		// The marks go around all of it, so they do not stand next to the arguments.
		return assure(text, value.Assurance{Safe: classes})
	}
	return assure(text, value.Assurance{Safe: classes}).Retaint(func(t *value.Taint) *value.Taint {
		if !t.Direct() {
			return t
		}
		return t.As(max(t.View, value.Derived), value.Quoted)
	})
}

// formatQuery is a driver's function that puts values into a query. It quotes them, except at "%s".
func (m *Machine) formatQuery(site *Site) *Value {
	query, values := site.arg(0), value.Derive(value.AString, 0, site.Args.List[min(1, len(site.Args.List)):]...)
	if m.Python() || !strings.Contains(query.Render().Value, "%s") {
		values = assure(values, value.Assurance{Safe: model.ClassSQL})
	}
	return m.splice(site.Span, query, values)
}

func toNumber(text string) *Value {
	if n, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
		return value.OfNumber(n)
	}
	return value.AnyNumber
}

// named returns a string that stands for a library's object, or with nil for none.
func named(v *Value, name *calls.Name) *Value {
	return v.Map(func(choice *Value) *Value {
		if choice.Name == name || choice.Kind != value.Literal && choice.Kind != value.Concat && choice.Kind != value.Unknown {
			return choice
		}
		choice = choice.Copy()
		choice.Name, choice.Made = name, nil
		return choice
	})
}

// marked returns unknown text that was encoded or decoded from the values.
func marked(mark value.Marks, from ...*Value) *Value {
	text := value.Derive(value.AString, mark, from...)
	if mark == value.Encoded {
		return assure(text, value.Assurance{Safe: textClasses | model.ClassURL | model.ClassArgv})
	}
	return text.Retaint(func(t *value.Taint) *value.Taint {
		return &value.Taint{Source: t.Source, View: value.Derived, Marks: t.Marks, Trail: t.Trail}
	})
}

func (m *Machine) transformText(name string, site *Site) *Value {
	v := site.arg(0)
	switch name {
	case "string":
		if len(site.Args.Values()) == 0 {
			return value.Empty
		}
		return asText(v)
	case "dedent":
		if site.Tagged {
			return Trim(Dedent(m.interleave(site), false))
		}
		return Dedent(v, false)
	case "cleandoc":
		return Trim(Dedent(m.DocOf(v).Or(v), true))
	case "json":
		return m.toJSON(site)
	case "from-json":
		return m.fromJSON(v)
	case "quote-shell":
		return quoted(m.commandText(v), model.ClassShell)
	case "quote-sql":
		return assure(value.Derive(value.AString, 0, site.Args.Values()...), sufficient(model.ClassSQL, site.Span))
	case "format-sql":
		return m.formatQuery(site)
	case "is-word":
		return m.passes(v, excluding(plainWord&^value.Characters("-.:"), model.LoosePattern, site.Span))
	case "is-in-catalogue":
		return m.passes(site.arg(len(site.Args.List)-1), sufficient(model.ClassSQL, site.Span))
	case "wildcard":
		return site.arg(1).Map(func(pattern *Value) *Value { return m.matchesWildcard(v, pattern, site.Span) })
	case "quote-filter":
		if site.Tagged {
			v = m.interleave(site)
		}
		return assure(asText(v), sufficient(model.ClassFilter, site.Span))
	case "quote-code":
		return quoted(value.Derive(value.AString, 0, v), model.ClassCode|model.ClassFilter)
	case "words":
		return m.splitWords(v, site.Span)
	case "slug":
		return assure(asText(v), excluding(plainWord&^value.Characters("-."), model.Denylist, site.Span))
	case "encode":
		return marked(value.Encoded, site.Args.Values()...)
	case "decode":
		return m.decode(v, site.Span)
	case "buffer":
		if encoding, _ := site.arg(1).Str(); isBinaryEncoding(encoding) {
			return m.decode(v, site.Span)
		}
		return assure(asText(v), value.Assurance{Safe: model.ClassPath})
	case "stream":
		return assure(m.Result(site), value.Assurance{Safe: model.ClassPath})
	case "alphabet":
		return value.OfString(alphabetOf(site.Name.Last), site.Span)
	case "character":
		return characterOf(site.Args.List, site.Span)
	case "format":
		return m.percentFormat(v, m.NewList(site.Span, site.Args.List[min(1, len(site.Args.List)):]...), site.Span)
	}
	return nil
}

// alphabetOf returns a constant of Python's string module.
func alphabetOf(name string) string {
	const lower = "abcdefghijklmnopqrstuvwxyz"
	switch name {
	case "digits":
		return "0123456789"
	case "ascii_lowercase":
		return lower
	case "ascii_uppercase":
		return strings.ToUpper(lower)
	}
	return lower + strings.ToUpper(lower)
}

// interleave returns the text of a tagged template.
func (m *Machine) interleave(site *Site) *Value {
	literals, _ := m.Items(site.arg(0))
	var parts []*Value
	for i, literal := range literals {
		parts = append(parts, literal, site.Args.At(i+1).Or(value.Empty))
	}
	return m.splice(site.Span, parts...)
}

func characterOf(codes []*Value, span model.Span) *Value {
	var text strings.Builder
	for _, code := range codes {
		n, ok := code.Int()
		if !ok || n < 0 || n > utf8.MaxRune {
			return value.Derive(value.AString, 0, codes...)
		}
		text.WriteRune(rune(n))
	}
	return value.OfString(text.String(), span)
}

// decode undoes base64 or hex. A constant is decoded, so that what it hides is
// judged like any other text; it keeps a mark of having been hidden.
func (m *Machine) decode(v *Value, span model.Span) *Value {
	text, constant := v.Str()
	if !constant && len(value.DeepTaints(v)) > 0 {
		return assure(marked(value.Decoded, v), value.Assurance{Safe: model.ClassPath})
	}
	hidden := marked(value.Decoded, m.outside(model.FromLiteral, "", span))
	m.steps += len(text) / 64
	for _, decode := range []func(string) ([]byte, error){hex.DecodeString, base64.StdEncoding.DecodeString, base64.URLEncoding.DecodeString} {
		if plain, err := decode(text); constant && err == nil && utf8.Valid(plain) {
			hidden = hidden.Copy()
			hidden.Usual = value.OfString(string(plain), v.Text.Span)
			break
		}
	}
	return hidden
}

func (m *Machine) toJSON(site *Site) *Value {
	escaped := none.With(model.ClassShell|model.ClassSQL, model.PartialEscape, &site.Span)
	text := assure(quoted(value.Derive(value.AString, 0, site.arg(0)), model.ClassCode), escaped).Copy()
	// The value is kept, for a body whose fields say where a message goes.
	text.Name, text.Made = site.Name.Call(), &value.Made{From: site.Callee, Args: value.Positional(site.arg(0)), Span: site.Span, Call: true}
	return text
}

// isJSON reports whether a value is the JSON text of its first argument.
func isJSON(v *Value) bool {
	return v.IsLibrary() && v.Name.Called && v.Made != nil && v.Made.From.Name.Row() != nil && v.Made.From.Name.Row().Gives == "text:json"
}

func (m *Machine) fromJSON(v *Value) *Value {
	if v.Kind == value.Ref && len(v.Obj.Bases) > 0 && v.Obj.Bases[0] == value.Any {
		return v // a request that a model made up
	}
	if isJSON(v) {
		return v.Made.Args.At(0)
	}
	if text, ok := v.Str(); ok && m.spend(len(text)/8) {
		// A shipped file's parts keep their own places.
		if file := v.Text.Span.File; file != nil && file.Data == text {
			parsed, _ := document.Parse(file)
			return m.FromDocument(parsed)
		}
		if parsed, err := document.Parse(&model.File{Path: "constant.json", Data: text}); err == nil {
			return m.FromDocument(respan(parsed, v.Text.Span))
		}
	}
	return m.piece(value.Derive(value.Anything, 0, v), "#json")
}

// respan points every part of a document that was parsed from a constant at that constant.
func respan(node *model.Value, span model.Span) *model.Value {
	node.Span, node.Text = span, model.Text{Value: node.Text.Value, Span: span}
	for _, item := range node.Items {
		respan(item, span)
	}
	for i := range node.Members {
		member := &node.Members[i]
		member.Key = model.Text{Value: member.Key.Value, Span: span}
		respan(member.Value, span)
	}
	return node
}

func (m *Machine) transformRegex(name string, site *Site) *Value {
	source := site.arg(0)
	if text, ok := source.Str(); ok {
		flags, _ := site.arg(1).Str()
		if name != "compile" || m.Python() {
			flags = pythonFlags(site.Args)
		}
		source = m.newPattern(text, flags, site.Span)
	}
	switch {
	case name == "compile" && source.Kind == value.Ref:
		return source
	case name == "compile":
		return nil
	case name == "sub":
		return m.replace(site.Args.Either(2, "string").Or(value.Any), source, site.arg(1), true, site.Span)
	case !source.Is(value.Pattern):
		return m.match(nil, site.arg(1), search, site.Span)
	}
	return m.patternMethod(&method{source, name, value.Positional(site.Args.Either(1, "string").Or(value.Any)), site.Span})
}

func pythonFlags(args value.Args) (flags string) {
	for _, arg := range args.Values() {
		if arg.IsLibrary() && arg.Name.Module == "re" && arg.Name.Last != "" {
			flags += strings.ToLower(strings.Replace(arg.Name.Last, "VERBOSE", "X", 1)[:1])
		}
	}
	return flags
}
