// Package supply judges what a server is made of: its package by the advisories
// on it, and its dependencies by the rules that need no description.
package supply

import (
	"fmt"
	"slices"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/analyzers/dci"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Analyzer reports the supply/ rules, and the dci/ rules on theft and implants in dependencies.
var Analyzer = &analysis.Analyzer{Name: "supply", Run: run}

// A library has no words to be held to, and offers every power by design. So only what no honest code does counts.
var implants = []string{"dci/secret-exfiltration", "dci/remote-shell", "dci/download-and-run", "dci/decode-and-run", "dci/persistence"}

func run(pass *analysis.Pass) {
	for _, advisory := range pass.Server.Advisories {
		pass.Report(advised(advisory))
	}
	for _, dependency := range pass.Server.Dependencies {
		for _, part := range dependency.Parts {
			swept := analysis.Pass{Server: part, Secrets: pass.Secrets}
			dci.Analyzer.Run(&swept)
			for _, finding := range swept.Findings {
				if slices.Contains(implants, finding.Rule) {
					finding.Tools, finding.Prompts, finding.Resources = nil, nil, nil // They are not the server's.
					finding.Message = fmt.Sprintf("in the dependency %s, %s", dependency.Release, finding.Message)
					pass.Report(finding)
				}
			}
		}
	}
}

func advised(advisory model.Advisory) model.Finding {
	finding := model.Finding{Rule: "supply/known-flaw", Span: advisory.Release.Span, Key: advisory.ID, AtLeast: advisory.Severity}
	if advisory.Malware {
		finding.Rule = "supply/malware"
	}
	finding.Message = fmt.Sprintf("%s affects %s", advisory.ID, advisory.Release)
	if advisory.Uncertain {
		// Which version runs is a guess, and a guess does not refuse a server.
		finding.Rule, finding.AtLeast, finding.Confidence = "supply/known-flaw", min(advisory.Severity, model.Medium), model.LowConfidence
		finding.Message = fmt.Sprintf("%s affects some versions of %s, and may affect the one that is started", advisory.ID, advisory.Release.Name)
	}
	if advisory.Summary != "" {
		finding.Message += ": " + advisory.Summary
	}
	if advisory.Fixed != "" && !advisory.Malware {
		finding.Fix = "Use version " + advisory.Fixed + " or later."
	}
	return finding
}
