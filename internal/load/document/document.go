// Package document decodes files, and parses JSON, JSONC, YAML and TOML into values
// whose every string keeps its place. Keys keep their case, order and repeats.
package document

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

const (
	maxDepth = 256
	// maxAliasNodes bounds what YAML aliases may add to a document.
	maxAliasNodes = 1_000_000
	// maxNodes bounds memory: a node costs about 400 bytes while it is parsed.
	maxNodes = 2_000_000
)

const (
	causeTooDeep  = "nested more than 256 levels deep"
	causeTooLarge = "more than 2,000,000 values"
)

// An Error is why a file could not be parsed, and where.
type Error struct {
	Span model.Span
	// Cause never quotes a document that does not parse: nothing says which of its words are secrets.
	Cause string
	// Detail is the cause in the parser's words, which may quote it. It is for
	// fingerprints and must not be shown. It is "" where Cause says the same.
	Detail string
	// Limit marks a refusal by one of the caps: the file may well be valid.
	Limit bool
}

func (e *Error) Error() string {
	line, column := position(e.Span.File.Data, e.Span.Start)
	return fmt.Sprintf("%s:%d:%d: %s", e.Span.File.Path, line, column, e.Cause)
}

// position counts from 1, and columns in characters.
func position(text string, offset int) (line, column int) {
	before := text[:offset]
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
}

// Parse returns the one document that a file holds. Its error is an *Error.
func Parse(file *model.File) (*model.Value, error) {
	values, err := ParseAll(file)
	if err != nil {
		return nil, err
	}
	if len(values) > 1 {
		return nil, whole(file).errorAt(values[1].Span.Start, "a second document follows the first")
	}
	return values[0], nil
}

// ParseAll returns the documents of a file, which are at least one unless there
// is an error: JSON values among log lines or in Markdown fences, JSON Lines,
// a YAML stream or a TOML table. The extension decides the syntax, and content
// only where the extension does not say. With an *Error come the documents before it.
func ParseAll(file *model.File) ([]*model.Value, error) {
	src := whole(file)
	if strings.TrimSpace(file.Data) == "" {
		return nil, src.errorAt(0, "the file is empty")
	}
	values, err := src.parse()
	if err == nil && len(values) == 0 {
		err = src.errorAt(0, "the file holds no document")
	}
	return values, err
}

// A source is the text to parse. It has the file's offsets, but what surrounds
// a fenced document is blanked out.
type source struct {
	file *model.File
	text string
}

func whole(file *model.File) source { return source{file, file.Data} }

func (s source) span(start, end int) model.Span {
	start = min(max(start, 0), len(s.text))
	return model.Span{File: s.file, Start: start, End: min(max(end, start), len(s.text))}
}

func (s source) errorAt(offset int, cause string) *Error {
	offset = min(offset, len(s.text))
	_, width := utf8.DecodeRuneInString(s.text[offset:])
	return &Error{Span: s.span(offset, offset+width), Cause: cause}
}

// quotation matches the places where the three parsers quote the text. The groups are what stays.
var quotation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(invalid character) '\S+'|(unexpected word|unknown anchor) .*|(?: but got|:)? U\+[0-9A-F]+(?: '.')?`)
})

// syntaxError makes an error of a parser's words, less what they quote.
func (s source) syntaxError(offset int, words string) *Error {
	err := s.errorAt(offset, quotation().ReplaceAllString(words, "$1$2"))
	err.Detail = words
	switch c, _ := utf8.DecodeRuneInString(err.Span.Source()); {
	case unicode.In(c, unicode.Pi, unicode.Pf):
		err.Cause += "; this is a typographic quote"
	case c != ' ' && unicode.In(c, unicode.Zs, unicode.Cf):
		err.Cause += "; this is an invisible character"
	}
	return err
}

func (s source) limitAt(offset int, cause string) *Error {
	err := s.errorAt(offset, cause)
	err.Limit = true
	return err
}

// invisibleCause names a character around an error that its reader would not see.
func (s source) invisibleCause(at int) string {
	const reach = 100 // bytes
	switch near := s.text[max(at-reach, 0):min(at+reach, len(s.text))]; {
	case strings.Contains(near, "\u00a0"):
		return " (there is a no-break space nearby)"
	case strings.Contains(near, "\n\t"):
		return " (a line nearby is indented with a tab)"
	case strings.Count(near, "\r") > strings.Count(near, "\n")+1:
		return " (lines end in a bare carriage return)"
	}
	return ""
}

// tooManyNodes bounds a YAML or TOML document by its punctuation, before a
// library builds the tree.
func (s source) tooManyNodes() bool {
	if len(s.text) <= maxNodes {
		return false
	}
	count := 0
	for _, mark := range []string{"\n", "\r", ",", "[", "{", ": ", "- ", "? ", ".", `\`} {
		count += strings.Count(s.text, mark)
	}
	return count > maxNodes
}

func scalar(kind model.ValueKind, text string, span model.Span) *model.Value {
	return &model.Value{Kind: kind, Span: span, Text: model.Text{Value: text, Span: span}}
}
