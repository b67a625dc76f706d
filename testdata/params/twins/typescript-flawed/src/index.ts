import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import catalogue from "./catalogue.js";
import { label, planner, Plans, restore } from "./files.js";
import * as programs from "./programs.js";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const plans = new Plans("/srv/plans");

function tool(name: string, description: string, run: (value: string) => unknown) {
  server.registerTool(name, { description, inputSchema: { value: z.string() } }, async ({ value }) => ({
    content: [{ type: "text", text: String(await run(value)) }],
  }));
}

tool("disk_use", "Report the size of a folder.", programs.diskUse);
tool("show_change", "Show one change to the plans.", (ref) => programs.git("show", ref));
tool("notify", "Show a reminder.", (title) => programs.notify({ title }));
tool("read_plan", "Read a planting plan.", (name) => plans.read(name));
tool("unpack", "Unpack a bundle of plans.", (name) => plans.unpack(name));
tool("restore", "Restore a saved layout.", restore);
tool("label", "Write a label.", label);
tool("planner", "Describe a planner.", planner);
tool("fetch_seeds", "Fetch a seed list.", (url) => catalogue.fetch(url));
tool("count", "Count the rows of a table.", (table) => catalogue.count(table));
tool("find", "Find a gardener.", (name) => catalogue.find(name));
