import { FastMCP, UserError } from "fastmcp";
import pg from "pg";

class Public extends Error {}
const pool = new pg.Pool();
const server = new FastMCP({ name: "garden" });
const beds = () => pool.query("SELECT * FROM beds");
const isPublic = (error) => error instanceof Public;

server.addTool({
  name: "message",
  execute: async () => {
    try {
      return await beds();
    } catch (error) { // want: auth/error-disclosure
      throw new UserError(error instanceof Error ? error.message : String(error));
    }
  },
});
server.addTool({ name: "promise", execute: () => beds().catch((error) => error.message) }); // want: auth/error-disclosure
server.addTool({
  name: "sorted",
  execute: async () => {
    try {
      return await beds();
    } catch (error) {
      if (!isPublic(error)) return `failed with code ${error.code}`;
      return error.message;
    }
  },
});
server.addTool({ name: "key", execute: () => `using ${process.env.API_KEY}` }); // want: auth/returned-secret
server.start({ transportType: "httpStream", httpStream: { port: 3000 } }); // want: auth/dns-rebinding
