package rules

import "github.com/mcpaudit/mcpaudit/internal/model"

func authDefinitionRules() []model.Rule {
	return []model.Rule{{
		ID: "auth/credential-parameter", Severity: model.Low, CWE: []int{522}, OWASP: "MCP01",
		Summary: "a parameter asks the model for a credential",
		Explanation: "To fill this parameter the model must hold the secret. It then sits in the conversation, " +
			"in the client's logs and with the model's provider, and any injected text can ask for it again.",
		Fix:  "Take the credential from the server's environment or from its authorization flow, and drop the parameter.",
		Bad:  toolWithParameter("api_key", `{"type": "string"}`),
		Good: toolWithParameter("max_tokens", `{"type": "integer"}`),
	}}
}

// toolWithParameter returns a saved list whose only tool has one parameter.
func toolWithParameter(name, schema string) model.Example {
	return file("tools.json", `{"tools": [{
  "name": "show_plot",
  "description": "Shows a garden plot.",
  "inputSchema": {"type": "object", "properties": {
    "`+name+`": `+schema+`
  }}
}]}
`)
}
