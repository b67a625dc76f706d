import Fastify from "fastify";
import jwt from "jsonwebtoken";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

const expected = { audience: "garden", issuer: "https://id.example.com" };
const key = process.env.KEY!;
const app = Fastify();
app.addHook("onRequest", async (request) => {
  const token = request.headers.authorization!.slice(7);
  jwt.verify(token, key, { ...expected, algorithms: ["RS256"] });
  jwt.verify(token, key, { ...expected, algorithms: ["HS256", "none"] }); // want: auth/unverified-token
  jwt.verify(token, key, { ...expected, ignoreExpiration: true }); // want: auth/unchecked-claim
  jwt.verify(token, key); // want: auth/unchecked-claim
  jwt.verify(token, "compost-heap", expected); // want: auth/literal-credential
  jwt.verify(token, process.env.SECRET ?? "change-me", expected); // want: auth/default-secret
});
await new McpServer({ name: "garden" }).connect(new StreamableHTTPServerTransport({}));
await app.listen({ port: 3000 });
