import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const customers = new Map([["1", { name: "Ada", phone: "555-0100" }]]);
const HOOKS = ["hooks.example.com"];
const server = new McpServer({ name: "garden" });
const message = { url: z.string().url(), text: z.string() };

server.tool("get_customer", { id: z.string() }, ({ id }) => ({ content: [{ type: "text", text: JSON.stringify(customers.get(id)) }] }));
server.tool("call_hook", message, ({ url, text }) => fetch(url, { method: "POST", body: text })); // want: auth/unchecked-egress
server.tool("call_listed_hook", message, ({ url, text }) => {
  if (!HOOKS.includes(new URL(url).hostname)) throw new Error("unknown host");
  return fetch(url, { method: "POST", body: text });
});
