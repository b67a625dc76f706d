// Package policy holds a server to what the reviewer permits: which tools it
// may offer, which effects it may have and which hosts it may contact.
package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Analyzer reports the policy/ rules. Without a policy it reports nothing.
var Analyzer = &analysis.Analyzer{Name: "policy", Run: run}

func run(pass *analysis.Pass) {
	for _, policy := range pass.Policies {
		c := checker{pass, policy}
		c.tools()
		if policy.AllowEffects != nil || policy.AllowHosts != nil {
			c.behavior()
		}
	}
}

// A checker holds one server to one policy.
type checker struct {
	pass   *analysis.Pass
	policy model.Policy
}

func (c checker) report(finding model.Finding) {
	finding.Breaches = c.policy.Rank
	c.pass.Report(finding)
}

// callable returns the listed tools, and those that only a dispatcher knows.
func callable(server *model.Server) []*model.Tool {
	if server.Program == nil {
		return server.Tools
	}
	return slices.Concat(server.Tools, server.Program.Unlisted)
}

func (c checker) tools() {
	server, policy := c.pass.Server, c.policy
	offList := "policy/tool-not-allowed"
	if policy.Lenient {
		offList = "policy/tool-not-reviewed"
	}
	for _, tool := range callable(server) {
		name := tool.Name.Value
		matches := func(pattern string) bool { return config.MatchTool(pattern, server.Name, name) }
		finding := model.Finding{Span: cmp.Or(tool.Name.Span, tool.Span), Key: name}
		if i := slices.IndexFunc(policy.DenyTools, matches); i >= 0 {
			finding.Rule, finding.Message = "policy/tool-denied", fmt.Sprintf("tool `%s` matches the denied pattern `%s`", name, policy.DenyTools[i])
		} else if policy.AllowTools != nil && !slices.ContainsFunc(policy.AllowTools, matches) {
			finding.Rule, finding.Message = offList, fmt.Sprintf("tool `%s` is not on the allowlist", name)
		} else {
			continue
		}
		finding.Tools = []string{name}
		c.report(finding)
	}
	switch {
	case server.ToolsComplete:
	case policy.AllowTools != nil:
		c.report(model.Finding{
			Rule: offList, Span: server.Span, Key: "incomplete list",
			Message: fmt.Sprintf("`%s` may have more tools than were seen, so it cannot pass the allowlist", server.Name),
			Fix:     "Audit the server's source, or a saved tools/list reply with every page.",
		})
	case len(policy.DenyTools) > 0:
		c.report(model.Finding{
			Rule: "policy/unverifiable", Span: server.Span, Key: "incomplete list",
			Message: fmt.Sprintf("`%s` may have more tools than were seen, and a denied one may be among them", server.Name),
		})
	}
}
