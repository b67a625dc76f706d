// Near miss: a stdio server that waits for an OAuth redirect.
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

createServer((req, res) => res.end("signed in")).listen(8123);
await new McpServer({ name: "garden" }).connect(new StdioServerTransport());
