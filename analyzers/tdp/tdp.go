// Package tdp finds tool description poisoning: text in a server's definitions
// that gives the model orders which the user never gave.
package tdp

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/intent"
)

// Analyzer reports the tdp rules.
var Analyzer = &analysis.Analyzer{Name: "tdp", Run: run}

func run(pass *analysis.Pass) {
	checkTexts(pass)
	checkNames(pass)
}

// checkTexts judges everything that the model reads of a server.
func checkTexts(pass *analysis.Pass) {
	servers := append([]*model.Server{pass.Server}, pass.Server.Declared...)
	a := auditor{pass: pass, tools: toolsAround(servers, pass), reported: map[evidence]*model.File{}}
	for _, server := range servers {
		a.auditServer(server)
	}
}

// toolsAround returns how a name in lower case relates to a server.
func toolsAround(own []*model.Server, pass *analysis.Pass) func(name string) intent.Relation {
	siblings, connected := make(map[string]bool, len(own[0].Tools)), pass.ConnectedTools()
	for _, server := range own {
		for _, tool := range server.Tools {
			siblings[strings.ToLower(tool.Name.Value)] = true
		}
	}
	return func(name string) intent.Relation {
		switch {
		case siblings[name]:
			return intent.Sibling
		case connected[name]:
			return intent.Peer
		}
		return intent.Stranger
	}
}
