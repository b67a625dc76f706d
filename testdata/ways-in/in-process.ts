import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import Fastify from "fastify";
import { execSync } from "node:child_process";
import { z } from "zod";

const api = Fastify();
api.post("/size", (request) => execSync(`du ${request.body.row}`)); // want: params/command-injection

new McpServer({ name: "orchard", version: "1.0.0" }).tool("row_size", "Runs du to give the size of a row's folder.", { row: z.string() }, ({ row }) =>
  api.inject({ method: "POST", url: "/size", payload: { row } }),
);
