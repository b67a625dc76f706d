package mcpaudit

import (
	"github.com/mcpaudit/mcpaudit/analyzers/auth"
	"github.com/mcpaudit/mcpaudit/analyzers/coverage"
	"github.com/mcpaudit/mcpaudit/analyzers/dci"
	"github.com/mcpaudit/mcpaudit/analyzers/drift"
	"github.com/mcpaudit/mcpaudit/analyzers/heuristics"
	"github.com/mcpaudit/mcpaudit/analyzers/launch"
	"github.com/mcpaudit/mcpaudit/analyzers/params"
	"github.com/mcpaudit/mcpaudit/analyzers/policy"
	"github.com/mcpaudit/mcpaudit/analyzers/tdp"
	"github.com/mcpaudit/mcpaudit/internal/analysis"
)

// analyzers returns the checks that every audit runs. Their order has no
// effect on the report.
func analyzers() []*analysis.Analyzer {
	return []*analysis.Analyzer{
		// One line for each, in alphabetical order.
		auth.Analyzer,
		coverage.Analyzer,
		dci.Analyzer,
		drift.Analyzer,
		heuristics.Analyzer,
		launch.Analyzer,
		params.Analyzer,
		policy.Analyzer,
		tdp.Analyzer,
	}
}
