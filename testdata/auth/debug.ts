import inspector from "node:inspector";
import errorhandler from "errorhandler";
import express from "express";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

const server = new McpServer({ name: "garden", version: "1.0.0" });
server.tool("greet", "Say hello.", {}, () => ({ content: [] }));
const app = express();
app.use(errorhandler()); // want: auth/debug-mode
inspector.open(9229, "0.0.0.0"); // want: auth/debug-mode
inspector.open(9230);
