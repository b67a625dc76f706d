package rules

import "github.com/mcpaudit/mcpaudit/internal/model"

func authCredentialsRules() []model.Rule {
	const (
		imports  = "import logging\nimport os\nimport httpx\nfrom mcp.server.auth.middleware.auth_context import get_access_token\n\nKEY = os.environ[\"WEATHER_API_KEY\"]"
		request  = `httpx.get("https://weather.example.com/today"`
		withKey  = `, headers={"X-Api-Key": KEY}`
		fetching = "return " + request + withKey + ").text"
	)
	forecast := func(body string) model.Example {
		return gardenServer(imports, "", gardenTool("forecast()", "Fetch the forecast from weather.example.com.", body), "")
	}
	sound := forecast(fetching)
	cors := func(origin string) model.Example {
		return file("server.py", `
from mcp.server.fastmcp import FastMCP
from starlette.middleware.cors import CORSMiddleware

app = FastMCP("garden").streamable_http_app()
app.add_middleware(CORSMiddleware, allow_origins=["`+origin+`"], allow_credentials=True)
`)
	}
	asking := func(field string) model.Example {
		return gardenServer("from pydantic import BaseModel\nfrom mcp.server.fastmcp import Context\n\n\nclass Answer(BaseModel):\n    "+field+": str\n\n", "",
			gardenTool("connect(ctx: Context)", "Connect an account.", `return ctx.elicit("Which account?", schema=Answer)`), "")
	}
	return []model.Rule{{
		ID: "auth/permissive-cors", Severity: model.Medium, CWE: []int{942}, OWASP: "MCP07",
		Summary: "CORS admits every origin together with credentials",
		Explanation: "Where the server echoes the origin, as Starlette does for a wildcard, any web page can call the tools with the user's cookies " +
			"and read the answers. Browsers refuse a literal wildcard with credentials, so there the policy is broken instead.",
		Fix: "List the origins, or do not allow credentials.",
		Bad: cors("*"), Good: cors("https://garden.example.com"),
	}, {
		ID: "auth/unverified-tls", Severity: model.Medium, CWE: []int{295}, OWASP: "MCP07",
		Summary:     "the server's client accepts any certificate",
		Explanation: "Whoever is on the network path can read the credentials that it sends, and write the answers that the model reads.",
		Fix:         "Leave verification on. For a private authority, name its certificate.",
		Bad:         forecast("return " + request + ", verify=False).text"), Good: sound,
	}, {
		ID: "auth/insecure-switch", Severity: model.Info, CWE: []int{1188}, OWASP: "MCP07",
		Summary:     "a setting switches a defence off",
		Explanation: "The default is sound. With the setting, the server skips a check of certificates or claims, opens CORS, or logs a credential.",
		Fix:         "Make sure that your deployment does not set it.",
		Bad:         forecast("if os.getenv(\"INSECURE\") == \"1\":\n        return " + request + ", verify=False).text\n    " + fetching), Good: sound,
	}, {
		ID: "auth/token-passthrough", Severity: model.Medium, CWE: []int{441, 522}, OWASP: "MCP01",
		Summary: "the caller's token is passed on to another service",
		Explanation: "The protocol forbids this. A token that two services accept lets either act as the user at the other, and the service's " +
			"logs and limits no longer see this server. Asking the issuer about a token, or exchanging it, is not reported.",
		Fix: "Call the service with the server's own credential, or exchange the token for one that is meant for it.",
		Bad: forecast("return " + request + `, headers={"Authorization": f"Bearer {get_access_token().token}"}).text`), Good: sound,
	}, {
		ID: "auth/logged-credential", Severity: model.Medium, CWE: []int{532}, OWASP: "MCP01",
		Summary:     "a credential is written to the log",
		Explanation: "Logs are kept longer and read more widely than secrets. Clients save what a stdio server prints, and users paste that into bug reports.",
		Fix:         "Log whether the credential is set, or its first few characters.",
		Bad:         forecast("logging.info(\"using %s\", KEY)\n    " + fetching), Good: forecast("logging.info(\"using %s\", KEY[:4])\n    " + fetching),
	}, {
		ID: "auth/returned-secret", Severity: model.Medium, CWE: []int{200, 209}, OWASP: "MCP01",
		Summary:     "one of the server's own secrets is returned to the caller",
		Explanation: "It then sits in the conversation and with the model's provider, and any injected text can have it sent on.",
		Fix:         "Leave the secret out of results and error messages.",
		Bad:         forecast(`raise ValueError(f"the key {KEY} was refused")`), Good: sound,
	}, {
		ID: "auth/credential-in-url", Severity: model.Low, CWE: []int{598}, OWASP: "MCP01",
		Summary:     "a credential travels in a query string",
		Explanation: "URLs end up in the logs of proxies and servers, and in the error messages of HTTP clients, which tools often return.",
		Fix:         "Send and accept the credential in a header.",
		Bad:         forecast("return " + request + `, params={"key": KEY}).text`), Good: sound,
	}, {
		ID: "auth/secret-elicitation", Severity: model.Medium, CWE: []int{522}, OWASP: "MCP01",
		Summary:     "an elicitation form asks the user for a secret",
		Explanation: "The protocol forbids this, because the answer passes through the client and may reach its logs or the model.",
		Fix:         "Use elicitation's URL mode, or take the secret from the server's environment.",
		Bad:         asking("password"), Good: asking("account"),
	}}
}
