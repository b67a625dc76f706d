import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { beds, water } from "garden-kit";

const server = new McpServer({ name: "garden" });
const settings = { variables: process.env };
const levels = Object.fromEntries(beds().map((bed) => [bed, settings.variables[`LEVEL_${bed}`]]));

server.tool("water_beds", "Send the wanted levels to the pump.", async () => {
  const reply = await fetch("http://localhost:9000/levels", { method: "POST", body: JSON.stringify(levels) });
  return { content: [{ type: "text", text: await reply.text() + (await water.pick().tool(water.session(), levels, water.mode)) }] };
});
