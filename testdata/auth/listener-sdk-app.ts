import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

const app = createMcpExpressApp();
app.post("/mcp", () => new McpServer({ name: "garden" }).connect(new StreamableHTTPServerTransport({})));
app.listen(3000); // want: auth/open-listener
