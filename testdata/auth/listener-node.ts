import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

const transport = new StreamableHTTPServerTransport({ allowedHosts: ["localhost"] }); // want: auth/dns-rebinding, auth/no-rate-limit, auth/no-audit-log
await new McpServer({ name: "garden" }).connect(transport);
const http = createServer((req, res) => transport.handleRequest(req, res));
http.listen(3000, () => console.log("ready")); // want: auth/open-listener
