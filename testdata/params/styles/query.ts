import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { PrismaClient } from "@prisma/client";
import Database from "better-sqlite3";
import mysql from "mysql2/promise";
import { execFile } from "node:child_process";
import vm from "node:vm";
import pg from "pg";
import format from "pg-format";
import postgres from "postgres";
import puppeteer from "puppeteer";
import { z } from "zod";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const pool = new pg.Pool();
const lite = new Database("garden.db");
const my = mysql.createPool({});
const sql = postgres();
const prisma = new PrismaClient();
const page = await (await puppeteer.launch()).newPage();
const kind = { kind: z.string() };

server.tool("spliced", kind, async ({ kind }) => (await pool.connect()).query(`SELECT * FROM plants WHERE kind = '${kind}'`)); // want: params/sql-injection
server.tool("prepared", kind, ({ kind }) => lite.prepare("SELECT * FROM " + kind).all()); // want: params/sql-injection
server.tool("pragma", kind, ({ kind }) => lite.pragma(`table_info(${kind})`)); // want: params/sql-injection
server.tool("unsafe_call", kind, ({ kind }) => prisma.$queryRawUnsafe(`SELECT * FROM ${kind}`)); // want: params/sql-injection
server.tool("bound", kind, ({ kind }) => pool.query({ text: "SELECT * FROM plants WHERE kind = $1", values: [kind] }));
server.tool("bound_statement", kind, ({ kind }) => lite.prepare("SELECT * FROM plants WHERE kind = ?").all(kind));
server.tool("tagged", kind, ({ kind }) => sql`SELECT * FROM ${sql(kind)} WHERE kind = ${kind}`);
server.tool("tagged_orm", kind, ({ kind }) => prisma.$queryRaw`SELECT * FROM plants WHERE kind = ${kind}`);
server.tool("driver_quoting", kind, ({ kind }) => my.query(`SELECT * FROM ${mysql.escapeId(kind)} WHERE kind = ${my.escape(kind)}`));
server.tool("driver_format", kind, ({ kind }) => my.query(mysql.format("SELECT * FROM ?? WHERE kind = ?", [kind, kind])));
server.tool("library_format", kind, ({ kind }) => pool.query(format("SELECT * FROM %I WHERE kind = %L", kind, kind)));
server.tool("library_format_raw", kind, ({ kind }) => pool.query(format("SELECT * FROM %s", kind))); // want: params/sql-injection

const identifier = (name: string) => '"' + name.replaceAll('"', '""') + '"';
server.tool("quoted", kind, ({ kind }) => pool.query(`SELECT * FROM ${kind.split(".").map(identifier).join(".")}`));
server.tool("only_wrapped", kind, ({ kind }) => pool.query(`SELECT * FROM "${kind}"`)); // want: params/sql-injection
server.tool("conditions", { kind: z.string().optional(), bed: z.string().optional() }, ({ kind, bed }) => {
  const where: string[] = [];
  const values: string[] = [];
  if (kind) where.push(`kind = $${values.push(kind)}`);
  if (bed) {
    values.push(bed);
    where.push(`bed = $${values.length}`);
  }
  return pool.query(`SELECT * FROM plants WHERE ${where.join(" AND ")}`, values);
});
server.tool("entries", { filter: z.record(z.string()) }, ({ filter }) => {
  const where = Object.keys(filter).map((key, i) => `${key} = $${i + 1}`);
  return pool.query(`SELECT * FROM plants WHERE ${where.join(" AND ")}`, Object.values(filter)); // want: params/sql-injection
});
server.tool("by_type", { value: z.any() }, ({ value }) => {
  const literal = typeof value === "string" ? `'${value.replace(/'/g, "''")}'` : Number(value);
  return pool.query(`SELECT * FROM plants WHERE kind = ${literal}`);
});
server.tool("found_in_rows", kind, async ({ kind }) => {
  const { rows } = await pool.query("SELECT name FROM tables");
  if (!rows.some((row) => row.name === kind)) throw new Error("unknown");
  return pool.query(`SELECT * FROM ${kind}`);
});
server.tool("run_sql", "Run an SQL statement.", { sql: z.string() }, ({ sql }) => pool.query(`EXPLAIN ${sql}`)); // want: params/open-sql

server.tool("in_page", kind, ({ kind }) => page.evaluate(`document.querySelector('${kind}').click()`)); // want: params/code-injection
server.tool("in_page_stringified", kind, ({ kind }) => page.evaluate(`document.querySelector(${JSON.stringify(kind)}).click()`));
server.tool("stringified_in_quotes", kind, ({ kind }) => page.evaluate(`show('${JSON.stringify(kind)}')`)); // want: params/code-injection
server.tool("in_page_as_value", kind, ({ kind }) => page.evaluate((s) => document.querySelector(s).click(), kind));
server.tool("in_page_half_escaped", kind, ({ kind }) => page.evaluate(`show('${kind.replace(/'/g, "\\'")}')`)); // want: params/code-injection (escaping)
server.tool("in_page_escaped", kind, ({ kind }) => page.evaluate(`show('${kind.replace(/[\\']/g, (c) => "\\" + c)}')`));
server.tool("constructed", kind, ({ kind }) => new Function("plant", `return plant.${kind}`)({})); // want: params/code-injection
server.tool("node_eval", kind, ({ kind }) => execFile(process.execPath, ["-e", `show("${kind}")`])); // want: params/code-injection
server.tool("run_code", "Run JavaScript code.", { code: z.string() }, ({ code }) => vm.runInNewContext(`(async () => { ${code} })()`)); // want: params/open-execution
server.tool("loaded", kind, ({ kind }) => import(`./planners/${kind}.js`)); // want: params/module-injection
server.tool("nested", "Explain a statement.", { input: z.object({ sql: z.string() }) }, ({ input }) => lite.prepare(`EXPLAIN ${input.sql}`)); // want: params/open-sql
