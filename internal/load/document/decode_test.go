package document

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ raw, text, cause string }{
		{"", "", ""},
		{"é\ufffd", "é\ufffd", ""},
		{"\ufeffé", "é", ""},
		{"\xff\xfe\xe9\x00", "é", ""},
		{"\xfe\xff\x00\xe9", "é", ""},
		{"a\n\ufffdé\xe9b", "a\n\ufffdé\ufffdb", "line 2, column 3 has the byte 0xE9, which is not UTF-8; save the file as UTF-8"},
		{"\ufeff\xe9", "\ufffd", "line 1, column 1 has the byte 0xE9"},
		{"a\x00b\x00", "a\x00b\x00", "line 1, column 2 has a NUL byte"},
		{"\xff\xfe\x00\x00a\x00\x00\x00", "\x00a\x00", "UTF-32"},
	} {
		text, err := Decode(c.raw)
		if text != c.text || (err == nil) != (c.cause == "") || err != nil && !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q: got %q, %v; want %q, %q", c.raw, text, err, c.text, c.cause)
		}
	}
}

// Without a byte-order mark, no byte changes unless there is an error to say so.
func TestDecodeChangesNothingInSilence(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		raw := "a" + string(rapid.SliceOf(rapid.SampledFrom([]byte("a\n\x00\xc3\xa9\xef\xbf\xbd\xff"))).Draw(t, "bytes"))
		text, err := Decode(raw)
		if !utf8.ValidString(text) || err == nil && text != raw || err != nil && !errors.Is(err, ErrNotText) {
			t.Fatalf("%q: got %q, %v", raw, text, err)
		}
	})
}
