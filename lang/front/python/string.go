package python

import (
	"strings"
	"sync"

	"golang.org/x/text/unicode/runenames"

	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// stringParts appends the texts and interpolations of a literal, or of adjacent ones.
func (l lowerer) stringParts(parts []ir.Node, n syntax.Node) []ir.Node {
	if n.Kind() == syntax.ConcatenatedString {
		for child := range n.Children() {
			parts = l.stringParts(parts, child)
		}
		return parts
	}
	text := n.Text()
	opening := strings.IndexAny(text, `"'`)
	if n.Kind() != syntax.String || opening < 0 {
		return append(parts, &ir.Unknown{Pos: n.Pos()})
	}
	quote := text[opening : opening+1]
	if rest := text[opening:]; strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''") {
		quote = rest[:3]
	}
	inside := n.Span()
	inside.Start += opening + len(quote)
	inside.End = inside.Start + len(strings.TrimSuffix(text[opening+len(quote):], quote))
	return prefix(text[:opening]).dialect().Interpolate(parts, n, inside, l.interpolation)
}

func (l lowerer) interpolation(parts []ir.Node, n syntax.Node) []ir.Node {
	value := l.expr(n.First())
	conversion := n.Find(syntax.TypeConversion).Text()
	if n.HasToken("=") {
		parts = append(parts, lower.Word(n, n.First().Text()+"="))
		if n.Count() == 1 {
			conversion = "!r"
		}
	}
	if conversion == "!r" || conversion == "!a" {
		value = &ir.Call{Pos: n.Pos(), Fn: builtinName("repr", n), Args: []ir.Arg{{Value: value}}}
	}
	if specifier := n.Find(syntax.FormatSpecifier); specifier.Count() > 0 {
		inputs := []ir.Node{value}
		for nested := range specifier.Children() {
			inputs = l.interpolation(inputs, nested)
		}
		value = &ir.Unknown{Pos: n.Pos(), Parts: inputs}
	}
	return append(parts, value)
}

// A prefix is the letters before a literal's opening quote.
type prefix string

func (p prefix) has(letters string) bool { return p != "" && strings.ContainsAny(string(p), letters) }

func (p prefix) dialect() lower.Dialect {
	special := "\r\\"
	switch raw, formatted := p.has("rR"), p.has("fFtT"); {
	case raw && formatted:
		special = "\r{}"
	case raw:
		special = "\r"
	case formatted:
		special = "\r\\{}"
	}
	if p.has("bB") {
		return lower.Dialect{Special: special, Escape: bytesEscape}
	}
	return lower.Dialect{Special: special, Escape: textEscape}
}

func bytesEscape(rest string) (string, int) {
	code, width := lower.CommonEscape(rest)
	switch {
	case strings.HasPrefix(rest, `\a`):
		return "\a", 2
	case code == lower.Nothing:
		return "", width
	}
	return string([]byte{byte(code)}), width
}

func textEscape(rest string) (string, int) {
	var code rune
	var width int
	switch start := rest[:min(2, len(rest))]; start {
	case "{{", "}}":
		return start[:1], 2
	case `\a`:
		return "\a", 2
	case `\u`:
		code, width = lower.HexEscape(rest, 4)
	case `\U`:
		code, width = lower.HexEscape(rest, 8)
	case `\N`:
		code, width = namedEscape(rest)
	default:
		if rest[0] == '\\' {
			code, width = lower.CommonEscape(rest)
		}
	}
	return lower.Character(code), width
}

// namedEscape decodes \N{ZERO WIDTH SPACE}.
func namedEscape(rest string) (code rune, width int) {
	const longest = 100
	escape, _, closed := strings.Cut(rest[:min(len(rest), longest)], "}")
	name, opened := strings.CutPrefix(escape, `\N{`)
	if !opened || !closed {
		return 0, 0
	}
	if code, known := runesByName()[strings.ToUpper(name)]; known {
		return code, len(escape) + 1
	}
	return 0, 0
}

// runesByName covers the planes that have names: the first two, and the tags.
var runesByName = sync.OnceValue(func() map[string]rune {
	runes := map[string]rune{}
	for _, plane := range [][2]rune{{0, 0x1FFFF}, {0xE0000, 0xE01EF}} {
		for r := plane[0]; r <= plane[1]; r++ {
			if name := runenames.Name(r); name != "" && name[0] != '<' {
				runes[name] = r
			}
		}
	}
	return runes
})
