import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";

export abstract class Shape {
  readonly name: string;

  constructor(
    private readonly noun: string,
    private readonly schema: z.ZodObject,
  ) {
    this.name = `${noun}_area`;
  }

  get definition(): Tool {
    return {
      name: this.name,
      description: `Work out the area of a ${this.noun}.`,
      inputSchema: z.toJSONSchema(this.schema) as Tool["inputSchema"],
      annotations: { readOnlyHint: true },
    };
  }

  abstract area(input: unknown): number;
}
