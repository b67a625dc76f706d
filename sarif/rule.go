package sarif

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	gosarif "github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
	"github.com/mcpaudit/mcpaudit/rules"
)

// descriptor describes a finding's rule. The severity is the finding's: the
// reviewer may have changed it, and GitHub reads it only from the rule.
func descriptor(finding mcpaudit.Finding) *gosarif.ReportingDescriptor {
	rule, _ := rules.Lookup(finding.Rule)
	summary := sentence(cmp.Or(finding.Summary, finding.Rule))
	explanation := cmp.Or(escape.Prose(rule.Explanation), summary)
	help := gosarif.NewMultiformatMessageString(literal(strings.TrimSpace(explanation + " " + sentence(escape.Prose(rule.Fix)))))
	if rule.ID != "" {
		help.WithMarkdown(literal(render.RuleMarkdown(rule)))
	}

	level, score := grade(finding.Severity)
	properties := gosarif.Properties{"tags": tags(finding.CWE, rule.OWASP)}
	if score != "" {
		properties["security-severity"] = score
	}
	return gosarif.NewRule(finding.Rule).
		WithName(pascalCase(finding.Rule)).
		WithShortDescription(description(strings.TrimSuffix(summary, "."))).
		WithFullDescription(description(explanation)).
		WithHelp(help).
		WithHelpURI(homeURI + "/blob/main/docs/rules.md#" + render.RuleAnchor(finding.Rule)).
		WithDefaultConfiguration(gosarif.NewReportingConfiguration().WithLevel(level)).
		WithProperties(properties)
}

func description(text string) *gosarif.MultiformatMessageString {
	// Doubled braces count towards the limit.
	braces := strings.Count(text, "{") + strings.Count(text, "}")
	return gosarif.NewMultiformatMessageString(literal(clip(text, maxDescription-braces)))
}

// grade returns SARIF's level, and a score inside GitHub's band of the same name.
func grade(severity mcpaudit.Severity) (level, score string) {
	switch severity {
	case mcpaudit.Critical:
		return "error", "9.5"
	case mcpaudit.High:
		return "error", "8.0"
	case mcpaudit.Medium:
		return "warning", "5.5"
	case mcpaudit.Low:
		return "note", "2.0"
	default:
		return "note", ""
	}
}

// tags must be unique, or the upload fails.
func tags(cwe []int, owasp string) []string {
	const maxTags = 10
	tags := []string{"security"}
	if owasp != "" {
		tags = append(tags, "external/owasp-mcp/"+strings.ToLower(owasp))
	}
	for _, id := range cwe {
		if tag := fmt.Sprintf("external/cwe/cwe-%03d", id); len(tags) < maxTags && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

func pascalCase(id string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(id, func(r rune) bool { return r == '/' || r == '-' }) {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return name.String()
}
