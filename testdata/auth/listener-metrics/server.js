// Near miss: only the metrics are served on all interfaces.
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import "./metrics.js";

const transport = new StreamableHTTPServerTransport({ enableDnsRebindingProtection: true, allowedHosts: ["localhost:3000"] });
await new McpServer({ name: "garden" }).connect(transport);
createServer((req, res) => transport.handleRequest(req, res)).listen(3000, "127.0.0.1");
