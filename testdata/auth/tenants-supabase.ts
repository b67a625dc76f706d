import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { createClient } from "@supabase/supabase-js";
import { AsyncLocalStorage } from "node:async_hooks";
import { z } from "zod";

const db = createClient(process.env.URL, process.env.KEY);
const caller = new AsyncLocalStorage();
const server = new McpServer({ name: "garden" });
const id = { id: z.string() };

server.tool("get_bed", id, ({ id }) => db.from("beds").select("*").eq("id", id).eq("user_id", caller.getStore().user).single());
server.tool("delete_bed", id, ({ id }) => db.from("beds").delete().eq("id", id)); // want: auth/missing-owner-filter
server.tool("get_plant", id, ({ id }) => db.from("plants").select("*").eq("id", id));
