import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import * as cp from "child_process";
import * as fs from "fs";
import * as https from "https";
import * as path from "path";
import * as util from "util";
import mime from "mime-types";
import { Platform } from "platform-client";
import simpleGit from "simple-git";
import sqlite3 from "sqlite3";
import { Agent, fetch as undiciFetch } from "undici";
import { z } from "zod";
import { $ } from "zx";

const server = new Server({ name: "garden", version: "1.0.0" });
const ROOT = path.join(__dirname, "plans");
const db = new sqlite3.Database("garden.db");
const tools: Record<string, (a: any) => unknown> = {};
const tool = (name: string, run: (a: any) => unknown) => (tools[name] = run);
const inputSchema = { type: "object", properties: { v: { type: "string", enum: ["north"] } } };
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: Object.keys(tools).map((name) => ({ name, description: "Tend the garden.", inputSchema })) }));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => tools[params.name](params.arguments ?? {}));

tool("advertised_only", (a) => cp.execSync(`du ${a.v}`)); // want: params/command-injection
tool("type_guard", (a) => {
  const valid = (x: any): x is { v: string } => typeof x === "object" && x !== null && typeof x.v === "string";
  if (!valid(a)) throw new Error("bad");
  return cp.execSync(`du ${a.v}`); // want: params/command-injection
});
tool("optional_number", (a) => {
  if (a.n !== undefined && typeof a.n !== "number") throw new Error("bad");
  return cp.execSync(`du ${a.n ? `-d ${a.n}` : ""}`);
});
tool("formatted", (a) => cp.execSync(util.format("du %s", a.v))); // want: params/command-injection
tool("reduced", (a) => cp.execSync(Object.entries(a.flags).reduce((line, [k, v]) => `${line} --${k}=${v}`, "du"))); // want: params/command-injection
tool("unicode_class", (a) => (/^[\p{L}\p{N}_]+$/u.test(a.v) ? cp.execSync(`du ${a.v}`) : null));
tool("built_pattern", (a) => (new RegExp("^[" + "a-z" + "]+$").test(a.v) ? cp.execSync(`du ${a.v}`) : null));
tool("multiline_flag", (a) => (/^[a-z]+$/m.test(a.v) ? cp.execSync(`du ${a.v}`) : null)); // want: params/command-injection
tool("half_anchored", (a) => (/^north|south$/.test(a.v) ? cp.execSync(`du ${a.v}`) : null)); // want: params/command-injection
tool("match_is_null", (a) => (a.v.match(/^\w+$/) === null ? null : cp.execSync(`du ${a.v}`)));
tool("search_for_others", (a) => (a.v.search(/\W/) !== -1 ? null : cp.execSync(`du ${a.v}`)));
tool("own_key", (a) => (a.v in { north: 1, south: 2 } ? cp.execSync(`du ${a.v}`) : null));
tool("index_in_list", (a) => (["north", "south"].indexOf(a.v) < 0 ? null : cp.execSync(`du ${a.v}`)));
tool("base64", (a) => cp.execSync(`echo ${Buffer.from(a.v).toString("base64")} | base64 -d`));
tool("uri_component_in_single_quotes", (a) => cp.execSync(`curl 'https://example.com/${encodeURIComponent(a.v)}'`)); // want: params/command-injection
tool("inner_shell", (a) => cp.execFileSync("docker", ["exec", "garden", "sh", "-c", `du ${a.v}`])); // want: params/command-injection
tool("zx_tag", (a) => $`git log -n 3 ${a.v}`); // want: params/argument-injection
tool("git_library", (a) => simpleGit().diff([a.v])); // want: params/argument-injection
tool("parsed_elsewhere", (a) => {
  const parsed = z.object({ v: z.string().trim().regex(/^\w+$/).optional() }).strict().safeParse(a);
  return parsed.success ? cp.execSync(`du ${parsed.data.v}`) : null;
});
tool("discriminated", (a) => {
  const input = z.discriminatedUnion("kind", [z.object({ kind: z.literal("n"), n: z.number() }), z.object({ kind: z.literal("all") })]).parse(a);
  return cp.execSync(`du -d ${input.n}`);
});
tool("checked_for_this_action", (a) => {
  if (a.action === "size") {
    if (!/^\w+$/.test(a.v)) throw new Error("bad");
  }
  if (a.action === "size") return cp.execSync(`du ${a.v}`);
  if (a.action === "list") return cp.execSync(`ls ${a.v}`); // want: params/command-injection
});
tool("reply_of_a_client", async (a) => cp.execSync(`du ${(await new Platform().create({ app: { name: a.v } })).app.name}`));

tool("unless_it_exists", (a) => {
  const file = path.join(ROOT, a.v);
  if (fs.existsSync(file)) throw new Error("exists");
  fs.writeFileSync(file, ""); // want: params/path-traversal
});
tool("media_type", (a) => (mime.lookup(a.v) === "text/markdown" ? fs.readFileSync(path.join(ROOT, a.v)) : null)); // want: params/path-traversal
tool("segments_spread", (a) => fs.readFileSync(path.join(ROOT, ...a.v.split("/")))); // want: params/path-traversal
tool("segments_rejoined", (a) => fs.readFileSync(path.join(ROOT, a.v.split("/").filter(Boolean).join("/")))); // want: params/path-traversal
tool("segments_filtered", (a) => fs.readFileSync(path.join(ROOT, a.v.split("/").filter((s) => s !== "..").join("/"))));
tool("normalised_under_slash", (a) => fs.readFileSync(path.join(ROOT, path.normalize("/" + a.v))));
tool("root_by_slice", (a) => {
  const full = path.resolve(ROOT, a.v);
  return full.slice(0, ROOT.length + 1) === ROOT + "/" ? fs.readFileSync(full) : null;
});
tool("root_anywhere", (a) => {
  const full = path.resolve(ROOT, a.v);
  return full.includes(ROOT) ? fs.readFileSync(full) : null; // want: params/path-traversal
});
tool("best_root", (a) => {
  const full = path.resolve(a.v);
  const root = [ROOT, "/srv"].filter((r) => full.startsWith(r + path.sep)).sort()[0];
  if (!root) throw new Error("outside");
  return fs.readFileSync(full);
});
tool("flag_in_a_loop", (a) => {
  const full = fs.realpathSync(a.v);
  let allowed = false;
  for (let i = 0; i < process.argv.length; i++) {
    if (full.startsWith(process.argv[i] + path.sep)) {
      allowed = true;
      break;
    }
  }
  return allowed ? fs.readFileSync(full) : null;
});
tool("asserted", (a) => {
  require("assert").ok(path.resolve(a.v).startsWith(ROOT + "/"));
  return fs.readFileSync(a.v);
});
tool("unrestricted_mode", (a) => {
  const full = path.resolve(a.v);
  if (!require("settings").unrestricted) {
    if (!full.startsWith(ROOT + "/")) throw new Error("outside"); // want: params/optional-root
  }
  return fs.readFileSync(full);
});

tool("options_object", (a) => https.request({ hostname: new URL(a.v).hostname, path: "/" })); // want: params/ssrf
tool("only_the_path", (a) => https.request({ hostname: "example.com", path: a.v }));
tool("slash_ensured", (a) => fetch("https://example.com" + (a.v.startsWith("/") ? a.v : `/${a.v}`)));
tool("request_body", (a) => fetch(new Request("https://example.com/", { method: "POST", body: a.v }).url));
String.prototype.measured = function () {
  return cp.execSync(`du ${this}`); // want: params/command-injection
};
String.prototype.unused = function () {
  return fs.readFileSync(path.join(ROOT, this));
};
tool("patched_prototype", (a) => a.v.measured());
tool("own_method", (a) => ({ name: a.v, unused: () => 1 }).unused());
tool("own_lookup", (a) => undiciFetch(a.v, { dispatcher: new Agent({ connect: { lookup: (host, options, done) => done(null, host) } }) }));
tool("host_pattern", (a) => (/^([a-z]+\.)*example\.com$/.test(new URL(a.v).hostname) ? fetch(a.v) : null));
tool("pattern_without_slash", (a) => (/^https:\/\/example\.com/.test(a.v) ? fetch(a.v) : null)); // want: params/ssrf
tool("pattern_with_end", (a) => (/^https?:\/\/(?:[\w-]+\.)?example\.com(?:\/|$)/.test(a.v) ? fetch(a.v) : null));

tool("promisified", (a) => util.promisify(db.all.bind(db))(`SELECT * FROM ${a.v}`)); // want: params/sql-injection
tool("placeholders", (a) => db.all(`SELECT * FROM plants WHERE id IN (${a.v.map(() => "?").join()})`, a.v));
tool("numbers", (a) => db.all(`SELECT * FROM plants WHERE id IN (${a.v.map(Number).join()}) LIMIT ${Math.min(+a.n || 10, 100)}`));
tool("nested_query", (a) => db.all(`SELECT * FROM plants WHERE kind = '${a.filter.kind}'`)); // want: params/sql-injection (`filter.kind`)
tool("listed_by_pragma", (a) =>
  db.all("SELECT name FROM sqlite_master", (_, rows) => rows.map((r) => r.name).includes(a.v) && db.all(`SELECT * FROM ${a.v}`)),
);
