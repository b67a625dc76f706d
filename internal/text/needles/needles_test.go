package needles

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

func TestFindsWhatAPlainSearchFinds(t *testing.T) {
	letters := rapid.SampledFrom([]rune("aAb.(\x0e"))
	seeded.Check(t, func(r *rapid.T) {
		words := rapid.SliceOfN(rapid.StringOfN(letters, 2, 4, -1), 1, 5).Draw(r, "needles")
		text := rapid.StringOfN(letters, 0, 40, -1).Draw(r, "text")
		set, normal := New(words...), func(s string) string { return s }
		if rapid.Bool().Draw(r, "fold") {
			set, normal = IgnoringCase(words...), strings.ToLower
		}
		var want, got []string
		for at := range len(text) {
			for _, word := range words {
				if strings.HasPrefix(normal(text[at:]), normal(word)) {
					want = append(want, fmt.Sprint(word, at))
				}
			}
		}
		for word, at := range set.In(text) {
			got = append(got, fmt.Sprint(word, at))
		}
		if !slices.Equal(got, want) {
			r.Fatalf("got %q, want %q", got, want)
		}
	})
}
