import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import express from "express";

const app = express();
app.use((req, res, next) => {
  const [, body] = req.headers.authorization.split(".");
  const claims = JSON.parse(Buffer.from(body, "base64url").toString());
  if (claims.exp < Date.now() / 1000) return res.sendStatus(401); // want: auth/unverified-token
  next();
});
await new McpServer({ name: "garden" }).connect(new StreamableHTTPServerTransport({}));
app.listen(3000);
