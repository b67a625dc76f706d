import express from "express";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";

console.error(JSON.stringify(process.env)); // want: auth/logged-credential
console.error(Object.keys(process.env), process.env.REGION);

function debugRequests(req, res, next) {
  if (process.env.DEBUG) console.log(req.headers.authorization); // want: auth/insecure-switch
  next();
}
function noteRequests(req, res, next) {
  const [scheme] = req.headers.authorization.split(" ");
  console.log(`scheme: ${scheme}`);
  console.log(`header: ${req.headers.authorization}`); // want: auth/logged-credential
  next();
}

const app = express();
app.use(debugRequests);
app.use(noteRequests);
app.get("/sse", (req, res) => new McpServer({ name: "garden" }).connect(new SSEServerTransport("/messages", res)));
