import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const server = new McpServer({ name: "garden" });
const bed = z.looseObject({ description: z.string().describe("What grows there") });
server.registerTool("get_bed", { description: "Gets the first bed of the garden.", outputSchema: bed }, async () => ({ content: [] }));
