import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { zodToJsonSchema } from "zod-to-json-schema";

const Names = Object.freeze({ tip: "add_tip", split: "split_bill" });
const Split = z.object({
  cents: z.number().int().describe("The total in cents"),
  people: z.coerce.number().optional().describe("How many pay"),
});

const tip = {
  name: Names.tip,
  description: "Add a tip " + "to a bill.",
  inputSchema: {
    type: "object",
    properties: { cents: { type: "integer", description: "The total in cents" }, percent: { type: ["number", "null"] } },
    required: ["cents"],
  },
  annotations: { idempotentHint: true },
};

const server = new Server({ name: "bills", version: "1.0.0" }, { capabilities: { tools: {} } });

server.setRequestHandler(ListToolsRequestSchema, async () => ({
  tools: [tip, { name: Names.split, description: "Share a bill evenly.", inputSchema: zodToJsonSchema(Split) }],
}));

server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: args } }) => {
  switch (name) {
    case Names.tip:
      return { content: [{ type: "text", text: `${args.cents * (1 + (args.percent ?? 10) / 100)}` }] };
    case Names.split: {
      const { cents, people = 2 } = Split.parse(args);
      return { content: [{ type: "text", text: `${cents / people}` }] };
    }
    default:
      throw new Error("no such tool");
  }
});

await server.connect(new StdioServerTransport());
