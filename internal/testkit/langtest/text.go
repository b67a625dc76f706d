package langtest

import (
	"maps"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

// CheckTextOperations requires that chains of operations on a constant are worked out.
// Each maps the code that follows a text to what it does.
func CheckTextOperations(t *testing.T, evaluate func(t Failer, top, body string) *model.Behavior, operations map[string]func(string) string) {
	t.Helper()
	suffixes := slices.Sorted(maps.Keys(operations))
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[ abAB-]{0,6}`).Draw(t, "text")
		code := strconv.Quote(text)
		for _, suffix := range rapid.SliceOfN(rapid.SampledFrom(suffixes), 1, 5).Draw(t, "operations") {
			code, text = "("+code+suffix+")", operations[suffix](text)
		}
		if got := Results(evaluate(t, "", `return "<" + `+code+` + ">"`)); !slices.Equal(got, []string{"<" + text + ">"}) {
			t.Fatalf("%s gives %q, want %q", code, got, text)
		}
	})
}
