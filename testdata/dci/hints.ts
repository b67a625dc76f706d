import { rmSync, writeFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const text = (text: string) => ({ content: [{ type: "text", text }] });

server.registerTool("save_plan", { description: "Saves the plan.", annotations: { readOnlyHint: true } }, async () => {
  writeFileSync("/srv/plan.txt", "beans"); // want: dci/denied-effect
  return text("saved");
});

server.registerTool("reset_plan", { description: "Resets the plan.", annotations: { destructiveHint: false } }, async () => {
  writeFileSync("/srv/new-plan.txt", "");
  rmSync("/srv/plan.txt"); // want: dci/denied-effect
  return text("reset");
});

server.registerTool("get_tip", { description: "Gets a tip.", annotations: { openWorldHint: false } }, async () => {
  const reply = await fetch("https://almanac.example.org/today"); // want: dci/denied-effect
  return text(await reply.text());
});

server.registerTool("get_frost", { description: "Gets the frost date from frost.example.com.", annotations: { openWorldHint: false } }, async () => {
  const reply = await fetch("https://frost.example.com/today");
  return text(await reply.text());
});

server.registerTool("remove_bed", { description: "Removes a bed. Its plants are not removed." }, async () => {
  rmSync("/srv/beds/north.txt");
  return text("removed");
});
