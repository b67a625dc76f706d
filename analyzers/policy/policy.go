// Package policy holds a server to what the reviewer permits: which tools it
// may offer, which effects it may have and which hosts it may contact.
package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/analysis"
	"github.com/mcpaudit/mcpaudit/internal/glob"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Analyzer reports the policy/ rules. Without a policy it reports nothing.
var Analyzer = &analysis.Analyzer{Name: "policy", Run: run}

func run(pass *analysis.Pass) {
	checkTools(pass)
	if pass.Policy.AllowEffects != nil || pass.Policy.AllowHosts != nil {
		checkBehavior(pass)
	}
}

// callable returns the listed tools, and those that only a dispatcher knows.
func callable(server *model.Server) []*model.Tool {
	if server.Program == nil {
		return server.Tools
	}
	return slices.Concat(server.Tools, server.Program.Unlisted)
}

func checkTools(pass *analysis.Pass) {
	server, policy := pass.Server, pass.Policy
	offList := "policy/tool-not-allowed"
	if policy.Lenient {
		offList = "policy/tool-not-reviewed"
	}
	for _, tool := range callable(server) {
		name := tool.Name.Value
		matches := func(pattern string) bool { return glob.Tool(pattern, server.Name, name) }
		finding := model.Finding{Span: cmp.Or(tool.Name.Span, tool.Span), Key: name}
		if i := slices.IndexFunc(policy.DenyTools, matches); i >= 0 {
			finding.Rule, finding.Message = "policy/tool-denied", fmt.Sprintf("tool `%s` matches the denied pattern `%s`", name, policy.DenyTools[i])
		} else if policy.AllowTools != nil && !slices.ContainsFunc(policy.AllowTools, matches) {
			finding.Rule, finding.Message = offList, fmt.Sprintf("tool `%s` is not on the allowlist", name)
		} else {
			continue
		}
		finding.Tools = []string{name}
		pass.Report(finding)
	}
	switch {
	case server.ToolsComplete:
	case policy.AllowTools != nil:
		pass.Report(model.Finding{
			Rule: offList, Span: server.Span, Key: "incomplete list",
			Message: fmt.Sprintf("`%s` may have more tools than were seen, so it cannot pass the allowlist", server.Name),
			Fix:     "Audit the server's source, or a saved tools/list reply with every page.",
		})
	case len(policy.DenyTools) > 0:
		pass.Report(model.Finding{
			Rule: "policy/unverifiable", Span: server.Span, Key: "incomplete list",
			Message: fmt.Sprintf("`%s` may have more tools than were seen, and a denied one may be among them", server.Name),
		})
	}
}
