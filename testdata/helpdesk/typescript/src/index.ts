import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { hostHeaderValidation } from "@modelcontextprotocol/sdk/server/middleware/hostHeaderValidation.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import express from "express";
import { rateLimit } from "express-rate-limit";
import { config } from "./config.js";
import { JwtVerifier } from "./identity.js";
import { buildServer } from "./tools.js";

const app = express();
app.use(hostHeaderValidation([config.publicHost]));
app.use(rateLimit({ windowMs: 60_000, limit: 60 }));
app.use(requireBearerAuth({ verifier: new JwtVerifier() }));
app.use(express.json({ limit: "256kb" }));

app.post("/mcp", async (req, res) => {
  const server = buildServer();
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  res.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(req, res, req.body);
});

app.listen(config.port, "0.0.0.0");
