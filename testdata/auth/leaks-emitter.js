import { EventEmitter } from "node:events";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

class Sprinkler extends EventEmitter {
  token = process.env.SPRINKLER_TOKEN;
  on(event, listener) {
    return super.on(event, listener);
  }
}
new Sprinkler().on("started", (details) => console.error("started", details));

new McpServer({ name: "garden" }).tool("count_beds", "Counts the beds.", async () => ({ content: [] }));
