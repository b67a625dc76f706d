package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// json returns the JSON values of the text, and passes over the lines around them.
func (s source) json() ([]*model.Value, error) {
	// Editors end a comment at a bare carriage return too, and obey what follows it.
	s.text = strings.ReplaceAll(s.text, "\r", "\n")
	skip := s.skipTrivia
	if strings.Contains(s.text, `"jsonrpc"`) {
		skip = s.skipSpace // A server must not be able to comment out its replies by logging "/*".
	}
	var values []*model.Value
	budget, first := maxNodes, skip(0)
	prefixedUntil := 0 // the end of the last line on which a value followed other text
	for at := first; at < len(s.text); at = skip(at) {
		start := at
		switch {
		case s.byteAt(at) == ',':
			at++
			continue
		case s.opensRecord(at), at == first && s.opensJSON(at) && !s.opensLogLine(at):
		case s.continuesValue(at, values):
			return values, s.errorAt(at, "invalid JSON: this stands outside any object; a brace is missing, or there is one too many")
		default:
			lineEnd := s.lineEnd(at)
			if start = s.findRecord(at, lineEnd); start < 0 || !s.isMessage(start, lineEnd) {
				at = lineEnd
				continue
			}
			if start < prefixedUntil {
				return values, s.errorAt(at, "invalid JSON: text stands between two values on one line")
			}
			prefixedUntil = lineEnd
		}
		value, err := s.jsonValue(start, &budget)
		if err != nil {
			return values, err
		}
		values, at = append(values, value), value.Span.End
	}
	if len(values) == 0 {
		return nil, s.errorAt(first, "the file holds no JSON; YAML and TOML are read under their own extensions")
	}
	return values, nil
}

// continuesValue tells a piece of broken JSON from a log line: it is a quoted
// key, or a closing bracket right after the last value.
func (s source) continuesValue(at int, values []*model.Value) bool {
	switch s.byteAt(at) {
	case '"':
		return s.byteAt(s.skipSpace(s.after(at+1, `"`))) == ':'
	case '}', ']':
		return len(values) > 0 && s.skipSpace(values[len(values)-1].Span.End) == at
	}
	return false
}

// opensLogLine reports whether the first line is a printed value such as "{ port: 80 }", above real JSON.
func (s source) opensLogLine(at int) bool {
	end := s.lineEnd(at)
	line := strings.TrimSpace(s.text[at:end])
	return len(line) > len("[{") && strings.ContainsAny(line[len(line)-1:], "}]") && source{s.file, s.text[end:]}.hasJSONLine()
}

// opensJSON reports whether an object or array begins at the offset, as opposed
// to "[INFO]" or "[2026-01-01]".
func (s source) opensJSON(at int) bool {
	switch s.byteAt(at) {
	case '{':
		return true
	case '[':
		return strings.IndexByte("{[]\"/\x00", s.byteAt(s.skipSpace(at+1))) >= 0
	}
	return false
}

// opensRecord reports whether an object with a quoted key, or an array of
// objects, begins at the offset. Among log lines nothing less is taken for JSON.
func (s source) opensRecord(at int) bool {
	if s.byteAt(at) == '[' {
		at = s.skipSpace(at + 1)
	}
	return s.byteAt(at) == '{' && strings.IndexByte(`"/`, s.byteAt(s.skipSpace(at+1))) >= 0
}

func (s source) findRecord(from, to int) int {
	for at := from; at < to; at++ {
		if s.opensRecord(at) {
			return at
		}
	}
	return -1
}

// isMessage tells a document after a prefix such as "data: " from a scrap that
// a log line quotes: it is complete on its line, begins a block, or is about MCP.
func (s source) isMessage(start, lineEnd int) bool {
	return isReply(s.text[start:lineEnd]) || json.Valid([]byte(s.text[start:lineEnd]))
}

// isReply reports whether the rest of a line, from the start of an object, begins a block or is about MCP.
func isReply(rest string) bool {
	return len(strings.TrimSpace(rest)) <= len("[{") || strings.Contains(rest, `"jsonrpc"`) || strings.Contains(rest, `"tools"`)
}

func (s source) byteAt(at int) byte {
	if at >= len(s.text) {
		return 0
	}
	return s.text[at]
}

func (s source) lineEnd(at int) int { return s.after(at, "\n") }

// after returns the offset that follows the next mark, or the end of the text.
func (s source) after(at int, mark string) int {
	if i := strings.Index(s.text[at:], mark); i >= 0 {
		return at + i + len(mark)
	}
	return len(s.text)
}

func (s source) skipSpace(at int) int {
	for at < len(s.text) && isSpace(s.text[at]) {
		at++
	}
	return at
}

// skipTrivia passes over white space and JSONC comments.
func (s source) skipTrivia(at int) int {
	for {
		at = s.skipSpace(at)
		switch {
		case strings.HasPrefix(s.text[at:], "//"):
			at = s.lineEnd(at)
		case strings.HasPrefix(s.text[at:], "/*"):
			at = s.after(at+2, "*/")
		default:
			return at
		}
	}
}

// jsonEnd finds the end of the value at start, and applies the caps before the
// recursive parser sees it. Escapes are charged too, since each is a Segment.
func (s source) jsonEnd(start int, budget *int) (int, error) {
	depth, quoted := 0, false
	for at := start; at < len(s.text); at++ {
		switch c := s.text[at]; {
		case c == '"':
			quoted = !quoted
		case c == '\\' && quoted:
			at++
			*budget--
		case quoted:
		case c == '/':
			at = max(at, s.skipTrivia(at)-1)
		case c == ',':
			*budget--
		case c == '{' || c == '[':
			*budget--
			if depth++; depth > maxDepth {
				return 0, s.limitAt(at, causeTooDeep)
			}
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return at + 1, nil
			}
		}
		if *budget < 0 {
			return 0, s.limitAt(at, causeTooLarge)
		}
	}
	return len(s.text), nil
}

func (s source) jsonValue(start int, budget *int) (*model.Value, error) {
	end, err := s.jsonEnd(start, budget)
	if err != nil {
		return nil, err
	}
	parsed, err := hujson.Parse([]byte(s.text[start:end]))
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		parsed, err = hujson.Parse(withFiniteNumbers(s.text[start:end]))
	}
	if err != nil {
		return nil, s.jsonError(start, err)
	}
	return s.fromJSON(&parsed, start), nil
}

// withFiniteNumbers respells the NaN and Infinity that Python writes, in as many
// bytes. Strings are changed too, but their text is taken from the file.
func withFiniteNumbers(text string) []byte {
	return []byte(strings.NewReplacer("NaN", "0.0", "Infinity", "1.00e308").Replace(text))
}

// jsonError restates a hujson error, which has its position only in its text.
func (s source) jsonError(start int, err error) *Error {
	var line, column int
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column); scanErr != nil {
		return s.errorAt(start, "invalid JSON")
	}
	at := start
	for range line - 1 {
		at = s.lineEnd(at)
	}
	at += column - 1
	cause := errors.Unwrap(err).Error()
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		at, cause = len(strings.TrimRight(s.text, " \t\r\n")), "the file ends in the middle of a value; it may be truncated"
	case s.byteAt(at) == '\'':
		cause = "strings need double quotes; this may be a printed Python or JavaScript value"
	case strings.HasPrefix(cause, `invalid literal: "`):
		cause = "a string holds a line break, a control character or a bad escape"
	case strings.HasPrefix(cause, "invalid literal: "):
		cause = fmt.Sprintf("unexpected word %.20q", strings.TrimPrefix(cause, "invalid literal: "))
	}
	return s.syntaxError(at, "invalid JSON: "+cause)
}

// fromJSON converts a value whose offsets count from base.
func (s source) fromJSON(node *hujson.Value, base int) *model.Value {
	value := &model.Value{Span: s.span(base+node.StartOffset, base+node.EndOffset)}
	switch inner := node.Value.(type) {
	case *hujson.Object:
		value.Kind, value.Members = model.Object, make([]model.Member, len(inner.Members))
		for i := range inner.Members {
			member := &inner.Members[i]
			key := s.jsonString(s.span(base+member.Name.StartOffset, base+member.Name.EndOffset))
			value.Members[i] = model.Member{Key: key, Value: s.fromJSON(&member.Value, base)}
		}
	case *hujson.Array:
		value.Kind, value.Items = model.Array, make([]*model.Value, len(inner.Elements))
		for i := range inner.Elements {
			value.Items[i] = s.fromJSON(&inner.Elements[i], base)
		}
	case hujson.Literal:
		switch inner[0] {
		case '"':
			value.Kind, value.Text = model.String, s.jsonString(value.Span)
		case 'n':
			value.Kind = model.Null
		case 't', 'f':
			*value = *scalar(model.Bool, value.Span.Source(), value.Span)
		default:
			*value = *scalar(model.Number, string(inner), value.Span)
		}
	}
	return value
}

func (s source) jsonString(literal model.Span) model.Text {
	text := model.Verbatim(s.span(literal.Start+1, literal.End-1))
	text.Span = literal
	if strings.IndexByte(text.Value, '\\') >= 0 {
		text.Value = hujson.Literal(literal.Source()).String()
		text.Segments, _ = s.align(text.Value, literal.Start+1, backslashes)
	}
	return text
}
