import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { execFileSync } from "node:child_process";
import { lookup } from "node:dns/promises";
import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";
import ipaddr from "ipaddr.js";
import got from "got";
import pg from "pg";
import sql from "sql-template-tag";
import superagent from "superagent";
import { z } from "zod";

const server = new McpServer({ name: "ordinary" });
const tool = (name, run) => server.tool(name, { x: z.string() }, async ({ x }) => run(x));

tool("compiled", (x) => { new vm.Script(`f(${x})`); });
tool("compiled_and_used", (x) => new vm.Script(`f(${x})`).runInThisContext()); // want: params/code-injection

tool("tagged", (x) => new pg.Pool().query(sql`SELECT 1 FROM beds WHERE name = ${x}`));
tool("not_tagged", (x) => new pg.Pool().query(`SELECT 1 FROM beds WHERE name = ${x}`)); // want: params/sql-injection

tool("prefixed", (x) => got(x, { prefixUrl: "https://example.com" }));
tool("not_prefixed", (x) => got(x)); // want: params/ssrf

tool("as_json", (x) => execFileSync("labeller", [JSON.stringify({ x })]));
tool("after_slash_option", (x) => execFileSync("tasklist", ["/fi", x]));
tool("after_folder", (x) => execFileSync("du", ["/srv", x])); // want: params/argument-injection

async function mustBePublic(url) {
  if (ipaddr.parse((await lookup(new URL(url).hostname)).address).range() !== "unicast") throw new Error("private");
}
tool("no_hops", async (x) => { await mustBePublic(x); return superagent.get(x).redirects(0); });
tool("some_hops", async (x) => { await mustBePublic(x); return superagent.get(x).redirects(2); }); // want: params/ssrf

function folders(fallback) {
  const given = process.argv.slice(2).filter((word) => word.startsWith("/"));
  if (given.length) return given;
  return fallback;
}
function confine(x, roots) {
  const full = x ? path.resolve(x) : "";
  const real = roots.map((root) => path.resolve(root));
  if (real.length > 0 && !real.some((root) => full.startsWith(root + "/"))) throw new Error("outside");
  return full;
}
tool("always_a_root", (x) => fs.readFileSync(confine(x, folders(["/srv"]))));

tool("emptied_list", (x) => {
  const jobs = process.argv.filter((word) => word.endsWith(".job"));
  if (jobs.length) {
    jobs.pop();
    if (!jobs.length) fs.readFileSync(x); // want: params/unconfined-path
  }
});
