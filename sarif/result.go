package sarif

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	gosarif "github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

func result(finding mcpaudit.Finding) *gosarif.Result {
	level, _ := grade(finding.Severity)
	result := gosarif.NewRuleResult(finding.Rule).
		WithLevel(level).
		WithMessage(message(statement(finding), maxResultMessage)).
		WithLocations([]*gosarif.Location{location(finding.Location)}).
		WithPartialFingerPrints(map[string]any{
			"primaryLocationLineHash": cmp.Or(finding.LineHash, finding.Fingerprint),
			"mcpaudit/v2":             finding.Fingerprint,
		})
	result.Properties = gosarif.Properties{"severity": finding.Severity, "confidence": finding.Confidence, "server": finding.Server}
	if len(finding.Flow) > 0 {
		thread := gosarif.NewThreadFlow()
		for _, step := range finding.Flow {
			text := strings.TrimSpace(step.Message + " " + archiveEntry(step.Location))
			place := location(step.Location).WithMessage(message(cmp.Or(text, "step"), maxStepMessage))
			thread.AddLocation(gosarif.NewThreadFlowLocation().WithLocation(place))
		}
		result.CodeFlows = []*gosarif.CodeFlow{{ThreadFlows: []*gosarif.ThreadFlow{thread}}}
	}
	for i, sink := range finding.Related {
		text := strings.TrimSpace(sink.Message + " " + archiveEntry(sink.Location))
		result.RelatedLocations = append(result.RelatedLocations, location(sink.Location).WithId(i+1).WithMessage(message(cmp.Or(text, "place"), maxStepMessage)))
	}
	return result
}

// statement says all that an alert's reader needs, as GitHub shows no properties.
func statement(finding mcpaudit.Finding) string {
	const maxNamed = 5
	parts := []string{sentence(cmp.Or(finding.Message, finding.Summary)), archiveEntry(finding.Location)}
	name := func(kind string, names []string) {
		if len(names) > maxNamed {
			names = append(names[:maxNamed:maxNamed], fmt.Sprintf("and %d more", len(names)-maxNamed))
		}
		if len(names) > 0 {
			parts = append(parts, kind+": "+strings.Join(names, ", ")+".")
		}
	}
	name("Tools", finding.Tools)
	name("Resources", finding.Resources)
	name("Prompts", finding.Prompts)
	if finding.Fix != "" {
		parts = append(parts, "Fix: "+sentence(finding.Fix))
	}
	return strings.Join(parts, " ")
}

// location always has a file and a region, without which an upload fails.
func location(at mcpaudit.Location) *gosarif.Location {
	if at.Line < 1 || archiveEntry(at) != "" {
		at.Line, at.Column, at.EndLine, at.EndColumn = 1, 1, 1, 1
	}
	uri := url.URL{Path: cmp.Or(at.RepositoryPath, at.Path, "-")}
	region := gosarif.NewRegion().WithStartLine(at.Line).WithStartColumn(at.Column).WithEndLine(at.EndLine).WithEndColumn(at.EndColumn)
	return gosarif.NewLocationWithPhysicalLocation(gosarif.NewPhysicalLocation().
		WithArtifactLocation(gosarif.NewSimpleArtifactLocation(uri.String())).
		WithRegion(region))
}

// archiveEntry says where in an archive a location is, and is "" for a plain file.
func archiveEntry(at mcpaudit.Location) string {
	if strings.Count(at.Path, "!/") <= strings.Count(at.RepositoryPath, "!/") {
		return ""
	}
	return fmt.Sprintf("(In %s, line %d.)", at.Path, at.Line)
}

// message returns audited text as a message of at most limit characters before
// escaping. SARIF reads [words](target) as a link even in plain text.
func message(text string, limit int) *gosarif.Message {
	text = strings.ReplaceAll(clip(escape.Prose(text), limit), "](", "] (")
	return gosarif.NewTextMessage(literal(text))
}

// literal doubles braces, which SARIF otherwise reads as placeholders.
func literal(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")
}

func clip(text string, limit int) string {
	if len(text) > limit {
		if runes := []rune(text); len(runes) > limit {
			return string(runes[:limit-1]) + "…"
		}
	}
	return text
}

// sentence gives a phrase a full stop, and a capital if it opens with a plain
// word: a name keeps its case.
func sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	if first, _, _ := strings.Cut(phrase, " "); first != "" && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") == "" {
		phrase = strings.ToUpper(phrase[:1]) + phrase[1:]
	}
	return strings.TrimSuffix(phrase, ".") + "."
}
