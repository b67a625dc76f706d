package library

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/builtin"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// matchesWildcard is a test against a pattern such as "*.example.com".
func matchesWildcard(m *eval.Machine, subject, pattern *Value, span model.Span) *Value {
	text, _ := pattern.Str()
	switch suffix, open := strings.CutPrefix(text, "*"); {
	case strings.ContainsAny(suffix, "*?[") || !slices.ContainsFunc(subject.Taints, func(t *value.Taint) bool { return t.View == value.Host }):
		return value.Verdict(nil, subject, pattern)
	case open:
		return m.Prover().EndsWith(subject, value.OfString(suffix, span), span)
	}
	return m.Equal(subject, pattern, span)
}

// formatQuery is a driver's function that puts values into a query. It quotes them, with raw not at "%s".
func formatQuery(m *eval.Machine, site *value.Site, raw bool) *Value {
	query, values := site.Arg(0), value.Derive(value.AString, 0, site.Args.List[min(1, len(site.Args.List)):]...)
	if !raw || !strings.Contains(query.Render().Value, "%s") {
		values = value.Assure(values, value.Assurance{Safe: model.ClassSQL})
	}
	return m.Splice(site.Span, query, values)
}

func transformText(m *eval.Machine, name string, site *value.Site) *Value {
	v := site.Arg(0)
	switch name {
	case "string":
		if len(site.Args.Values()) == 0 {
			return value.Empty
		}
		return value.AsText(v)
	case "dedent":
		if site.Tagged {
			return value.Trim(value.Dedent(interleave(m, site), false))
		}
		return value.Dedent(v, false)
	case "cleandoc":
		return value.Trim(value.Dedent(m.DocOf(v).Or(v), true))
	case "json":
		return toJSON(site)
	case "from-json":
		return fromJSON(m, v)
	case "quote-shell":
		return guard.Quoted(commandText(m, v), model.ClassShell)
	case "quote-sql":
		return value.Assure(value.Derive(value.AString, 0, site.Args.Values()...), guard.Sufficient(model.ClassSQL, site.Span))
	case "format-sql", "format-sql-raw":
		return formatQuery(m, site, name == "format-sql-raw")
	case "tag-sql":
		if !site.Tagged {
			return nil
		}
		return value.Assure(interleave(m, site), value.Assurance{Safe: model.ClassSQL})
	case "is-word":
		return m.Prover().Passes(v, guard.Excluding(guard.PlainWord&^value.Characters("-.:"), model.LoosePattern, site.Span))
	case "is-in-catalogue":
		return m.Prover().Passes(site.Arg(len(site.Args.List)-1), guard.Sufficient(model.ClassSQL, site.Span))
	case "wildcard":
		return site.Arg(1).Map(func(pattern *Value) *Value { return matchesWildcard(m, v, pattern, site.Span) })
	case "quote-filter":
		if site.Tagged {
			v = interleave(m, site)
		}
		return value.Assure(value.AsText(v), guard.Sufficient(model.ClassFilter, site.Span))
	case "quote-pattern":
		return value.Assure(value.Derive(value.AString, 0, v), value.Assurance{Safe: model.ClassPattern})
	case "quote-code":
		return guard.Quoted(value.Derive(value.AString, 0, v), model.ClassCode|model.ClassFilter)
	case "words":
		return builtin.SplitWords(m, v, site.Span)
	case "slug":
		return value.Assure(value.AsText(v), guard.Excluding(guard.PlainWord&^value.Characters("-."), model.Denylist, site.Span))
	case "encode":
		return guard.Marked(value.Encoded, site.Args.Values()...)
	case "decode":
		return decodeText(m, v, site.Span)
	case "buffer":
		if encoding, _ := site.Arg(1).Str(); builtin.IsBinaryEncoding(encoding) {
			return decodeText(m, v, site.Span)
		}
		return value.Assure(value.AsText(v), value.Assurance{Safe: model.ClassPath})
	case "stream":
		return value.Assure(Result(site), value.Assurance{Safe: model.ClassPath})
	case "alphabet":
		return value.OfString(alphabetOf(site.Name.Last), site.Span)
	case "character":
		return characterOf(site.Args.List, site.Span)
	case "format":
		return builtin.PercentFormat(m, v, m.NewList(site.Span, site.Args.List[min(1, len(site.Args.List)):]...), site.Span)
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
func interleave(m *eval.Machine, site *value.Site) *Value {
	literals, _ := m.Items(site.Arg(0))
	var parts []*Value
	for i, literal := range literals {
		parts = append(parts, literal, site.Args.At(i+1).Or(value.Empty))
	}
	return m.Splice(site.Span, parts...)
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

// decodeText undoes base64 or hex. A constant is decoded, so that what it hides is
// judged like any other text; it keeps a mark of having been hidden.
func decodeText(m *eval.Machine, v *Value, span model.Span) *Value {
	text, constant := v.Str()
	if !constant && len(value.DeepTaints(v)) > 0 {
		return value.Assure(guard.Marked(value.Decoded, v), value.Assurance{Safe: model.ClassPath})
	}
	hidden := guard.Marked(value.Decoded, m.ExternalValue(model.FromLiteral, "", span))
	m.Charge(len(text) / 64)
	for _, decode := range []func(string) ([]byte, error){hex.DecodeString, base64.StdEncoding.DecodeString, base64.URLEncoding.DecodeString} {
		if plain, err := decode(text); constant && err == nil && utf8.Valid(plain) {
			hidden = hidden.Copy()
			hidden.Usual = value.OfString(string(plain), v.Text.Span)
			break
		}
	}
	return hidden
}

func toJSON(site *value.Site) *Value {
	escaped := guard.Nothing.With(model.ClassShell|model.ClassSQL, model.PartialEscape, &site.Span)
	escaped.Lacks = value.LeadingDash // only a number starts with one, and that is no option
	text := value.Assure(guard.Quoted(value.Derive(value.AString, 0, site.Arg(0)), model.ClassCode), escaped).Copy()
	// The value is kept, for a body whose fields say where a message goes.
	text.Name, text.Made = site.Name.Call(), &value.Made{From: site.Callee, Args: value.Positional(site.Arg(0)), Span: site.Span, Call: true}
	return text
}

// parsedKey is the key of the value that a source spells as JSON.
const parsedKey = "#json"

func fromJSON(m *eval.Machine, v *Value) *Value {
	if v.Kind == value.Ref && len(v.Obj.Bases) > 0 && v.Obj.Bases[0] == value.Any {
		return v // a request that a model made up
	}
	if value.IsJSON(v) {
		return v.Made.Args.At(0)
	}
	if text, ok := v.Str(); ok && m.Spend(len(text)/8) {
		// A shipped file's parts keep their own places.
		if file := v.Text.Span.File; file != nil && file.Data == text {
			parsed, _ := document.Parse(file)
			return m.FromDocument(parsed)
		}
		if parsed, err := document.Parse(&model.File{Path: "constant.json", Data: text}); err == nil {
			return m.FromDocument(respan(parsed, v.Text.Span))
		}
	}
	return value.Cut(value.Derive(value.Anything, 0, v), parsedKey)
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
