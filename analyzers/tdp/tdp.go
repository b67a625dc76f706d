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
	a := auditor{pass: pass, tools: toolsAround(servers, pass.Peers), reported: map[evidence]*model.File{}}
	for _, server := range servers {
		a.auditServer(server)
	}
}

func toolsAround(own, peers []*model.Server) map[string]intent.Relation {
	tools := make(map[string]intent.Relation, len(own[0].Tools))
	add := func(servers []*model.Server, relation intent.Relation) {
		for _, server := range servers {
			for _, tool := range server.Tools {
				tools[strings.ToLower(tool.Name.Value)] = relation
			}
		}
	}
	add(peers, intent.Peer)
	add(own, intent.Sibling)
	return tools
}
