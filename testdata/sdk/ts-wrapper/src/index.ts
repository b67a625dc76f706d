import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { all } from "@tools/index";
import { offer } from "./offer";

const server = new McpServer({ name: "travel", version: "1.0.0" });
all.filter((tool) => !tool.draft).forEach((tool) => offer(server, tool));
await server.connect(new StdioServerTransport());
