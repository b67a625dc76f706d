import cors from "cors";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

new McpServer({ name: "garden" });
const app = createMcpExpressApp();
const known = ["https://garden.example.com"];
app.use(cors({ origin: true, credentials: true })); // want: auth/permissive-cors
app.use(cors({ credentials: true })); // want: auth/permissive-cors
app.use(cors({ origin: (origin, done) => done(null, true), credentials: true })); // want: auth/permissive-cors
app.use(cors({ origin: (origin, done) => done(null, known.includes(origin)), credentials: true }));
app.use(cors({ origin: known, credentials: true }));
app.use(cors());
app.use((req, res, next) => {
  res.setHeader("Access-Control-Allow-Origin", req.headers.origin); // want: auth/permissive-cors
  res.setHeader("Access-Control-Allow-Credentials", "true");
  next();
});
app.use((req, res, next) => {
  if (known.includes(req.headers.origin)) res.setHeader("Access-Control-Allow-Origin", req.headers.origin);
  next();
});
