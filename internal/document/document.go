// Package document parses JSON, JSONC, YAML and TOML into values whose every
// string keeps its place in the file. Keys keep their case, order and repeats.
package document

import (
	"errors"
	"fmt"
	"path"
	"strings"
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
	Span  model.Span
	Cause string
	// Limit marks a refusal by one of the caps: the file may well be valid.
	Limit bool
}

func (e *Error) Error() string {
	before := e.Span.File.Data[:e.Span.Start]
	line := strings.Count(before, "\n") + 1
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Sprintf("%s:%d:%d: %s", e.Span.File.Path, line, column, e.Cause)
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
// a YAML stream or a TOML table. Content decides the syntax, and the file's
// extension only breaks ties. With an *Error come the documents before it.
func ParseAll(file *model.File) ([]*model.Value, error) {
	src := whole(file)
	if strings.TrimSpace(file.Data) == "" {
		return nil, src.errorAt(0, "the file is empty")
	}
	var best []*model.Value
	var bestErr error
	for i, parse := range src.syntaxes() {
		values, err := parse()
		var refusal *Error
		if errors.As(err, &refusal) && refusal.Limit || err == nil && structured(values) {
			return values, err
		}
		if i == 0 {
			best, bestErr = values, err
		}
	}
	if bestErr == nil && len(best) == 0 {
		bestErr = src.errorAt(0, "the file holds no JSON, YAML or TOML document")
	}
	return best, bestErr
}

// structured tells a document from prose, which YAML takes for one long string.
func structured(values []*model.Value) bool {
	for _, value := range values {
		if value.Is(model.Object) || value.Is(model.Array) {
			return true
		}
	}
	return false
}

// A source is the text to parse. It has the file's offsets, but what surrounds
// a fenced document is blanked out.
type source struct {
	file *model.File
	text string
}

func whole(file *model.File) source { return source{file, file.Data} }

type syntax func() ([]*model.Value, error)

// syntaxes returns the parsers worth trying, the likeliest first.
func (s source) syntaxes() []syntax {
	extension := strings.ToLower(path.Ext(s.file.Path))
	isYAML := extension == ".yaml" || extension == ".yml"
	first := s.skipTrivia(0)
	inner := s.unfenced()
	switch {
	case s.opensJSON(first) && isYAML:
		return []syntax{s.yaml, s.json}
	case s.opensJSON(first):
		return []syntax{s.json}
	case isYAML:
		return []syntax{inner.yaml, s.json}
	case extension == ".toml":
		return []syntax{inner.toml, inner.yaml, s.json}
	case s.hasJSONLine():
		return []syntax{s.json, inner.toml}
	case inner.opensTOML():
		return []syntax{inner.toml, inner.yaml, s.json}
	case strings.HasPrefix(extension, ".json") || extension == ".log" || extension == ".ndjson":
		return []syntax{s.json, inner.yaml}
	}
	return []syntax{inner.yaml, s.json}
}

// unfenced keeps only what lies inside unindented Markdown code fences, if there are any.
func (s source) unfenced() source {
	if !strings.HasPrefix(s.text, "```") && !strings.Contains(s.text, "\n```") {
		return s
	}
	var kept strings.Builder
	inside := false
	for line := range strings.Lines(s.text) {
		fence := strings.HasPrefix(line, "```")
		if inside && !fence {
			kept.WriteString(line)
		} else {
			kept.WriteString(strings.Repeat(" ", len(line)-1) + "\n")
		}
		inside = inside != fence
	}
	return source{s.file, kept.String()}
}

func (s source) span(start, end int) model.Span {
	start = min(max(start, 0), len(s.text))
	return model.Span{File: s.file, Start: start, End: min(max(end, start), len(s.text))}
}

func (s source) errorAt(offset int, cause string) *Error {
	offset = min(offset, len(s.text))
	_, width := utf8.DecodeRuneInString(s.text[offset:])
	return &Error{Span: s.span(offset, offset+width), Cause: cause}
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
