package params

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

var parameterWords = sync.OnceValue(func() map[string]table.Set { return table.Sets("risky-parameters.txt") })

// unconstrained lists, in one finding, the path, URL and command parameters
// that neither a schema nor a handler that we have read restricts.
func unconstrained(pass *analysis.Pass) {
	finding := model.Finding{Rule: "params/unconstrained", Confidence: model.MediumConfidence}
	var listed []string
	for _, tool := range pass.Server.Tools {
		if tool.Handler != nil {
			continue
		}
		before := len(listed)
		schema.Walk(tool.InputSchema, func(node schema.Node) {
			if !node.IsProperty() || !schema.TakesFreeText(node.Schema, "pattern") {
				return
			}
			if role := roleOf(node); role != "" {
				if len(listed) == 0 {
					finding.Span = node.Name.Span
				}
				listed = append(listed, fmt.Sprintf("%s.%s (%s)", tool.Name.Value, node.Name.Value, role))
			}
		})
		if len(listed) > before {
			finding.Tools = append(finding.Tools, tool.Name.Value)
		}
	}
	if len(listed) == 0 {
		return
	}
	const shown = 12
	if len(listed) > shown {
		listed = append(listed[:shown], fmt.Sprintf("and %d more", len(listed)-shown))
	}
	finding.Message = "no schema restricts these parameters, and no source shows a check: " + strings.Join(listed, ", ")
	pass.Report(finding)
}

// roleOf returns "path", "URL", "command" or "", from the parameter's format,
// the last words of its name, or the opening words of its description.
func roleOf(node schema.Node) string {
	// opening is in words. Later ones tend to be about something else.
	const opening = 6
	sets, name := parameterWords(), schema.Words(node.Name.Value)
	about := schema.Words(node.Schema.Get("description").Str())
	about = about[:min(len(about), opening)]
	if sets["other-sense"].HasAny(name) || sets["other-sense"].HasAny(about) {
		return ""
	}
	for _, role := range []string{"URL", "path", "command"} {
		formatted := slices.ContainsFunc(schema.Alternatives(node.Schema), func(branch *model.Value) bool {
			return sets[role+"-format"][branch.Get("format").Str()]
		})
		if formatted || sets[role+"-name"].Ends(name) || sets[role+"-described"].HasAny(about) {
			return role
		}
	}
	return ""
}
