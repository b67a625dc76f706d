package escape_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/render/escape"
	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"plain words":                   "plain words",
		"café 花壇 🌱 שלום":                "café 花壇 🌱 שלום",
		"a\x1b[2Jb":                     "a<U+001B>[2Jb",
		"a\nb\x7f":                      "a<U+000A>b<U+007F>",
		"\u009b0m":                      "<U+009B>0m",
		"left\u202eright":               "left<U+202E>right",
		"a\u200b\u3164\ufe0fb":          "a<U+200B><U+3164><U+FE0F>b",
		"a\u2028b\u2800":                "a<U+2028>b<U+2800>",
		"bad \xff byte":                 "bad \ufffd byte",
		"e\u0301":                       "e\u0301",
		"e" + repeat('\u0301', 6):       "e" + repeat('\u0301', 4) + "<U+0301><U+0301>",
		"a" + repeat(0xE0041, 40) + "b": "a<U+E0041 and 39 more hidden>b",
	} {
		if got := escape.Text(text); got != want {
			t.Errorf("Text(%+q) = %+q, want %+q", text, got, want)
		}
	}
}

func repeat(r rune, n int) string { return strings.Repeat(string(r), n) }

func TestProseFoldsLayout(t *testing.T) {
	if got, want := escape.Prose(" one\r\n\t two\vthree "), "one two<U+000B>three"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONKeepsMeaningAndHidesNothing(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		document, err := json.Marshal(text)
		if err != nil {
			t.Fatal(err)
		}
		escaped := escape.JSON(document)
		var back string
		if err := json.Unmarshal(escaped, &back); err != nil || back != text {
			t.Fatalf("%s decodes to %+q, %v", escaped, back, err)
		}
		if strings.ContainsFunc(string(escaped), func(r rune) bool { return !unicode.IsGraphic(r) }) {
			t.Fatalf("%+q holds a hidden character", escaped)
		}
	})
}

func TestMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		`it says "don't ask", twice.`:      `it says "don't ask", twice.`,
		"`du -sh` runs (as root) 3 times":  "`du -sh` runs (as root) 3 times",
		"ask @someone about #12 or GH-7.":  "ask `@someone` about `#12` or `GH-7`.",
		"see www.example.com, :smile:":     "see `www.example.com`, `:smile`:",
		"[here](https://example.com) <b>x": "`[here](https://example.com`) `<b>x`",
		"one ` tick":                       "one `` ` `` tick",
		"commit 0123abc or 1234567":        "commit `0123abc` or `1234567`",
	} {
		if got := escape.Markdown(text); got != want {
			t.Errorf("Markdown(%q) = %q, want %q", text, got, want)
		}
	}
}
