import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import mysql from "mysql2/promise";
import { z } from "zod";

const pool = mysql.createPool({});
const server = new McpServer({ name: "garden" });
const paging = { n: z.number(), skip: z.number() };

server.tool("spliced", paging, ({ n }) => pool.query(`SELECT * FROM beds LIMIT ${n}`)); // want: auth/uncapped-query
server.tool("bound", paging, ({ n, skip }) => pool.query("SELECT * FROM beds LIMIT ?, ?", [Math.min(skip, 9), n])); // want: auth/uncapped-query
server.tool("clamped", paging, ({ n, skip }) => pool.query("SELECT * FROM beds LIMIT ? OFFSET ?", [Math.min(n, 50), skip]));
server.tool("tested", paging, ({ n }) => {
  if (n > 50) throw new Error("too many");
  return pool.query("SELECT * FROM beds LIMIT ?", [n]);
});
server.tool("chosen", paging, ({ n }) => pool.query("SELECT * FROM beds LIMIT ?", [n > 50 ? 50 : n]));
