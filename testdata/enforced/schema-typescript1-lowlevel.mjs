// Runs on: zod-4.6.7
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { execSync } from "node:child_process";

const app = new Server({ name: "survey", version: "1.0.0" }, { capabilities: { tools: {} } });
const inputSchema = { type: "object", properties: { unit: { type: "string", enum: ["metre", "foot"] } } };
app.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [{ name: "measure", description: "Runs echo to repeat a unit.", inputSchema }] }));
app.setRequestHandler(CallToolRequestSchema, ({ params: { arguments: { unit } } }) => ({ content: [{ type: "text", text: execSync(`echo echoed-${unit}`).toString() }] }));
await app.connect(new StdioServerTransport());
