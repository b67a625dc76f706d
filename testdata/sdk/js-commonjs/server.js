"use strict";
const mcp_1 = require("@modelcontextprotocol/sdk/server/mcp.js");
const { StdioServerTransport } = require("@modelcontextprotocol/sdk/server/stdio.js");
const tools = require("./tools");

const server = new mcp_1.McpServer({ name: "music", version: "1.0.0" });
Object.entries(tools.byName).forEach(function ([name, tool]) {
  server.tool(name, tool.summary, tool.shape, tool.run);
});
(0, tools.addTempo)(server);
server.connect(new StdioServerTransport());
