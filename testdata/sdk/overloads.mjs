// Runs on: zod-4.6.7
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const done = () => ({ content: [] });
const app = new McpServer({ name: "survey", version: "1.0.0" });
app.tool("area", { width: z.number() }, done, { description: "The SDK ignores this." });
app.registerTool("fence", { description: "Fences a plot." }, done, "And this.");
await app.connect(new StdioServerTransport());
