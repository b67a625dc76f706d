import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { ZodRawShape } from "zod";

export interface Definition {
  id: string;
  summary: string;
  input: ZodRawShape;
  draft?: boolean;
  run(input: any): number;
}

export const define = <T extends Definition>(definition: T): Definition => definition;

export function offer(server: McpServer, { id, summary, input, run }: Definition) {
  const config = { description: `${summary} The result is a number.`, inputSchema: input };
  server.registerTool("travel_" + id, { ...config, annotations: { readOnlyHint: true } }, async (args) => ({
    content: [{ type: "text" as const, text: run(args).toFixed(1) }],
  }));
}
