// Runs on: typescript-2
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { execSync } from "node:child_process";
import { z } from "zod";

const app = new McpServer({ name: "survey", version: "1.0.0" });
const inputSchema = z.object({ unit: z.enum(["metre", "foot"]) });
app.registerTool("measure", { description: "Runs echo to repeat a unit.", inputSchema }, ({ unit }) => ({ content: [{ type: "text", text: execSync(`echo echoed-${unit}`).toString() }] }));
await app.connect(new StdioServerTransport());
