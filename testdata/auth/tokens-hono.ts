import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { Hono } from "hono";
import { decode, verify } from "hono/jwt";

const app = new Hono();
app.use("/mcp", async (c, next) => {
  const token = c.req.header("Authorization")!.split(" ")[1];
  if (process.env.SKIP_VERIFICATION === "true") {
    c.set("user", decode(token).payload); // want: auth/optional-verification
  } else {
    c.set("user", await verify(token, process.env.KEY!, { alg: "RS256", aud: "garden", iss: "id" }));
  }
  await next();
});
await new McpServer({ name: "garden" }).connect(new WebStandardStreamableHTTPServerTransport());
export default app;
