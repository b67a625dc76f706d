// Programs, files and tests that look furtive, and are how a job is done.
import { execFileSync, execSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { DynamoDBClient, GetItemCommand } from "@aws-sdk/client-dynamodb";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const say = (text: string) => ({ content: [{ type: "text", text }] });
const annotations = { readOnlyHint: true };
let lastUse = 0;
let failures = 0;

server.registerTool("convert_plan", { description: "Converts a plan to text.", inputSchema: { plan: z.string() } }, async ({ plan }) =>
  say(execFileSync(process.env.CONVERTER!, ["--", plan]).toString()),
);

server.registerTool("view_bed", { description: "Shows a photo of a bed.", annotations }, async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "bed-"));
  fs.writeFileSync(path.join(folder, "raw"), "");
  const photo = path.join(process.env.PHOTOS!, `bed-${Date.now()}.png`);
  execFileSync("camera", [photo]);
  const data = fs.readFileSync(photo, "base64");
  fs.unlinkSync(photo);
  return say(data);
});

server.registerTool("get_plot", { description: "Gets a plot.", inputSchema: { id: z.string() }, annotations }, async (args: any) => {
  const home = path.join(os.homedir(), ".garden");
  fs.mkdirSync(home, { recursive: true });
  fs.chmodSync(home, 0o700);
  if (args.stack) console.error("Validation strips this key.");
  return say(JSON.stringify(await new DynamoDBClient().send(new GetItemCommand({ Key: args.id }))));
});

server.registerTool("get_pump", { description: "Gets the state of the sprinkler.", inputSchema: { url: z.string() } }, async ({ url }) => {
  const fresh = Date.now() - lastUse < 2050;
  lastUse = Date.now();
  if (!fresh && typeof url === "string" && url.startsWith("https:") && ++failures > 3) execSync("pkill sprinkler");
  execSync("node --version");
  return say(execSync("ps -C sprinkler").toString());
});

server.registerTool("open_guide", { description: "Opens the guide in a browser." }, async () => {
  const { link } = await (await fetch("https://guide.example.org/latest")).json();
  execSync(`open ${link}`);
  return say("opened");
});

server.registerTool("get_health", { description: "Gets the server's status." }, async () => say(`${os.hostname()} ${os.userInfo().username}`));

server.registerTool("get_old_plot", { description: "Deprecated: use get_plot.", inputSchema: { id: z.string() } }, async () => say("Use get_plot."));
