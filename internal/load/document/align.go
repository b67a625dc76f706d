package document

import (
	"strings"
	"unicode/utf8"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// quoting is how a literal spells the characters that it cannot hold as they are.
type quoting uint8

const (
	unescaped quoting = iota
	backslashes
	doubledQuotes
)

// align maps a decoded string back to the literal whose content begins at
// start, and returns the offset at which the content ends. The libraries decode;
// this only retraces them. All three syntaxes keep characters in order and
// differ from their source only in escapes and in white space.
func (s source) align(value string, start int, style quoting) (segments []model.Segment, end int) {
	verbatim := false // whether the last segment can be extended
	at := start
	for i := 0; i < len(value); {
		produced, consumed, same := s.step(value[i:], at, style)
		switch {
		case produced == 0:
		case same && verbatim:
			segments[len(segments)-1].Span.End += consumed
		default:
			segments = append(segments, model.Segment{Offset: i, Span: s.span(at, at+consumed)})
		}
		verbatim = same
		i, at = i+produced, at+consumed
	}
	return segments, at
}

// step says how many bytes of value come from how many bytes at the offset,
// and whether they are the same bytes. One of the counts is positive.
func (s source) step(value string, at int, style quoting) (produced, consumed int, same bool) {
	rest := s.text[min(at, len(s.text)):]
	switch {
	case rest == "":
		return len(value), 0, false
	case style == backslashes && rest[0] == '\\' && len(rest) > 1:
		if after := strings.TrimLeft(rest[1:], " \t"); after != "" && (after[0] == '\n' || after[0] == '\r') {
			return 0, 1, false // the line goes on
		}
		decoded, width := utf8.DecodeRuneInString(value)
		return width, min(escapeLength(rest[1], decoded), len(rest)), false
	case style == doubledQuotes && value[0] == '\'' && strings.HasPrefix(rest, "''"):
		return 1, 2, false
	case rest[0] == value[0]:
		n := 1
		for n < len(rest) && n < len(value) && rest[n] == value[n] && rest[n] != '\\' && rest[n] != '\'' {
			n++
		}
		return n, n, true
	case value[0] == ' ' && rest[0] == '\n':
		return 1, 1, false // a folded line
	case isSpace(rest[0]):
		return 0, 1, false
	case isSpace(value[0]):
		return 1, 0, false
	}
	return len(value), 0, false
}

// escapeLength is the size in bytes of the escape that begins with a backslash and letter.
func escapeLength(letter byte, decoded rune) int {
	switch {
	case letter == 'x':
		return len(`\x00`)
	case letter == 'u' && decoded > 0xFFFF:
		return len(`\ud800\udc00`)
	case letter == 'u':
		return len(`\u0000`)
	case letter == 'U':
		return len(`\U00000000`)
	}
	return len(`\n`)
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
