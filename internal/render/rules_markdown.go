package render

import (
	"fmt"
	"path"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

//go:generate go test -run TestManual -update

// RuleMarkdown returns a rule's explanation, fix and examples, for the manual
// and for SARIF's help.
func RuleMarkdown(rule model.Rule) string {
	var out strings.Builder
	for paragraph := range strings.SplitSeq(rule.Explanation, "\n\n") {
		fmt.Fprintf(&out, "%s\n\n", escape.Markdown(paragraph))
	}
	fmt.Fprintf(&out, "**Fix:** %s\n", escape.Markdown(rule.Fix))
	example := func(label string, files model.Example) {
		for _, file := range files {
			block := escape.MarkdownBlock(strings.TrimPrefix(path.Ext(file.Name), "."), strings.Join(exampleLines(file), "\n"))
			fmt.Fprintf(&out, "\n%s, %s:\n\n%s", label, escape.MarkdownCode(file.Name), block)
		}
	}
	example("Reported", rule.Bad)
	example("Not reported", rule.Good)
	return out.String()
}

// RuleAnchor returns the fragment that GitHub gives a rule's heading in the manual.
func RuleAnchor(id string) string { return strings.ReplaceAll(id, "/", "") }
