import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import express from "express";
import { Hono } from "hono";
import { execSync } from "node:child_process";
import http from "node:http";

new McpServer({ name: "orchard", version: "1.0.0" }).tool("count_trees", "Counts the trees.", () => ({ content: [] }));

const app = express();
app.use((request, response, next) => {
  execSync(`logger ${request.get("x-trace")}`); // want: params/command-injection
  next();
});
app.patch("/rows/:row", (request, response) => {
  execSync(`logger ${request.app.locals.name}`);
  if (!/^\w+$/.test(request.params.row)) return response.sendStatus(400);
  execSync(`du ${request.params.row}`);
  execSync(`logger ${request.body.note}`); // want: params/command-injection
});

new Hono().get("/look", (c) => c.text(execSync(`look ${c.req.query("word")}`))); // want: params/command-injection

http.createServer((request, response) => {
  let body = "";
  request.on("data", (chunk) => (body += chunk));
  request.on("end", () => response.end(execSync(`look ${JSON.parse(body).word}`))); // want: params/command-injection
});
