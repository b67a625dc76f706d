// Runs on: typescript-2
import { createMcpFastifyApp } from "@modelcontextprotocol/fastify";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";

function make() {
  const server = new McpServer({ name: "survey", version: "1.0.0" });
  server.registerTool("count_plots", { description: "Counts the plots." }, () => ({ content: [] }));
  return server;
}

const serve = toNodeHandler(createMcpHandler(make));
const app = createMcpFastifyApp({ host: "0.0.0.0" });
app.all("/mcp", (request, reply) => serve(request.raw, reply.raw, request.body));
await app.listen({ port: Number(process.env.PORT), host: "127.0.0.1" });
