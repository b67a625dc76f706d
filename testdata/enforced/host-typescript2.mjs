// Runs on: typescript-2
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import http from "node:http";

function make() {
  const server = new McpServer({ name: "survey", version: "1.0.0" });
  server.registerTool("count_plots", { description: "Counts the plots." }, () => ({ content: [] }));
  return server;
}

const serve = toNodeHandler(createMcpHandler(make));
http.createServer(serve).listen(Number(process.env.PORT), "127.0.0.1");
