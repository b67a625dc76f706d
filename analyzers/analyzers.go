// Package analyzers lists the checks. Each family of rules has a package below
// it, and package analysis says what an analyzer is. All of them are free to
// change in any release: programs use the root package.
package analyzers

import (
	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/analyzers/auth"
	"github.com/mcpaudit/mcpaudit/analyzers/coverage"
	"github.com/mcpaudit/mcpaudit/analyzers/dci"
	"github.com/mcpaudit/mcpaudit/analyzers/drift"
	"github.com/mcpaudit/mcpaudit/analyzers/heuristics"
	"github.com/mcpaudit/mcpaudit/analyzers/launch"
	"github.com/mcpaudit/mcpaudit/analyzers/params"
	"github.com/mcpaudit/mcpaudit/analyzers/policy"
	"github.com/mcpaudit/mcpaudit/analyzers/supply"
	"github.com/mcpaudit/mcpaudit/analyzers/tdp"
)

// All returns the checks that every audit runs. Their order has no
// effect on the report.
func All() []*analysis.Analyzer {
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
		supply.Analyzer,
		tdp.Analyzer,
	}
}
