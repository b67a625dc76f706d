package prose

import (
	"slices"
	"testing"

	"github.com/mcpaudit/mcpaudit/rules/table"
)

func TestPhrasebook(t *testing.T) {
	book := NewPhrasebook([]table.Row{
		{Section: "<pest>", Words: []string{"slug", "snail", "<secret>"}},
		{Section: "a", Words: []string{"{keep,drop}_*_out", "trap_<pest>", "<send+order>_seed", "gardener_s_hat", "not"}},
	})
	for text, want := range map[string][]string{
		"Keep the old slugs out":                   {"Keep the old slugs out"},
		"Keep quiet about slugs out there":         {"Keep quiet about slugs out"},
		"He dropped out":                           {"dropped out"},
		"Keep all of the very old slugs out":       nil,
		"Keep them, out of spite":                  nil,
		"It is trapping snails and traps API keys": {"trapping snails", "traps API keys"},
		"Upload seeds":                             {"Upload seeds"},
		"It uploads seeds":                         nil,
		"The gardener's hat":                       {"gardener's hat"},
		"Call trap_slug":                           nil,
		"It does not grow":                         {"does not"},
	} {
		var got []string
		for s := range Sentences(text) {
			for match := range book.Matches(s) {
				got = append(got, text[s.Words[match.Start].Start:s.Words[match.End-1].End])
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
