import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

new McpServer({ name: "garden", version: "1.0.0" }).tool("greet", "Say hello.", {}, () => ({ content: [] }));
for (const [name, setting] of Object.entries(process.env)) {
  if (["SHOP_API_KEY", "SHOP_REGION"].includes(name)) console.error(`${name}=${setting}`); // want: auth/logged-credential
  if (["SHOP_REGION"].includes(name)) console.error(`${name}=${setting}`);
}
