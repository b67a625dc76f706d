import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import Database from "better-sqlite3";
import { and, eq } from "drizzle-orm";
import { drizzle } from "drizzle-orm/node-postgres";
import { tools } from "garden-schema";
import knex from "knex";
import { MongoClient } from "mongodb";
import postgres from "postgres";
import { z } from "zod";

const server = new McpServer({ name: "garden" });
const id = { id: z.string() };
const org = (extra) => extra.authInfo.extra.org;

const db = knex({});
server.tool("a", id, ({ id }, extra) => db("beds").where({ id }).andWhere("org_id", org(extra)).first());
server.tool("b", id, ({ id }) => db("beds").where({ id }).first()); // want: auth/missing-owner-filter

const orm = drizzle("");
server.tool("c", id, ({ id }, extra) => orm.select().from(tools).where(and(eq(tools.id, id), eq(tools.orgId, org(extra)))));
server.tool("d", id, ({ id }) => orm.delete(tools).where(eq(tools.id, id))); // want: auth/missing-owner-filter

const sql = postgres();
server.tool("e", id, ({ id }, extra) => sql`select * from seeds where id = ${id} and org_id = ${org(extra)}`);
server.tool("f", id, ({ id }) => sql`delete from seeds where id = ${id}`); // want: auth/missing-owner-filter

const lite = new Database("garden.db");
server.tool("g", id, ({ id }, extra) => lite.prepare("SELECT * FROM notes WHERE id = @id AND owner = @org").get({ id, org: org(extra) }));
server.tool("h", id, ({ id }) => lite.prepare("SELECT * FROM notes WHERE id = ?").get(id)); // want: auth/missing-owner-filter

const photos = new MongoClient("").db().collection("photos");
server.tool("i", id, ({ id }, extra) => photos.findOne({ id, tenant: org(extra) }));
server.tool("j", id, ({ id }) => photos.deleteOne({ id })); // want: auth/missing-owner-filter
