package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
	"github.com/mcpaudit/mcpaudit/internal/testkit/reporttest"
	"github.com/mcpaudit/mcpaudit/rules"
)

const manualHead = `# Rules

<!-- Generated from the declarations in rules/ by "go generate ./internal/render". -->

A rule has one severity, and its id does not change. ` + "`mcpaudit rules`" + ` lists them and
` + "`mcpaudit explain RULE`" + ` prints one. The examples run as tests.
`

// TestManual keeps docs/rules.md in step with the rules, and writes it with -update.
func TestManual(t *testing.T) {
	var manual strings.Builder
	manual.WriteString(manualHead + "\n| Rule | Severity | Finds |\n|---|---|---|\n")
	for _, rule := range rules.All() {
		fmt.Fprintf(&manual, "| [%s](#%s) | %s | %s |\n", rule.ID, RuleAnchor(rule.ID), rule.Severity, escape.Markdown(rule.Summary))
	}
	for _, family := range byAnalyzer(rules.All()) {
		fmt.Fprintf(&manual, "\n## %s\n", analyzerOf(family[0].ID))
		for _, rule := range family {
			facts := append([]string{"**" + rule.Severity.String() + "**"}, references(rule)...)
			fmt.Fprintf(&manual, "\n### %s\n\n%s\n\n%s", rule.ID, strings.Join(facts, " · "), RuleMarkdown(rule))
		}
	}
	reporttest.Golden(t, "../../docs/rules.md", manual.String())
}

func TestRulesListsEveryRule(t *testing.T) {
	var out strings.Builder
	if err := Rules(&out, Options{}); err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules.All() {
		if !strings.Contains("\n"+out.String(), "\n"+rule.ID+" ") {
			t.Errorf("%s is missing", rule.ID)
		}
	}
}

func TestExplain(t *testing.T) {
	rule := model.Rule{
		ID: "demo/hidden-text", Severity: model.High, CWE: []int{451, 912}, OWASP: "MCP03",
		Summary:     "a description holds hidden text",
		Explanation: strings.Repeat("The model reads what the reviewer cannot see. ", 3) + "\n\nIt then\nobeys it.",
		Fix:         "Remove the characters.",
		Bad:         model.Example{{Name: "tools.json", Content: "{\n\t\"description\": \"a\u200bb\"\n}\n"}},
		Good:        model.Example{{Name: "tools.json", Content: "{\"description\": \"ab\"}\n"}},
	}
	var out strings.Builder
	if err := Explain(&out, rule, Options{}); err != nil {
		t.Fatal(err)
	}
	reporttest.Golden(t, "testdata/explain.txt.golden", out.String())
}
