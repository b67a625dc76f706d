import { randomUUID } from "node:crypto";
import express from "express";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

const server = new McpServer({ name: "garden", version: "1.0.0" });
server.tool("greet", "Say hello.", {}, () => ({ content: [] }));
const app = express();
app.get("/authorize", (req, res) => {
  if (!["https://example.com/done"].includes(req.query.redirect_uri)) return res.status(400).end();
  res.redirect(`${req.query.redirect_uri}?code=${randomUUID()}`);
});
