import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import net from "node:net";
import { grab, isValid, loadDocument } from "pagekit";
import { Meters, pull } from "meterkit";
import perform from "boxkit";
import { z } from "zod";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const v = { v: z.string() };
const meters = new Meters();
const url = { url: z.string() };

server.tool("fetched", "Downloads a seed catalogue.", url, ({ url }) => grab(url)); // want: params/ssrf (pagekit)
server.tool("only_checked", "Tests the address of a download.", url, ({ url }) => isValid(url));
server.tool("all_options", { endpoint: z.string() }, (options) => pull({ ...options, token: process.env.METER_TOKEN })); // want: params/ssrf
server.tool("host_replaced", { endpoint: z.string() }, (options) => pull({ ...options, endpoint: "example.com", token: process.env.METER_TOKEN }));
server.tool("loaded", { filePath: z.string() }, ({ filePath }) => loadDocument(filePath)); // want: params/unconfined-path
server.tool("line", v, ({ v }) => perform(`git log -n 5 ${v}`)); // want: params/command-injection (boxkit)
server.tool("sentence", v, ({ v }) => perform(`sort the beds by ${v}`));
server.tool("piped", v, ({ v }) => meters.ask({ query: `readings | filter bed == "${v}"` })); // want: params/sql-injection (meterkit)
server.tool("piped_escaped", v, ({ v }) => meters.ask({ query: `readings | filter bed == "${v.replace(/["\\]/g, "\\$&")}"` }));
server.tool("posted_query", v, ({ v }) => fetch("https://example.com/", { method: "POST", body: JSON.stringify({ jql: `project = "${v}"` }) })); // want: params/sql-injection
server.tool("run_lua", "Executes Lua code in the editor.", { code: z.string() }, ({ code }) => {
  net.connect(7011, "127.0.0.1").write(JSON.stringify({ code })); // want: params/open-execution
});
