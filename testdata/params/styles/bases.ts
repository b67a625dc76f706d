import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import pg from "pg";
import { z } from "zod";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const db = new pg.Pool();
const literal = (text: string) => `'${text.replace(/'/g, "''")}'`;

server.tool("save_plan", "Saves a plan in a folder.", { folder: z.string(), name: z.string() }, ({ folder, name }) => {
  const file = path.resolve(folder, name);
  if (!file.startsWith(path.resolve(folder))) throw new Error("outside");
  fs.writeFileSync(file, "plan"); // want: params/unconfined-path
});

server.tool("tidy_script", "Formats a script.", { file: z.string() }, ({ file }) => {
  execFileSync("gofmt", ["-w", "--", file]); // want: params/unconfined-path
});

server.tool("find_bed", "Finds beds.", { word: z.string() }, ({ word }) =>
  db.query(`SELECT id FROM beds WHERE name LIKE ${literal(word)} ESCAPE '\\' OR crop LIKE ${literal(word)} ESCAPE '\\'`));

server.tool("add_rule", "Adds a rule to the beds.", { rule: z.string().describe("One SQL expression") }, ({ rule }) =>
  db.query(`ALTER TABLE beds ADD CHECK (${rule})`)); // want: params/open-sql

server.tool("add_limit", "Adds a limit to the beds.", { most: z.string().describe("The greatest width") }, ({ most }) =>
  db.query(`ALTER TABLE beds ADD CHECK (width < ${most})`)); // want: params/sql-injection

server.tool("read_note", "Reads a note.", { file: z.string() }, ({ file }) => {
  if (file.includes("..")) throw new Error("dots");
  return fs.readFileSync(path.resolve(file.startsWith("/") ? "" : "/srv/notes", file)); // want: params/unconfined-path
});

server.tool("read_list", "Reads a list.", { file: z.string().describe("A relative or an absolute path") }, ({ file }) => {
  if (file.includes("..")) throw new Error("dots");
  return fs.readFileSync(path.resolve("/srv/lists", file)); // want: params/unconfined-path
});

server.tool("read_map", "Reads a map.", { file: z.string().describe("A name, not an absolute path") }, ({ file }) => {
  if (file.includes("..")) throw new Error("dots");
  return fs.readFileSync(path.resolve("/srv/maps", file)); // want: params/path-traversal
});
