// Package auth checks how a server handles credentials and callers.
package auth

import "github.com/mcpaudit/mcpaudit/internal/analysis"

// Analyzer reports the auth rules.
var Analyzer = &analysis.Analyzer{Name: "auth", Run: run}

func run(pass *analysis.Pass) {
	for _, check := range []func(*analysis.Pass){
		credentialParameters,
		launchCredentials,
	} {
		check(pass)
	}
}
