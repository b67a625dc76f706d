import { randomUUID } from "node:crypto";
import express from "express";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

const server = new McpServer({ name: "garden", version: "1.0.0" });
server.tool("greet", "Say hello.", {}, () => ({ content: [] }));
const app = express();
app.get("/authorize", (req, res) => {
  if (!req.query.redirect_uri) return res.status(400).end();
  const back = new URL(req.query.redirect_uri);
  back.searchParams.set("code", randomUUID());
  res.redirect(back.toString()); // want: auth/open-redirect
});
app.get("/login", (req, res) => res.redirect(`https://example.com/login?state=${req.query.state}`));
