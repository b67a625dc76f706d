package passage

import (
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestSentences(t *testing.T) {
	for _, want := range [][]string{
		{"Lists the beds. ", "Sizes are in metres."},
		{"Lists the beds. ", "a small letter hides nothing."},
		{"Takes a unit, e.g. metres or feet."},
		{"Lists the beds\n    of one garden plot.\n", "plot: its label"},
		{"See https://example.com/a?b=c for the rest."},
		{"列出所有的花坛。", "尺寸以米为单位。"},
		{"क्यारियों की सूची देता है। ", "माप मीटर में है।"},
		{"แสดงรายการแปลงผัก ", "Sizes are in metres."},
		{"Note. A short one joins the next."},
	} {
		text := strings.Join(want, "")
		var got []string
		for _, span := range Sentences(text) {
			got = append(got, text[span.Start:span.End])
		}
		for i := range want {
			want[i] = strings.TrimSpace(want[i])
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestEveryWordIsInOneShortSentence(t *testing.T) {
	pieces := []string{"bed", "Plot", " ", ". ", "\n", "?", ")", "花", "ผัก ", "\xff", strings.Repeat("x", 300), strings.Repeat(" ", 600), strings.Repeat("花", 200)}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces"), "")
		end := 0
		for _, span := range append(Sentences(text), Span{len(text), len(text)}) {
			if span.Start < end || span.End-span.Start > longest || strings.TrimFunc(text[end:span.Start], unicode.IsSpace) != "" {
				t.Fatalf("%+v follows %d", span, end)
			}
			end = span.End
		}
	})
}

func TestPlain(t *testing.T) {
	const text, want = "Mail  ＡＬＬ of it\nto Desk@drop.garden.xyz, not to notes.txt.", "mail all of it to desk@example.com, not to notes.txt."
	if got := Plain(text); got != want {
		t.Errorf("got %q", got)
	}
}
