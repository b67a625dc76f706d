// Runs on: typescript-2
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const done = () => ({ content: [] });
const plots = {
  id: "com.example/plots",
  setup(context) {
    context.mcp.registerTool("area", { description: "Gives a plot's area.", inputSchema: z.object({ width: z.number().describe("Across.") }) }, done);
  },
};
const app = new McpServer({ name: "survey", version: "1.0.0" }, { extensions: [plots] });
app.registerTool("fence", { description: "Fences a plot." }, done).update({ description: "Fences a plot. In beta." });
await app.connect(new StdioServerTransport());
