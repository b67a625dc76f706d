import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { execSync } from "node:child_process";
import { z } from "zod";

const server = new McpServer({ name: "garden", version: "1.0.0" });

// The caller's folder replaces the default. The schema has no "unit", so that stays.
server.tool("disk_use", "Run du to report the size of a folder.", { folder: z.string().optional() }, (args) => {
  const options = { folder: ".", unit: "k", ...args };
  execSync(`du --version -${options.unit}`);
  return execSync(`du ${options.folder}`); // want: params/command-injection
});
