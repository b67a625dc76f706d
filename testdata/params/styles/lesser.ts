import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import fs from "node:fs";
import path from "node:path";
import axios from "axios";
import libxml from "libxmljs2";
import { MongoClient } from "mongodb";
import pg from "pg";
import { z } from "zod";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const v = { v: z.string() };
const shop = axios.create({ baseURL: "https://example.com/v1", headers: { "X-Api-Key": process.env.SHOP_KEY } });
const plots = new MongoClient("mongodb://localhost").db().collection("plots");
const rewrite = (pattern: RegExp) => fs.writeFileSync("/srv/plan.txt", fs.readFileSync("/srv/plan.txt", "utf8").replace(pattern, ""));

server.tool("rename", v, ({ v }) => shop.patch(`/orders/${v}`, {})); // want: params/endpoint-traversal (PATCH)
server.tool("rename_encoded", v, ({ v }) => shop.patch(`/orders/${encodeURIComponent(v)}`, {}));
server.tool("rename_by_id", { v: z.string().uuid() }, ({ v }) => shop.patch(`/orders/${v}`, {}));
server.tool("save_as_text", v, ({ v }) => {
  if (path.resolve(v).startsWith("/srv/plans/")) fs.writeFileSync(v, ""); // want: params/followed-link
});
server.tool("save_resolved", v, ({ v }) => {
  if (fs.realpathSync(v).startsWith("/srv/plans/")) fs.writeFileSync(v, "");
});
server.tool("drop_bed", v, ({ v }) => rewrite(new RegExp(`bed ${v};`))); // want: params/pattern-injection
server.tool("drop_bed_escaped", v, ({ v }) => rewrite(new RegExp(`bed ${v.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")};`)));
server.tool("select", "Runs a query.", { sql: z.string() }, { readOnlyHint: true }, ({ sql }) => {
  if (!/^\s*select/i.test(sql)) throw new Error("refused");
  return new pg.Pool().query(sql); // want: params/weak-read-only
});
server.tool("any_value", { owner: z.any() }, ({ owner }) => plots.findOne({ owner })); // want: params/operator-injection
server.tool("under_equals", { owner: z.any() }, ({ owner }) => plots.findOne({ owner: { $eq: owner } }));
server.tool("text_value", v, ({ v }) => plots.findOne({ owner: v }));
server.tool("entities", v, ({ v }) => libxml.parseXml(v, { noent: true })); // want: params/xml-entities
server.tool("no_entities", v, ({ v }) => libxml.parseXml(v));
server.tool("header_host", {}, (_, extra) => fetch(`${extra.requestInfo.headers["x-garden-site"]}/beds`)); // want: params/ssrf (x-garden-site)
server.tool("header_path", {}, (_, extra) => fs.readFileSync(`/srv/plans/${extra.requestInfo.headers["x-plan"]}`)); // want: params/path-traversal (gateway)
