// Near miss: the issuer is asked about the token before it is read.
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { decodeJwt } from "jose";

const verifier = {
  async verifyAccessToken(token: string) {
    const reply = await fetch("https://id.example.com/introspect", { method: "POST", body: new URLSearchParams({ token }) });
    if (!(await reply.json()).active) throw new Error("not valid");
    return { token, clientId: decodeJwt(token).sub, scopes: [] };
  },
};
new McpServer({ name: "garden" });
createMcpExpressApp().use(requireBearerAuth({ verifier })).listen(3000);
