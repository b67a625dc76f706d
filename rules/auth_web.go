package rules

import "github.com/mcpaudit/mcpaudit/internal/model"

func authWebRules() []model.Rule {
	greet := gardenTool("greet()", "Say hello.", `return "hello"`)
	authorising := func(check string) model.Example {
		return gardenServer("import secrets\nfrom starlette.responses import RedirectResponse", "", greet+"\n\n@mcp.custom_route(\"/authorize\", methods=[\"GET\"])\n"+
			"async def authorize(request):\n    address = request.query_params[\"redirect_uri\"]\n    "+check+
			"return RedirectResponse(f\"{address}?code={secrets.token_hex()}\")\n", overHTTP)
	}
	dashboard := func(options string) model.Example {
		return gardenServer("import flask", "", greet+"\n\nflask.Flask(\"garden\").run("+options+")", "")
	}
	return []model.Rule{{
		ID: "auth/open-redirect", Severity: model.Medium, CWE: []int{601}, OWASP: "MCP07",
		Summary: "an authorisation code goes to any redirect address",
		Explanation: "A route of the OAuth flow sends the browser, with a fresh code, to an address that the request names. " +
			"Whoever writes the link that a user follows gets that user's token.",
		Fix:  "Compare redirect_uri with the addresses that the client has registered, exactly.",
		Bad:  authorising(""),
		Good: authorising("if address not in (\"https://example.com/done\",):\n        raise PermissionError\n    "),
	}, {
		ID: "auth/debug-mode", Severity: model.Info, CWE: []int{489}, OWASP: "MCP07",
		Summary: "a web app or a debugger is left open for development",
		Explanation: "Debug pages show source and stack to whoever causes an error. It is medium where they have a console, " +
			"or where a debugger listens on all interfaces, since both run the visitor's code.",
		Fix: "Leave debugging off unless the operator asks for it.",
		Bad: dashboard("debug=True"), Good: dashboard("port=8050"),
	}}
}
