import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "paint", version: "1.0.0" });
const reply = (value) => ({ content: [{ type: "text", text: String(value) }] });
const metres = z.number().positive();

server.tool("finishes", async () => reply("matt, gloss"));

server.tool("primaries", "List the primary colours.", async () => reply("red, yellow, blue"));

server.tool("mix", { colours: z.array(z.string()).min(2) }, async ({ colours }) => reply(colours.join("-")));

server.tool(
  "litres",
  ["Work out the paint for a wall.", "One litre covers ten square metres."].join("\n"),
  {
    width: metres.describe("Width in metres"),
    height: metres.describe("Height in metres").optional(),
    coats: z.number().int().default(2).describe("How many coats"),
    finish: z.enum(["matt", "gloss"]).nullable(),
    note: z.string().nullish(),
  },
  { readOnlyHint: true, title: "Paint needed" },
  async ({ width, height = 2.5, coats }) => reply((width * height * coats) / 10),
);

await server.connect(new StdioServerTransport());
