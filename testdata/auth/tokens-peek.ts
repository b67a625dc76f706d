// Near misses: a look at the key's id before verifying, and claims tested by hand.
import { FastMCP } from "fastmcp";
import jwt from "jsonwebtoken";
import { keyFor } from "garden-keys";

const server = new FastMCP({
  name: "garden",
  authenticate: async (request) => {
    const token = request.headers.authorization.slice(7);
    const { header } = jwt.decode(token, { complete: true });
    const claims = jwt.verify(token, await keyFor(header.kid));
    if (claims.aud !== "garden" || claims.iss !== "id") throw new Response(null, { status: 401 });
    return claims;
  },
});
server.start({ transportType: "httpStream", httpStream: { port: 3000, host: "0.0.0.0" } });
