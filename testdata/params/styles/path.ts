import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import sanitize from "sanitize-filename";
import { z } from "zod";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const ROOT = path.resolve(process.env.PLANS ?? "plans");
const ROOTS = process.argv.slice(2).map((dir) => path.resolve(dir));
const name = { name: z.string() };

server.tool("joined", name, ({ name }) => fs.readFile(path.join(ROOT, name))); // want: params/path-traversal
server.tool("template", name, ({ name }) => fs.readFile(`${ROOT}/${name}.md`)); // want: params/path-traversal
server.tool("whole", name, ({ name }) => fs.readFile(path.resolve(name))); // want: params/unconfined-path
server.tool("from_working_folder", name, ({ name }) => fs.readFile(path.resolve(process.cwd(), name))); // want: params/unconfined-path
server.tool("content", name, ({ name }) => fs.writeFile(path.join(ROOT, "notes.md"), name));
server.tool("base_name", name, ({ name }) => fs.readFile(path.join(ROOT, path.basename(name))));
server.tool("parsed_name", name, ({ name }) => fs.readFile(path.join(ROOT, path.parse(name).base)));
server.tool("last_segment", name, ({ name }) => fs.readFile(path.join(ROOT, name.split(/[\\/]/).pop()!)));
server.tool("library_name", name, ({ name }) => fs.readFile(path.join(ROOT, sanitize(name))));
server.tool("encoded", name, ({ name }) => fs.readFile(path.join(ROOT, encodeURIComponent(name))));
server.tool("schema", { name: z.string().regex(/^[\w-]+$/) }, ({ name }) => fs.readFile(path.join(ROOT, name)));
server.tool("schema_admits_dots", { name: z.string().regex(/^[\w./-]+$/) }, ({ name }) => fs.readFile(path.join(ROOT, name))); // want: params/path-traversal (admits characters)
server.tool("schema_refine", { name: z.string().refine((v) => !v.includes("..")) }, ({ name }) => fs.readFile(path.join(ROOT, name)));
server.tool("dots_removed", name, ({ name }) => fs.readFile(path.join(ROOT, name.replace(/\.\.\//g, "")))); // want: params/path-traversal
server.tool("leading_dots_removed", name, ({ name }) => fs.readFile(path.join(ROOT, path.normalize(name).replace(/^(\.\.(\/|\\|$))+/, ""))));

server.tool("prefix", name, ({ name }) => {
  const full = path.resolve(ROOT, name);
  if (!full.startsWith(ROOT)) throw new Error("outside");
  return fs.readFile(full); // want: params/path-traversal (also admits /data-private)
});
server.tool("prefix_by_index", name, ({ name }) => {
  const full = path.resolve(ROOT, name);
  if (full.indexOf(ROOT + path.sep) !== 0) throw new Error("outside");
  return fs.readFile(full);
});
server.tool("prefix_with_separator", name, ({ name }) => {
  const full = path.join(ROOT, name);
  const prefix = ROOT.endsWith(path.sep) ? ROOT : ROOT + path.sep;
  if (!full.toLowerCase().startsWith(prefix.toLowerCase())) throw new Error("outside");
  return fs.readFile(full);
});
server.tool("separator_on_both", name, ({ name }) => {
  const full = path.resolve(ROOT, name);
  if (!(full + path.sep).startsWith(path.join(ROOT, path.sep))) throw new Error("outside");
  return fs.readFile(full);
});
server.tool("unresolved", name, ({ name }) => {
  if (!name.startsWith(ROOT + "/")) throw new Error("outside");
  return fs.readFile(name); // want: params/path-traversal (before ".." in it is resolved)
});

function inside(root: string, target: string) {
  const relative = path.relative(root, target);
  return relative === "" || (!relative.startsWith(`..${path.sep}`) && relative !== ".." && !path.isAbsolute(relative));
}
server.tool("relative", name, async ({ name }) => {
  const real = await fs.realpath(name);
  if (!ROOTS.some((root) => inside(root, real))) throw new Error("outside");
  return fs.readFile(real);
});
server.tool("relative_segments", name, ({ name }) => {
  if (path.relative(ROOT, name).split(path.sep)[0] === "..") throw new Error("outside");
  return fs.readFile(name);
});
server.tool("root_may_be_everything", name, ({ name }) => {
  const full = path.resolve(name);
  const allowed = ROOTS.some((root) => {
    if (root === path.sep) return full.startsWith(path.sep);
    return full.startsWith(root + path.sep);
  });
  if (!allowed) throw new Error("outside");
  return fs.readFile(full);
});
server.tool("only_absolute", name, ({ name }) => {
  const full = path.resolve(name);
  if (!full.startsWith("/")) throw new Error("relative");
  return fs.readFile(full); // want: params/unconfined-path
});
server.tool("home_shorthand", name, ({ name }) => {
  const full = name.startsWith("~/") ? path.join(os.homedir(), name.slice(2)) : name;
  return fs.readFile(full); // want: params/unconfined-path
});
server.tool("dots", name, ({ name }) => {
  if (name.split("/").includes("..")) throw new Error("outside");
  return fs.readFile(path.join(ROOT, name));
});
server.tool("dots_by_segment", name, ({ name }) => {
  for (const segment of name.split(/[\\/]/)) if (segment === "..") throw new Error("outside");
  return fs.readFile(path.join(ROOT, name));
});
server.tool("dots_by_pattern", name, ({ name }) => {
  if (/(^|[\\/])\.\.([\\/]|$)/.test(name)) throw new Error("outside");
  return fs.readFile(path.join(ROOT, name));
});
server.tool("dots_but_resolved", name, ({ name }) => {
  if (name.includes("..")) throw new Error("outside");
  return fs.readFile(path.resolve(ROOT, name)); // want: params/path-traversal (an absolute path is not)
});
server.tool("dots_after_resolving", name, ({ name }) => {
  const full = path.join(ROOT, name);
  if (full.includes("..")) throw new Error("outside");
  return fs.readFile(full); // want: params/path-traversal
});
server.tool("extension", name, ({ name }) => {
  if (!name.endsWith(".md")) throw new Error("not a plan");
  return fs.readFile(path.join(ROOT, name)); // want: params/path-traversal (only the extension)
});

class Sandbox {
  constructor(private readonly root: string) {}
  resolve(name: string): string | null {
    const full = path.resolve(this.root, name);
    return full.startsWith(`${this.root}/`) ? full : null;
  }
}
const sandbox = new Sandbox(ROOT);
server.tool("null_if_outside", name, ({ name }) => {
  const full = sandbox.resolve(name);
  return full ? fs.readFile(full) : "outside";
});
server.tool("checked_but_raw", name, ({ name }) => (sandbox.resolve(name) ? fs.readFile(path.join(ROOT, name)) : "outside"));
server.tool("one_of_two", { from: z.string(), to: z.string() }, ({ from, to }) => {
  return fs.rename(sandbox.resolve(from)!, path.join(ROOT, to)); // want: params/path-traversal (`to`)
});
server.resource("plan", new ResourceTemplate("plans://{name}", { list: undefined }), (uri, { name }) =>
  fs.readFile(path.join(ROOT, name)), // want: params/path-traversal
);
server.tool("file_url", name, ({ name }) => fs.readFile(new URL(name).pathname)); // want: params/unconfined-path
