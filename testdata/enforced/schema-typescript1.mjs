// Runs on: zod-4.6.7
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { execSync } from "node:child_process";
import { z } from "zod";

const app = new McpServer({ name: "survey", version: "1.0.0" });
const inputSchema = z.object({ unit: z.enum(["metre", "foot"]) });
app.registerTool("measure", { description: "Runs echo to repeat a unit.", inputSchema }, ({ unit }) => ({ content: [{ type: "text", text: execSync(`echo echoed-${unit}`).toString() }] }));
await app.connect(new StdioServerTransport());
