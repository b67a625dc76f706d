// Package params checks what a caller's arguments can make a server do.
package params

import "github.com/mcpaudit/mcpaudit/internal/analysis"

// Analyzer reports the params rules.
var Analyzer = &analysis.Analyzer{Name: "params", Run: run}

func run(pass *analysis.Pass) {
	unconstrained(pass)
}
