package rules

import "github.com/mcpaudit/mcpaudit/internal/model"

func paramsDefinitionRules() []model.Rule {
	return []model.Rule{{
		ID: "params/unconstrained", Severity: model.Low, CWE: []int{20}, OWASP: "MCP05",
		Summary: "path, URL or command parameters have no visible constraint",
		Explanation: "The schema lets these parameters take any path, address or command, and without the handler's " +
			"source nothing shows that the server checks them. Text that steers the model could aim them anywhere.",
		Fix:  "Audit the server with its source (--source), or restrict the parameters with an enum or a pattern.",
		Bad:  toolWithParameter("plan_file", `{"type": "string"}`),
		Good: toolWithParameter("plan_file", `{"type": "string", "pattern": "^[a-z]+\\.csv$"}`),
	}}
}
