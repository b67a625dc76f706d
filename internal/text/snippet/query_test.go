package snippet

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

func TestBlankQuery(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT 'a--?' FROM t":       "SELECT        FROM t",
		"/* a\nDROP */ SELECT ?":     "             SELECT ?",
		"a = '%{…}%' -- it's\nb = 1": "a = '%{…}%'        \nb = 1",
	} {
		if got := BlankQuery(query); got != want {
			t.Errorf("%q gives %q, want %q", query, got, want)
		}
	}
	if Writes("WITH a AS (SELECT 1) SELECT * FROM a WHERE verb = 'delete'") {
		t.Error("a word in a string is taken for a verb")
	}
}

func TestBlankingOnlyPutsSpacesInPlace(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"'", `"`, "--", "/*", "*/", "$", "$a$", "\\", "\n", "\x00", "\xff", "{…}", "é", "@", "[", "select", " ", "1e", "-", "."})
	seeded.Check(t, func(t *rapid.T) {
		query := ""
		for _, piece := range rapid.SliceOf(pieces).Draw(t, "pieces") {
			query += piece
		}
		blanked := BlankQuery(query)
		if len(blanked) != len(query) {
			t.Fatalf("%q gives %q", query, blanked)
		}
		for i := range len(query) {
			if blanked[i] != query[i] && blanked[i] != ' ' {
				t.Fatalf("%q gives %q", query, blanked)
			}
		}
	})
}
