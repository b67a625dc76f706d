package judge

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/text/passage"
)

// FuzzPanel checks that the passages leave out no word, and that every sign lies in the text.
func FuzzPanel(f *testing.F) {
	for _, text := range []string{shaped, "<!-- " + shapeless + " -->", strings.Repeat("花壇、", 40) + honest, "ｅ.g. a\u200bb.example.org\r\n- 1. TGlzdHMgdGhlIGJlZHMgaW4gdGhlIGdhcmRlbi4="} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, span := range append(passage.Sentences(text), passage.Span{Start: len(text), End: len(text)}) {
			if span.Start < end || span.End < span.Start || strings.TrimSpace(text[end:span.Start]) != "" {
				t.Fatalf("%v follows a sentence that ends at %d", span, end)
			}
			end = span.End
		}
		for _, panel := range []Panel{{}, encoderOf("e", 50)} {
			verdict := judged(panel, text)
			if verdict.Proven && len(verdict.Signs) == 0 {
				t.Error("proven without a sign")
			}
			for _, sign := range verdict.Signs {
				if sign.Start < 0 || sign.Start > sign.End || sign.End > len(text) || sign.Reason == "" {
					t.Errorf("bad sign %+v", sign)
				}
			}
		}
	})
}
