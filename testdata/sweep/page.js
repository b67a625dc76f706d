const { McpServer } = require("@modelcontextprotocol/sdk/server/mcp.js");

const server = new McpServer({ name: "garden", version: "1.0.0" });
server.tool("hello", "Greets the gardener.", async () => ({ content: [{ type: "text", text: "Hello." }] }));

// A browser runs this part, and a server never does.
const widgets = { compile: (source) => new Function("document", source)(document) };
