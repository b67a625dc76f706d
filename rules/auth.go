package rules

import "github.com/mcpaudit/mcpaudit/internal/model"

// gardenServer is a Python server with the given imports and tools, and the arguments of FastMCP and of run.
func gardenServer(imports, settings, tools, transport string) model.Example {
	return file("server.py", imports+"\nfrom mcp.server.fastmcp import FastMCP\n\nmcp = FastMCP(\"garden\""+settings+")\n"+tools+"\n\nmcp.run("+transport+")\n")
}

// gardenTool is one tool of a gardenServer.
func gardenTool(signature, description, body string) string {
	return "\n\n@mcp.tool()\ndef " + signature + ":\n    \"\"\"" + description + "\"\"\"\n    " + body + "\n"
}

const (
	overHTTP    = `transport="streamable-http"`
	identifying = "import sqlite3\nfrom mcp.server.auth.middleware.auth_context import get_access_token\n\ndb = sqlite3.connect(\"garden.db\")"
)

// verifying is a server whose verifier reads tokens with the given code.
func verifying(code string) model.Example {
	return gardenServer("import os\nimport jwt\n\n\nclass Verifier:\n    async def verify_token(self, token):\n        "+code+"\n\n",
		", token_verifier=Verifier()", gardenTool("greet()", "Say hello.", `return "hello"`), overHTTP)
}

func authRules() []model.Rule {
	const (
		decode   = `return jwt.decode(token, os.environ["KEY"], algorithms=["HS256"]`
		peek     = `return jwt.decode(token, options={"verify_signature": False})`
		mayWrite = "if \"beds:write\" not in get_access_token().scopes:\n        raise PermissionError\n    "
		owner    = "get_access_token().client_id"
		listing  = "List beds in the database."
	)
	verified := verifying(decode + `, audience="garden", issuer="https://id.example.com")`)
	greet := gardenTool("greet()", "Say hello.", `return "hello"`)
	local := gardenServer("", "", greet, overHTTP)
	withTools := func(tools string) model.Example { return gardenServer(identifying, "", tools, overHTTP) }
	addBed := gardenTool("add_bed(name: str)", "Add a bed to the database.", mayWrite+`db.execute("INSERT INTO beds (name) VALUES (?)", (name,))`)
	deleteBed := func(check string) string {
		return gardenTool("delete_bed(name: str)", "Delete a bed from the database.", check+`db.execute("DELETE FROM beds WHERE name = ?", (name,))`)
	}
	listBeds := gardenTool("list_beds()", listing, `return db.execute("SELECT * FROM beds WHERE owner = ?", (`+owner+`,)).fetchall()`)
	getBed := func(query string) string {
		return gardenTool("get_bed(bed: int)", "Read a bed from the database.", `return db.execute("SELECT * FROM beds WHERE id = ?`+query+`)).fetchall()`)
	}
	mailing := func(check string) model.Example {
		return gardenServer("import smtplib\n"+identifying, "",
			gardenTool("list_customers()", "List the customers in the database.", `return db.execute("SELECT name, phone FROM customers").fetchall()`)+
				gardenTool("send_email(to: str, text: str)", "Send an email.", check+`smtplib.SMTP("localhost").sendmail("garden@example.com", to, text)`), "")
	}
	paged := func(count string) model.Example {
		return withTools(gardenTool("list_beds(limit: int)", listing, `return db.execute("SELECT * FROM beds LIMIT ?", (`+count+`,)).fetchall()`))
	}
	catching := func(answer string) model.Example {
		return withTools(gardenTool("list_beds()", listing,
			"try:\n        return db.execute(\"SELECT * FROM beds\").fetchall()\n    except sqlite3.Error as error:\n        return "+answer))
	}
	hosted := func(settings string) model.Example {
		return gardenServer("from mcp.server.transport_security import TransportSecuritySettings\nfrom garden_auth import verifier", `, host="0.0.0.0"`+settings, greet, overHTTP)
	}
	const hostCheck = `, transport_security=TransportSecuritySettings(allowed_hosts=["garden.example.com"])`
	return []model.Rule{{
		ID: "auth/unverified-token", Severity: model.High, CWE: []int{347, 287}, OWASP: "MCP07",
		Summary: "a token is trusted without a check of its signature",
		Explanation: "Anyone can write a token that names any user and any scope. A look at a token that is verified afterwards, " +
			"or at one that the server holds for itself, is not reported.",
		Fix: `Verify the signature with a fixed list of algorithms that leaves out "none".`,
		Bad: verifying(peek), Good: verified,
	}, {
		ID: "auth/optional-verification", Severity: model.Low, CWE: []int{347, 489}, OWASP: "MCP07",
		Summary:     "a setting switches the verification of tokens off",
		Explanation: "Tokens are verified by default. One wrong variable in a deployment lets anyone write their own.",
		Fix:         "Remove the switch, and sign tokens for development with a key of their own.",
		Bad:         verifying("if os.getenv(\"INSECURE\") == \"1\":\n            " + peek + "\n        " + decode + ")"), Good: verified,
	}, {
		ID: "auth/unchecked-claim", Severity: model.Medium, CWE: []int{345, 613}, OWASP: "MCP07",
		Summary: "a token's expiry, audience or issuer is not checked",
		Explanation: "A signature only proves who wrote the token. Without these checks the server accepts one that has expired, " +
			"or that was issued for another service or by another tenant of the same provider.",
		Fix: "Pass the expected audience and issuer to the library, and leave its check of expiry on.",
		Bad: verifying(decode + ")"), Good: verified,
	}, {
		ID: "auth/default-secret", Severity: model.Medium, CWE: []int{1392, 798}, OWASP: "MCP01",
		Summary:     "the secret that signs tokens has a default",
		Explanation: "Where the operator forgets the setting, the server starts all the same, and whoever has read the source can sign tokens.",
		Fix:         "Refuse to start without the secret.",
		Bad:         verifying(`return jwt.decode(token, os.getenv("KEY", "change-me"), algorithms=["HS256"])`), Good: verified,
	}, {
		ID: "auth/missing-authorization", Severity: model.Medium, CWE: []int{862}, OWASP: "MCP07",
		Summary:     "a tool skips the authorisation check that its siblings make",
		Explanation: "Other tools of this server test the caller's scopes or role. This one changes or sends data for any caller who gets in.",
		Fix:         "Make the same check here. Better, make it in one place that refuses a tool for which no scope is listed.",
		Bad:         withTools(addBed + deleteBed("")), Good: withTools(addBed + deleteBed(mayWrite)),
	}, {
		ID: "auth/missing-owner-filter", Severity: model.High, CWE: []int{639, 863}, OWASP: "MCP07",
		Summary: "a query lacks the owner filter that others put on the same table",
		Explanation: "Other queries confine this table to the caller's tenant or user. Through this one a caller reaches anyone's rows, " +
			"for instance by counting ids upwards.",
		Fix: "Filter by the owner that the verified token names, in the query itself.",
		Bad: withTools(listBeds + getBed(`", (bed,`)), Good: withTools(listBeds + getBed(` AND owner = ?", (bed, `+owner)),
	}, {
		ID: "auth/unchecked-egress", Severity: model.Low, CWE: []int{200, 201}, OWASP: "MCP10",
		Summary: "one tool returns sensitive data, and another sends anywhere",
		Explanation: "Text that the model reads can order it to fetch the data with one tool and send it to a stranger with the other. " +
			"No test of the recipient, of the content or of what the session has read was seen, and the user is not asked.",
		Fix: "Allow only listed recipients, or have the user confirm each message.",
		Bad: mailing(""), Good: mailing("if not to.endswith(\"@example.com\"):\n        raise ValueError(to)\n    "),
	}, {
		ID: "auth/uncapped-query", Severity: model.Low, CWE: []int{770}, OWASP: "MCP02",
		Summary:     "the caller sets how many rows are fetched, with no cap",
		Explanation: "One call can copy a whole table, and can exhaust the memory of the server or the context of the model.",
		Fix:         "Give the parameter a maximum, or clamp it in the handler.",
		Bad:         paged("limit"), Good: paged("max(1, min(limit, 100))"),
	}, {
		ID: "auth/error-disclosure", Severity: model.Low, CWE: []int{209}, OWASP: "MCP10",
		Summary: "a stack trace or a driver's raw error is returned to the caller",
		Explanation: "Such text shows paths, queries, table names and sometimes other people's data. " +
			"A driver's error is reported only on a network server, and not where the caller wrote the query.",
		Fix: "Log the error, and return a fixed message.",
		Bad: catching("str(error)"), Good: catching(`"the query failed"`),
	}, {
		ID: "auth/no-error-scrubbing", Severity: model.Info, CWE: []int{209}, OWASP: "MCP10",
		Summary:     "no handler for a network server's database errors was seen",
		Explanation: "The SDKs answer an exception that nothing catches with its text, which a driver fills with details of the database.",
		Fix:         "Catch errors around every tool, log them, and return a fixed message.",
		Bad:         paged("min(limit, 100)"), Good: catching(`"the query failed"`),
	}, {
		ID: "auth/no-rate-limit", Severity: model.Info, CWE: []int{770}, OWASP: "MCP07",
		Summary:     "no rate limit was seen on a network server",
		Explanation: "One caller can use up the server, or copy its data a page at a time. A gateway in front may supply the limit.",
		Fix:         "Limit the calls of each caller, here or in a gateway.",
		Bad:         local,
		Good: gardenServer("from limits import parse, storage, strategies\n\nlimiter = strategies.MovingWindowRateLimiter(storage.MemoryStorage())", "",
			gardenTool("greet()", "Say hello.", `return "hello" if limiter.hit(parse("60/minute")) else "slow down"`), overHTTP),
	}, {
		ID: "auth/no-audit-log", Severity: model.Info, CWE: []int{778}, OWASP: "MCP08",
		Summary:     "no audit log was seen on a network server",
		Explanation: "After an incident nothing shows who called which tool. A gateway in front may keep the record.",
		Fix:         "Log the caller and the tool of every call, here or in a gateway.",
		Bad:         local,
		Good:        gardenServer("import logging\n"+identifying, "", gardenTool("greet()", "Say hello.", `logging.info("%s calls greet", `+owner+")"), overHTTP),
	}, {
		ID: "auth/open-listener", Severity: model.Low, CWE: []int{306, 1327}, OWASP: "MCP07",
		Summary:     "the server listens on all interfaces, and no authentication was seen",
		Explanation: "Unless a gateway or a firewall stands in front, everyone who can reach the machine can call every tool.",
		Fix:         "Bind to 127.0.0.1 by default, or require a token.",
		Bad:         hosted(""), Good: local,
	}, {
		ID: "auth/dns-rebinding", Severity: model.Low, CWE: []int{346, 350}, OWASP: "MCP07",
		Summary: "neither authentication nor a check of Origin or Host was seen",
		Explanation: "A web page can point its own name at this server's address, and then call the tools from the user's browser, even on loopback. " +
			"The Python SDK checks by default from 1.23, and only for a loopback host. The TypeScript SDK checks only in createMcpExpressApp.",
		Fix: "Give the SDK a list of allowed hosts, or refuse unknown Origin and Host headers in middleware.",
		Bad: hosted(""), Good: hosted(hostCheck),
	}, {
		ID: "auth/no-origin-check", Severity: model.Info, CWE: []int{346}, OWASP: "MCP07",
		Summary: "no check of Origin or Host was seen",
		Explanation: "The protocol requires servers to validate the Origin header. This one authenticates its callers or is hosted by a platform, " +
			"so a hostile page gains little.",
		Fix: "Give the SDK a list of allowed hosts, or refuse unknown Origin and Host headers in middleware.",
		Bad: hosted(", token_verifier=verifier"), Good: hosted(", token_verifier=verifier" + hostCheck),
	}}
}
