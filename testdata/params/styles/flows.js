const { FastMCP } = require("fastmcp");
const { execFile, execSync, spawnSync } = require("child_process");
const fse = require("fs-extra");
const { join, resolve, sep, relative, isAbsolute } = require("path");
const { pipeline } = require("stream/promises");
const got = require("got");
const isPathInside = require("is-path-inside");
const knex = require("knex")({});
const mssql = require("mssql");
const resolvePath = require("resolve-path");
const v = require("valibot");
const Ajv = require("ajv");
const { z } = require("zod");

const server = new FastMCP({ name: "garden", version: "1.0.0" });
const ROOT = "/srv/plans";
const tool = (name, execute, parameters = z.object({ v: z.string() })) => server.addTool({ name, description: "Tend the garden.", parameters, execute });
const config = { strict: process.env.STRICT === "true", checks: process.env.CHECKS !== "false", root: process.env.ROOT };

tool("chained", (a) => Promise.resolve(a.v).then((bed) => `du ${bed}`).then(execSync)); // want: params/command-injection
tool("appended", ({ v }) => {
  let line = "du";
  if (v) line += ` "${v}"`;
  return execSync(line); // want: params/command-injection
});
tool("tagged_by_hand", ({ v }) => {
  const sh = (parts, ...values) => parts.reduce((line, part, i) => line + "'" + values[i - 1].replace(/'/g, "'\\''") + "'" + part);
  return execSync(sh`du -- ${v}`);
});
tool("quoted_per_platform", ({ v }) => {
  const quote = (s) => (process.platform === "win32" ? `"${s.replace(/"/g, '""')}"` : `'${s.replace(/'/g, "'\\''")}'`);
  return execSync(`du -- ${quote(v)}`);
});
tool("shell_on_windows", ({ v }) => spawnSync("npm", ["view", "--", v], { shell: process.platform === "win32" })); // want: params/command-injection
tool("powershell_quotes", ({ v }) => execFile("powershell", ["-NoProfile", "-Command", `Get-Item -LiteralPath '${v.replace(/'/g, "''")}'`]));
tool("in_the_environment", ({ v }) => execSync('du -- "$BED"', { env: { BED: v } }));
tool("off_by_default", ({ v }) => {
  if (config.strict && !/^\w+$/.test(v)) throw new Error("bad");
  return execSync(`du ${v}`); // want: params/command-injection (off until)
});
tool("on_by_default", ({ v }) => {
  if (config.checks && !/^\w+$/.test(v)) throw new Error("bad");
  return execSync(`du ${v}`);
});
tool("fails_by_helper", ({ v }) => {
  const fail = (why) => { throw new Error(why); };
  /^\w+$/.test(v) || fail("bad");
  return execSync(`du ${v}`);
});
tool("rules_in_a_table", (a) => {
  for (const [key, rule] of Object.entries({ v: { pattern: /^\w+$/ } })) if (!rule.pattern.test(a[key])) throw new Error(key);
  return execSync(`du ${a.v}`);
});
tool("valibot", (a) => execSync(`du ${a.v}`), v.object({ v: v.pipe(v.string(), v.regex(/^\w+$/)) }));
tool("ajv", (a) => {
  const valid = new Ajv().compile({ type: "object", properties: { v: { type: "string", pattern: "^[a-z]+$" } } });
  if (!valid(a)) throw new Error("bad");
  return execSync(`du ${a.v}`);
});
tool("zod_format", (a) => execSync(`ping -c 1 ${a.v}`), z.object({ v: z.string().ip() }));
tool("zod_union", (a) => execSync(`du ${a.v}`), z.object({ v: z.union([z.number(), z.string().regex(/^\d+$/)]) }));
tool("zod_email", (a) => fse.readJson(join(ROOT, a.v)), z.object({ v: z.string().email() }));
tool("zod_object_refine", (a) => execSync(`du ${a.v}`), z.object({ v: z.string() }).refine((a) => /^\w+$/.test(a.v)));
tool("zod_items", (a) => execSync(`du ${a.v.join(" ")}`), z.object({ v: z.array(z.string().refine((s) => /^\w+$/.test(s))) }));

tool("streamed", ({ v }) => pipeline(got.stream("https://example.com/a"), fse.createWriteStream(join(ROOT, v)))); // want: params/path-traversal
tool("library_inside", ({ v }) => (isPathInside(v, ROOT) ? fse.readFile(v) : null));
tool("library_resolve", ({ v }) => fse.readFile(resolvePath(ROOT, v)));
tool("relative_includes", ({ v }) => {
  const rest = relative(ROOT, resolve(ROOT, v));
  return rest.split(sep).includes("..") || isAbsolute(rest) ? null : fse.readFile(join(ROOT, rest));
});
tool("next_character", ({ v }) => {
  const full = resolve(v);
  return full.startsWith(ROOT) && (full.length === ROOT.length || full[ROOT.length] === sep) ? fse.readFile(full) : null;
});
tool("optional_root", ({ v }) => {
  if (config.root && !resolve(v).startsWith(config.root + sep)) throw new Error("outside"); // want: params/optional-root
  return fse.readFile(v);
});
tool("falls_back", ({ v }) => {
  const full = resolve(ROOT, v);
  return fse.readFile(full.startsWith(ROOT + sep) ? full : join(ROOT, "default"));
});
tool("walks_below", async ({ v }) => {
  const full = resolve(ROOT, v);
  if (!full.startsWith(ROOT + sep)) throw new Error("outside");
  for (const name of await fse.readdir(full)) await fse.readFile(join(full, name));
});
tool("second_part_unchecked", ({ v, name }) => {
  const full = resolve(ROOT, v);
  if (!full.startsWith(ROOT + sep)) throw new Error("outside");
  return fse.outputFile(join(full, name), ""); // want: params/path-traversal (`name`)
}, z.object({ v: z.string(), name: z.string() }));

tool("builder_raw", ({ v }) => knex("plants").whereRaw(`kind = '${v}'`)); // want: params/sql-injection
tool("builder_bound", ({ v }) => knex("plants").where({ kind: v }).orderBy(v));
tool("named_input", ({ v }) => new mssql.Request().input("kind", v).query("SELECT * FROM plants WHERE kind = @kind"));
tool("over_http", ({ v }) => got.post("https://example.com/sql", { body: JSON.stringify({ query: `SELECT * FROM plants WHERE kind = '${v}'` }) })); // want: params/sql-injection
tool("only_logged", ({ v }) => console.error(`SELECT * FROM plants WHERE kind = '${v}'`));

tool("line_split_by_the_library", ({ v }) => require("execa").execaCommand(`git show ${v}`)); // want: params/argument-injection
tool("escaped_in_order", ({ v }) => eval(`show("${v.replace(/\\/g, "\\\\").replace(/"/g, '\\"')}")`));
tool("escaped_out_of_order", ({ v }) => eval(`show("${v.replace(/"/g, '\\"').replace(/\\/g, "\\\\")}")`)); // want: params/code-injection
tool("separator_resolved_away", ({ v }) => (resolve(v).startsWith(resolve(ROOT + sep)) ? fse.readFile(v) : null)); // want: params/path-traversal (no separator)
tool("working_folder_prefix", ({ v }) => (resolve(v).startsWith(process.cwd()) ? fse.readFile(v) : null)); // want: params/path-traversal (no separator)
tool("extension_of_a_type", ({ v }) => fse.outputFile(join(ROOT, "plan." + require("mime-types").extension(v)), ""));
tool("formatted_date", ({ v }) => new Intl.DateTimeFormat("en", { timeZone: v }).format(new Date()));
tool("flag_or_options", ({ v }) => fse.readFile(join(ROOT, `${v.index}.md`)), z.object({ v: z.union([z.boolean(), z.object({ index: z.number() })]) }));
