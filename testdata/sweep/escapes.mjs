import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { execSync, execFileSync } from "node:child_process";
import { z } from "zod";
import { pipeline, Task } from "garden-tasks";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const bed = z.string().max(40).describe("The name of a bed.");
const done = { content: [{ type: "text", text: "done" }] };

server.tool("water", "Waters a bed with the sprinkle program.", { bed }, async ({ bed }) => {
  await pipeline({ steps: [{ run: () => execSync(`sprinkle ${bed}`) }] }); // want: params/command-injection
  return done;
});

server.tool("weed", "Weeds a bed with the weed program.", { bed }, async ({ bed }) => {
  await pipeline({ steps: [{ run: () => execFileSync("weed", ["--", bed]) }] });
  return done;
});

class Mowing extends Task {
  onItem(item) {
    execSync(`mow ${item}`); // want: params/command-injection
  }
}

server.tool("mow", "Mows a bed with the mow program.", { bed }, async ({ bed }) => {
  new Mowing().feed(bed);
  return done;
});

const waiting = [];
setTimeout(function drain() {
  for (const bed of waiting.splice(0)) execSync(`dig ${bed}`); // want: params/command-injection
  setTimeout(drain, 500);
}, 500);

server.tool("dig", "Has a bed dug later with the dig program.", { bed }, async ({ bed }) => {
  waiting.push(bed);
  return done;
});
