import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { exec, execFile, execSync, spawn } from "node:child_process";
import { promisify } from "node:util";
import { execa } from "execa";
import { quote } from "shell-quote";
import { z } from "zod";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const run = promisify(exec);
const bed = { bed: z.string() };
const NAME = /^[a-z0-9][a-z0-9_.-]*$/i;
let current = "north";

server.tool("template", bed, ({ bed }) => run(`du ${bed}`)); // want: params/command-injection
server.tool("stringified", bed, ({ bed }) => run(`du ${JSON.stringify(bed)}`)); // want: params/command-injection (escaping)
server.tool("spawn_with_shell", bed, ({ bed }) => spawn("du", [bed], { shell: true })); // want: params/command-injection
server.tool("exec_file", bed, ({ bed }) => promisify(execFile)("du", ["--", bed]));
server.tool("execa_array", bed, ({ bed }) => execa("du", ["--", bed], { shell: false }));
server.tool("execa_tag", bed, ({ bed }) => execa`du -- ${bed}`);
server.tool("library_quote", bed, ({ bed }) => run(quote(["du", "--", bed])));
server.tool("regex_exec", bed, ({ bed }) => NAME.exec(`du ${bed}`));

const single = (text: string) => `'${text.replace(/'/g, `'\\''`)}'`;
const double = (text: string) => `"${text.replace(/(["\\$`])/g, "\\$1")}"`;
const lazy = (text: string) => (/^[\w./-]+$/.test(text) ? text : single(text));
server.tool("single_quotes", bed, ({ bed }) => run(`du -- ${single(bed)}`));
server.tool("double_quotes", bed, ({ bed }) => run(`du -- ${double(bed)}`));
server.tool("quotes_if_needed", bed, ({ bed }) => run(["du", "--", bed].map(lazy).join(" ")));
server.tool("split_and_join", bed, ({ bed }) => run(`du -- '${bed.split("'").join("'\\''")}'`));
server.tool("first_quote_only", bed, ({ bed }) => run(`du '${bed.replace("'", "'\\''")}'`)); // want: params/command-injection
server.tool("backslash_in_single", bed, ({ bed }) => run(`du '${bed.replace(/'/g, "\\'")}'`)); // want: params/command-injection (escaping)
server.tool("omits_newline", bed, ({ bed }) => run(`du ${bed.replace(/[;&|`$<>]/g, "")}`)); // want: params/command-injection (refuses some)
server.tool("keeps_alphabet", bed, ({ bed }) => run(`du ${bed.replace(/[^a-zA-Z0-9_]/g, "_")}`));
server.tool("every_special_escaped", bed, ({ bed }) => run(`du -- ${bed.replace(/[^\w]/g, "\\$&")}`));

server.tool("schema_regex", { bed: z.string().regex(NAME) }, ({ bed }) => run(`du ${bed}`));
server.tool("schema_two_regexes", { bed: z.string().regex(NAME).regex(/[a-z]/) }, ({ bed }) => run(`du ${bed}`));
server.tool("schema_loose", { bed: z.string().regex(/^[a-z]+/) }, ({ bed }) => run(`du ${bed}`)); // want: params/command-injection (unanchored)
server.tool("schema_refine", { bed: z.string().refine((v) => NAME.test(v), "bad") }, ({ bed }) => run(`du ${bed}`));
server.tool("schema_transform", { bed: z.string().transform(single) }, ({ bed }) => run(`du -- ${bed}`));
server.tool("schema_refine_length", { bed: z.string().refine((v) => v.length < 9) }, ({ bed }) => run(`du ${bed}`)); // want: params/command-injection
server.tool("schema_types", { depth: z.coerce.number(), unit: z.enum(["k", "m"]) }, (a) => run(`du -d ${a.depth} -${a.unit}`));
server.tool("schema_url", { url: z.string().url() }, ({ url }) => run(`open ${url}`)); // want: params/command-injection

const Strict = z.object({
  bed: z.string().superRefine((v, ctx) => {
    if (!NAME.test(v)) ctx.addIssue({ code: "custom", message: "bad" });
  }),
});
server.tool("super_refine", bed, (args) => run(`du ${Strict.parse(args).bed}`));
server.tool("safe_parse", bed, ({ bed }) => {
  if (!z.string().regex(NAME).safeParse(bed).success) throw new Error("bad");
  return run(`du ${bed}`);
});

server.tool("cast", { pid: z.string() }, ({ pid }) => run(`ps -p ${parseInt(pid, 10)}`));
server.tool("integer_test", { pid: z.any() }, ({ pid }) => {
  if (!Number.isInteger(pid)) throw new Error("bad");
  return run(`ps -p ${pid}`);
});
server.tool("nan_test", { pid: z.string() }, ({ pid }) => {
  if (Number.isNaN(Number(pid))) throw new Error("bad");
  return run(`ps -p ${pid}`);
});
server.tool("prefix_is_a_number", { pid: z.string() }, ({ pid }) => {
  if (isNaN(parseInt(pid))) throw new Error("bad");
  return run(`ps -p ${pid}`); // want: params/command-injection
});

const UNITS: Record<string, string> = { kilo: "-k", mega: "-m" };
server.tool("from_table", { unit: z.string() }, ({ unit }) => run(`du ${UNITS[unit] ?? "-h"}`));
server.tool("in_set", bed, ({ bed }) => (new Set(["north", "south"]).has(bed) ? run(`du ${bed}`) : null));
server.tool("in_switch", bed, ({ bed }) => {
  switch (bed) {
    case "north":
    case "south":
      break;
    default:
      throw new Error("bad");
  }
  return run(`du ${bed}`);
});

function check(name: unknown): { ok: true; value: string } | { ok: false; error: string } {
  if (typeof name !== "string") return { ok: false, error: "not text" };
  if (!NAME.test(name)) return { ok: false, error: "bad" };
  return { ok: true, value: name };
}
server.tool("result_object", bed, ({ bed }) => {
  const result = check(bed);
  if (!result.ok) return result.error;
  return run(`du ${bed} ${result.value}`);
});

function problems(name: string) {
  const errors: string[] = [];
  if (name.length > 40) errors.push("too long");
  if (!NAME.test(name)) errors.push("bad");
  return { valid: errors.length === 0, errors };
}
server.tool("error_list", bed, ({ bed }) => {
  const { valid, errors } = problems(bed);
  if (!valid) throw new Error(errors.join());
  return run(`du ${bed}`);
});

class Validator {
  private static readonly PATTERNS = [/[;&|`$<>]/, /[\r\n]/, /["'\\()]/];
  static assertPlain(text: string): void {
    for (const pattern of this.PATTERNS) if (pattern.test(text)) throw new Error("bad");
  }
}
server.tool("validator_class", bed, ({ bed }) => {
  Validator.assertPlain(bed);
  return run(`du -- ${bed}`);
});
server.tool("every_item", { beds: z.array(z.string()) }, ({ beds }) => {
  if (!beds.every((b) => NAME.test(b))) throw new Error("bad");
  return run(`du ${beds.join(" ")}`);
});
server.tool("each_item", { beds: z.array(z.string()) }, ({ beds }) => {
  beds.forEach((b) => Validator.assertPlain(b));
  return run(`du -- ${beds.join(" ")}`);
});
server.tool("filtered_items", { beds: z.array(z.string()) }, ({ beds }) => run(`du ${beds.filter((b) => NAME.test(b)).join(" ")}`));
server.tool("only_warns", bed, ({ bed }) => {
  if (!NAME.test(bed)) console.error("odd name");
  return run(`du ${bed}`); // want: params/command-injection (without the check)
});
server.tool("wrong_field", { a: z.string(), b: z.string() }, (args) => {
  Validator.assertPlain(args.a);
  return run(`du ${args.a} ${args.b}`); // want: params/command-injection (`b`)
});
server.tool("in_a_promise", bed, ({ bed }) => new Promise((resolve) => exec("du " + bed, resolve))); // want: params/command-injection

server.tool("select", bed, ({ bed }) => { current = bed; });
server.tool("measure", {}, () => execSync(`du ${current}`)); // want: params/command-injection (kept from a call of select)

server.tool("program", "Report the size of a bed.", bed, ({ bed }) => execFile(bed, ["-s"])); // want: params/command-injection
server.tool("split_command", bed, ({ bed }) => {
  const [program, ...rest] = `du -s ${bed}`.split(" ");
  return spawn(program, rest); // want: params/argument-injection
});
server.tool("option", { ref: z.string() }, ({ ref }) => execFile("git", ["diff", ref])); // want: params/argument-injection
server.tool("option_refused", { ref: z.string() }, ({ ref }) => {
  if (/^\s*-/.test(ref)) throw new Error("bad");
  return execFile("git", ["diff", ref]);
});
server.tool("option_refused_at_once", { ref: z.string(), other: z.string() }, ({ ref, other }) => {
  if ([ref, other].some((r) => r?.startsWith("-"))) throw new Error("bad");
  return execFile("git", ["diff", ref, other]);
});
server.tool("option_schema", { ref: z.string().regex(/^[^-]/) }, ({ ref }) => execFile("git", ["diff", ref]));
server.tool("option_pattern_admits_dash", { ref: z.string().regex(/^[\w-]+$/) }, ({ ref }) => execFile("git", ["diff", ref])); // want: params/argument-injection
server.tool("option_value", { text: z.string() }, ({ text }) => execFile("git", ["log", `--grep=${text}`, "-S", text]));
server.tool("separator_sometimes", { ref: z.string(), file: z.string().optional() }, ({ ref, file }) => {
  const args = ["diff", ref];
  if (file) args.push("--", file);
  return execFile("git", args); // want: params/argument-injection (`ref`)
});
