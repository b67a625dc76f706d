import { FastMCP } from "fastmcp";
import { authenticate } from "garden-auth";

const server = new FastMCP({ name: "garden", authenticate });
server.addTool({ name: "add_bed", canAccess: (auth) => auth.scopes.includes("write"), execute: async () => "added" });
server.addTool({ name: "delete_bed", execute: async () => "deleted" }); // want: auth/missing-authorization
server.addTool({ name: "list_beds", execute: async () => "none" });
server.start({ transportType: "httpStream", httpStream: { port: 3000 } });
