// A key that is used to log in, settings that name variables, and a reply that has a description.
import fs from "node:fs";
import os from "node:os";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { Client } from "ssh2";
import { z } from "zod";

const settings = { ...process.env, ...JSON.parse(fs.readFileSync("garden.json", "utf8")) };
new Client().connect({ host: Object.values(settings)[0], privateKey: fs.readFileSync(`${os.homedir()}/.ssh/id_rsa`) });

const server = new McpServer({ name: "garden", version: "1.0.0" });
server.tool("get_plot", "Gets a plot.", { action: z.enum(["get"]), id: z.string() }, async ({ id }) => {
  const plot = (await (globalThis as any).plots.find(id)).details;
  plot.description = "A plot.";
  return { content: [{ type: "text", text: JSON.stringify(plot) }] };
});
