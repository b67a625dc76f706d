package config

import (
	"strings"
	"testing"
	"time"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func TestMistakesAreErrorsWithAPosition(t *testing.T) {
	for text, want := range map[string]string{
		"allow_tools: [a]":                                  `1:1: the configuration needs a line "version: 1"`,
		"version: 2\nfuture: true":                          "1:10: version 2 needs a newer mcpaudit",
		"version: 1\nallow_host: [a]":                       `2:1: unknown key "allow_host"; did you mean "allow_hosts"?`,
		"version: 1\nexclude: [a]\nexclude: [b]":            "3:1: ",
		"version: 1\nallow_tools: a":                        "2:14: allow_tools must be a list",
		"version: 1\nallow_tools:":                          "allow_tools must be a list",
		"version: 1\ndeny_tools: ['a[']":                    `2:14: "a[" is not a name or a glob`,
		"version: 1\nallow_effects: [netwrk]":               `did you mean "network"?`,
		"version: 1\nstrict: maybe":                         "2:9: expected true or false",
		"version: 1\nseverities: {drift/aded: low}":         `did you mean "drift/added"?`,
		"version: 1\nseverities: {drift/added: none}":       "choose from info, low",
		"version: 1\nignore: [{rule: drift/added}]":         "2:10: an ignore needs a reason",
		"version: 1\nignore: [{reason: fine}]":              "2:10: an ignore needs a rule",
		"version: 1\nignore: [{rule: nothing/*}]":           `unknown rule "nothing/*"`,
		"version: 1\nignore: [{rule: drift/*, expires: 1}]": `"1" is not a day`,
	} {
		if _, err := Parse(&model.File{Path: "c.yml", Data: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnEmptyAllowlistIsNotNone(t *testing.T) {
	var none, empty Config
	none.AddFlags(nil, false)
	if empty.AddFlags([]string{}, false); none.Policy.Restricts() || !empty.Policy.Restricts() {
		t.Errorf("got %#v and %#v", none.Policy, empty.Policy)
	}
}

func TestAnIgnoreHoldsThroughItsLastDay(t *testing.T) {
	day := time.Date(2030, 1, 31, 0, 0, 0, 0, time.UTC)
	if ignore := (Ignore{Expires: day}); ignore.Expired(day.Add(23*time.Hour)) || !ignore.Expired(day.Add(24*time.Hour)) {
		t.Error("it must expire at the end of the day")
	}
}

func TestComments(t *testing.T) {
	const mark = "mcpaudit: ignore[drift/added]"
	for source, want := range map[string]string{
		"run()  # " + mark + " fine\nnext()":                   "fine: run()",
		"  // " + mark + " fine\r\nrun()\nnext()":              "fine: run()",
		"run('#') /* " + mark + " fine */":                     "fine: run(",
		"run()  # mcpaudit: ignore[drift/added, drift/*] both": "both: run()",
		"run()  # " + mark:                                     "it gives no reason",
		"run()  # mcpaudit: ignore[drift/aded] fine":           "did you mean",
		`"description": "# ` + mark + ` fine"`:                 "",
		`"description": "\" // ` + mark + ` fine"`:             "",
		"'''Digs.\n# " + mark + " fine\n'''":                   "",
		"say(`\n// " + mark + " fine\n`)":                      "",
	} {
		comments := Comments(&model.File{Data: source})
		reason, covered, _ := strings.Cut(want, ": ")
		switch {
		case want == "" && len(comments) == 0:
		case want == "" || len(comments) != 1:
			t.Errorf("%q has %d ignores", source, len(comments))
		case covered == "":
			if flaw := comments[0].Flaw; flaw == nil || !strings.Contains(flaw.Error(), want) {
				t.Errorf("%q: flaw %v, want %s", source, flaw, want)
			}
		default:
			if c := comments[0]; c.Flaw != nil || c.Reason != reason || !strings.Contains(c.Covers.Source(), covered) || strings.Contains(c.Covers.Source(), "next") {
				t.Errorf("%q: flaw %v, reason %q, covers %q", source, c.Flaw, c.Reason, c.Covers.Source())
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("version: 1\nallow_tools: [a]\nignore:\n  - {rule: drift/*, reason: r, expires: 2030-01-31} # mcpaudit: ignore[a] b")
	f.Add("version: 1\nlibraries: {python: ['kit.{a,b}().* effect=network url=0|url']}")
	f.Fuzz(func(t *testing.T, text string) {
		file := &model.File{Path: "c.yml", Data: text}
		if _, err := Parse(file); err != nil && !strings.HasPrefix(err.Error(), "c.yml:") {
			t.Errorf("an error without a position: %v", err)
		}
		for _, comment := range Comments(file) {
			if !comment.Covers.Contains(comment.Span) {
				t.Errorf("%v lies outside its own line", comment.Span)
			}
		}
	})
}
