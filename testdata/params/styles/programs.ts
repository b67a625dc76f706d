import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { execSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { globSync } from "glob";
import { z } from "zod";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const v = { v: z.string() };

server.tool("piped_script", v, ({ v }) => spawnSync("python3", ["-"], { input: `print("${v}")` })); // want: params/code-injection
server.tool("piped_data", v, ({ v }) => spawnSync("python3", ["count.py"], { input: v }));
server.tool("written_later", v, ({ v }) => spawn("gnuplot").stdin.write(`set title "${v}"`)); // want: params/code-injection
server.tool("written_to_filter", v, ({ v }) => spawn("sort").stdin.end(v));
server.tool("worker_source", v, ({ v }) => new Worker(`report(${v})`, { eval: true })); // want: params/code-injection
server.tool("worker_data", v, ({ v }) => new Worker("./report.js", { workerData: v }));
server.tool("shell_at_times", v, ({ v }) => spawn("git", ["show", v], { shell: process.platform === "win32" })); // want: params/command-injection, params/argument-injection
server.tool("one_program", "Runs a command of pumpctl.", { command: z.string() }, ({ command }) => {
  if (!/^pumpctl\b/.test(command) || /[;&|`$<>\n]/.test(command)) throw new Error("refused");
  return execSync(command); // want: params/open-execution
});
server.tool("calculate", "Works out a math expression in JavaScript.", v, ({ v }) => eval(v)); // want: params/code-injection
server.tool("matched_name", v, ({ v }) => execSync(`wc ${globSync(`/srv/beds/${path.basename(v)}*`)[0]}`)); // want: params/command-injection
server.tool("bare_name", v, ({ v }) => fs.rmSync(path.join("/srv/beds", path.basename(v)), { recursive: true })); // want: params/path-traversal
server.tool("bare_name_of_file", v, ({ v }) => fs.rmSync(path.join("/srv/beds", path.basename(v))));
server.tool("query_as_operand", v, ({ v }) => spawn("sqlite3", ["garden.db", `SELECT * FROM beds WHERE name = '${v}'`])); // want: params/sql-injection
