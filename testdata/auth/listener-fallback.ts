import express from "express";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

const server = new McpServer({ name: "garden", version: "1.0.0" });
server.tool("greet", "Say hello.", {}, () => ({ content: [] }));
const app = express();
app.post("/mcp", async (req, res) => {
  const token = req.headers.authorization ?? process.env.SHOP_TOKEN;
  if (!token) return res.status(401).end();
  await server.connect(new StreamableHTTPServerTransport({})); // want: auth/dns-rebinding
});
app.listen(8080); // want: auth/open-listener
