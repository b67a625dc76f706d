import express from "express";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";

/**
 * @example {
 *   "refresh_token": "q7Lw2Zr9Xk4Vb1Nm8Td3"
 * }
 */
const clientSecret = "h3Xn8QwT5rZk2Vb7LmD4"; // want: auth/literal-credential
const cacheKey = "h9Xn1QwT2rZk3Vb4LmD5";
const settings = { apiKey: process.env.SEEDS_API_KEY, region: "eu" };
console.error("settings", settings); // want: auth/logged-credential
console.error("region", settings.region, Boolean(settings.apiKey));

const server = new McpServer({ name: "garden" });
server.tool("relay", ({ authInfo }) =>
  fetch("https://seeds.example.com/", { headers: { Authorization: `Bearer ${authInfo.token}` } }), // want: auth/token-passthrough
);
server.tool("own", ({ authInfo }) => fetch("https://seeds.example.com/", { headers: { "X-Key": settings.apiKey, "X-User": authInfo.clientId } }));
server.tool("configured", (extra) => fetch("https://seeds.example.com/", { headers: { "X-Key": extra.request.config.apiKey } }));
server.tool("traced", ({ requestInfo }) => fetch("https://seeds.example.com/", { headers: { "X-Trace": requestInfo.headers[process.env.TRACE] } }));
server.tool("query", () => fetch(`https://seeds.example.com/?key=${encodeURIComponent(settings.apiKey)}`)); // want: auth/credential-in-url

express().get("/sse", (req, res) => {
  console.log(req.headers.authorization); // want: auth/logged-credential
  if (req.query.token !== process.env.ACCESS) return res.sendStatus(401); // want: auth/credential-in-url
  server.connect(new SSEServerTransport("/messages", res));
});
