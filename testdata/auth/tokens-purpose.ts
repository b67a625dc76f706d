import express from "express";
import jwt from "jsonwebtoken";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";

const key = process.env.KEY!;
const app = express();
app.get("/approve", (req, res) => {
  const claims = jwt.verify(req.cookies.approval, key);
  res.send(claims.typ === "approval");
});
app.get("/beds", (req, res) => {
  const claims = jwt.verify(req.headers.authorization, key); // want: auth/unchecked-claim
  res.send(claims.typ === "access");
});
app.get("/sse", (req, res) => {
  jwt.verify(req.headers.authorization, key, { audience: "garden", issuer: "https://id.example.com" });
  new McpServer({ name: "garden" }).connect(new SSEServerTransport("/messages", res));
});
