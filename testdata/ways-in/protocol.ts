import { completable } from "@modelcontextprotocol/sdk/server/completable.js";
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import { ProgressNotificationSchema, SubscribeRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { execSync } from "node:child_process";
import { z } from "zod";

const app = new McpServer({ name: "orchard", version: "1.0.0" });

app.server.setRequestHandler(SubscribeRequestSchema, ({ params }) => execSync(`inotifywait ${params.uri}`)); // want: params/command-injection
app.server.setNotificationHandler(ProgressNotificationSchema, ({ params }) => {
  execSync(`logger ${Number(params.progress)}`);
  execSync(`logger ${params.message}`); // want: params/command-injection
});

const tree = completable(z.string(), (typed) => [execSync(`look ${typed}`).toString()]); // want: params/command-injection
app.registerPrompt("prune", { description: "Plans the pruning of a tree.", argsSchema: { tree } }, () => ({ messages: [] }));

const rows = new ResourceTemplate("row://{row}", { complete: { row: (typed) => [execSync(`look ${typed} rows`).toString()] } }); // want: params/command-injection
app.registerResource("row", rows, { description: "A row of trees." }, () => ({ contents: [] }));
