// Near miss: loopback, with a test of Origin by hand before it is echoed.
import express from "express";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";

const app = express();
app.use((req, res, next) => {
  const from = req.headers.origin;
  if (from && from !== "http://localhost:3000") return res.sendStatus(403);
  res.header("Access-Control-Allow-Origin", from || "http://localhost");
  res.header("Access-Control-Allow-Credentials", "true");
  next();
});
app.get("/sse", (req, res) => new McpServer({ name: "garden" }).connect(new SSEServerTransport("/messages", res)));
app.listen(3000, process.env.HOST ?? "127.0.0.1");
