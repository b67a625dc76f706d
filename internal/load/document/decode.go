package document

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// ErrNotText is wrapped by the errors of Decode.
var ErrNotText = errors.New("save the file as UTF-8")

// Decode returns the text of a file's bytes, which are UTF-8, or UTF-16 with a
// byte-order mark. With an error, which does not name the file, comes what is
// legible: the text with U+FFFD for the bytes that are not UTF-8.
func Decode(raw string) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return "", fmt.Errorf("%w; %w", err, ErrNotText)
	}
	// UTF-32, and UTF-16 without a mark, can be valid UTF-8: only their NULs give them away.
	if utf8.ValidString(text) && !strings.Contains(text, "\x00") {
		return text, nil
	}
	return strings.ToValidUTF8(text, "\ufffd"), firstBadByte(text)
}

func firstBadByte(text string) error {
	for at, c := range text {
		var cause string
		switch {
		case c == 0:
			cause = "a NUL byte, as in UTF-32 or in UTF-16 without a byte-order mark"
		case c == utf8.RuneError && !strings.HasPrefix(text[at:], "\ufffd"):
			cause = fmt.Sprintf("the byte 0x%02X, which is not UTF-8", text[at])
		default:
			continue
		}
		line, column := position(text, at)
		return fmt.Errorf("line %d, column %d has %s; %w", line, column, cause, ErrNotText)
	}
	return nil
}

// Unmarshal fills a value from strict JSON. Its error is an *Error, whose cause starts with the lead.
func Unmarshal(file *model.File, into any, lead string) error {
	err := json.Unmarshal([]byte(file.Data), into)
	if err == nil {
		return nil
	}
	// The offsets count the bytes that were read, the offending one included.
	refusal := whole(file).errorAt(0, err.Error())
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		refusal = whole(file).syntaxError(max(int(syntax.Offset)-1, 0), syntax.Error())
	} else if mismatch, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		kind, _, _ := strings.Cut(mismatch.Value, " ")
		refusal = whole(file).errorAt(max(int(mismatch.Offset)-1, 0), fmt.Sprintf("%s cannot be this %s", cmp.Or(mismatch.Field, "the file"), kind))
	}
	refusal.Cause = lead + ": " + refusal.Cause
	return refusal
}
