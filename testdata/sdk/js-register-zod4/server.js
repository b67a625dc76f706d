import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as z from "zod";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const reply = (value) => ({ content: [{ type: "text", text: String(value) }] });

const Bed = z.object({
  name: z.string().meta({ description: "What the bed is called" }),
  rows: z.int().min(1).describe("Rows of plants"),
  shaded: z.boolean().default(false),
});

server.registerTool(
  "seeds",
  {
    title: "Seeds needed",
    description: "Count the seeds for a bed.",
    inputSchema: Bed.omit({ shaded: true }).extend({ spacing: z.union([z.number(), z.literal("close")]) }),
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
  async ({ rows }) => reply(rows * 12),
);

server.registerTool(
  "plan",
  {
    description: "Put beds in order of size.",
    inputSchema: { beds: z.array(Bed), labels: z.optional(z.record(z.string(), z.string())), from: z.iso.date() },
  },
  async ({ beds }) => reply(beds.map((bed) => bed.rows).sort()),
);

for (const season of ["spring", "autumn"]) {
  server.registerTool(
    `jobs_in_${season}`,
    { description: `List the jobs for ${season}.`, inputSchema: Bed.partial().shape },
    async () => reply("weed"),
  );
}

await server.connect(new StdioServerTransport());
