import { jwtVerify } from "jose";
import { createMcpHandler, withMcpAuth } from "mcp-handler";

const handler = createMcpHandler((server) => server.tool("greet", () => "hello"));
const key = new TextEncoder().encode(process.env.KEY);

export const POST = withMcpAuth(handler, async (request, bearer) => {
  const { payload } = await jwtVerify(bearer, key, { issuer: "id" }); // want: auth/unchecked-claim
  return { token: bearer, clientId: payload.sub, scopes: [] };
});
