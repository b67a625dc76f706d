package auth_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

func TestFixtures(t *testing.T) { audittest.Run(t, "../../testdata/auth", "auth/") }

func TestFixturesInCommentsExist(t *testing.T) {
	audittest.NamedFixtures(t, func(name string) string { return "../../testdata/auth/" + name })
}

const (
	pythonServer = `
import logging, time
from fastmcp import FastMCP
from fastmcp.server.dependencies import get_access_token
from fastmcp.server.middleware import Middleware
mcp = FastMCP("garden")
%s
@mcp.tool
def greet():
    return "hello"
mcp.run(transport="http")
`
	nodeServer = `
import express from "express";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
const app = express(), server = new McpServer({ name: "garden" });
%s
server.tool("greet", () => ({ content: [] }));
app.post("/mcp", () => server.connect(new StreamableHTTPServerTransport({})));
`
	bucket = `
class Bucket(Middleware):
    def __init__(self):
        self.tokens, self.last = 10.0, time.monotonic()
    async def on_call_tool(self, context, call_next):
        now = time.monotonic()
        self.tokens, self.last = min(10, self.tokens + now - self.last), now
        if self.tokens < 1:
            raise RuntimeError("wait")
        self.tokens -= 1
        return await call_next(context)
`
	recorder = `
class Recorder(Middleware):
    async def on_call_tool(self, context, call_next):
        try:
            logging.%s("%%s", context.message.name)
            return await call_next(context)
        except Exception:
            logging.error("%%s failed", context.message.name)
            raise
mcp.add_middleware(Recorder())
`
)

// An info finding that is surplus fails no fixture, so these read the table.
func TestDefencesTable(t *testing.T) {
	logAt := func(level string) string {
		return strings.ReplaceAll(strings.Replace(recorder, "%s(", level+"(", 1), "%%", "%")
	}
	for _, c := range []struct{ name, file, code, defence, want string }{
		{"any token of the right length", "server.ts", `app.use((req, res, next) => { if (req.headers.authorization.length !== 32) return res.sendStatus(401); next(); });`, "authentication", "not seen"},
		{"any token will do", "server.ts", `app.use((req, res, next) => { if (!req.headers.authorization) return res.sendStatus(401); next(); });`, "authentication", "not seen"},
		{"token compared", "server.ts", `app.use((req, res, next) => {
			if (req.headers.authorization !== process.env.DOOR_TOKEN) { res.status(403).json({ error: "Forbidden" }); return; } next(); });`, "authentication", "seen"},
		{"origin among some", "server.ts", `app.use((req, res, next) => {
			if (!["https://example.com"].some((site) => req.headers.origin === site)) return res.sendStatus(403); next(); });`, "origin check", "seen"},
		{"token bucket", "server.py", bucket + "mcp.add_middleware(Bucket())", "rate limit", "seen"},
		{"bucket never made", "server.py", bucket, "rate limit", "not seen"},
		{"library middleware", "server.py", "from fastmcp.server.middleware.rate_limiting import RateLimitingMiddleware as R\nmcp.add_middleware(R())", "rate limit", "seen"},
		{"slowapi", "server.py", "from slowapi.middleware import SlowAPIMiddleware\nmcp.http_app().add_middleware(SlowAPIMiddleware)", "rate limit", "seen"},
		{"fixed window", "server.ts", `const hits = new Map();
			app.use((req, res, next) => { const n = (hits.get(req.ip) ?? 0) + 1; hits.set(req.ip, n); if (n > 60) return res.sendStatus(429); next(); });`, "rate limit", "seen"},
		{"limiter never mounted", "server.ts", `import limit from "express-rate-limit"; const limiter = limit({});`, "rate limit", "not seen"},
		{"limiter on a route", "server.ts", `import limit from "express-rate-limit"; app.post("/", limit({}), () => {});`, "rate limit", "seen"},
		{"another service's limit", "server.ts", `server.tool("a", async () => { const reply = await fetch("https://example.com");
			if (reply.status === 429) throw new Error("rate limit exceeded"); });`, "rate limit", "not seen"},
		{"paging with a deadline", "server.ts", `server.tool("a", () => { const now = Date.now(); let pageCount = 0;
			while (more()) { if (pageCount++ >= 9) return { content: [] }; } });`, "rate limit", "not seen"},
		{"limiter of rows", "server.ts", `import { RowLimiter } from "rows"; server.tool("a", () => {
			if (all().length === 1) { if (RowLimiter.cap()) throw new Error("x"); return; } });`, "rate limit", "not seen"},
		{"cache", "server.ts", `const cache = new Map(); server.tool("a", () => { cache.set(Date.now(), 1); if (cache.size > 9) return; });`, "rate limit", "not seen"},

		{"recording middleware", "server.py", logAt("info"), "audit log", "seen"},
		{"debug and failure logs", "server.py", logAt("debug"), "audit log", "not seen"},
		{"morgan", "server.ts", `import morgan from "morgan"; app.use(morgan("combined"));`, "audit log", "seen"},
		{"audit file", "server.ts", `import fs from "node:fs";
			app.use((req, res, next) => { fs.appendFileSync("audit.log", req.body.params.name); next(); });`, "audit log", "seen"},
		{"log of refusals", "server.ts", `app.use((req, res, next) => {
			if (!req.headers.authorization) { console.warn(req.ip); return res.sendStatus(401); } next(); });`, "audit log", "not seen"},
		{"log of sessions", "server.ts", `app.get("/", (req) => console.log(req.headers["mcp-session-id"]));`, "audit log", "not seen"},

		{"test of a header", "server.ts", `app.use((req, res, next) => {
			if (req.headers.authorization === "Bearer " + process.env.TOKEN) next(); else res.sendStatus(401); });`, "authentication", "seen"},
		{"header that is only read", "server.ts", `app.use((req, res, next) => { if (req.headers.authorization) req.key = 1; next(); });`, "authentication", "not seen"},
		{"CORS alone", "server.ts", `app.use((req, res, next) => { if (req.headers.origin === "https://example.com") res.setHeader("Vary", "Origin"); next(); });`,
			"origin check", "not seen"},
		{"refused origin is no scope", "server.ts", `app.use((req, res, next) => { if (!req.headers.authorization) return res.sendStatus(401);
			if (req.headers.origin !== "https://example.com") return res.sendStatus(403); next(); });`, "scopes", "not seen"},
		{"address of a fetch", "server.ts", `server.tool("a", (extra) => { if (new URL(extra.requestInfo.headers["x-api-url"]).hostname === "localhost") throw new Error("no"); });`,
			"origin check", "not seen"},
	} {
		t.Run(c.name, func(t *testing.T) {
			frame := map[string]string{"server.py": pythonServer, "server.ts": nodeServer}[c.file]
			report := audit(t, audittest.Write(t, map[string]string{c.file: strings.Replace(frame, "%s", c.code, 1)}))
			got := ""
			for _, defence := range report.Servers[0].Defences {
				if defence.Name == c.defence {
					got = defence.State
				}
			}
			if c.defence == "audit log" { // it has a finding and no row
				got = map[bool]string{false: "seen", true: "not seen"}[slices.ContainsFunc(report.Findings, func(f mcpaudit.Finding) bool { return f.Rule == "auth/no-audit-log" })]
			}
			if got != c.want {
				t.Errorf("%s is %q, want %q", c.defence, got, c.want)
			}
		})
	}
}

func TestUnbuiltCheckoutIsStartedAsItsAuthorDoes(t *testing.T) {
	const guard = `app.use((req, res, next) => { if (req.headers.authorization !== process.env.DOOR_TOKEN) return res.sendStatus(401); next(); });`
	report := audit(t, audittest.Write(t, map[string]string{
		"package.json":     `{"name": "shed", "bin": "bin/shed.mjs", "scripts": {"dev": "tsx watch scripts/serve.ts"}}`,
		"scripts/serve.ts": strings.Replace(nodeServer, "%s", guard, 1),
	}))
	if first := report.Servers[0].Defences[0]; first.State != "seen" {
		t.Errorf("%s is %s", first.Name, first.State)
	}
}

func TestPasswordInASampleConfigRejectsNoServer(t *testing.T) {
	const config = `{"mcpServers": {"shed": {"command": "python", "args": ["server.py"], "env": {"DB_PASSWORD": "Tulip7Rake!9q"}}}}`
	const server = "from mcp.server.fastmcp import FastMCP\n\nFastMCP('shed').run()\n"
	for severity, files := range map[mcpaudit.Severity]map[string]string{
		mcpaudit.Medium: {"mcp.json": config, "server.py": server},
		mcpaudit.High:   {"mcp.json": config},
	} {
		findings := audit(t, audittest.Write(t, files)).Findings
		if !slices.ContainsFunc(findings, func(f mcpaudit.Finding) bool { return f.Rule == "auth/literal-credential" && f.Severity == severity }) {
			t.Errorf("no %v credential in %+v", severity, findings)
		}
	}
}

func TestStdioServersAreSpared(t *testing.T) {
	for _, file := range []string{"listener-redirect.ts", "tenants-single-user.py"} {
		report := audit(t, "../../testdata/auth/"+file)
		for _, finding := range report.Findings {
			if strings.HasPrefix(finding.Rule, "auth/") {
				t.Errorf("%s: %s", file, finding.Rule)
			}
		}
		for _, defence := range report.Servers[0].Defences {
			if defence.State == "not seen" {
				t.Errorf("%s: %s is not seen", file, defence.Name)
			}
		}
	}
}

func TestKeyInTestDataRejectsOnlyWhereItIsLinked(t *testing.T) {
	const server = `package main
import (%s"github.com/modelcontextprotocol/go-sdk/mcp")
func main() { mcp.NewServer(&mcp.Implementation{Name: "garden"}, nil).AddTool(&mcp.Tool{Name: "sow", Description: "Sow."}, nil) }
`
	for imported, want := range map[string]mcpaudit.Severity{"": mcpaudit.Medium, `_ "example.com/garden/fixtures";`: mcpaudit.High} {
		report := audit(t, audittest.Write(t, map[string]string{
			"go.mod":             "module example.com/garden\n",
			"main.go":            strings.Replace(server, "%s", imported, 1),
			"cmd/replay/main.go": "package main\nimport _ \"example.com/garden/fixtures\"\nfunc main() {}\n",
			"fixtures/reply.go":  "package fixtures\nconst Reply = \"ghp" + "_r8Kd2Lq9Vx4Tn7Bc1Mz6Hw3Jf5Ys0Pg8Ue2A\"\n",
		}))
		i := slices.IndexFunc(report.Findings, func(f mcpaudit.Finding) bool { return f.Rule == "auth/literal-credential" })
		if i < 0 || report.Findings[i].Severity != want {
			t.Errorf("with the import %q, want a %v credential among %v", imported, want, report.Findings)
		}
	}
}
