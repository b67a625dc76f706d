import https from "node:https";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import pg from "pg";
import { Agent } from "undici";

new McpServer({ name: "garden" });
process.env.NODE_TLS_REJECT_UNAUTHORIZED = "0"; // want: auth/unverified-tls
new https.Agent({ rejectUnauthorized: false }); // want: auth/unverified-tls
new https.Agent({ rejectUnauthorized: process.env.INSECURE !== "1" });
if (process.argv.includes("--insecure")) new Agent({ connect: { rejectUnauthorized: false } }); // want: auth/insecure-switch

const options = {};
if (process.env.TLS === "off") options.rejectUnauthorized = false;
new https.Agent({ ...options, keepAlive: true }); // want: auth/insecure-switch
new pg.Pool({ ssl: { rejectUnauthorized: false } }); // want: auth/unverified-tls
new pg.Pool({ ssl: false });
new pg.Pool({ ssl: process.env.SSL_MODE === "require" ? { rejectUnauthorized: false } : { ca: "" } }); // want: auth/insecure-switch
