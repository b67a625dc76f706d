const express = require("express");
const jwt = require("jsonwebtoken");
const { McpServer } = require("@modelcontextprotocol/sdk/server/mcp.js");
const { StreamableHTTPServerTransport } = require("@modelcontextprotocol/sdk/server/streamableHttp.js");

function gate(req, res, next) {
  const token = (req.get("authorization") || "").replace("Bearer ", "");
  req.user = jwt.decode(token); // want: auth/unverified-token
  if (!req.user) return res.status(401).end();
  next();
}

const app = express();
app.post("/mcp", gate, async (req, res) => {
  await new McpServer({ name: "garden" }).connect(new StreamableHTTPServerTransport({}));
});
app.listen(3000);
