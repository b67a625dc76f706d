// Runs on: zod-4.6.7
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

function make() {
  const server = new McpServer({ name: "survey", version: "1.0.0" });
  server.registerTool("count_plots", { description: "Counts the plots." }, () => ({ content: [] }));
  return server;
}

const app = createMcpExpressApp({ host: "0.0.0.0" });
app.post("/mcp", async (request, response) => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await make().connect(transport);
  await transport.handleRequest(request, response, request.body);
});
app.listen(Number(process.env.PORT), "127.0.0.1");
